package contract

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"toolkit/discover"
)

func loaded(t rapid.TB, texts map[string]string) *discover.Tree {
	t.Helper()
	files := fstest.MapFS{"toolkit.yaml": {Data: []byte("format: 1\nname: kit\n" + texts["settings"])}}
	for name, text := range texts {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	tree, err := discover.Load(files)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func compared(t *testing.T, before, after map[string]string) string {
	t.Helper()
	return summary(Compare(loaded(t, before), loaded(t, after)))
}

func summary(report *Report) string {
	var lines []string
	for _, change := range report.Changes {
		lines = append(lines, fmt.Sprint(change.Level, " ", change.Message))
	}
	for _, doubt := range report.Unresolved {
		lines = append(lines, "unresolved "+doubt.Message)
	}
	return strings.Join(lines, "; ")
}

func function(source string) map[string]string {
	return map[string]string{"settings": "tools: [kit.py]\n", "kit.py": `import os, outside
from enum import Enum
from typing import *
from pydantic import BaseModel, Field
class Unit(str, Enum):
    C = "c"
    F = "f"
` + source + "\n"}
}

const (
	onlyCode  = "patch code changed in kit.py"
	unsettled = "unresolved only running the code would settle its schema, so a change there may be missed"
)

func TestSignatures(t *testing.T) {
	for _, c := range [][3]string{
		{"a: str, b: int", "b: int, a: str", ""},
		{"a: Optional[int] = None", "a: int | None = None", ""},
		{"a: int = None", "a: int | None = None", ""},
		{"a: Unit", `a: Literal["f", "c"]`, ""},
		{"a: int = Field(gt=0)", "a: int = Field(ge=1)", ""},
		{"a: float = 1", "a: float = 1.0", ""},
		{"a: bool", "a: Literal[True, False]", ""},
		{"a: bool", "a: str", "major the type of a changed from boolean to string"},
		{"a: outside.Name, b: int", "a: outside.Name", "major the parameter b was removed; " + unsettled},
		{"a: str, b: int", "a: str", "major the parameter b was removed"},
		{"a: str", "b: str", "major the parameter a was renamed to b"},
		{"a: str", "a: str, b: int", "major the required parameter b is new"},
		{"a: str", "a: str, b: int = 1", "minor the optional parameter b is new"},
		{"a: int = 1", "a: int", "major the parameter a is now required"},
		{"a: int", "a: int = 1", "minor the parameter a is now optional"},
		{"a: int = 1", "a: int = 2", "minor the default of a changed from 1 to 2"},
		{"a: float", "a: int", "major a narrowed from number to integer"},
		{"a: int", "a: float", "minor a widened from integer to number"},
		{"a: int", "a: str", "major the type of a changed from integer to string"},
		{"a: int | str", "a: str", "major a narrowed from integer or string to string"},
		{"a", "a: str", "major a narrowed from any value to string"},
		{"a: str | None", "a: str", "major a no longer takes null"},
		{"a: str", `a: Literal["x"]`, `major a narrowed from string to "x"`},
		{`a: Literal["x"]`, "a: str", `minor a widened from "x" to string`},
		{`a: Literal["x", "y"]`, `a: Literal["x"]`, `major a no longer takes "y"`},
		{`a: Literal["x"]`, `a: Literal["x", "y"]`, `minor a now also takes "y"`},
		{`a: Literal[1, 9]`, `a: int = Field(le=5)`, `major the type of a changed from 1, 9 to integer`},
		{`a: list[Unit]`, `a: list[Literal["c"]]`, `major a[] no longer takes "f"`},
		{"a: list[int]", "a: list", "minor a[] widened from integer to any value"},
		{"a: dict[str, float]", "a: dict[str, int]", "major a.* narrowed from number to integer"},
		{"a: tuple[int, str]", "a: tuple[int, int]", "major the type of a[1] changed from string to integer"},
		{"a: int | None = Field(None, le=9)", "a: int | None = Field(None, le=5)",
			"major the maximum of a narrowed from 9 to 5"},
		{"a: float = Field(ge=0)", "a: float = Field(gt=0)", "major the minimum of a narrowed from 0 to 0 (exclusive)"},
		{"a: str = Field(max_length=5)", "a: str", "minor the maximum length of a widened from 5 to none"},
		{"a: str", `a: str = Field(pattern="^x")`, `major a now has the pattern "^x"`},
		{"a: str, **more", "a: str", "major it no longer takes keys other than those it names"},
		{`a: Annotated[str, "Old."]`, `a: Annotated[str, "New."]`, "patch the description of a changed\n- Old.\n+ New."},
		{`api_key: str = "one"`, `api_key: str = "two"`, "minor the default of api_key changed"},
		{"a: str", "a: outside.Name", onlyCode + "; " + unsettled},
		{"a: int = Field(le=9)", "a: int = Field(le=outside.MOST)", onlyCode + "; " + unsettled},
		{"a: outside.Name, b: float", "a: outside.Name, b: int", "major b narrowed from number to integer; " + unsettled},
	} {
		tool := func(signature string) map[string]string {
			return function("def tool(" + signature + "):\n    return 1")
		}
		if got := compared(t, tool(c[0]), tool(c[1])); got != cmp.Or(c[2], onlyCode) {
			t.Errorf("(%s) to (%s):\ngot  %s\nwant %s", c[0], c[1], got, c[2])
		}
	}
}

func TestEdits(t *testing.T) {
	source := `LIMIT = 5
class Node(BaseModel):
    size: float
    next: Optional["Node"] = None
def _helper():
    return os.environ["KIT_TOKEN"] + os.getenv("KIT_URL", "https://old.test")
def tool(node: Node):
    """Walk a list.

    Use it for lists."""
    return _helper()[:LIMIT]`
	for _, c := range [][3]string{
		{"\n", "\r\n", ""},
		{"def tool(", "def walk(", "major the tool was renamed to walk"},
		{"def tool(", "def _tool(", "major the tool was removed; minor the config key KIT_TOKEN is no longer used; minor " +
			"the config key KIT_URL is no longer used"},
		{"def tool(", "def more():\n    return 1\ndef tool(", "minor the tool is new"},
		{"size: float", "size: int", "major node.size narrowed from number to integer; major node.next.size narrowed from " +
			"number to integer"},
		{"size: float", "size: float\n    name: str", "major the required field node.name is new; major the required field " +
			"node.next.name is new"},
		{"for lists", "for chains", "patch the description changed\n- Use it for lists.\n+ Use it for chains."},
		{"] + os", "] + '/' + os", "patch its code changed"},
		{"LIMIT = 5", "LIMIT = 6", "patch code changed in kit.py"},
		{
			"KIT_TOKEN", "OUR_TOKEN", "major the required config key KIT_TOKEN was renamed to OUR_TOKEN; patch its code changed",
		},
		{"[:LIMIT]", `+ os.environ["REGION"]`, "major the required config key REGION is new; patch its code changed"},
		{"[:LIMIT]", `+ os.getenv("REGION", "eu")`, "minor the optional config key REGION is new; patch its code changed"},
		{`os.getenv("KIT_URL", "https://old.test")`, `os.environ["KIT_URL"]`, "major the config key KIT_URL is now " +
			"required; patch its code changed"},
		{
			"old.test", "new.test",
			`minor the default of the config key KIT_URL changed from "https://old.test" to "https://new.test"; ` +
				`patch its code changed`,
		},
		{"node: Node):", "node: Node)", "unresolved it is not found, perhaps only because a file does not parse; " +
			"unresolved kit.py does not parse, so its tools are not compared"},
	} {
		if got := compared(t, function(source), function(strings.ReplaceAll(source, c[0], c[1]))); got != c[2] {
			t.Errorf("%q to %q:\ngot  %s\nwant %s", c[0], c[1], got, c[2])
		}
	}
}

func TestWrittenSchemas(t *testing.T) {
	tool := func(schema string) map[string]string {
		return map[string]string{"kit.py": `from app.tool.base import BaseTool
class Tool(BaseTool):
    name: str = "tool"
    description: str = "Do it."
    parameters: dict = {"type": "object", "properties": {"a": ` + schema + `}}
    async def execute(self, a=None): return 1
`}
	}
	const cat = `{"type": "object", "properties": {"lives": {"type": "integer"}}}`
	const dog = `{"type": "object", "properties": {"tricks": {"type": "array"}}}`
	for _, c := range [][3]string{
		{`{"type": ["string", "null"]}`, `{"anyOf": [{"type": "null"}, {"type": "string"}]}`, ""},
		{`{"const": "x"}`, `{"type": "string", "enum": ["x"]}`, ""},
		{`{"oneOf": [` + cat + `, ` + dog + `]}`, `{"oneOf": [` + dog + `, ` + cat + `]}`, ""},
		{`{"type": "object"}`, `{"type": "object", "required": ["b"]}`, "major the field a.b is now required"},
		{`{"type": "string", "nullable": True}`, `{"type": "string"}`, "major a no longer takes null"},
		{`{"enum": ["x", "y"]}`, `{"const": "x"}`, `major a no longer takes "y"`},
		{cat, `{"oneOf": [` + dog + `, ` + cat + `]}`, "minor a takes a further form"},
		{`{"type": "number", "multipleOf": 10}`, `{"type": "number", "multipleOf": 5}`,
			"minor the multipleOf of a widened from 10 to 5"},
		{`{"type": "string"}`, `{"type": "string", "not": {"const": "x"}}`, "patch code changed in kit.py; unresolved the " +
			"keyword \"not\" of a changed, which may or may not narrow it"},
	} {
		if got := compared(t, tool(c[0]), tool(c[1])); got != cmp.Or(c[2], onlyCode) {
			t.Errorf("%s to %s:\ngot  %s\nwant %s", c[0], c[1], got, c[2])
		}
	}
}

func TestAToolThatIsNoLongerRegistered(t *testing.T) {
	kit := func(tools string) map[string]string {
		return map[string]string{"kit.py": `from superagi.tools.base_tool import BaseTool, BaseToolkit
class Tool(BaseTool):
    name = "Tool"
    description = "Do it."
    def _execute(self): return 1
class Kit(BaseToolkit):
    def get_env_keys(self): return []
    def get_tools(self): return [` + tools + "]\n"}
	}
	if got := compared(t, kit("Tool()"), kit("")); !strings.HasPrefix(got, "major the tool was removed") {
		t.Error(got)
	}
}
