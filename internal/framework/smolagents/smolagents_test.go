package smolagents

import (
	"testing"

	"toolkit/internal/testing/readertest"
)

func TestForms(t *testing.T) {
	readertest.Check(t, readertest.Read(t, &Framework, `
from smolagents import DuckDuckGoSearchTool, Tool, tool

class Base(Tool):
    output_type = "string"

class Tides(Base):
    name = "tides"
    description = "Give the tides."
    inputs = {"port": {"type": "string"}, "days": {"type": "integer", "nullable": True}}
    def forward(self, port, days=1): ...

class Changed(Tides):
    def __init__(self):
        super().__init__(name="ignored")
        self.inputs["days"]["nullable"] = False

class Search(DuckDuckGoSearchTool):
    name = "search_charts"

@tool
def moon(day: int = 1) -> str:
    """Give the phase."""
moon.description = "Give the moon's phase."

class Charts:
    def find(self, port: str) -> str:
        """Find a chart."""
find = tool(Charts().find)
`),
		`tides(port, days?) "Give the tides."`,
		`tides() "Give the tides." ~input_schema`,
		`search_charts() "" ~description ~input_schema`,
		`moon(day?) "Give the moon's phase."`,
		`find(port) "Find a chart."`)
}

func TestGaps(t *testing.T) {
	readertest.CheckEach(t, &Framework, "from smolagents import Tool, tool\n", [][2]string{
		{"def make():\n    @tool\n    def inner(): ...\n    return inner", "inner"},
		{"tools = [tool(f) for f in load()] # gap", ""},
		{"Made = type('Made', (Tool,), {}) # gap", ""},
		{"paint = Tool.from_space('a/b', name='paint')", ""},
	})
}

func TestItsOwnRepository(t *testing.T) {
	source := readertest.Source(t, map[string]string{
		"src/smolagents/__init__.py": "from .tools import *",
		"src/smolagents/tools.py": `
class Tool: ...
class PipelineTool(Tool):
    name = "pipeline"
    def forward(self, inputs): ...
def tool(function): ...`,
		"src/smolagents/default_tools.py": `
from .tools import PipelineTool
class Speech(PipelineTool):
    name = "transcriber"
    inputs = {}`,
		"examples/a.py": "from smolagents import tool\n@tool\ndef joke(): 'Tell one.'",
	})
	readertest.Check(t, Framework.Discover(source), `transcriber() ""`, `joke() "Tell one."`)
}

func TestOnlyCodeAgentsListToolsInThePrompt(t *testing.T) {
	const opening = "import smolagents\n@smolagents.tool\ndef joke(): 'Tell one.'\n"
	for agents, want := range map[string]bool{
		"": false, "smolagents.CodeAgent([joke])": true,
		"smolagents.CodeAgent([], managed_agents=[smolagents.ToolCallingAgent([joke])])": false,
	} {
		if got := readertest.Read(t, &Framework, opening+agents)[0].Prompted; got != want {
			t.Errorf("%q: got %v", agents, got)
		}
	}
}

func TestAnOptionalHintIsNotRequiredAndAnUnknownOneIsUnresolved(t *testing.T) {
	sent := readertest.Read(t, &Framework, `
from pandas import DataFrame
from smolagents import tool

@tool
def sums(table: DataFrame, rows: int | None) -> str:
    """Add up.

    Args:
        table:
        rows: Taken for the text of the entry above.
    """
`)[0].Send()
	readertest.CheckJSON(t, sent.Schema.Get("required"), `["table"]`)
	if !sent.Unresolved {
		t.Error("a class from another package may be an alias")
	}
}
