package bench

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// layout is how a generated toolkit's tools are spread over files. In each, all tools call one helper module.
type layout string

const (
	oneFile     layout = "one-file" // for each framework
	filePerTool layout = "file-per-tool"
	importChain layout = "import-chain" // each tool's file imports the one before
	// In the next two, the helper is a chain of as many functions as there are tools.
	callChain  layout = "call-chain"  // all tools enter it at the top
	callLadder layout = "call-ladder" // each tool enters it one function higher
	oneClass   layout = "one-class"   // the tools are methods of one Agentica class
)

var layouts = []layout{oneFile, filePerTool, importChain, callChain, callLadder, oneClass}

const helperModule = `import os

TOKEN = os.environ["SERVICE_TOKEN"]

def fetch(query):
    return os.getenv("SERVICE_URL", "") + query
`

var toolForms = map[string]struct{ imports, tool string }{
	"python": {"", `
def <name>(query: str) -> str:
    """<description>

    Args:
        query: The words to look for.
    """
    return fetch(query)
`},
	"superagi": {"from pydantic import BaseModel, Field\nfrom superagi.tools.base_tool import BaseTool\n", modelTool + `
    def _execute(self, query: str) -> str:
        return fetch(query)
`},
	"crewai": {"from pydantic import BaseModel, Field\nfrom crewai.tools import BaseTool\n", modelTool + `
    def _run(self, query: str) -> str:
        return fetch(query)
`},
	"openmanus": {"from app.tool.base import BaseTool\n", `
class <class>(BaseTool):
    name: str = "<name>"
    description: str = "<description>"
    parameters: dict = {
        "type": "object", "properties": {"query": {"type": "string", "description": "The words to look for."}}}

    async def execute(self, query: str) -> str:
        return fetch(query)
`},
	"agentica": {"from agentica.tools.base import Tool\n", `
class <class>(Tool):
    def __init__(self):
        super().__init__(name="<name>")
        self.register(self.<name>)

    def <name>(self, query: str) -> str:
        """<description>

        Args:
            query: The words to look for.
        """
        return fetch(query)
`},
}

const modelTool = `
class <class>Input(BaseModel):
    query: str = Field(..., description="The words to look for.")

class <class>(BaseTool):
    name: str = "<name>"
    description: str = "<description>"
    args_schema: type[BaseModel] = <class>Input
`

const superagiToolkit = `from superagi.tools.base_tool import BaseToolkit
%s
class Everything(BaseToolkit):
    def get_tools(self):
        return [%s]
`

// writeToolkit makes a folder of tools, for each of the frameworks in turn.
func writeToolkit(b testing.TB, shape layout, frameworks []string, count int) (folder string) {
	random := rand.New(rand.NewPCG(1, 2))
	files := map[string][]string{"helper.py": {helperModule}, "toolkit.yaml": {"format: 1\nname: bench\n"}}
	if shape == oneClass {
		files["kit.py"] = classOfMethods(random, count)
		return writeFiles(b, files)
	}
	if shape == callChain || shape == callLadder {
		files["helper.py"] = append(files["helper.py"], chainOfCalls(count)...)
	}
	var plainFiles, kitImports, kitTools []string
	previous := "helper"
	for i := range count {
		framework := frameworks[i%len(frameworks)]
		name, class := inventName(random, i), fmt.Sprintf("Tool%d", i)
		module := name
		if shape != filePerTool && shape != importChain {
			module = framework + "_tools"
		}
		callee := "fetch"
		switch shape {
		case callChain:
			callee = fmt.Sprintf("helper.step_%d", count-1)
		case callLadder:
			callee = fmt.Sprintf("helper.step_%d", i)
		}
		file := module + ".py"
		if files[file] == nil {
			files[file] = []string{toolForms[framework].imports, "from helper import fetch\n"}
			if callee != "fetch" {
				files[file][1] = "import helper\n"
			}
			if shape == importChain {
				files[file], previous = append(files[file], "import "+previous+"\n"), module
			}
			if framework == "python" {
				plainFiles = append(plainFiles, file)
			}
		}
		fill := strings.NewReplacer("<name>", name, "<class>", class, "<description>", inventDescription(random),
			"fetch(", callee+"(")
		files[file] = append(files[file], fill.Replace(toolForms[framework].tool))
		if framework == "superagi" {
			kitImports = append(kitImports, fmt.Sprintf("from %s import %s\n", module, class))
			kitTools = append(kitTools, class+"()")
		}
	}
	if plainFiles != nil {
		files["toolkit.yaml"] = append(files["toolkit.yaml"], "tools: ["+strings.Join(plainFiles, ", ")+"]\n")
	}
	if kitTools != nil {
		files["kit.py"] = []string{fmt.Sprintf(superagiToolkit, strings.Join(kitImports, ""), strings.Join(kitTools, ", "))}
	}
	return writeFiles(b, files)
}

// chainOfCalls defines step_0, which calls fetch, and further steps that each call the one before.
func chainOfCalls(count int) (parts []string) {
	callee := "fetch"
	for i := range count {
		parts = append(parts, fmt.Sprintf("\ndef step_%d(query):\n    return %s(query.strip())\n", i, callee))
		callee = fmt.Sprintf("step_%d", i)
	}
	return parts
}

func classOfMethods(random *rand.Rand, count int) []string {
	form := toolForms["agentica"]
	start, method, _ := strings.Cut(form.tool, "        self.register(self.<name>)\n")
	start = strings.NewReplacer("<class>", "Everything", "<name>", "everything").Replace(start)
	parts := []string{form.imports, "from helper import fetch\n", start}
	var methods []string
	for i := range count {
		name := inventName(random, i)
		parts = append(parts, "        self.register(self."+name+")\n")
		fill := strings.NewReplacer("<name>", name, "<description>", inventDescription(random))
		methods = append(methods, fill.Replace(method))
	}
	return append(parts, methods...)
}

func writeFiles(b testing.TB, files map[string][]string) (folder string) {
	folder = b.TempDir()
	for name, parts := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(strings.Join(parts, "")), 0o600); err != nil {
			b.Fatal(err)
		}
	}
	return folder
}

var (
	verbs     = strings.Fields("find list count compare rank export archive translate summarise verify")
	syllables = strings.Fields("ba cor del fin gam hol jun kel mor nis pra quo rit sul tem vor wex yal zen lum")
)

func pick(random *rand.Rand, words []string) string { return words[random.IntN(len(words))] }

func inventWord(random *rand.Rand) string {
	return pick(random, syllables) + pick(random, syllables) + pick(random, syllables)
}

func inventName(random *rand.Rand, number int) string {
	return fmt.Sprintf("%s_%s_%d", pick(random, verbs), inventWord(random), number)
}

func inventDescription(random *rand.Rand) string {
	word := func() string { return inventWord(random) }
	return fmt.Sprintf("Use this to %s the %s records of a %s when the user asks about %s or %s. Do not use it for %s. "+
		"Returns one %s on each line.",
		pick(random, verbs), word(), word(), word(), word(), word(), word())
}
