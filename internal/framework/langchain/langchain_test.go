package langchain

import (
	"slices"
	"testing"

	"toolkit/internal/testing/readertest"
)

func TestForms(t *testing.T) {
	tools := readertest.Read(t, &Framework, `
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool, StructuredTool, Tool, tool as make
from pydantic import BaseModel, Field

class Trip(BaseModel):
    """Plan a trip."""
    start: str = Field(alias="from")
class Clock(BaseTool):
    name: str = "clock"
    description: str = "Tell the time."
    def _run(self, zone: str, run_manager=None): pass

@make("book", parse_docstring=True)
def reserve(town: str, config: RunnableConfig, maybe: RunnableConfig | None = None):
    """Book a room.

    Args:
        town: Where.
    """
@make(args_schema=Trip)
def plan(start): pass
@make(**options)
def unsure(): "Maybe."

def echo(text: str): "Say it again."
applied = make(echo)
structured = StructuredTool.from_function(echo, name="again")
single = Tool("one", echo, "Take a text.")
def factory(f):
    return StructuredTool.from_function(f)
`)
	readertest.Check(t, tools,
		`clock(zone) "Tell the time."`, `book(town, maybe?) "Book a room." ~input_schema`, `plan(start) "Plan a trip."`,
		`unsure() "Maybe." ~name ~input_schema ~description`, `echo(text) "Say it again."`,
		`again(text) "Say it again."`, `one(__arg1) "Take a text."`)
}

func TestDocstringDescribesParametersOnlyIfParsed(t *testing.T) {
	for arguments, want := range map[string]string{
		"":                     `{"town":{"type":"string"}}`,
		"parse_docstring=True": `{"town":{"type":"string","description":"Where."}}`,
	} {
		tools := readertest.Read(t, &Framework, "from langchain_core.tools import tool\n@tool("+arguments+")\n"+
			"def book(town: str):\n    '''Book.\n\n    Args:\n        town: Where.\n    '''")
		readertest.CheckJSON(t, tools[0].Send().Schema.Get("properties"), want)
	}
}

func TestWrapperHidesOnlyWhatNoArgumentGives(t *testing.T) {
	tools := readertest.Read(t, &Framework, `
from langchain_core.tools import StructuredTool, tool
def logged(f):
    def inner(*a, **k):
        return f(*a, **k)
    return inner
@tool
@logged
def search(query: str): "Search."
@logged
def find(query: str): "Find."
made = StructuredTool.from_function(find, name="look", description="Look.")
`)
	readertest.Check(t, tools, `search(query) "Search." ~name ~description ~input_schema`,
		`look(query) "Look." ~input_schema`)
}

func TestOnlyAnImportAddsTheLangChainPackage(t *testing.T) {
	for line, want := range map[string]bool{"import langchain": true, "# from langchain import hub": false} {
		tools := readertest.Read(t, &Framework, line+"\nfrom langchain_core.tools import tool\n@tool\ndef f(): pass")
		if got := slices.Contains(Framework.Runtime(tools[0].Tool).Packages, "langchain"); got != want {
			t.Errorf("%s: got %v", line, got)
		}
	}
}

func TestOnlyTheToolsOwnVariableIsPatched(t *testing.T) {
	tools := readertest.Read(t, &Framework, "from langchain_core.tools import tool\n@tool\ndef f(): pass\n"+
		"f.description = 'New.'\nother.f.name = 'wrong'")
	readertest.Check(t, tools, `f() "New."`)
}

const imports = `
from langchain.agents import create_agent
from langchain_core.tools import BaseTool, StructuredTool, Tool, tool
from langgraph.prebuilt import ToolNode
from pydantic import BaseModel
import inspect, os
def a(): "A."
def b(): "B."
`

func TestGaps(t *testing.T) {
	readertest.CheckEach(t, &Framework, imports, [][2]string{
		{"all = [tool(f) for f in found()]  # gap", ""},
		{"for n in 'xy':\n    StructuredTool.from_function(a, name=n)  # gap", ""},
		{"def make(n, f): return Tool(n, f, 'D.')  # gap", ""},
		{"def make(n):\n    @tool(f'to_{n}')  # gap\n    def go(): ...\nmake('x'), make('y')", ""},
		{"class T(BaseTool):\n    def _run(self): ...\n[T(name=n) for n in 'xy']  # gap", "T"},
		{"class T(BaseTool):\n    name = 't'\n    def _run(self): ...\nT()\nT(name='u')  # gap", "t"},
		{"type('T', (BaseTool,), {})  # gap", ""},
		{"ToolNode([f for _, f in inspect.getmembers(os)])  # gap", ""},
		{"def make():\n    def f(): ...\n    return f\nToolNode([make()])", "f"},
		{"def make(n):\n    def f(): ...\n    f.__name__ = n\n    return f\nToolNode([make(1)])  # gap", ""},
		{"class Mine(StructuredTool): ...  # gap", ""},
		{"import langchain_core.tools as t\nt.create_retriever_tool(r, 'find', 'Find.')", "find"},
		{"all = list(map(tool, (a, b)))  # gap", ""},
		{"def make(n):\n    t = tool(a)  # gap\n    t.name = n\nmake('x'), make('y')", ""},
		{"chain.as_tool()  # gap", ""},
		{"def make(db):\n    @tool\n    def go(): ...\n    return go\nToolNode([make(1), make(2)])", "go"},
		{"def x():\n    t = Tool('x', a, 'D.')\ndef y():\n    t = Tool('y', b, 'D.')", "x,y"},
		{"import other\nToolNode([other.Search(), *other.load()])", ""},
		{"if os.getenv('X'):\n    @tool\n    def c(): ...", "c if X is set"},
		{"if os.getenv('X'):\n    class T(BaseTool):\n        name = 't'\n        def _run(self): ...", "t if X is set"},
	})
}

func TestUndecoratedFunctionsAreFoundWhereTheyAreGiven(t *testing.T) {
	readertest.CheckEach(t, &Framework, imports, [][2]string{
		{"ToolNode([a])\ncreate_agent('m', [b, a])", "a,b"},
		{"def pick(): return [a] + [b]\nmodel.bind_tools(pick())", "a,b"},
		{"def build(fs): return create_agent('m', tools=fs)\nbuild([b])", "b"},
		{"fs = [a]\nif os.getenv('X'):\n    fs.append(b)\nToolNode(fs)", "a,b if X is set"},
		{
			"class K:\n    def m(self): ...\n    def __init__(self):\n        self.fs = [self.m]\n        ToolNode(self.fs)",
			"m",
		},
		{"by = {'x': a}\nfs = [b]\nToolNode([*by.values()] + [f for f in fs if ok(f)])", "a,b"},
		{"t = tool(a)\nToolNode([t])", "a"},
		{"from langgraph.config import get_store\ndef c(): get_store()\ntools = [a, c]", "c"},
		{"def create_react_agent(*x): ...\ncreate_react_agent('m', [a])", ""},
	})
}

func TestToolOnAClass(t *testing.T) {
	readertest.Check(t, readertest.Read(t, &Framework, imports+`
@tool
class HandOver(BaseModel):
    """Pass the case on."""
    reason: str
class Done(BaseModel):
    """Finish."""
tools = [tool("done")(Done)]
`), `HandOver(reason) "Pass the case on."`, `done() "Finish."`)
}

func TestAnIntegrationsKeyHasAPlaceholder(t *testing.T) {
	tools := readertest.Read(t, &Framework, imports+"from langchain_tavily import TavilySearch\nToolNode([a])")
	if got := Framework.Runtime(tools[0].Tool).Placeholders; !slices.Contains(got, "TAVILY_API_KEY") {
		t.Errorf("got %v", got)
	}
}
