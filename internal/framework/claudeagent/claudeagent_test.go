package claudeagent

import (
	"testing"

	"toolkit/internal/testing/readertest"
)

const opening = "from claude_agent_sdk import SdkMcpTool, ToolAnnotations, create_sdk_mcp_server, tool\n"

func TestForms(t *testing.T) {
	tools := readertest.Read(t, &Framework, opening+`
from elsewhere import Imported, load
@tool("tide", "Finds a tide.", {"port": str}, ToolAnnotations(read_only_hint=True))
async def handler(args):
    "No model sees this."
@tool("silent", None, {})
async def silent(args):
    "Nor this."
@tool("imported", load(), Imported)
async def imported(args): ...
@tool("partly", "", {"port": str, "day": Imported})
async def partly(args): ...
class Harbour:
    def server(self):
        @tool(name="berth", description="Books.", input_schema={"type": "object", "properties": {"boat": {}}})
        async def berth(args): ...
        return create_sdk_mcp_server("harbour", tools=[berth, SdkMcpTool("leave", "Leaves.", {}, self.leave)])
    async def leave(self, args): ...
wrapped = tool("wrapped", "Wraps.", {"a": int})(load())
`)
	readertest.Check(t, tools, `tide(port) "Finds a tide."`, `silent() ""`, `imported() "" ~description ~input_schema`,
		`partly(port, day) "" ~input_schema`, `berth(boat?) "Books."`, `wrapped(a) "Wraps."`, `leave() "Leaves."`)
	if tools[0].Effect != "read" {
		t.Errorf("the effect is %q", tools[0].Effect)
	}
}

func TestGaps(t *testing.T) {
	readertest.CheckEach(t, &Framework, opening, [][2]string{
		{"def make(name):\n    @tool(name, 'Finds.', {})  # gap\n    async def find(args): ...\n" +
			"tools = [make(name) for name in open('names')]", ""},
		{"tools = [tool(f.name, f.doc, f.schema)(f.run) for f in load()]  # gap", ""},
		{"tools = [SdkMcpTool(f.name, f.doc, f.schema, f.run) for f in load()]  # gap", ""},
		{"def ours(name):\n    return tool(name, 'Finds.', {})  # gap", ""},
		{"async def plain(args): ...\ncreate_sdk_mcp_server('s', tools=[plain])", ""},
		{"tool, _ = load_sdk()\n@tool('late', 'Finds.', {})\nasync def find(args): ...", "late"},
		{"def tool(*args): ...\n@tool('own', 'Finds.', {})\nasync def find(args): ...", ""},
	})
}

func TestOlderVersionsSendLess(t *testing.T) {
	const code = `
from typing import Annotated, TypedDict
class Trip(TypedDict):
    port: str
@tool("a", "", {"days": int, "ports": list[str], "crew": Annotated[int, "How many."]})
async def a(args): ...
@tool("b", "", Trip)
async def b(args): ...
`
	for _, files := range []map[string]string{
		{"a.py": opening + code, "requirements.txt": "claude-agent-sdk==0.1.48"},
		{"a.py": "from claude_code_sdk import tool" + code},
	} {
		tools := Framework.Discover(readertest.Source(t, files))
		readertest.CheckJSON(t, tools[0].Send().Schema.Get("properties"),
			`{"days":{"type":"integer"},"ports":{"type":"string"},"crew":{"type":"string"}}`)
		readertest.CheckJSON(t, tools[0].Send().Dropped,
			`["ports: its type, which becomes string","crew: its description","crew: its type, which becomes string"]`)
		readertest.CheckJSON(t, tools[1].Send().Dropped, `["every parameter"]`)
	}
}
