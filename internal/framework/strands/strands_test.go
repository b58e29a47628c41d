package strands

import (
	"testing"

	"toolkit/internal/testing/readertest"
)

func TestForms(t *testing.T) {
	tools := readertest.Read(t, &Framework, `
import strands
from strands import ToolContext, tool
from strands.tools.tools import PythonAgentTool
from strands.types.tools import AgentTool

@strands.tool(name="book", context="ctx")
def reserve(town: str, ctx, agent=None, **more):
    """Book a room.

    Args:
        town: Where.

    Dropped.
    """
@tool
def unasked(tool_context, context: ToolContext): "Has no context."
@tool(inputSchema={"json": {"properties": {"day": {}}}}, description=text)
def written(day): pass
@tool
def edited(): "Changes."
edited.tool_spec["description"] = text

class Hotel:
    @tool
    def rooms(self, floor: int = 1): "Count."

def handle(tool, **kwargs): pass
made = PythonAgentTool("made", {"name": "made", "description": "Made.", "inputSchema": schema}, handle)

class Bell(AgentTool):
    def __init__(self, name="ring"):
        self._name = name
    @property
    def tool_name(self): return self._name
    @property
    def tool_spec(self): return {"name": self.tool_name, "description": "Ring.", "inputSchema": {}}
`)
	readertest.Check(t, tools,
		`book(town) "Book a room."`, `unasked(tool_context) "Has no context."`, `written(day?) "" ~description`,
		`edited() "Changes." ~description ~input_schema`, `rooms(floor?) "Count."`, `made() "Made." ~input_schema`,
		`ring() "Ring."`)
}

func TestModules(t *testing.T) {
	const (
		toolSpec = `TOOL_SPEC = {"name": "tides", "description": "Tides.", "inputSchema": {"json": {}}}` + "\n"
		function = "def tides(tool, **kwargs): pass\n"
		imports  = "from strands import tool\n"
		listed   = `tides() "Tides."`
	)
	for _, c := range []struct {
		file, text string
		want       []string
	}{
		{"tides.py", toolSpec + function, []string{listed}},
		{"tides/__init__.py", toolSpec + function, []string{listed}},
		{"misnamed.py", toolSpec + function, []string{listed}},
		{"tides.py", toolSpec + "def tides(port): pass", []string{listed}},
		{"bedrock.py", toolSpec + "def tides(port): pass", nil},
		{"tides.py", imports + `TOOL_SPEC = {"toolSpec": {}}`, nil},
		{"tides.py", imports + "TOOL_SPEC = load()\n" + function, []string{`tides() "" ~description ~input_schema`}},
		{"tides.py", imports + toolSpec + "@tool\ndef tides(port): 'Wins.'", []string{`tides(port) "Wins."`}},
	} {
		readertest.Check(t, Framework.Discover(readertest.Source(t, map[string]string{c.file: c.text})), c.want...)
	}
}

func TestGaps(t *testing.T) {
	readertest.CheckEach(t, &Framework, `
from strands import Agent, tool
from strands.tools import PythonAgentTool
from strands.types.tools import AgentTool
`, [][2]string{
		{"tools = [tool(f) for f in load()]  # gap", ""},
		{"def make(name, spec, f):\n    return PythonAgentTool(name, spec, f)  # gap", ""},
		{"class Remote(AgentTool):  # gap\n    @property\n    def tool_name(self): return self.remote.name", ""},
		{"def make():\n    @tool\n    def inner(): pass\n    return Agent(tools=[inner])", "inner"},
		{"def plain(): pass\nAgent(tools=[plain])", ""},
	})
}
