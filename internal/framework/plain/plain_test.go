package plain

import (
	"testing"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/testing/readertest"
)

func TestFunctionsInListsOfTools(t *testing.T) {
	tools := readertest.Read(t, &Framework, `
def search(query: str, limit: int = 5, **more):
    """Find pages.

    Args:
        query: The words.
    """
def unlisted(): pass
class Store:
    def get(self, key): pass
def main():
    def local(): pass
    run(tools=[search, Store().get, local] + others)
`)
	readertest.Check(t, tools, `search(query, limit?) "Find pages."`)
	readertest.CheckJSON(t, tools[0].Send().Schema, `{"type":"object","properties":{`+
		`"query":{"type":"string","description":"The words."},"limit":{"type":"integer","default":5}},`+
		`"required":["query"],"additionalProperties":true}`)
}

func TestNamedMethodLosesSelf(t *testing.T) {
	source := readertest.Source(t, map[string]string{"a.py": "class Store:\n    def get(self, key): pass"})
	value, _ := source.Modules[0].Scope().Lookup("Store")
	class := value.(*python.Class)
	tool := Framework.Function(source, class.Body().OwnFunction("get"), class)
	readertest.Check(t, []framework.Tool{tool}, `get(key) ""`)
	if tool.Symbol != "Store.get" {
		t.Errorf("the symbol is %s", tool.Symbol)
	}
}

func TestNewFileHidesNoModule(t *testing.T) {
	source := readertest.Source(t, map[string]string{"data/a.py": ""})
	for name, want := range map[string]string{"tide": "tide.py", "json": "json_tool.py", "data": "data_tool.py"} {
		if got := Framework.Place(source, framework.Draft{Name: name}).File; got != want {
			t.Errorf("%s goes in %s", name, got)
		}
	}
}

func TestAppendedFunctions(t *testing.T) {
	readertest.CheckMarked(t, &Framework, `
import os
def a(): ...
def b(): ...
def c(): ...
tools = [a]
if os.getenv("X"):
    tools.append(b)
tools.extend([c])
`, "a", "c", "b if X is set")
}
