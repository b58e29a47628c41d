package discover

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"toolkit/internal/tool/present"
)

func load(t *testing.T, files map[string]string, also ...string) *Tree {
	t.Helper()
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	loaded, err := Load(tree, also...)
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

const models = `
import enum, pydantic, typing as t
from dataclasses import dataclass, field
from typing_extensions import NotRequired, TypedDict

UNITS = ("c", "f")
Unit = t.Literal[UNITS]
class Level(enum.IntEnum):
    LOW = enum.auto()
    HIGH = enum.auto()
class Base(TypedDict, total=False):
    a: int
class Query(Base):
    b: str
    """The b."""
    c: NotRequired[bool]
class Trip(pydantic.BaseModel):
    start: str = pydantic.Field(alias="from")
@dataclass
class Point:
    x: float
    tags: list[str] = field(default_factory=list)
    made: int = field(init=False)
    count: t.ClassVar[int] = 0
@dataclass
class Node:
    next: "Node | None" = None
`

func TestSchemasFromHints(t *testing.T) {
	const node = `{"type":"object","properties":{"next":` +
		`{"anyOf":[{"$ref":"#/$defs/Node"},{"type":"null"}],"default":null}},"required":[]}`
	for parameter, want := range map[string]string{
		"p":                            `{}`,
		"p: Any = 3":                   `{"default":3}`,
		"p: 'int' = -60 * 2":           `{"type":"integer","default":-120}`,
		"p: Optional[str] = None":      `{"anyOf":[{"type":"string"},{"type":"null"}],"default":null}`,
		"p: Union[int, 'float | int']": `{"anyOf":[{"type":"integer"},{"type":"number"}]}`,
		"p: m.Unit = m.UNITS[0]":       `{"type":"string","enum":["c","f"],"default":"c"}`,
		"p: Literal[m.Unit, 1, None]":  `{"enum":["c","f",1,null]}`,
		"p: m.Level = m.Level.HIGH":    `{"type":"integer","enum":[1,2],"default":2}`,
		"p: List[Dict[str, bool]]": `{"type":"array",` +
			`"items":{"type":"object","additionalProperties":{"type":"boolean"}}}`,
		"p: tuple[int, ...] = ()":       `{"type":"array","items":{"type":"integer"},"default":[]}`,
		"p: Annotated[str, 'A ' + 'b']": `{"type":"string","description":"A b"}`,
		"p: Annotated[list, Field(description='d', " +
			"min_length=1)]": `{"type":"array","items":{},"description":"d","minItems":1}`,
		"p: int = Field(5, ge=1)": `{"type":"integer","minimum":1,"default":5}`,
		"p: m.Query": `{"type":"object","properties":{"a":{"type":"integer"},` +
			`"b":{"type":"string","description":"The b."},"c":{"type":"boolean"}},"required":["b"]}`,
		"p: m.Point": `{"type":"object","properties":{"x":{"type":"number"},` +
			`"tags":{"type":"array","items":{"type":"string"}}},"required":["x"]}`,
		"p: m.Trip": `{"type":"object","properties":{"from":{"type":"string"}},"required":["from"]}`,
		"p: m.Node": node,
	} {
		source := "from typing import *\nfrom pydantic import Field\nimport models as m\nasync def f(" + parameter + "): pass"
		tool := load(t, map[string]string{"models.py": models, "t.py": source}, "t.py").Tools[0]
		if got, _ := json.Marshal(tool.Params[0].Schema); string(got) != want || len(tool.Unresolved) > 0 {
			t.Errorf("%s:\n got %s, unresolved %v\nwant %s", parameter, got, tool.Unresolved, want)
		}
		if got, _ := json.Marshal(tool.InputSchema.Get("$defs")); want == node && string(got) != `{"Node":`+node+"}" {
			t.Errorf("$defs is %s", got)
		}
	}
}

func TestUnresolvedFieldsAreNamed(t *testing.T) {
	var explosive strings.Builder
	explosive.WriteString("T0 = int\n")
	for i := range 60 {
		fmt.Fprintf(&explosive, "T%d = tuple[T%d, list[T%[2]d]]\n", i+1, i)
	}
	for source, want := range map[string]string{
		"import pandas\ndef f(p: pandas.DataFrame): pass":               "input_schema",
		"from typing import Literal\ndef f(p: Literal[choices()]): ...": "input_schema",
		"def f(p: int = compute()): pass":                               "input_schema",
		"T = list['T']\ndef f(p: T): pass":                              "input_schema",
		explosive.String() + "def f(p: T60): pass":                      "input_schema",
		"def f(): 'Old.'\nf.__doc__ = load()":                           "description",
	} {
		tool := load(t, map[string]string{"t.py": source}, "t.py").Tools[0]
		schema, _ := json.Marshal(tool.InputSchema)
		if !slices.Equal(tool.Unresolved, []string{want}) || len(schema) > 4<<20 {
			t.Errorf("%.60s: unresolved %v, schema of %d bytes", source, tool.Unresolved, len(schema))
		}
	}
}

func TestWhichFunctionsOfAFileAreTools(t *testing.T) {
	for source, want := range map[string]string{
		"from os import getcwd\nfrom other import o\ndef a(): ...\ndef _b(): ...\nclass C:\n  def d(s): ...\nalias = a": "a",
		"from other import o\n__all__ = ['o', '_b']\ndef a(): ...\n" +
			"def _b(): ...": "o _b",
		"def a(): ...\ndef a(x): ...\ntry:\n  def b(): ...\n" +
			"finally: pass": "a b",
		"def a(): ...\na = cached(a)\nif x:\n  def b(): ...\nelse:\n" +
			"  def b(): ...": "a b",
		"def a(): ...\nif __name__ == '__main__':\n  def demo(): ...": "a",
	} {
		var names []string
		manifest := "format: 1\nname: x\ntools: [t.py]"
		for _, tool := range load(t,
			map[string]string{"t.py": source, "other.py": "def o(): ...", "toolkit.yaml": manifest}).Tools {
			names = append(names, tool.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func TestConfigIsFoundForTheToolsThatReadIt(t *testing.T) {
	tree := load(t, map[string]string{
		"settings.py": `
import os
from os import environ as env
AT_IMPORT = env["AT_IMPORT"]
ONLY_A = os.getenv("ONLY_A_KEY")
def need(name):
    return os.environ[name]
class Client:
    def __init__(self):
        self.url = os.getenv("CLIENT_" + "URL") or "https://api.test"
    def used(self):
        return os.getenv("IN_METHOD", "x")
    def unused(self):
        return os.environ["NEVER"]
if __name__ == "__main__":
    os.getenv("SCRIPT_ONLY")
`,
		"t.py": `
import os, settings
def a():
    os.environ["WRITTEN"] = os.environ["HOME"] + os.getenv("https_proxy")
    return os.environ["WRITTEN"], settings.ONLY_A, settings.need("THROUGH_HELPER")
def b():
    if "TESTED" in os.environ:
        return os.environ["TESTED"]
    return settings.Client().used(), os.environ[computed()]
`,
	}, "t.py")
	got := fmt.Sprintln(tree.Tools[0].Config, tree.Tools[1].Config, tree.Tools[0].Unresolved, tree.Tools[1].Unresolved)
	for _, key := range tree.Config {
		got += fmt.Sprintf("%s required=%t secret=%t fallback=%t\n", key.Name, key.Required, key.Secret, key.Fallback)
	}
	want := `[AT_IMPORT ONLY_A_KEY THROUGH_HELPER] [AT_IMPORT CLIENT_URL IN_METHOD TESTED] [] [config]
AT_IMPORT required=true secret=false fallback=false
CLIENT_URL required=false secret=false fallback=true
IN_METHOD required=false secret=false fallback=true
ONLY_A_KEY required=false secret=true fallback=false
TESTED required=false secret=false fallback=false
THROUGH_HELPER required=true secret=false fallback=false
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(models + "def f(p: Point, q: Query, u: Unit = UNITS[0], n: 'Node' = None):\n  ':param p: x'\ntools = [f]")
	f.Add("import os\nfrom t import *\nK = '%s{}'.format(1) % 'a' * 2\ndef f(a=f'{K!r}'):\n  'Args:\\n  a: b'\n" +
		"  try: os.environ[K]\n  except KeyError: pass")
	fixtures, _ := filepath.Glob("../internal/testing/conformance/testdata/*/*.py")
	for _, path := range fixtures {
		source, _ := os.ReadFile(path)
		f.Add(string(source))
	}
	f.Fuzz(func(t *testing.T, source string) {
		tree, err := Load(fstest.MapFS{"t.py": {Data: []byte(source)}}, "t.py")
		if err != nil {
			return // a computed __all__
		}
		for _, tool := range tree.Code.Tools {
			sent := tool.Send()
			if _, err := json.Marshal([]any{
				tool.InputSchema, present.As("gemini", sent), present.Dropped(tool.Tool, sent),
			}); err != nil {
				t.Fatal(err)
			}
		}
	})
}
