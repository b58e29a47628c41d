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

const decorators = `
import functools, backoff, mystery, tenacity, wrapt
from opentelemetry import trace
try:
    from langfuse import observe
except ImportError:
    def observe(f): return f

tracer = trace.get_tracer("x")
patient = tenacity.retry(stop=3)
def retrying(times): return tenacity.retry(stop=times)
def registered(f):
    ALL.append(f)
    return f
def logged(f=None, *, level="info"):
    def decorate(f):
        @functools.wraps(f)
        def wrapper(*args, **kwargs): return f(*args, **kwargs)
        return wrapper
    return decorate(f) if f else decorate
class Registry:
    def add(self, name): return lambda f: f
    def keep(self, f): return f
registry = Registry()
class Counted:
    def __init__(self, f): functools.update_wrapper(self, f)
@wrapt.decorator
def timed(wrapped, instance, args, kwargs): return wrapped(*args, **kwargs)

def bare(f):
    def wrapper(*args, **kwargs): return f(*args, **kwargs)
    return wrapper
def needs(role): return bare
def handed_on(f):
    @functools.wraps(f)
    def wrapper(*args): return f(*args)
    return mystery.action(wrapper)
class Action:
    def __init__(self, f): self.f = f
def boxed(f): return Action(f)
def forgetful(f): ALL.append(f)
def endless(f): return endless(f) if f else mystery.action
`

func TestDecoratorsThatAreNotKnown(t *testing.T) {
	for unresolved, written := range map[string][]string{
		"": {
			"functools.cache", "functools.lru_cache(maxsize=2)", "tenacity.retry", "backoff.on_exception(1, 2)", "patient",
			"retrying(3)", "tracer.start_as_current_span('x')", "observe", "registered", "logged", "logged(level='x')",
			"registry.keep", "registry.add('x')", "Counted", "timed",
		},
		" ~input_schema": {
			"mystery.action", "mystery.action(tries=3)", "undefined", "bare", "handed_on", "Action", "boxed", "forgetful",
			"endless", "needs('admin')",
		},
		" ~input_schema ~name ~description": {"mystery.action('other')", "mystery.App().action(**options)"},
	} {
		for _, decorator := range written {
			t.Run(decorator, func(t *testing.T) {
				tools := readertest.Read(t, &Framework, decorators+"@"+decorator+"\ndef f(a): 'Do.'\ntools = [f]\n")
				readertest.Check(t, tools, `f(a) "Do."`+unresolved)
			})
		}
	}
}

func TestBoundMarkersAndASentinelDefault(t *testing.T) {
	tools := readertest.Read(t, &Framework, `
from typing import Annotated
from annotated_types import Ge, Lt, MaxLen, Predicate
OMIT = object()
def search(limit: Annotated[int, Ge(1), Lt(lt=9)] = OMIT, tags: Annotated[list[str], MaxLen(3)] = OMIT): pass
def checked(word: Annotated[str, Predicate(str.islower)]): pass
def computed(limit: int = make()): pass
run(tools=[search, checked, computed])
`)
	readertest.CheckJSON(t, tools[0].InputSchema, `{"type":"object","properties":{`+
		`"limit":{"type":"integer","minimum":1,"exclusiveMaximum":9},`+
		`"tags":{"type":"array","items":{"type":"string"},"maxItems":3}},"required":[]}`)
	for i, want := range []int{0, 1, 1} {
		if len(tools[i].Unresolved) != want {
			t.Errorf("%s has %v unresolved", tools[i].Name, tools[i].Unresolved)
		}
	}
}
