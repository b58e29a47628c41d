package agentica

import (
	"testing"

	"toolkit/internal/testing/readertest"
)

func TestForms(t *testing.T) {
	tools := readertest.Read(t, &Framework, `
from agentica import Agent, Function, Tool, tool

class Tides(Tool):
    def __init__(self, moon=False):
        super().__init__(name="tides", description="About tides.")
        self.register(self.nextTide)
        if moon:
            self.register(self.moon)
    def nextTide(self, port: str, agent, fc): pass
    def moon(self): "The moon."

@tool(name="sun-rise", description="When the sun rises.")
def sunrise(day: int = 0): pass
def echo(text: str): "Say it again."
def outside(): pass
def listed(): "In a list."
made = Function(name="again", entrypoint=echo)
kit = Tool("kit", "From the kit.")
kit.register(outside)
Agent(tools=[listed, {"type": "function", "function": {"name": "remote"}}])
`)
	readertest.Check(t, tools,
		`nexttide(port) "About tides."`, `moon() "The moon."`, `sun-rise(day?) "When the sun rises."`,
		`again(text) "Say it again."`, `outside() "From the kit."`, `listed() "In a list."`, `remote() ""`)
	readertest.CheckJSON(t, tools[0].Send().Schema,
		`{"type":"object","properties":{"port":{"type":"string"}},"required":["port","fc"]}`)
	readertest.CheckJSON(t, tools[1].Recipe.Get("switches"), `{"moon":true}`)
}

func TestOnlyAnImportClaimsAList(t *testing.T) {
	const list = "\ndef f(): pass\ntools = [f]"
	readertest.Check(t, readertest.Read(t, &Framework, "# ported from agentica"+list))
	readertest.Check(t, readertest.Read(t, &Framework, "import os, agentica"+list), `f() ""`)
}

func TestGapsAndConditions(t *testing.T) {
	readertest.CheckMarked(t, &Framework, `
from agentica import Tool
class Files(Tool):
    def __init__(self, writes=False):
        super().__init__("files")
        self.register(self.read)
        if writes:
            self.register(self.write)
        for name in dir(self):
            self.register(getattr(self, name))  # gap
    def read(self): ...
    def write(self): ...
`, "read", "write if `writes` is true")
}
