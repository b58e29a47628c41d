package llamaindex

import (
	"strings"
	"testing"

	"toolkit/internal/testing/readertest"
)

const imports = `from functools import partial
from typing import Annotated
from llama_index.core.agent.workflow import AgentWorkflow, FunctionAgent
from llama_index.core.query_engine import RouterQueryEngine
from llama_index.core.tools import BaseTool, FunctionTool, QueryEngineTool, ToolMetadata
from llama_index.core.tools.tool_spec.base import BaseToolSpec
from llama_index.core.workflow import Context
from pydantic import Field
def book(town: str, key: str = ""): "Book a room."
def cancel(ctx: Context, code: str): "Cancel it."
`

func TestOptionsAndMetadata(t *testing.T) {
	tools := readertest.Read(t, &Framework, imports+`
a = FunctionTool.from_defaults(book, partial_params={"key": KEY})
b = FunctionTool.from_defaults(cancel, name="ignored", tool_metadata=ToolMetadata("Undo it.", "undo"))
c = FunctionTool.from_defaults(book, "unsure", partial_params=fixed)
d = FunctionTool(cancel, make_metadata())
e = FunctionTool.from_defaults(partial(book, key="k"), name="bound", description="Book.")
f = QueryEngineTool(engine, ToolMetadata(name="guide", description=text))
`)
	readertest.Check(t, tools,
		`book(town) "Book a room."`, `undo(input) "Undo it."`, `unsure(town, key?) "Book a room." ~input_schema`,
		`bound() "Book." ~input_schema`, `() "" ~name ~input_schema ~description`, `guide(input) "" ~description`)
}

func TestFormsAndGaps(t *testing.T) {
	readertest.CheckEach(t, &Framework, imports, [][2]string{
		{"made = [FunctionTool.from_defaults(f) for f in (book, cancel)]", "book,cancel"},
		{"made = [FunctionTool.from_defaults(f) for f in load()]  # gap", ""},
		{"@FunctionTool.from_defaults\ndef rate(): pass", "rate"},
		{"FunctionAgent(tools=[book, FunctionTool.from_defaults(cancel)])", "cancel,book"},
		{"AgentWorkflow.from_tools_or_functions([book])", "book"},
		{`
class Base:
    def start(self): return FunctionAgent(tools=self.own())
    def own(self): ...
class Desk(Base):
    def own(self): return [book]`, "book"},
		{`
class Client:
    def search(self, text: str): pass
class Desk:
    def __init__(self): self.client = Client()
    def own(self): return [FunctionTool.from_defaults(self.client.search)]`, "search"},
		{`
left = QueryEngineTool.from_defaults(a, name="left")
unnamed = QueryEngineTool.from_defaults(b)
both = QueryEngineTool.from_defaults(RouterQueryEngine.from_defaults([left]))
FunctionAgent(tools=[both])`, "query_engine_tool"},
		{`
class Base(BaseToolSpec):
    spec_functions = ["one", ("two", "two_later")]
    def one(self): pass
    def two(self): pass
    async def two_later(self): pass
class Desk(Base):
    def three(self): pass
Desk().to_tool_list(["three"])`, "one,two,three"},
		{`
class Desk(BaseToolSpec):  # gap
    spec_functions = ["one"]
    def __init__(self):
        if is_admin(): self.spec_functions = more()
    def one(self): pass`, "one"},
		{`
class Desk(BaseToolSpec):  # gap
    spec_functions = ["one"]
    def __init__(self): self.spec_functions.extend(more())
    def one(self): pass`, "one"},
		{`
class Clock(BaseTool):
    def __init__(self): self._metadata = ToolMetadata("Tell the time.", "clock")
    @property
    def metadata(self): return self._metadata
    def __call__(self, input): pass
class Guarded(FunctionTool):  # gap
    pass`, "clock"},
	})
}

func TestSignatureThatOnlyRunningSpellsIsSaidToBeSo(t *testing.T) {
	sent := readertest.Read(t, &Framework, imports+`
import pandas as pd
def table(rows: int = limit()) -> pd.DataFrame: "List them."
FunctionTool.from_defaults(table)`)[0].Send()
	if want := "table(rows: int = limit()) -> pd.DataFrame\nList them."; sent.Description != want ||
		!strings.HasSuffix(sent.Version, "limit(), pd.DataFrame") {
		t.Errorf("got %q, as sent by %q", sent.Description, sent.Version)
	}
}

func TestOnlyAnAssignedFieldKeepsItsAliasAndDefault(t *testing.T) {
	sent := readertest.Read(t, &Framework, imports+`
def stay(a: Annotated[int, Field(1, alias="x")], b: int = Field(2, alias="y")): pass
FunctionTool.from_defaults(stay)`)[0].Send()
	readertest.CheckJSON(t, sent.Schema.Get("properties"),
		`{"a":{"type":"integer","title":"A"},"y":{"type":"integer","title":"Y","default":2}}`)
}

func TestContextStartsWithTheAgentsState(t *testing.T) {
	tools := readertest.Read(t, &Framework, imports+`FunctionAgent(tools=[cancel], initial_state={"codes": []})`)
	readertest.CheckJSON(t, tools[0].Recipe.Get("initial_state"), `{"codes":[]}`)
}
