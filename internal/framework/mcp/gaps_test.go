package mcp

import (
	"testing"

	"toolkit/internal/testing/readertest"
)

const opening = `
import fastmcp, functools, inspect, os
from fastmcp import FastMCP
from fastmcp.tools import Tool
mcp = FastMCP()
def a(): "A."
def b(): "B."
def logged(f):
    @functools.wraps(f)
    def wrapper(*args): return f(*args)
    return wrapper
`

func checkEach(t *testing.T, cases [][2]string) {
	t.Helper()
	readertest.CheckEach(t, &Framework, opening, cases)
}

func TestWhatCannotBeFollowedIsAGap(t *testing.T) {
	checkEach(t, [][2]string{
		{"for t in all():\n    mcp._tool_manager._tools[t.name] = t  # gap", ""},
		{"exec(f'@mcp.tool()\\ndef {name}(): ...')  # gap", ""},
		{"@when(on, mcp.tool())  # gap\ndef c(): ...", ""},
		{"@mcp.tool()  # gap\nclass C: ...", ""},
		{"def add(f, to=mcp.add_tool): to(f)  # gap", ""},
		{"getattr(mcp, 'tool')(a)  # gap", ""},
		{"@mcp._mcp_server.list_tools()  # gap\ndef c(): ...", ""},
		{"mcp.add_tool(make())  # gap", ""},
		{"for _, f in inspect.getmembers(os):\n    mcp.tool()(f)  # gap", ""},
		{"[mcp.tool(getattr(os, n)) for n in names()]  # gap", ""},
		{"for f in [a, make()]:\n    mcp.tool(f)  # gap", "a"},
		{"for n in 'xy':\n    @mcp.tool(name=f'get_{n}')  # gap\n    def get(): ...", ""},
		{"for n in 'xy':\n    def get(): ...\n    get.__name__ = n\n    mcp.tool(get)  # gap", ""},
		{"def add(n):\n    @mcp.tool(name=n)  # gap\n    def get(): ...\nadd('x')\nadd('y')", ""},
		{"def own(f):\n    return mcp.tool()(f)  # gap\n@own\ndef c(): ...", ""},
		{"def own(**options):\n    return mcp.tool(**options)  # gap\n@own()\ndef c(): ...", ""},
		{"def own(f):\n    @mcp.tool  # gap\n    @functools.wraps(f)\n    def inner(): ...", ""},
		{"ALL = []\ndef own(f): ALL.append(f)\nfor f in ALL:\n    mcp.tool(f)  # gap", ""},
		{"class R:\n    all = [a]\nR.all.append(b)\nfor f in R.all:\n    mcp.tool(f)  # gap", "a"},
		{"list(map(mcp.add_tool, [a, b]))  # gap", ""},
		{"mcp.tool(a)\nmcp.tool(a, name='again')  # gap", "a,again"},
		{"mcp.tool(unseen(a))  # gap", ""},
		{"mcp.tool(lambda: 1, name='one')  # gap", ""},
		{"api = FastMCP.from_openapi(spec)  # gap\n@api.tool\ndef c(): ...", "c"},
		{"p = fastmcp.server.create_proxy('x.py')  # gap", ""},
		{"s = FastMCP(providers=[Rows()])  # gap", ""},
		{"s = FastMCP(tools=[a, *more()])  # gap", "a"},
		{"mcp.add_provider(Rows())  # gap", ""},
		{"for s in found():\n    mcp.mount(s)  # gap", ""},
		{"s = FastMCP()\ns.tool(a)\nmcp.mount(s, 'x')\nmcp.mount(s, 'y')  # gap", "x_a"},
		{"class Mine(Tool): ...\nmcp.add_tool(Mine(name='x'))  # gap", ""},
		{"mcp.add_tool(Tool.from_tool(a, name='x'))  # gap", ""},
		{"mcp._tool_manager.add_tool(a)  # gap", ""},
		{"from other import register_tools\nregister_tools(mcp)  # gap", ""},
		{"def setup(target):\n    @target.tool()  # gap\n    def c(): ...", ""},
		{"class M(fastmcp.contrib.mcp_mixin.MCPMixin): ...\nM().register_all(mcp)  # gap", ""},
		{"class S(FastMCP):\n    def list_tools(self):  # gap\n        return [Tool(name='x')]\nS()", ""},
	})
}

func TestWhatIsFollowedIsNoGap(t *testing.T) {
	checkEach(t, [][2]string{
		{"for n, f in {'x': a, 'y': b}.items():\n    mcp.tool(name=n)(f)", "x,y"},
		{"for f, n in [(a, 'x'), (b, 'y')]:\n    g = logged(f)\n    mcp.tool(g, name=n)", "x,y"},
		{"[mcp.tool(logged(f)) for f in (a, b)]", "a,b"},
		{"mcp.tool(functools.partial(a), name='x')", "x"},
		{"def make(p):\n    s = FastMCP()\n    s.tool(a, name=p + 'a')\nmake('x'), make('y')", "a"},
		{"a.__name__ = 'x'\nmcp.tool(a)", "x"},
		{"add = mcp.tool\n@add()\ndef c(): ...\nadd(a)", "c,a"},
		{"tool = mcp.tool\n@tool()\ndef c(): ...", "c"},
		{"def setup(target):\n    @target.tool\n    def c(): ...\nsetup(mcp)", "c"},
		{"def add(p):\n    @mcp.tool(name=p + 'c')\n    def c(): ...\nadd(os.getenv('P'))", "c"},
		{"def make():\n    s = FastMCP()\n    s.tool(a)\n    return s\nmcp.mount(make(), 'x')", "x_a"},
		{"def setup(server): server.tool(a)\ns = FastMCP()\nsetup(s)\nmcp.mount(s, 'x')", "x_a"},
		{"class K:\n    def __init__(self):\n        self.s = FastMCP()\n        self.s.tool(a)", "a"},
		{"class S(FastMCP):\n    def tool(self, f): self.add_tool(f)\ns = S()\ns.tool(a)", "a"},
		{"def patch(mcp):\n    original = mcp.tool\n    mcp.tool = lambda: original", ""},
		{"app = mcp.http_app()\napp.mount('/static', files)\napp.mount(path, mcp.sse_app())", ""},
		{"import pydantic_ai\nhelper = pydantic_ai.Agent()\n@helper.tool\ndef c(): ...", ""},
		{"def equip(agent):\n    agent.add_tool(a)\nimport atexit\natexit.register(print, mcp)", ""},
		{"class Own:\n    def tool(self, f): self.inner_mcp.tool(f)\nserver = Own()\nserver.tool(a)", "a"},
		{"mcp.add_transform(fastmcp.server.transforms.Visibility(False))\ns = FastMCP(providers=None)", ""},
	})
}

func TestAReboundFunctionIsReadFromItsDef(t *testing.T) {
	tools := readertest.Read(t, &Framework, opening+`
class Pantry(FastMCP):
    def __init__(self, shelf=None):
        def count(food: str): "Count jars."
        chosen = count
        if shelf:
            chosen = functools.wraps(count)(lambda food: count(food))
        elif os.getenv("X"):
            chosen = logged(chosen)
        self.tool(chosen, name="pantry-count")
pantry = Pantry()
`)
	readertest.Check(t, tools, `pantry-count(food) "Count jars." ~input_schema`)
}

func TestConditions(t *testing.T) {
	checkEach(t, [][2]string{
		{
			"def offer():\n    if os.getenv('GRILL', 'no') != 'yes':\n        return\n    mcp.tool(a)",
			`a if GRILL is set to "yes"`,
		},
		{"if os.environ.get('X'):\n    mcp.tool(a)\nelse:\n    mcp.tool(b)", "a if X is set,b if X is not set"},
		{
			"ON = os.getenv('X', 'true').lower() in ('1', 'true')\nif ON:\n    @mcp.tool\n    def c(): ...",
			`c if X is unset or "1" or "true"`,
		},
		{
			"def offer(): mcp.tool(a)\nif not settings.read_only and 'K' in os.environ:\n    offer()",
			"a if `settings.read_only` is false and K is set",
		},
		{"try:\n    import numpy\nexcept ImportError:\n    pass\nelse:\n    mcp.tool(a)", "a if numpy can be imported"},
		{
			"try:\n    mcp.tool(a)\n    K = os.environ['K']\n    mcp.tool(b)\nexcept KeyError:\n    pass",
			"a,b if `os.environ['K']` does not raise",
		},
		{
			"try:\n    db = Client('secret').connect(key='secret')\nexcept Exception:\n    log()\nelse:\n    mcp.tool(a)",
			"a if `connect()` does not raise",
		},
		{"try:\n    db = connect()\n    mcp.tool(a)\nexcept OSError:\n    raise", "a"},
		{"try:\n    db = connect()\n    mcp.tool(a)\n    mcp.run()\nexcept Exception:\n    log()", "a"},
		{"s = FastMCP()\ns.tool(a)\nif os.getenv('X') is not None:\n    mcp.mount(s)", "a if X is set"},
		{"mcp.tool(a, enabled=bool(os.getenv('X')))", "a if X is set"},
		{"match mode():\n    case 'rw':\n        mcp.tool(a)", "a if `mode()` matches `'rw'`"},
		{"ON = True\nif ON:\n    mcp.tool(a)\nif __name__ == '__main__':\n    mcp.tool(b)", "a,b"},
		{"if os.getenv('X'):\n    mcp.tool(a)\nelse:\n    mcp.tool(a)", "a"},
		{"if not os.getenv('X'):\n    raise SystemExit\nmcp.tool(a)", "a"},
		{"def main(v):\n    if v:\n        return\n    mcp.tool(a)\n    mcp.run()", "a"},
		{"if os.getenv('X'):\n    s = FastMCP()\n    s.tool(a)", "a"},
	})
}

func TestAToolIsConditionalIfItsFileIs(t *testing.T) {
	tools := Framework.Discover(readertest.Source(t, map[string]string{
		"app.py":  "from fastmcp import FastMCP\nmcp = FastMCP()",
		"main.py": "import app, os\nif os.getenv('MAIL'):\n    import mail",
		"mail.py": "from app import mcp\n@mcp.tool\ndef send(): ...",
	}))
	if got := tools[0].Condition; got != "MAIL is set" {
		t.Errorf("got %q", got)
	}
}
