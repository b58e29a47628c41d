package mcp

import (
	"testing"

	"toolkit/internal/testing/readertest"
)

func TestRegistrations(t *testing.T) {
	tools := readertest.Read(t, &Framework, `
from fastmcp import Context, FastMCP
from fastmcp.tools import Tool
tides = FastMCP("tides")
app = FastMCP("app")
app.mount(tides, "sea")

@tides.tool(annotations={"read_only_hint": True})
def next_tide(port: str, ctx: Context):
    """Give the next tide.

    Args:
        port: A port.
    """
def echo(text, secret=None): "Say it again."
app.tool(echo, name="again", exclude_args=["secret"])
wrap = Tool.from_function
app.add_tool(wrap(echo, name="wrapped"))
`)
	readertest.Check(t, tools, `sea_next_tide(port) "Give the next tide."`, `again(text) "Say it again."`,
		`wrapped(text, secret?) "Say it again."`)
	readertest.CheckJSON(t, tools[0].Send().Annotations, `{"readOnlyHint":true}`)
}

func TestEachLibraryWritesItsOwnSchema(t *testing.T) {
	for imported, want := range map[string]string{
		"fastmcp import FastMCP": `{"type":"object","properties":{"port":{"type":"string","description":"A port."}},` +
			`"required":["port"],"additionalProperties":false}`,
		"mcp.server.fastmcp import FastMCP": `{"type":"object","properties":{"port":{"type":"string","title":"Port"}},` +
			`"required":["port"],"title":"tideArguments"}`,
		"mcp.server.mcpserver import MCPServer": `{"type":"object","properties":{"port":{"type":"string"}},` +
			`"required":["port"]}`,
	} {
		tools := readertest.Read(t, &Framework, "from "+imported+" as Server\ns = Server()\n@s.tool()\n"+
			"def tide(port: str):\n    '''Tide.\n\n    Args:\n        port: A port.\n    '''")
		readertest.CheckJSON(t, tools[0].Send().Schema, want)
	}
}

func TestOnlyTheServersOwnSwitchesMakeToolsConditional(t *testing.T) {
	for line, want := range map[string]bool{
		"s.disable (tags={'x'})": true, "s.remove_tool('f')": true, "s.include_tags = {'x'}": true,
		"logging.disable()": false, "cProfile.Profile().enable()": false, "# s.disable() or exclude_tags": false,
	} {
		tools := readertest.Read(t, &Framework,
			"import cProfile, fastmcp, logging\ns = fastmcp.FastMCP()\n@s.tool\ndef f(): pass\n"+line)
		if tools[0].Conditional != want {
			t.Errorf("%s: got %v", line, !want)
		}
	}
}
