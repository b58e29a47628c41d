package contract

import (
	"cmp"
	"strings"
	"testing"
)

const resultModels = `class Cat(BaseModel):
    lives: int
class Dog(BaseModel):
    tricks: list[str]
`

func TestReturnHints(t *testing.T) {
	for _, c := range [][3]string{
		{"Optional[Cat]", "None | Cat", ""},
		{"Cat | Dog", "Dog | Cat", ""},
		{"Unit", `Literal["f", "c"]`, ""},
		{"list[int]", "tuple[int, ...]", ""},
		{"int", "str", "major the type of result changed from integer to string"},
		{"int", "float", "major result widened from integer to number"},
		{"float", "int", "minor result narrowed from number to integer"},
		{"float", "int | float", ""},
		{"Cat", "Cat | None", "major result may now be null"},
		{"Cat | None", "Cat", "minor result is no longer ever null"},
		{`Literal["c"]`, "Unit", `major result may now be "f"`},
		{"Unit", "str", `major result widened from "c", "f" to string`},
		{"str", "Unit", `minor result narrowed from string to "c", "f"`},
		{"Cat", "list[Cat]", "major the type of result changed from object to array"},
		{"Cat", "Dog | Cat", "major result may now have a further form"},
		{"Dog | Cat", "Cat", "minor result has fewer forms"},
		{"Cat", "dict", "major the field result.lives was removed; minor result may now have further keys"},
		{"dict", "Cat", "minor the field result.lives is new; minor result no longer has keys other than those it names"},
		{"dict[str, int]", "dict", "major result.* widened from integer to any value"},
		{"list[Cat]", "list", "major result[] widened from object to any value"},
		{"list", "list[Cat | Dog]", "minor result[] narrowed from any value to object"},
		{"Annotated[int, Field(le=5)]", "int", "major the maximum of result widened from 5 to none"},
		{"int", "Annotated[int, Field(le=5)]", "minor the maximum of result narrowed from none to 5"},
		{"Cat", "Any", "major its result no longer has a declared type"},
		{"Any", "Cat", "minor its result now has a declared type"},
		{"Cat", "outside.Cat", onlyCode + "; unresolved result changed, and cannot be read (outside.Cat)"},
		{"outside.A", "outside.B", onlyCode + "; unresolved result changed, and cannot be read (outside.B)"},
		{"outside.A", "outside.A | None",
			"major result may now be null; unresolved result (outside.A) cannot be read, so a change there may be missed"},
	} {
		tool := func(hint string) map[string]string {
			return function(resultModels + "def tool() -> " + hint + ":\n    return 1")
		}
		if got := compared(t, tool(c[0]), tool(c[1])); got != cmp.Or(c[2], onlyCode) {
			t.Errorf("%s to %s:\ngot  %s\nwant %s", c[0], c[1], got, c[2])
		}
	}
}

func TestEditsToAReturnedModel(t *testing.T) {
	source := `class Place(TypedDict):
    town: str
class Node(BaseModel):
    size: int
    places: list[Place]
    children: list["Node"]
def tool() -> Node:
    return 1`
	// What is found in Node is found again in its children.
	for _, c := range [][3]string{
		{"    size: int\n", "", "major the field result.size was removed"},
		{"size: int", "size: int = 0", onlyCode},
		{"size: int", "size: int = Field(alias='n')", onlyCode},
		{"size: int", "size: int = Field(exclude=True)", "major the field result.size was removed"},
		{"size: int", "size: int = None", "major result.size may now be null"},
		{"size: int", "count: int", "major the field result.size was renamed to count"},
		{"size: int", "size: int\n    name: str", "minor the field result.name is new"},
		{"town: str", "town: NotRequired[str]", "major the field result.places[].town is now optional"},
		{"town: str", "town: int", "major the type of result.places[].town changed from string to integer"},
		{`list["Node"]`, `list["Node"] | None`, "major result.children may now be null"},
		{"Node(BaseModel):\n    size: int", "Node(outside.Sized, BaseModel):",
			onlyCode + "; unresolved result changed, and cannot be read (outside.Sized)"},
	} {
		got := compared(t, function(source), function(strings.Replace(source, c[0], c[1], 1)))
		if got != c[2] && (!strings.HasPrefix(got, c[2]+"; ") || !strings.Contains(got, "result.children[]")) {
			t.Errorf("%q to %q:\ngot  %s\nwant %s", c[0], c[1], got, c[2])
		}
	}
}

func TestAFieldIsMissedBesideALooserMember(t *testing.T) {
	const models = "class Summary(BaseModel):\n    id: int\nclass Detail(Summary):\n    body: str\n"
	for _, hint := range []string{"Detail | dict", "dict | Detail", "Summary | Detail", "Detail | Summary | None"} {
		for _, rest := range []string{"pass", "size: int"} {
			source := models + "    " + rest + "\ndef tool() -> " + hint + ": ..."
			got := compared(t, function(source), function(strings.Replace(source, "    body: str\n", "", 1)))
			if got != "major the field result.body was removed" {
				t.Errorf("%s, with %s: %s", hint, rest, got)
			}
		}
	}
}

func TestEachWayToDeclareAResult(t *testing.T) {
	const (
		fields = "\n    name: str\n    size: int\n"
		model  = "from pydantic import BaseModel\nclass User(BaseModel):" + fields
		schema = `{"type": "object", "properties": {"name": {}, "size": {}}}`
		class  = "class Get(Tool):\n    name: str = 'tool'\n    description: str = 'Get.'\n"
		sdk    = "from mcp.server.fastmcp import FastMCP\nmcp = FastMCP()\n@mcp.tool()\ndef tool() -> User: ..."
		agents = "import agents\n@agents.function_tool(OPTION)\ndef tool() -> dict: ..."
	)
	for _, source := range []string{
		"class User:" + fields + sdk,
		"import sqlmodel\nclass User(sqlmodel.SQLModel):" + fields + sdk,
		model + "from crewai.tools import tool as t\n@t('tool', result_schema=User)\ndef tool() -> dict: 'Get.'",
		model + "from crewai.tools import BaseTool as Tool\n" + class +
			"    result_schema: type = User\n    def _run(self): ...",
		model + strings.Replace(agents, "OPTION", "output_type=User", 1),
		model + strings.Replace(agents, "OPTION", "output_json_schema=User.model_json_schema()", 1),
		strings.Replace(agents, "OPTION", "output_json_schema="+schema, 1),
		"from smolagents import Tool\n" + class + "    inputs = {}\n    output_schema = " + schema +
			"\n    def forward(self): ...",
	} {
		edited := strings.NewReplacer("    size: int\n", "", `, "size": {}`, "").Replace(source)
		got := compared(t, map[string]string{"kit.py": source}, map[string]string{"kit.py": edited})
		if first, _, _ := strings.Cut(got, "; unresolved"); first != "major the field result.size was removed" {
			t.Errorf("%s\ngot %s", source, got)
		}
	}
}

func TestTheSpellingOfADictDecidesItsWrapper(t *testing.T) {
	const unwrapped = `major its server no longer wraps its result in {"result": ...}`
	for _, c := range [][4]string{
		{"mcp.server.fastmcp.FastMCP", "mcp", "Dict[str, int]", unwrapped},
		{"mcp.server.fastmcp.FastMCP", "mcp==1.9.0", "Dict[str, int]", onlyCode},
		{"mcp.server.MCPServer", "mcp==2.3.0", "Dict[str, int]", unwrapped},
		{"mcp.server.MCPServer", "mcp==2.4.0", "Dict[str, int]", onlyCode},
		{"mcp.server.MCPServer", "mcp", "Mapping[str, int]", unwrapped},
		{"mcp.server.MCPServer", "mcp", "dict[int, int]", unwrapped},
		{"fastmcp.FastMCP", "fastmcp", "Mapping[str, int]", onlyCode},
	} {
		tool := func(hint string) map[string]string {
			return map[string]string{"requirements.txt": c[1], "kit.py": "import mcp.server.fastmcp, fastmcp\n" +
				"from typing import Dict, Mapping\napp = " + c[0] + "()\n@app.tool()\ndef tool() -> " + hint + ": ..."}
		}
		if got := compared(t, tool(c[2]), tool("dict[str, int]")); got != c[3] {
			t.Errorf("%q: got %s", c[:3], got)
		}
	}
}

func TestWhatTheSDKMakesOfAHint(t *testing.T) {
	const wrapped = `major its server now wraps its result in {"result": ...}`
	const unstructured = "major its server no longer sends its result as structured content"
	tool := func(hint string) map[string]string {
		return map[string]string{"models.py": "from pydantic import BaseModel\n" + resultModels + "type Pet = Cat\n",
			"kit.py": `import enum, sqlmodel, typing, models
from mcp.server import MCPServer
from mcp.types import InputRequiredResult
from models import Cat, Dog, Pet
Renamed, Plain = Pet, Cat
class Unit(enum.Enum):
    c = "c"
class Row(sqlmodel.SQLModel):
    x: int
type Stored = Row
app = MCPServer()
@app.tool()
def tool() -> ` + hint + ": ..."}
	}
	for _, c := range [][3]string{
		{"Cat", "Pet", wrapped},
		{"Cat", "models.Pet", wrapped},
		{"Cat", `"Renamed"`, wrapped},
		{"Cat", `typing.Annotated[Pet, ""]`, wrapped},
		{"Row", "Stored", wrapped +
			"; unresolved result (sqlmodel.SQLModel) cannot be read, so a change there may be missed"},
		{"Cat", "Plain", onlyCode},
		{"Pet", "Renamed", onlyCode},
		{"Cat", "Cat | InputRequiredResult", onlyCode},
		{"Cat | InputRequiredResult", "typing.Union[InputRequiredResult, Pet]", wrapped},
		{"dict[str, typing.Any]", "dict", unstructured},
		{"dict", "dict[str, typing.Any]", onlyCode},
		{"str", "Unit", unstructured + `; minor result narrowed from string to "c"`},
	} {
		if got := compared(t, tool(c[0]), tool(c[1])); got != c[2] {
			t.Errorf("%s to %s: got %s", c[0], c[1], got)
		}
	}
}

func TestAnnotationsFromAHelper(t *testing.T) {
	source := `from mcp.server.fastmcp import FastMCP
from mcp.types import ToolAnnotations
mcp = FastMCP()
def hints(title, safe=True):
    "Mark a tool."
    return ToolAnnotations(title=title, readOnlyHint=safe)
@mcp.tool(annotations=hints("Get"))
def tool(): ...
`
	const computed = onlyCode + "; unresolved its annotations are computed, so a change to its effect may be missed"
	for _, c := range [][3]string{
		{`"Get"`, `"Get", False`, "major its effect changed from read to write"},
		{"readOnlyHint", "destructiveHint", "major its effect changed from read to destructive"},
		{`"Get"`, `"Get", pick()`, computed},
		{`"Mark a tool."`, "safe = not safe", computed},
		{`hints("Get")`, "outside.read_only()", computed},
	} {
		after := map[string]string{"kit.py": "import outside\n" + strings.Replace(source, c[0], c[1], 1)}
		if got := compared(t, map[string]string{"kit.py": source}, after); got != c[2] {
			t.Errorf("%q to %q:\ngot  %s\nwant %s", c[0], c[1], got, c[2])
		}
	}
}

func TestAHintIsTheSameAsItsWrittenSchema(t *testing.T) {
	tool := func(options string) map[string]string {
		return map[string]string{"kit.py": "from fastmcp import FastMCP\nmcp = FastMCP()\n@mcp.tool(" + options +
			")\ndef tool() -> set[bytes]: ..."}
	}
	written := tool(`output_schema={"type": "object", "required": ["result"], "properties": {"result":
		{"type": "array", "uniqueItems": True, "items": {"type": "string", "format": "binary"}}}}`)
	if got := compared(t, written, tool("")); got != onlyCode {
		t.Error(got)
	}
}

func TestEditsToAnMCPTool(t *testing.T) {
	source := `from mcp.server.fastmcp import FastMCP
from pydantic import BaseModel, Field
mcp = FastMCP()
class User(BaseModel):
    user_id: int = Field(alias="id")
@mcp.tool(annotations={"readOnlyHint": False, "destructiveHint": False, "idempotentHint": True})
def tool() -> User | None:
    return 1
`
	for _, c := range [][3]string{
		{"user_id", "number", onlyCode},
		{`"id"`, `"key"`, "major the field result.id was renamed to key"},
		{"Field(", "Field(0, ", "major the field result.id is now optional"},
		{"User | None", "User", `major its server no longer wraps its result in {"result": ...}; ` +
			"minor result is no longer ever null"},
		{"True})", "True}, structured_output=False)", "major its result no longer has a declared type"},
		{`"destructiveHint": False, `, "", "major its destructiveHint is no longer false"},
		{`"destructiveHint": False`, `"destructiveHint": True`, "major its effect changed from write to destructive"},
		{"True}", "False}", "major its idempotentHint is no longer true"},
		{"True}", `True, "openWorldHint": False}`, "minor its openWorldHint is now false"},
		{`"readOnlyHint": False`, `"readOnlyHint": pick()`,
			onlyCode + "; unresolved its annotations are computed, so a change to its effect may be missed"},
	} {
		after := map[string]string{"kit.py": strings.Replace(source, c[0], c[1], 1)}
		if got := compared(t, map[string]string{"kit.py": source}, after); got != c[2] {
			t.Errorf("%q to %q:\ngot  %s\nwant %s", c[0], c[1], got, c[2])
		}
	}
}
