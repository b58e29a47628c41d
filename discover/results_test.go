package discover

import (
	"bytes"
	"os"
	"os/exec"
	"testing"
	"testing/fstest"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/testing/testenv"
)

// checkResults compares each tool's ResultSchema with the JSON that is its description, and returns them by name.
func checkResults(t *testing.T, settings, source string, count int) map[string]any {
	t.Helper()
	tree, err := Load(fstest.MapFS{
		"toolkit.yaml": {Data: []byte("format: 1\nname: kit\n" + settings)}, "kit.py": {Data: []byte(source)},
	})
	if err != nil || len(tree.Tools) != count {
		t.Fatalf("got %v and %d tools, want %d", err, len(tree.Tools), count)
	}
	schemas := map[string]any{}
	for _, tool := range tree.Code.Tools {
		var got any
		if schema := tool.ResultSchema(); schema != nil {
			got, _ = jsondata.Decode(jsondata.Encode(schema))
			schemas[tool.Name] = schema
		}
		if want, isJSON := jsondata.Decode([]byte(tool.Description)); !isJSON || !jsondata.Equal(got, want) {
			t.Errorf("%s: got %s, want %s", tool.Name, jsondata.Encode(got), tool.Description)
		}
	}
	return schemas
}

const validateResults = `
import json, runpy, sys, jsonschema
to_json = runpy.run_path("../runner/internal/host/toolkit_host/adapters/json_result.py")["to_json"]
sys.path.insert(0, "testdata")
import results
for name, schema in json.load(sys.stdin).items():
    jsonschema.validate(to_json(getattr(results, name)(), print), schema, format_checker=jsonschema.FormatChecker())
`

func TestReturnedValuesPassTheirSchemas(t *testing.T) {
	source, err := os.ReadFile("testdata/results.py")
	if err != nil {
		t.Fatal(err)
	}
	schemas := checkResults(t, "tools: [kit.py]\n", string(source), 20)
	testenv.NeedModules(t, "pydantic", "jsonschema")
	python := exec.Command(testenv.Python(t), "-B", "-c", validateResults)
	python.Stdin = bytes.NewReader(jsondata.Encode(schemas))
	if output, err := python.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

func TestResultsOfFrameworks(t *testing.T) {
	checkResults(t, "", `
from typing import Annotated
import fastmcp, mcp.server.fastmcp, mcp.types as types
from crewai.tools import BaseTool
from fastmcp.utilities.types import Image
from langchain_core.tools import tool
from langgraph.types import Command
from mcp.server.lowlevel import Server
from pydantic import BaseModel, Field
sdk, fast, low = mcp.server.fastmcp.FastMCP(), fastmcp.FastMCP(), Server("low")
class User(BaseModel):
    user_id: int = Field(alias="id")
@sdk.tool()
async def aliased() -> User:
    '{"type":"object","properties":{"id":{"type":"integer"}},"required":["id"]}'
@sdk.tool()
def direct() -> Annotated[types.CallToolResult, User]:
    '{"type":"object","properties":{"id":{"type":"integer"}},"required":["id"]}'
@fast.tool
def by_name() -> User:
    '{"type":"object","properties":{"user_id":{"type":"integer"}},"required":["user_id"]}'
@fast.tool
def unwrapped() -> int: '{"type":"integer"}'
@sdk.tool(structured_output=False)
def unstructured() -> User: "null"
@fast.tool(output_schema=None)
def no_schema() -> User: "null"
@fast.tool(output_schema={"type": "object", "minProperties": 1})
def written() -> User: '{"type":"object","minProperties":1}'
@fast.tool(output_schema=pick())
def computed() -> User: "null"
@fast.tool
def picture() -> list[Image | str]: "null"
@low.list_tools()
async def listed():
    return [types.Tool(name="low", description='{"type":"object"}', inputSchema={}, outputSchema={"type": "object"}),
        types.Tool(name="bare", description="null", inputSchema={})]
@low.call_tool()
async def called(name, arguments) -> list[str]: ...
@tool(response_format="content_and_artifact")
def with_artifact() -> tuple[str, User]: '{"type":"string"}'
@tool
def command() -> Command: "null"
class Counter(BaseTool):
    name: str = "counter"
    description: str = '{"type":"integer"}'
    def _run(self) -> int: ...
class Plain:
    size: int
@sdk.tool()
def plain_for_sdk() -> Plain: '{"type":"object","properties":{"size":{"type":"integer"}},"required":["size"]}'
@fast.tool
def plain_for_fastmcp() -> Plain: "null"
`, 16)
}

func TestResultsOfNewerAndOtherClasses(t *testing.T) {
	checkResults(t, "tools: [kit.py]\n", `
import attrs, pydantic, sqlmodel
T = int
class Page[T](pydantic.BaseModel):
    item: T
class Many[U](Page[list[U]]): ...
@attrs.define
class Point:
    x: int = attrs.field()
class Row(sqlmodel.SQLModel):
    x: int
Made = pydantic.create_model("Made", x=(int, None))
def page() -> Many[str]:
    '{"type":"object","properties":{"item":{"type":"array","items":{"type":"string"}}},"required":["item"]}'
def unbound() -> Page: '{"type":"object","properties":{"item":{}},"required":["item"]}'
def point() -> Point: '{"type":"object","properties":{"x":{"type":"integer"}},"required":["x"]}'
def row() -> Row: "null"
def made() -> Made: "null"
`, 5)
}

func TestNoSchemaIsPromisedWhereAFrameworkReplacesTheValue(t *testing.T) {
	checkResults(t, "", `
from typing import TypedDict
import claude_agent_sdk, crewai.tools, strands
from llama_index.core.tools import FunctionTool
class Reply(TypedDict):
    status: str
    content: list
@claude_agent_sdk.tool("blocks", "null", {})
async def blocks(args) -> dict: ...
@strands.tool
def unpacked() -> Reply | None: "null"
@strands.tool
def any_dict() -> dict: "null"
@strands.tool
def kept() -> int: '{"type":"integer"}'
@crewai.tools.tool("stated", result_schema=Reply)
def stated() -> str: "null"
def count() -> int: ...
FunctionTool.from_defaults(count, description="null", callback=print)
`, 6)
}
