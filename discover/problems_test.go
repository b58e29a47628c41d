package discover

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"toolkit/internal/python/syntax"
)

func TestOnlyFilesThatConcernToolsAreProblems(t *testing.T) {
	const fault = "\ndef (:\n"
	const server = `from fastmcp import FastMCP
desk = FastMCP("desk")
def expose(function):
    return desk.tool(function)
@desk.tool
def ring() -> str:
    return "ding"
`
	const base = "from crewai.tools import BaseTool\nclass Errand(BaseTool): ...\n"
	const kit = "from superagi.tools.base_tool import BaseTool\nclass T(BaseTool):\n    def _execute(self): ...\n"
	utf16 := func(text string) string { return "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00" }
	padding := strings.Repeat("# data\n", syntax.MaxFileSize/7+1)
	type files = map[string]string
	for _, c := range []struct {
		name, broken string
		others       files
		isReported   bool
	}{
		{"a snippet", "import asyncio\nasync with asyncio.timeout(1):\n    pass\n", nil, false},
		{"a client", "from fastmcp import Client\nawait Client('x').call_tool('ring')\n", nil, false},
		{"a chat", "from langchain_openai import ChatOpenAI\n# tools = []" + fault, nil, false},
		{"a caller", "import functools\nfrom server import ring\n@functools.cache\ndef f(): ring()" + fault, nil, false},
		{"a script's helper", "class A(dict): ..." + fault, files{"script.py": "import x.broken"}, false},
		{"a namesake of the server", "desk = Desk()\nawait desk.run()\n", nil, false},
		{"huge data", padding, nil, false},
		{"a script in UTF-16", utf16("print(1)\n"), nil, false},

		{"a decorator", "@app.tool()" + fault, nil, true},
		{"a renamed decorator", "from langchain_core.tools import tool as t\n@t" + fault, nil, true},
		{"the tree's own decorator", "from server import expose\n@expose" + fault, nil, true},
		{"a low-level server", "@app.list_tools()" + fault, nil, true},
		{"a class", "class Find(Tool):" + fault, nil, true},
		{"a list", "Agent(tools=[f])" + fault, nil, true},
		{"a registration", "app.add_tool(f)" + fault, nil, true},
		{"a server's start", "from server import desk\ndesk.run()" + fault, nil, true},
		{"a server's start, by its module", "import server as s\ns.desk.run()" + fault, nil, true},
		{"a decorator among many names", "from server import (\n  ring,\n  expose as e,\n)\n@e" + fault, nil, true},
		{"a decorator from a star import", "from server import *\n@expose" + fault, nil, true},
		{"a huge tool", "@tool\n" + padding, nil, true},
		{"a tool in UTF-16", utf16("@tool\n"), nil, true},
		{"a base class two files away", "from middle import Chore as C\nclass Sweep(\n    C,\n):" + fault,
			files{"base.py": base, "middle.py": "import base\nclass Chore(base.Errand): ...\n"}, true},
		{"the way to a base class", "from base import *" + fault,
			files{"base.py": base, "sweep.py": "from x.broken import Errand\nclass Sweep(Errand): ...\n"}, true},
		{"imported by a tool's file", fault, files{"server.py": "import x.broken\n" + server}, true},
		{"imported in a call", fault, files{"server.py": server + "    import mid\n", "mid.py": "import x.broken"}, true},
		{"imported by name in a call", fault, files{"server.py": server + "    from x import broken\n"}, true},
		{"offered by another file", fault, files{"agent.py": "from x.broken import f\nAgent(tools=[f])\n"}, true},
		{"a manifest's tool", fault, files{"toolkit.yaml": "format: 1\nname: k\ntools: [x/broken.py]\n"}, true},
		{"a manifest's entry", fault, files{"toolkit.yaml": "format: 1\nname: k\nserver: {entry: x/broken.py}\n"}, true},
		{"run by SuperAGI", fault, files{"x/t.py": kit}, true},
		{"in a tree with no tools", fault, files{"server.py": ""}, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			tree := files{"server.py": server, "x/broken.py": c.broken}
			maps.Copy(tree, c.others)
			code := load(t, tree).Code
			var got, want []string
			for _, problem := range code.Problems() {
				got = append(got, problem.File)
			}
			if c.isReported {
				want = []string{"x/broken.py"}
			}
			if !slices.Equal(got, want) || len(code.AllProblems()) != 1 {
				t.Errorf("got %v, want %v, of %v", got, want, code.AllProblems())
			}
		})
	}
}
