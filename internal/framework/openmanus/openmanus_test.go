package openmanus

import (
	"strings"
	"testing"
	"testing/fstest"

	"toolkit/internal/framework"
	"toolkit/internal/testing/readertest"
	"toolkit/spec"
)

const upstreamTool = `
from app.tool.base import BaseTool
class Tide(BaseTool):
    name: str = "tide"
    description: str = "The next tide."
    parameters: dict = {"type": "object", "properties": {"port": {"type": "string"}}, "required": ["port"]}
    async def execute(self, port): pass
`

func TestUpstreamClasses(t *testing.T) {
	tools := readertest.Read(t, &Framework, upstreamTool+`
class Bare(BaseTool):
    name: str = "bare"
    description: str = "No schema."
    async def execute(self, day: int = 0): pass
`)
	readertest.Check(t, tools, `tide(port) "The next tide."`, `bare(day?) "No schema."`)
	if tools[0].Send().Schema == nil || tools[1].Send().Schema != nil {
		t.Error("only a class with parameters sends a schema")
	}
}

func TestSubclassOfABuiltinIsFoundByAnyImport(t *testing.T) {
	tools := readertest.Read(t, &Framework, "from app import tool\nclass Shell(tool.Bash):\n    name: str = 'shell'")
	readertest.Check(t, tools, `shell() "" ~description ~input_schema`)
}

func TestTutorialRegistry(t *testing.T) {
	source := readertest.Source(t, map[string]string{
		"config.yaml": "tools:\n- {name: tide, path: a.py, enabled: false}\n- {name: moon, path: gone.py}\n",
		"a.py": "from openmanus.tools.base import BaseTool\nclass Tide(BaseTool):\n    name = 'tide'\n" +
			"    description = 'Tide.'\n    def run(self, port: str): pass",
	})
	tools := Framework.Discover(source)
	readertest.Check(t, tools, `tide(port) "Tide."`)
	if tools[0].Off != "config.yaml:2 has enabled: false" || len(source.Remarks) != 1 || source.Remarks[0].Line != 3 {
		t.Errorf("got %q and %v", tools[0].Off, source.Remarks)
	}
}

func TestInstallAdviceComesFromCode(t *testing.T) {
	for line, want := range map[string][2]bool{
		"HERE = __file__": {true, false}, "import os, util": {false, true}, "from . import util  # import util, __file__": {},
	} {
		source := readertest.Source(t, map[string]string{"a.py": line + upstreamTool, "util.py": "X = 1"})
		registration, err := register(framework.Guest{
			Release: framework.Release{Files: source.Files}, Source: source, Needed: []string{"a.py", "util.py"},
			Tools: []*spec.Tool{Framework.Discover(source)[0].Tool}, Host: fstest.MapFS{"app/tool/base.py": {}},
		})
		if err != nil {
			t.Fatal(err)
		}
		next := registration.Next
		if got := [2]bool{strings.Contains(next, "beside itself"), strings.Contains(next, "PYTHONPATH")}; got != want {
			t.Errorf("%s: got %s", line, next)
		}
	}
}
