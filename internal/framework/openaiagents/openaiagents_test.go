package openaiagents

import (
	"testing"

	"toolkit/internal/testing/readertest"
	"toolkit/spec"
)

const opening = `
from agents import Agent, FunctionTool, RunContextWrapper, function_tool
def rise(port: str): "Rise."
def fall(port: str): "Fall."
async def handle(context, arguments): pass
`

func TestFormsAndGaps(t *testing.T) {
	readertest.CheckEach(t, &Framework, opening, [][2]string{
		{`tools = [function_tool(f) for f in (rise, fall)]`, "rise,fall"},
		{`tools = [function_tool(f, name_override=n) for n, f in [("up", rise), ("down", fall)]]`, "up,down"},
		{"@function_tool(name_override='up')\ndef turn(): pass\nall = [function_tool(t) for t in (turn, rise)]", "up,rise"},
		{`tools = [function_tool(f) for f in load()]  # gap`, ""},
		{"a = function_tool(rise)\nb = function_tool(rise)", "rise"},
		{"def make(depth):\n  @function_tool\n  def sound(): return depth\n  return sound", "sound"},
		{"@function_tool(is_enabled=is_day)\ndef sound(): pass", "sound if its is_enabled is true"},
		{`tools = [FunctionTool("up", "Up.", {}, handle), FunctionTool("down", "Down.", {}, handle)]`, "up,down"},
		{`tools = [FunctionTool(s.name, s.text, s.schema, handle) for s in load()]  # gap`, ""},
		{"class Own(FunctionTool):  # gap\n  pass", ""},
		{`agent = Agent(name="a", tools=[rise, Agent(name="b").as_tool("ask", "Ask.")])`, ""},
	})
}

func TestWhatIsComputedIsUnresolved(t *testing.T) {
	tools := readertest.Read(t, &Framework, opening+`
a = function_tool(rise, docstring_style=STYLE)
b = FunctionTool("up", "Up.", load(), handle)
c = function_tool(fall, strict_mode=STRICT)
`)
	readertest.Check(t, tools, `rise(port) "Rise." ~description`, `fall(port) "Fall."`, `up() "Up." ~input_schema`)
	if !tools[1].Send().Unresolved {
		t.Error("it is not known whether the schema is strict")
	}
}

func TestOnlyACopyOfTheSDKCounts(t *testing.T) {
	const tool = `
from agents.tool import function_tool
from agents.run_context import RunContextWrapper
@function_tool
def rise(context: RunContextWrapper, port: str): "Rise."
`
	files := map[string]string{
		"a.py": tool, "agents/__init__.py": "", "agents/tool.py": "def function_tool(f): return f\n",
		"agents/run_context.py": "class RunContextWrapper: pass\n",
	}
	readertest.Check(t, Framework.Discover(readertest.Source(t, files)))
	files["agents/tool.py"] += "def default_tool_error_function(): pass\n"
	readertest.Check(t, Framework.Discover(readertest.Source(t, files)), `rise(port) "Rise."`)
}

func TestDescriptionsFollowTheProjectsVersion(t *testing.T) {
	const tool = `
from typing import Annotated
from agents import function_tool
from pydantic import Field
@function_tool
def rise(port: str, day: Annotated[int, Field(description="A day.")]):
    """Rise.
    Args:
        port: A port.
    """
`
	for version, want := range map[string][2]string{
		"0.6.4": {"", ""}, "0.17.0": {"", "A day."}, "0.19.0": {"A port.", "A day."},
	} {
		source := readertest.Source(t, map[string]string{"a.py": tool, "requirements.txt": Package + "==" + version})
		properties := Framework.Discover(source)[0].Send().Schema.Get("properties").(spec.Object)
		for i, property := range properties {
			if got := property.Value.(spec.Object).Text("description"); got != want[i] {
				t.Errorf("in %s, %s has the description %q", version, property.Key, got)
			}
		}
	}
}
