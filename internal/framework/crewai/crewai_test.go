package crewai

import (
	"testing"

	"toolkit/internal/testing/readertest"
)

func TestForms(t *testing.T) {
	tools := readertest.Read(t, &Framework, `
from crewai.tools import BaseTool, EnvVar, tool
from crewai.tools.structured_tool import CrewStructuredTool as Structured

class Search(BaseTool):
    name: str = "Web Search"
    description: str = "Search."
    env_vars: list = [EnvVar(name="KEY", description="A key.")]
    def _run(self, query: str, page: int = 1): pass

@tool("getHTTPStatus")
def status(url: str): "Check a page."

def echo(text: str): "Say it again."
aliased = Structured(name="echo", description="Echo.", func=echo)
`)
	readertest.Check(t, tools,
		`web_search(query, page?) "Search."`, `get_http_status(url) "Check a page."`, `echo(text) "Echo."`)
	readertest.CheckJSON(t, tools[0].Send().Schema, `{"type":"object","properties":{"query":{"type":"string"},`+
		`"page":{"type":"integer"}},"required":["query","page"],"additionalProperties":false}`)
	if keys := tools[0].Declares; len(keys) != 1 || keys[0].Name != "KEY" || !keys[0].Required {
		t.Errorf("the class declares %+v", keys)
	}
	if len(tools[2].Remarks) != 1 {
		t.Errorf("a CrewStructuredTool under another name has the remarks %v", tools[2].Remarks)
	}
}

func TestPostponedHintLosesTheSchema(t *testing.T) {
	tools := readertest.Read(t, &Framework, "from __future__ import annotations\nfrom typing import Literal\n"+
		"from crewai.tools import tool\n@tool\ndef f(a: Literal[1]): pass\n@tool\ndef g(a: list[str]): pass")
	if tools[0].Send().Schema != nil || tools[1].Send().Schema == nil {
		t.Errorf("got %v and %v", tools[0].Send(), tools[1].Send())
	}
}

func TestAfterValidatorIsFollowedWhateverItCallsTheInstance(t *testing.T) {
	tools := readertest.Read(t, &Framework, `
from crewai.tools import BaseTool
from pydantic import model_validator
class Search(BaseTool):
    name: str = "search"
    description: str = "Old."
    @model_validator(mode="after")
    def describe(this):
        this.description = "New."
        return this
    def _run(self): pass
`)
	readertest.Check(t, tools, `search() "New."`)
}

func TestGapsAndConditions(t *testing.T) {
	readertest.CheckMarked(t, &Framework, `
import os
from crewai.tools import BaseTool, tool
def make(kind):
    class Lookup(BaseTool):  # gap
        name: str = f"find {kind}"
        def _run(self): ...
all = [tool(name)(f) for name, f in found()]  # gap
if "KEY" in os.environ:
    @tool("paid")
    def paid(): ...
`, "Lookup", "paid if KEY is set")
}
