package pydeps

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
)

func uvLock(versions ...string) (text string) {
	for _, version := range versions {
		text += "[[package]]\nname = \"fastmcp\"\nversion = \"" + version + "\"\nsource = { registry = \"https://i.test\" }\n"
	}
	return text
}

func projectNeeding(requirement string) string {
	return "[project]\nname = 'a'\ndependencies = ['" + requirement + "']\n"
}

var workspaceLock = "[manifest]\nmembers = ['a']\n[[package]]\nname = 'a'\nsource = { editable = 'libs/a' }\n" +
	uvLock("2.7.0")

func treeOf(files map[string]string) fstest.MapFS {
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return tree
}

func TestWhichFileDecidesAVersion(t *testing.T) {
	type files = map[string]string
	const script = "libs/a/src/server.py"
	const unpinned = "the newest fastmcp, since no version is pinned"
	for _, c := range []struct {
		files files
		want  string
	}{
		{files{}, unpinned},
		{files{"pyproject.toml": projectNeeding("fastmcp")}, unpinned},
		{files{"uv.lock": uvLock("2.9.0", "2.13.0"), "requirements.txt": "fastmcp==3.0"}, "fastmcp 2.13.0, from uv.lock"},
		{files{"poetry.lock": "[[package]]\nname = 'FastMCP'\nversion = '2.5.0'\n[package.source]\ntype = 'legacy'"},
			"fastmcp 2.5.0, from poetry.lock"},
		{files{"pylock.toml": "[[packages]]\nname = 'fastmcp'\nversion = '2.6.0'"}, "fastmcp 2.6.0, from pylock.toml"},
		{files{"pdm.lock": uvLock("2.4.0")}, "fastmcp 2.4.0, from pdm.lock"},
		{files{"Pipfile.lock": `{"default": {"fastmcp": {"version": "==2.8.0"}}}`}, "fastmcp 2.8.0, from Pipfile.lock"},
		{files{"requirements.txt": "\ufeff-c pins.txt\r\nFastMCP[cli]\r\n", "pins.txt": "fastmcp == 2.10.1 # held"},
			"fastmcp 2.10.1, from pins.txt"},
		{files{"requirements.txt": "fastmcp<3; os_name == 'nt'\nfastmcp<4; os_name != 'nt'"},
			"the newest fastmcp<3 or fastmcp<4, from requirements.txt"},
		{files{"pyproject.toml": "[tool.poetry.dependencies]\nfastmcp = '^2.3'"},
			"the newest fastmcp>=2.3,<3.0.0, from pyproject.toml"},
		{files{"pyproject.toml": "[project.optional-dependencies]\nserver = ['fastmcp~=2.12.0']"},
			"the newest fastmcp~=2.12.0, from pyproject.toml"},
		{files{"uv.lock": uvLock("2.9.0"), "pyproject.toml": projectNeeding("fastmcp>=3")}, "fastmcp 2.9.0, from uv.lock"},
		{files{"uv.lock": uvLock("2.9.0", "3.0.0"), "pyproject.toml": projectNeeding("fastmcp<3")},
			"fastmcp 2.9.0, from uv.lock"},
		// A project inside another is on its own, unless it is a member of the workspace.
		{files{"uv.lock": uvLock("2.9.0"), "libs/a/pyproject.toml": projectNeeding("fastmcp")}, unpinned},
		{files{"uv.lock": workspaceLock, "libs/a/pyproject.toml": projectNeeding("fastmcp")}, "fastmcp 2.7.0, from uv.lock"},
		{files{"uv.lock": uvLock("2.9.0"), "libs/a/uv.lock": uvLock("3.1.0")}, "fastmcp 3.1.0, from libs/a/uv.lock"},
		{files{"uv.lock": uvLock("2.9.0"), "libs/pyproject.toml": "[tool.ruff]"}, "fastmcp 2.9.0, from uv.lock"},
		{files{"uv.lock": uvLock("2.9.0"), script: "# /// script\r\n# dependencies = [\r\n#  'fastmcp<4']\r\n# ///\r\n"},
			"the newest fastmcp<4, from " + script},
		{files{script + ".lock": uvLock("3.1.0"), script: "# /// script\n# dependencies = ['fastmcp']\n# ///"},
			"fastmcp 3.1.0, from " + script + ".lock"},
	} {
		pin := NewPins(treeOf(c.files), Outer{}).Of("fastmcp", script, c.files[script])
		if pin.String() != c.want || pin.Problem != nil {
			t.Errorf("%q:\n got %s, %v\nwant %s", c.files, pin, pin.Problem, c.want)
		}
	}
}

func TestALockAboveTheTree(t *testing.T) {
	whole := treeOf(map[string]string{
		"uv.lock": workspaceLock, "libs/a/pyproject.toml": projectNeeding("fastmcp"), "scripts/server.py": "",
	})
	for _, c := range []struct {
		outer Outer
		want  string
	}{
		{Outer{whole, "libs/a", false}, "../../uv.lock"},
		{Outer{whole, "scripts", true}, "../uv.lock"},
		{Outer{whole, "scripts", false}, ""},
	} {
		files, _ := fs.Sub(whole, c.outer.Folder)
		if got := NewPins(files, c.outer).Of("fastmcp", "server.py", "").File; got != c.want {
			t.Errorf("%s, %v: got %q", c.outer.Folder, c.outer.IsRepository, got)
		}
	}
}

func TestABrokenLockIsReported(t *testing.T) {
	tree := treeOf(map[string]string{"uv.lock": "<<<<<<< HEAD\n", "pyproject.toml": projectNeeding("fastmcp<3")})
	pin := NewPins(tree, Outer{}).Of("fastmcp", "server.py", "")
	if pin.File != ProjectFile || pin.Problem == nil || !strings.HasPrefix(pin.Problem.Error(), "uv.lock: ") {
		t.Errorf("%s, %v", pin, pin.Problem)
	}
}

func TestARangeStandsForItsNewestVersion(t *testing.T) {
	for versions, want := range map[string]bool{
		"": true, ">=2": true, ">=2.13,<3": true, "==2.14.*": true, "==2.14.6": true, "==3.0.0b1": true,
		"<2.14.6": false, "~=2.13.0": false, "==2.14.5": false, "<=2.14": false,
	} {
		pin := choose("fastmcp", nil, []Requirement{{Text: "fastmcp" + versions, File: RequirementsFile}})
		if pin.AtLeast("2.14.6") != want {
			t.Errorf("%q: got %v", versions, !want)
		}
	}
}
