package python

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"toolkit/internal/testing/testenv"
)

func tree(files map[string]string) fstest.MapFS {
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return tree
}

var foldable = map[string]string{
	"base.py": `
__all__ = ["SHARED"]
__all__ += ["Root"]
SHARED = "shared"
HIDDEN = "hidden"
class Root:
    label = "root"
    kind = "root"
`,
	"pkg/__init__.py": "from .inner import DEEP as RENAMED\nfrom . import inner\n",
	"pkg/inner.py":    "from base import SHARED\nDEEP = SHARED + '!'\n",
	"main.py": `
import textwrap, inspect, enum
import pkg.inner
import pkg.inner as short
from textwrap import dedent as undent
HIDDEN = "mine"
from base import *
from pkg import RENAMED
try:
    from base import SHARED as TRIED
except ImportError:
    TRIED = None
N, NAME = 3, "x"
TEXT = "a"
TEXT += "b"
FIRST = TEXT
TEXT = "c"
ITEMS = ["p"]
ITEMS.append("q")
TABLE = {"k": 1, **dict(j=2)}
class Left(Root): pass
class Right(Root):
    label = "right"
class Both(Left, Right):
    own = NAME + "y"
class Colour(enum.Enum):
    RED = "r"
    ONE = 1
class Count(enum.IntEnum):
    A = 5
    B = enum.auto()
if __name__ == "__main__":
    NAME = "script"
RESULTS = [
    SHARED, HIDDEN, RENAMED, TRIED, pkg.inner.DEEP, short.DEEP, FIRST, TEXT, Both.label, Both.kind, Both.own,
    Colour.RED.value, Colour.ONE.name, Count.B.value, ITEMS[-1], TABLE["j"], ", ".join(ITEMS), "|".join(TABLE),
    f"{NAME}{N}{NAME!r} {1.5} {2.0} {None} {True} {N:d} {1/3:.2f} {{}}", f"{N=}", "a" "b" + "-" * N, 60 * 60 - 1, -2.5,
    "{} {} {{{k}}}".format(1, "two", k=NAME), "{1}{0!r}".format("a", N), "%s is %d%%" % (NAME, N), str(1e20),
    0x10 + 1_0, 1 / 4, 2 * 1.5, 3 * "ab", TABLE.get("k"), TABLE.get("z", 7), "y" if N else "n", list(TABLE)[1],
    textwrap.dedent("""
        one
          two
    """), undent("\ta\n\t b\n  \n").strip(), inspect.cleandoc("  a\n\tb\n\t  c\n"), "..a. ".strip(". "), " a ".lstrip(),
    " ".join(" a\n b ".split()), "Ab".upper().replace("B", "c"), "\N{BULLET}",
]
`,
}

func TestFoldingAgreesWithPython(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, tree(foldable)); err != nil {
		t.Fatal(err)
	}
	command := exec.Command(testenv.Python(t), "-c", "import json, main; print(json.dumps(main.RESULTS))")
	command.Dir, command.Stderr = folder, os.Stderr
	out, err := command.Output()
	var want []any
	if err != nil || json.Unmarshal(out, &want) != nil {
		t.Fatal(err, string(out))
	}
	results, _ := NewProject(tree(foldable)).Module("main.py").Scope().Lookup("RESULTS")
	got := results.(*List).Items
	if len(got) != len(want) {
		t.Fatalf("%d results, want %d", len(got), len(want))
	}
	for i, value := range got {
		if whole, ok := value.(int64); ok {
			value = float64(whole)
		}
		if !reflect.DeepEqual(any(value), want[i]) {
			t.Errorf("result %d is %#v, want %#v", i, value, want[i])
		}
	}
}

func TestWhatCannotBeKnownIsNotGuessed(t *testing.T) {
	for name, source := range map[string]string{
		"branches":     "if flag:\n  X = 'a'\nelse:\n  X = 'b'",
		"maybe":        "X = 'a'\nif flag:\n  X = 'b'",
		"loop":         "X = 'a'\nfor i in items:\n  X += 'b'",
		"loop target":  "X = 'a'\nfor X in items: pass",
		"global":       "X = 'a'\ndef f():\n  global X\n  X = 'b'",
		"item set":     "D = {'k': 'a'}\nD['k'] = 'b'\nX = D['k']",
		"method":       "L = ['a', 'b']\nL.reverse()\nX = L[0]",
		"call":         "import os\nX = 'a' + os.getenv('B')",
		"format spec":  "X = f'{3:>5}'",
		"cycle":        "from other import Y\nX = Y",
		"star cycle":   "from other import *\nX = Z",
		"own base":     "class A(A): pass\nX = A.name",
		"other dedent": "from mine import dedent\nX = dedent(' a')",
		"deleted":      "X = 'a'\ndel X",
	} {
		project := NewProject(
			tree(map[string]string{"main.py": source, "other.py": "from main import *\nfrom main import X as Y"}))
		if value, _ := project.Module("main.py").Scope().Lookup("X"); isScalar(value) {
			t.Errorf("%s: guessed %#v", name, value)
		}
	}
}

func TestHugeStringsAreRefused(t *testing.T) {
	var doubling strings.Builder
	doubling.WriteString("s0 = 'ab'\n")
	for i := range 60 {
		fmt.Fprintf(&doubling, "s%d = f'{s%d}{s%[2]d}'\n", i+1, i)
	}
	for _, source := range []string{
		"X = 'a' * 2_000_000_000", doubling.String() + "X = s60", "X = '" + strings.Repeat("a", 1<<20+1) + "'",
	} {
		project := NewProject(tree(map[string]string{"main.py": source}))
		if value, _ := project.Module("main.py").Scope().Lookup("X"); isScalar(value) || len(project.Refusals) != 1 {
			t.Errorf("%.30s: %d refusals", source, len(project.Refusals))
		}
	}
}
