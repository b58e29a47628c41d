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
