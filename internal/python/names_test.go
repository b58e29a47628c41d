package python

import (
	"strings"
	"testing"
)

func parse(t *testing.T, source string) *Module {
	t.Helper()
	module := NewProject(tree(map[string]string{"main.py": source})).Module("main.py")
	if module.Err != nil {
		t.Fatalf("%s: %v", source, module.Err)
	}
	return module
}

func TestUnboundNames(t *testing.T) {
	for _, c := range [][2]string{
		{"a = b\nb = 1", "b"},
		{"for i in range(2):\n if i: print(b)\n b = 1", ""},
		{"import sys\nif sys.version_info < (3,): unicode", ""},
		{"import sys as s\nif s.platform == 'win32': windows", ""},
		{"from sys import version_info as v\nOLD = v[0] == 2\nif OLD: unicode", ""},
		{"from six import PY2 as old\nif old: unicode", ""},
		{"COPY = True\nif COPY: gone", "gone"},
		{"A = B = 1\nA = B\nB = A\nif A: gone", "gone"},
		{"if 'sys.' in str(1): gone", "gone"},
		{"from typing import TYPE_CHECKING as T\nif T:\n import a\n b\na", "a"},
		{"import builtins as b\nb.x = 1\nx", ""},
		{"gone  # noqa: F821", ""},
		{"print(gone, 'F821')\n# F821", "gone"},
		{"try: gone\nexcept Exception: pass", ""},
		{"def f():\n try: gone\n except NameError: pass", ""},
		{"def f():\n try: gone  # a NameError?\n except Exception: pass", "gone"},
	} {
		module := parse(t, c[0])
		names := NamesOf(module)
		found := names.OnImport()
		if f := module.Scope().OwnFunction("f"); f != nil {
			found = append(found, names.InCall(f)...)
		}
		var got []string
		for _, unbound := range found {
			got = append(got, unbound.ID)
		}
		if strings.Join(got, " ") != c[1] {
			t.Errorf("%s\n got %v, want %s", c[0], got, c[1])
		}
	}
}

func TestWhatNeedsANewerPython(t *testing.T) {
	for _, c := range [][2]string{
		{"import tomllib\nfrom typing import override", "3.11 3.12"},
		{"try: import tomllib\nexcept ImportError: pass", ""},
		{"import datetime as dt\ndt.UTC", "3.11"},
		{"import datetime\ndatetime.UTC  # whatever version_info is", "3.11"},
		{"import datetime\nfrom sys import version_info as v\nif v >= (3, 11): datetime.UTC", ""},
		{"import typing_extensions as typing\ntyping.Self", ""},
		{`f"{a["k"]}"`, "3.12"},
		{`Fr"{a["k"]}"`, "3.12"},
		{`f"{a['k']}" f'{a["k"]}' f"""{a["k"]}"""`, ""},
		{`f"of f'{a['k']}"`, ""},
	} {
		var got []string
		for _, newer := range parse(t, c[0]).NewerThan310() {
			got = append(got, newer.Version)
		}
		if strings.Join(got, " ") != c[1] {
			t.Errorf("%s\n got %v, want %s", c[0], got, c[1])
		}
	}
}
