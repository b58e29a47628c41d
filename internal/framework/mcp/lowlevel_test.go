package mcp

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/testing/readertest"
)

const lowLevelImports = `import os, enum, dataclasses, functools, importlib, asyncio, pydantic, mcp.types as types
from mcp.server import Server
from mcp.types import Tool
def T(name): return Tool(name=name, description="", inputSchema={"type": "object"})
`

// readLowLevel reads server.py, and any files that follow in the text after a line "-- name --".
func readLowLevel(t *testing.T, text string) ([]framework.Tool, *framework.Source) {
	t.Helper()
	parts := strings.Split(text, "\n-- ")
	files := map[string]string{"server.py": lowLevelImports + parts[0]}
	for _, part := range parts[1:] {
		name, body, _ := strings.Cut(part, " --\n")
		files[name] = body
	}
	source := readertest.Source(t, files)
	return Framework.Discover(source), source
}

// checkLists compares each program's tools, with their conditions in brackets, and the source lines of its gaps.
func checkLists(t *testing.T, programs map[string][2]string) {
	t.Helper()
	for _, name := range slices.Sorted(maps.Keys(programs)) {
		t.Run(name, func(t *testing.T) {
			tools, source := readLowLevel(t, programs[name][0])
			var got []string
			for _, tool := range tools {
				if tool.Conditional {
					tool.ModelName += "[" + tool.Condition + "]"
				}
				got = append(got, tool.ModelName)
			}
			for _, gap := range source.Gaps {
				got = append(got, "GAP "+strings.TrimSpace(source.Project.Module(gap.File).File.Line(gap.Line)))
			}
			if got, want := strings.Join(got, ", "), programs[name][1]; got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		})
	}
}

// listing is a server whose handler has a body, after some other code.
func listing(before, body string) string {
	return before + "\napp = Server('s')\n@app.list_tools()\nasync def tools():\n    " +
		strings.ReplaceAll(body, "\n", "\n    ") + "\n"
}

const baseServer = `
class Base:
    def __init__(self):
        self.server = Server("s")
        self.server.list_tools()(self.offer)
    def offer(self): return [T("ping")]
class App(Base):
    def offer(self): return super().offer() + [T("a")]
`

func TestLowLevelRegistrations(t *testing.T) {
	checkLists(t, map[string][2]string{
		"method": {`
class App:
    def __init__(self, prefix="x"):
        self.server, self.prefix = Server("s"), prefix
        self.setup()
    def setup(self): self.server.list_tools()(self.offer)
    async def offer(self): return [T(self.prefix + "_a")]
def main(): App("tide")`, "tide_a"},
		"subclass": {`
class App(Server):
    def __init__(self):
        super().__init__("s")
        @self.list_tools()
        async def offer(): return [T("a")]`, "a"},
		"request_handlers": {`
app = Server("s")
async def offer(request): return types.ServerResult(types.ListToolsResult(tools=[T("a")]))
app.request_handlers[types.ListToolsRequest] = offer`, "a"},
		"version 2": {`
async def offer(ctx, params): return types.ListToolsResult(tools=[T("a")])
app = Server[dict]("s", on_list_tools=offer)`, "a"},
		"version 2 subclass": {`
class App(Server):
    def __init__(self): super().__init__("s", on_list_tools=self.offer)
    async def offer(self, ctx, params): return types.ListToolsResult(tools=[T("a")])`, "a"},
		"add_request_handler": {`
async def offer(ctx, params): return types.ListToolsResult(tools=[T("a")])
def build():
    app = Server("s")
    app.add_request_handler("tools/list", types.PaginatedRequestParams, offer)`, "a"},
		"another file": {`
import handlers
def main(): handlers.register(Server("s"), [T("a")])
-- handlers.py --
def register(app, tools):
    @app.list_tools()
    async def offer(): return tools`, "a"},
		"the later one wins": {listing("", "return [T('a')]") + `
@app.list_tools()
async def again(): return [T("b")]`, "b"},
		"one of two": {`
app = Server("s")
if os.getenv("ADMIN"):
    @app.list_tools()
    async def offer(): return [T("a"), T("b")]
else:
    @app.list_tools()
    async def offer(): return [T("a")]`, "a, b[ADMIN is set]"},
		"two servers": {`
async def main():
    if os.getenv("ADMIN"):
        app = Server("admin")
        app.list_tools()(lambda: [T("a")])
        await app.run()
    else:
        app = Server("user")
        app.list_tools()(lambda: [T("b")])
        await app.run()`, "a, b"},
		"a factory": {`
def build(tools):
    app = Server("s")
    @app.list_tools()
    async def offer(): return tools
def one(): build([T("a")])
def other(): build([T("b")])`, "a, b"},
		"a base class": {baseServer + "def one(): App()\ndef other(): App()", "ping, a"},
		"one of two subclasses": {baseServer + `
class Other(Base):
    def offer(self): return [T("b")]
async def main():
    if os.getenv("X"): await App().server.run()
    else: await Other().server.run()`, "ping, a, b"},
		"optional SDK": {`
try:
    from mcp.server.lowlevel import Server
    HAS_MCP = True
except ImportError:
    HAS_MCP = False
if HAS_MCP:
    app = Server("s")
    @app.list_tools()
    async def offer(): return [T("a")]`, "a"},
		"client": {`
async def convert(session):
    return [Tool(name="a", inputSchema={}) for _ in await session.list_tools()]
unused = Tool(name="b", inputSchema={})
app = Server("only prompts")`, ""},
		"never reached": {`
def outer():
    def inner(app):
        @app.list_tools()
        async def offer(): return [T("a")]
    return inner`, "GAP @app.list_tools()"},
	})
}

func TestLowLevelLists(t *testing.T) {
	checkLists(t, map[string][2]string{
		"joined": {listing("A = [T('a')]\nB = {'b': T('b')}",
			"tools = A + [*B.values()]\ntools.append(T('c'))\ntools += (T('d'),)\ntools.insert(0, T('e'))\nreturn tools"),
			"e, a, b, c, d"},
		"enum": {listing("class N(str, enum.Enum):\n    A = 'a'\n    B = 'b'",
			"return [T(N.A), T(N.B.name)] + [T(f'all_{n.value}') for n in N]"), "a, B, all_a, all_b"},
		"table": {listing("SPECS = [{'name': 'a', 'inputSchema': {}}, {'name': 'b', 'off': True}]",
			"return [Tool(**s) for s in SPECS if not s.get('off')]"), "a"},
		"dicts":     {listing("", "return [{'name': 'a', 'inputSchema': {}}]"), "a"},
		"generator": {listing("def each():\n    yield T('a')\n    yield from map(T, ['b'])", "return list(each())"), "a, b"},
		"dataclass": {listing(`
@dataclasses.dataclass
class Registry:
    prefix: str
    tools: dict = dataclasses.field(default_factory=dict)
    def tool(self, name=None):
        def add(f):
            self.tools[name or f.__name__] = f
            return f
        return add
registry = Registry("x_")
@registry.tool()
def a(): pass
@registry.tool(name="c")
def b(): pass`, "return [T(registry.prefix + n) for n in registry.tools]"), "x_a, x_c"},
		"handler classes": {listing(`
class Base:
    def __init__(self, name): self.name = name
    def describe(self): return T(self.name)
class A(Base):
    def __init__(self): super().__init__("a")
class Unused(Base):
    def __init__(self): super().__init__("b")
handlers = {}
def add(handler): handlers[handler.name] = handler
add(A())`, "return [h.describe() for h in handlers.values()]"), "a"},
		"subclass of Tool": {listing("class A(Tool):\n    def __init__(self): super().__init__(name='a', inputSchema={})\n"+
			"class B(Tool):\n    name: str = 'b'", "return [A(), B(), A().model_copy(update={'name': 'c'})]"), "a, b, c"},
		"singleton": {listing(`
class Registry:
    _instance = None
    def __new__(cls):
        if cls._instance is None:
            cls._instance = super().__new__(cls)
            cls._instance.tools = []
        return cls._instance
Registry().tools.append(T("a"))`, "return Registry().tools"), "a"},
		"made on first use": {listing("cache = None\ndef load():\n    global cache\n    cache = [T('a')]",
			"if cache is None:\n    load()\nreturn cache"), "a"},
		"filled by main": {listing("TOOLS = []", "return TOOLS") + `
async def main():
    TOOLS.append(T("a"))
    try:
        await app.run(r, w, app.create_initialization_options())
    finally:
        TOOLS.clear()`, "a"},
		"filled by imports": {listing("from kit import registry, more", "return [T(n) for n in registry.NAMES]") + `
-- kit/__init__.py --
-- kit/registry.py --
NAMES = []
-- kit/more.py --
from .registry import NAMES
NAMES.append("a")`, "a"},
		"filled by the lifespan": {`
import contextlib
TOOLS = []
@contextlib.asynccontextmanager
async def lifespan(server):
    TOOLS.append(T("a"))
    try:
        yield
    finally:
        TOOLS.clear()
app = Server("s", lifespan=lifespan)
@app.list_tools()
async def offer(): return TOOLS`, "a"},
		"under a command": {listing("TOOLS = []", "return TOOLS") + `
async def main():
    if sys.argv[1] == "serve":
        TOOLS.append(T("a"))
        await app.run(r, w, app.create_initialization_options())`, "a"},
	})
}

func TestLowLevelConditions(t *testing.T) {
	checkLists(t, map[string][2]string{
		"appended": {listing("", "tools = [T('a')]\nif os.getenv('X'):\n    tools.append(T('b'))\nreturn tools"),
			"a, b[X is set]"},
		"early return": {listing("A = [T('a')]", "if os.getenv('X'):\n    return A\nreturn A + [T('b')]"),
			"a, b[X is not set]"},
		"chosen, then added to": {listing("",
			"if os.getenv('X'):\n    tools = [T('a')]\nelif os.getenv('Y'):\n    tools = [T('b')]\nelse:\n    tools = []\n"+
				"tools.append(T('c'))\nreturn tools"), "a[X is set], b[X is not set and Y is set], c"},
		"filtered": {listing("ALL = [T('read'), T('write')]",
			"tools = ALL\nif os.getenv('X'):\n    tools = [t for t in ALL if t.name != 'write']\nreturn tools"),
			"read, write[X is not set]"},
		"skipped": {listing("", "tools = []\nfor n in ['a', 'b']:\n    if n == 'b' and os.getenv('X'):\n        continue\n"+
			"    tools.append(T(n))\nreturn tools"), "a, b[(`n == 'b'` is false or X is not set)]"},
		"one of two results": {listing("def pick():\n    if os.getenv('X'):\n        return [T('a')], None\n"+
			"    return [], 'X is not set'", "tools, problem = pick()\nreturn tools"), "a[X is set]"},
		"removed": {listing("D = {'a': T('a'), 'b': T('b')}\nif os.getenv('X'):\n    del D['b']", "return list(D.values())"),
			"a, b[X is not set]"},
		"a check that raises": {listing("", "if not os.getenv('X'):\n    raise ValueError()\nreturn [T('a')]"), "a"},
		"a check that is caught": {listing("def make():\n    if not os.getenv('X'):\n        raise ValueError()\n"+
			"    return T('b')", "tools = [T('a')]\ntry:\n    tools.append(make())\nexcept ValueError:\n    pass\nreturn tools"),
			"a, b[X is set]"},
		"optional import": {listing("TOOLS = []\ntry:\n    import numpy\n    TOOLS.append(T('a'))\n    HAS = True\n"+
			"except ImportError:\n    HAS = False", "return TOOLS + ([T('b')] if HAS else [])"),
			"a[numpy can be imported], b[`HAS` is true]"},
		"set by another request": {listing("ready = False", "return [T('a')] + ([T('b')] if ready else [])") + `
@app.call_tool()
async def call(name, arguments):
    global ready
    ready = True`, "a, b[`ready` is true]"},
		"set in a dict": {listing("state = {'ready': False}", "return [T('a')] if state['ready'] else []") + `
@app.call_tool()
async def call(name, arguments): state["ready"] = True`, "a[`state['ready']` is true]"},
		"settings": {listing("import pydantic_settings\nclass S(pydantic_settings.BaseSettings):\n    write: bool = False",
			"return [T('a')] if S().write else []"), "a[`S().write` is true]"},
		"command line": {`
import click
@click.command()
@click.option("--write")
def main(write=False):
    app = Server("s")
    @app.list_tools()
    async def offer(): return [T("a")] if write else []
if __name__ == "__main__": main()`, "a[`write` is true]"},
	})
}

func TestLowLevelGaps(t *testing.T) {
	checkLists(t, map[string][2]string{
		"proxy": {listing("", "return (await remote.list_tools()).tools"), "GAP @app.list_tools()"},
		"extended": {listing("import other", "tools = [T('a')]\ntools.extend(other.TOOLS)\nreturn tools"),
			"a, GAP tools.extend(other.TOOLS)"},
		"loop": {listing("", "tools = [T('a')]\nfor _ in os.listdir():\n    tools.append(T('b'))\nreturn tools"),
			"a, GAP for _ in os.listdir():"},
		"name": {listing("", "return [T('a'),\n  Tool(name=os.environ['N'])]"), "a, GAP Tool(name=os.environ['N'])]"},
		"item": {listing("import other", "return [T('a'), other.make()]"), "a, GAP @app.list_tools()"},
		"given away": {listing("TOOLS = [T('a')]\nimportlib.import_module('x').register(TOOLS)", "return TOOLS"),
			"a, GAP importlib.import_module('x').register(TOOLS)"},
		"plug-in": {listing("TOOLS = []\ndef add(name): TOOLS.append(T(name))\nadd('a')\nimportlib.import_module('plugin')",
			"return TOOLS") + "\n-- plugin.py --\nfrom server import add\nadd('b')", "a, GAP add('b')"},
		"plug-in's decorator": {listing(`
TOOLS = {}
def tool(name):
    def add(f): TOOLS[name] = T(name)
    return add
@tool("a")
def a(): pass`, "return list(TOOLS.values())") +
			"\n-- plugin.py --\nfrom server import tool\n@tool('b')\ndef b(): pass",
			"a, GAP @tool('b')"},
		"callback": {`
class App:
    def __init__(self):
        self.tools = []
        self.server = Server("s")
        self.server.list_tools()(self.offer)
        watcher.on_change(self.reload)
    async def reload(self):
        self.tools = await fetch()
    async def offer(self): return self.tools`, "GAP self.tools = await fetch()"},
		"empty": {listing("", "return []") + "@app.call_tool()\nasync def call(name, arguments): pass",
			"GAP @app.list_tools()"},
		"pages": {listing("", "return types.ListToolsResult(tools=[T('a')], nextCursor='2')"),
			"a, GAP return types.ListToolsResult(tools=[T('a')], nextCursor='2')"},
		"two callers": {`
def build(tools):
    app = Server("s")
    @app.list_tools()
    async def offer(): return tools
def one(): build([T("a")])
def other(): build(load())`, "GAP @app.list_tools()"},
		"a subclass that nothing makes": {baseServer, "ping, GAP self.server.list_tools()(self.offer)"},
		"endless": {listing("def grow(n): return [grow([n]), grow([n])]\ngrow([])", "return [T('a')]"),
			"GAP @app.list_tools()"},
	})
}

func TestLowLevelDefinitions(t *testing.T) {
	tools, _ := readLowLevel(t, listing(`
class Tide(pydantic.BaseModel):
    """A tide."""
    port: str = pydantic.Field(description="A port.")
    days: int = 1
def untitled(model):
    schema = model.model_json_schema()
    schema.pop("title")
    del schema["properties"]["days"]
    return schema`, `return [
  Tool(name="a", description="Do " + "a.", inputSchema=Tide.model_json_schema(), title="A",
       annotations=types.ToolAnnotations(read_only_hint=True)),
  Tool(name="b", input_schema=untitled(Tide)),
  Tool(name="c", description=os.environ["D"], inputSchema={"properties": {"x": {"enum": os.listdir()}}}),
  Tool(name="d", inputSchema=Tide.schema(by_alias=False)),
  Tool(name="e", **os.environ),
]`))
	readertest.Check(t, tools, `a(port, days?) "Do a."`, `b(port) ""`, `c(x?) "" ~description ~input_schema`,
		`d(port, days?) "" ~input_schema`, `e() "" ~description ~input_schema`)
	port := `"port":{"type":"string","description":"A port.","title":"Port"}`
	readertest.CheckJSON(t, tools[0].Send().Schema, `{"type":"object","properties":{`+port+
		`,"days":{"type":"integer","title":"Days","default":1}},"required":["port"],"description":"A tide.","title":"Tide"}`)
	readertest.CheckJSON(t, tools[0].Send().Annotations, `{"readOnlyHint":true,"title":"A"}`)
	readertest.CheckJSON(t, tools[1].Send().Schema,
		`{"type":"object","properties":{`+port+`},"required":["port"],"description":"A tide."}`)
}

func TestLowLevelBranches(t *testing.T) {
	const work = `
async def do_a(arguments): return os.environ["A"]
async def do_b(arguments): return os.environ["B"]
`
	for name, handler := range map[string]string{
		"if":    "if name == 'a': return await do_a(args)\nelif name in ('b', 'c'): return await do_b(args)",
		"match": "match name:\n    case 'x' | 'a': return await do_a(args)\n    case _: return await do_b(args)",
		"guard": "if name != 'a':\n    return await do_b(args)\nreturn await do_a(args)",
		"inline": "try:\n    if name == 'a': return os.environ['A']\n    return os.environ['B']\n" +
			"except KeyError:\n    raise",
		"table":       "handler = TABLE.get(name)\nif not handler:\n    raise ValueError(name)\nreturn await handler(args)",
		"local table": "table = {'a': lambda: do_a(args), 'b': lambda: do_b(args)}\nreturn await table[name]()",
		"getattr":     "return await getattr(Work(), f'handle_{name}')(args)",
		"classes":     "for tool in (A(), B()):\n    if tool.name == name:\n        return await tool.call(args)",
		"delegated":   "return await route(args, tool=name)",
		"thread":      "return await asyncio.to_thread(TABLE[name], args)",
	} {
		t.Run(name, func(t *testing.T) {
			tools, _ := readLowLevel(t, listing(work+`
TABLE = {"a": do_a, "b": do_b}
class Work:
    async def handle_a(self, args): return await do_a(args)
    async def handle_b(self, args): return await do_b(args)
class Base:
    async def call(self, args): return await self.run(args)
class A(Base):
    name = "a"
    async def run(self, args): return await do_a(args)
class B(Base):
    name = "b"
    async def run(self, args): return await do_b(args)
async def route(args, tool):
    return await pick(tool, args)
async def pick(tool, args):
    if tool.startswith("a"): return await do_a(args)
    return await do_b(args)`, "return [T('a'), T('b')]")+
				"@app.call_tool()\nasync def call(name, args):\n    "+strings.ReplaceAll(handler, "\n", "\n    "))
			for _, tool := range tools {
				checkBranch(t, tool, name != "inline")
			}
		})
	}
}

// checkBranch checks that tool a reaches only do_a and reads only A, and tool b likewise.
func checkBranch(t *testing.T, tool framework.Tool, calls bool) {
	t.Helper()
	finder := callflow.NewFinder()
	var keys, reached []string
	for _, read := range finder.InCall(tool.Entry, nil, tool.Uses...) {
		keys = append(keys, read.Key)
	}
	for _, visit := range callflow.New(func(*python.Module) bool { return false }).Reach([]*python.Function{tool.Entry}) {
		if name := visit.Function.Def.Name.ID; strings.HasPrefix(name, "do_") {
			reached = append(reached, name)
		}
	}
	want := fmt.Sprint([]string{strings.ToUpper(tool.Name)}, map[bool][]string{true: {"do_" + tool.Name}}[calls])
	if got := fmt.Sprint(slices.Compact(keys), slices.Compact(reached)); got != want {
		t.Errorf("%s: got %s, want %s", tool.Name, got, want)
	}
}

func TestLowLevelBranchesOfOtherHandlers(t *testing.T) {
	const common = `
async def do_a(): return os.environ["A"]
async def do_b(): return os.environ["B"]
async def offer(*_): return types.ListToolsResult(tools=[T("a"), T("b")])
`
	for library, text := range map[*Library]string{
		LowLevel2: `
async def call(ctx, params):
    if params.name == "a": return await do_a()
    return await do_b()
app = Server("s", on_list_tools=offer, on_call_tool=call)`,
		LowLevel1: `
async def call(request):
    if request.params.name == "a": return await do_a()
    return await do_b()
app = Server("s")
app.request_handlers[types.ListToolsRequest] = offer
app.request_handlers[types.CallToolRequest] = call`,
	} {
		tools, _ := readLowLevel(t, common+text)
		readertest.Check(t, tools, `a() ""`, `b() ""`)
		for _, tool := range tools {
			checkBranch(t, tool, true)
			if LibraryOf(tool.Tool) != library {
				t.Errorf("%s needs %s", tool.Name, LibraryOf(tool.Tool).Requirement)
			}
		}
	}
}

func TestLowLevelServerForBothVersions(t *testing.T) {
	for _, test := range []string{`hasattr(Server, "list_tools")`, `version("mcp") < "2"`} {
		for requirement, want := range map[string]*Library{"mcp==1.9.0": LowLevel1, "mcp>=2": LowLevel2} {
			tools, source := readLowLevel(t, `
TOOLS = [T("a")]
def build():
    if `+test+`:
        app = Server("s")
        app.list_tools()(lambda: TOOLS)
        return app
    return Server("s", on_list_tools=lambda ctx, params: types.ListToolsResult(tools=TOOLS))
-- requirements.txt --
`+requirement)
			if len(tools) != 1 || LibraryOf(tools[0].Tool) != want || len(source.Gaps) > 0 {
				t.Errorf("%s with %s: got %d tools and the gaps %v", test, requirement, len(tools), source.Gaps)
			}
		}
	}
}

func TestLowLevelFallbacks(t *testing.T) {
	const tries = "try:\n    open('db')\n    return [T('a')]\nexcept OSError:\n    "
	checkLists(t, map[string][2]string{
		"returned":     {listing("", tries+"return [T('setup')]"), "setup[], a[]"},
		"after":        {listing("", tries+"pass\nreturn [T('a'), T('setup')]"), "a, setup[]"},
		"not known":    {listing("import cache", tries+"return cache.read()"), "a[], GAP @app.list_tools()"},
		"gives up":     {listing("", tries+"print('no')\n    return []"), "a"},
		"cannot raise": {listing("", "try: return [T('a')]\nexcept Exception: return [T('error')]"), "a"},
		"assigned": {listing("try:\n    os.environ['KEY']\n    L = [T('a')]\nexcept KeyError:\n    L = [T('login')]",
			"return L"), "a[], login[]"},
		"added": {listing("L = [T('a')]\ntry: import numpy\nexcept ImportError: L.append(T('install'))", "return L"),
			"a, install[]"},
		"set-up may fail": {listing("L = []\ntry:\n    L.append(T('a'))\n    K = os.environ['K']\n    L.append(T('b'))\n"+
			"except KeyError:\n    pass", "return L"), "a, b[`os.environ['K']` does not raise]"},
		"set-up cannot fail": {listing("L = []\ntry:\n    b = T('b')\n    L.append(b)\nexcept Exception:\n    pass",
			"return L"), "b"},
		"suppressed": {listing("import contextlib\nL = [T('a')]\nwith contextlib.suppress(ImportError):\n"+
			"    import numpy\n    L.append(T('b'))", "return L"), "a, b[numpy can be imported]"},
	})
}

func TestLowLevelListChangedByTheStandardLibrary(t *testing.T) {
	for _, change := range []string{"operator.iadd(L, [T('b')])", "bisect.insort(L, T('b'))", "list.append(L, T('b'))"} {
		_, source := readLowLevel(t, listing("import bisect, operator\nL = [T('a')]\n"+change, "return L"))
		if len(source.Gaps) != 1 {
			t.Errorf("%s: got the gaps %v", change, source.Gaps)
		}
	}
	tools, _ := readLowLevel(t, listing("import operator\nS = {'type': 'object', 'properties': {}}\n"+
		"operator.setitem(S['properties'], 'x', {})", "return [types.Tool(name='a', inputSchema=S)]"))
	if len(tools) != 1 || !slices.Contains(tools[0].Unresolved, "input_schema") {
		t.Errorf("got %+v", tools)
	}
}

func TestLowLevelClassHooks(t *testing.T) {
	checkLists(t, map[string][2]string{
		"metaclass": {listing(`
R = []
class Meta(type):
    def __init__(cls, name, bases, fields):
        if bases: R.append(cls)
class Base(metaclass=Meta): pass
class X(Base): name = "x"`, "return [T('a')] + [T(c.name) for c in R]"), "a, x"},
		"validators": {listing(`
class Spec(pydantic.BaseModel):
    name: str
    @pydantic.field_validator("name")
    @classmethod
    def prefix(cls, value): return "p_" + value
    @pydantic.model_validator(mode="after")
    def suffix(self):
        self.name += "_s"
        return self`, "return [T(Spec(name='a').name)]"), "p_a_s"},
		"an enum's alias": {listing("class N(enum.Enum):\n    A = 'a'\n    OLD = 'a'",
			"return [T('_'.join([n.value for n in N]))]"), "a"},
	})
}
