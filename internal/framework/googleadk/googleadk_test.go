package googleadk

import (
	"testing"

	"toolkit/internal/testing/readertest"
)

const opening = `
import functools
from google.adk.agents import Agent, LlmAgent
from google.adk.tools import AgentTool, BaseTool, FunctionTool, ToolContext, google_search
from google.genai import types

def tide(port: str): "Tide."
def wind(port: str): "Wind."
`

func TestFormsAndGaps(t *testing.T) {
	readertest.CheckEach(t, &Framework, opening, [][2]string{
		{"Agent(tools=[tide, google_search, AgentTool(Agent(name='a'))])", "tide"},
		{"LlmAgent(tools=[tide if fast else wind])", "tide if `fast` is true,wind if `fast` is false"},
		{"Agent(tools=[tide])\nAgent(tools=[FunctionTool(tide), FunctionTool(func=tide)])", "tide"},
		{"made = [FunctionTool(f) for f in (tide, wind)]", "tide,wind"},
		{"class Pilot(Agent):\n    def __init__(self): super().__init__(tools=[wind])", "wind"},
		{"def make(db):\n    def query(sql: str): 'Query.'\n    return query\nAgent(tools=[make(1)])", "query"},
		{"class Logged(FunctionTool): pass\nLogged(tide)\nLogged(func=other)  # gap", "tide"},
		{"Agent(tools=[functools.partial(tide, 'Dover')])  # gap", ""},
		{"class Look:\n    def __call__(self): pass\nAgent(tools=[Look()])  # gap", ""},
		{"tide.__name__ = 'ebb'\nAgent(tools=[tide])", "ebb"},
		{"def same(f): return f\nFunctionTool(same(tide))", "tide"},
		{"class Edits(BaseTool):\n    async def process_llm_request(self, **given): pass", ""},
	})
}

func TestListsThatAreBuiltElsewhere(t *testing.T) {
	const registry = "ALL = {}\ndef offer(label):\n" +
		"    def add(f):\n        ALL[label] = f\n        return f\n    return add\n"
	readertest.CheckEach(t, &Framework, opening, [][2]string{
		{"settings = {'tools': [tide]}\nsettings['tools'] += [wind]\nAgent(**settings)", "tide,wind"},
		{"ALL = []\ndef offer(f):\n    ALL.append(f)\n    return f\n@offer\ndef ebb(): pass\nAgent(tools=ALL)", "ebb"},
		{registry + "@offer('e')\ndef ebb(): pass\nAgent(tools=list(ALL.values()))", "ebb"},
		{"ALL = {'t': tide}\ndef make(names): Agent(tools=[ALL.get(name) for name in names])", "tide"},
		{"class Kit:\n    def add(self, f): self.all.append(f)\n" +
			"    def run(self): Agent(tools=self.all)\nKit().add(wind)", "wind"},
		{"ALL = {}\nALL['t'] = tide\nALL['w'] = wind\nAgent(tools=[ALL['t']])  # gap", ""},
		{"cfg = {'offered': [tide], 'callback': wind}\nAgent(tools=cfg['offered'])", "tide"},
		{"cfg = {}\ncfg['offered'] = [tide]\ncfg['callback'] = wind\nAgent(tools=cfg.get('offered', []))", "tide"},
		{"cfg = {'a': [tide], 'b': [wind]}\ncfg['a'] = cfg['a'] + cfg['b']\nAgent(tools=cfg['a'])", "tide,wind"},
		{"base = {'offered': [tide], 'callback': wind}\ncfg = {**base}\nAgent(tools=cfg['offered'])", "tide"},
		{"make = FunctionTool\nmake(wind)", "wind"},
		{"from tracing import trace\nAgent(tools=[trace(f) for f in (tide, wind)])  # gap", ""},
		{"Agent(tools=[lambda: 1])  # gap", ""},
		{"def make(rows): Agent(tools=rows[0].functions)  # gap", ""},
		{"from shop import theirs\nAgent(tools=theirs())\ndef make(given=None): Agent(tools=given)", ""},
	})
}

func TestContext(t *testing.T) {
	readertest.Check(t, readertest.Read(t, &Framework, opening+`
def named(a, tool_context): "A."
def hinted(ctx: "ToolContext | None", tool_context: str, input_stream=None): "B."
Agent(tools=[named, hinted])`),
		`named(a) "A."`, `hinted(tool_context) "B."`)
}

func TestDeclarations(t *testing.T) {
	readertest.Check(t, readertest.Read(t, &Framework, opening+`
class Meta: pass
class Base(BaseTool):
    def __init__(self): super().__init__(name=self.meta.name, description="D.")
    async def run_async(self, *, args, tool_context): pass
class Edited(Base):
    meta = Meta(name="edited")
    def _get_declaration(self):
        schema = {"type": "object", "properties": {}}
        add_to(schema)
        return types.FunctionDeclaration(name=self.name, description=self.description, parameters_json_schema=schema)
class Computed(Base):
    meta = Meta(name="computed")
    def _get_declaration(self): return declare(self)`),
		`edited() "D." ~input_schema`, `computed() "D." ~input_schema`)
}
