package pydeps

import (
	"testing"
	"testing/fstest"
)

func TestWhatMayBePacked(t *testing.T) {
	for _, c := range []struct {
		code, settings, file string
		want                 bool
	}{
		{"src/kit", "", "src/kit/a.py", true},
		{"src/kit", "", "a.py", false},
		{"kit", "", "kit/a.py", true},
		{"kit", "", "a.py", false},
		{"other", "", "a.py", true},
		{"src/kit", "[tool.setuptools.packages.find]\nwhere = ['src']", "tools/a.py", false},
		{"src/kit", "[tool.setuptools.packages.find]", "tools/a.py", true},
		{"kit", "[tool.setuptools]\npy-modules = ['a']", "a.py", true},
		{"kit", "[tool.setuptools.package-data]\n'*' = ['*.json']", "a.py", false},
		{"src/kit", "[tool.ruff]\ninclude = ['*.py']\n[tool.hatch.build]\nexclude = ['a.py']", "a.py", false},
		{"src/kit", "[tool.hatch.build]\ninclude = ['*.py']", "a.py", true},
		{"src/kit", "[tool.hatch.build.targets.wheel.force-include]\n'./a.py' = 'kit/a.py'", "a.py", true},
		{"src/kit", "[[tool.poetry.packages]]\ninclude = 'tools'", "tools/a.py", true},
	} {
		files := fstest.MapFS{
			ProjectFile: {Data: []byte("[project]\nname = 'kit'\n" + c.settings)}, c.code + "/__init__.py": {}, c.file: {},
		}
		if got := MayPack(files)(c.file); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
