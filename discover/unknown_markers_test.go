package discover

import (
	"strings"
	"testing"
)

// namesAndGaps reads one file beside a LangChain tool, and gives its tools and then the framework of each gap.
func namesAndGaps(t *testing.T, text string) string {
	t.Helper()
	tree := load(t, besideATool(map[string]string{"a.py": text}))
	var parts []string
	for _, tool := range tree.Tools {
		if tool.File == "a.py" {
			parts = append(parts, tool.Framework+":"+tool.Name)
		}
	}
	for _, gap := range tree.Code.Gaps {
		parts = append(parts, "gap:"+gap.Framework)
	}
	return strings.Join(parts, " ")
}

const decorated = "\n@tool\ndef tide(port: str): 'Tide.'\n"

func TestAnOptionalImportIsTakenToSucceed(t *testing.T) {
	const tried = "try:\n  from strands import tool as real\n  OK = True\nexcept ImportError:\n  OK = False\n"
	for _, opening := range []string{
		tried + "tool = real\nif not OK:\n  def tool(f): return f",
		tried + "tool = real if OK else (lambda f: f)",
		tried + "def same(f): return f\ntool = real or same",
		"tool = None\ntry:\n  from strands import tool\nexcept ImportError:\n  pass",
		"try:\n  import strands\n  tool = strands.tool\nexcept ImportError:\n  def tool(f): return f",
		"if find_spec('strands'):\n  from strands import tool\nelse:\n  tool = lambda f: f",
	} {
		if got := namesAndGaps(t, opening+decorated); got != "strands:tide" {
			t.Errorf("got %q, for:\n%s", got, opening)
		}
	}
	for _, fallback := range []string{"Tool = object", "class Tool: pass"} {
		text := "if OK:\n  from smolagents import Tool\nelse:\n  " + fallback +
			"\nclass Tide(Tool):\n  name = 'tide'\n  def forward(self): pass\n"
		if got := namesAndGaps(t, text); got != "smolagents:tide" {
			t.Errorf("got %q, for:\n%s", got, text)
		}
	}
}

func TestToolPlainNeedsNoImport(t *testing.T) {
	if got := namesAndGaps(t, "def equip(x):\n  @x.tool_plain\n  def tide(): pass"); got != "pydantic-ai:tide" {
		t.Errorf("got %q", got)
	}
}

func TestAMarkerThatOnlyRunningShowsIsAGap(t *testing.T) {
	const getter = "def sdk():\n  import smolagents\n  return smolagents\n"
	for text, want := range map[string]string{
		getter + "tool = sdk().tool" + decorated + decorated:                                   "gap:smolagents",
		getter + "Tool = sdk().Tool\nclass Tide(Tool): pass":                                   "gap:smolagents",
		getter + "def make(tool):\n  @tool\n  def tide(): pass":                                "gap:smolagents",
		getter + "class Kit:\n  def f(self):\n    @self._tool\n    def g(): pass":              "gap:smolagents",
		"if OK:\n  from strands import tool\nelse:\n  from smolagents import tool" + decorated: "gap:strands",
		"from ..elsewhere import tool" + decorated:                                             "gap:langchain",
		// These are no framework's.
		"def tool(f): return f" + decorated:                  "",
		"def add(shed):\n  @shed.tool\n  def hammer(): pass": "",
	} {
		if got := namesAndGaps(t, text); got != want {
			t.Errorf("got %q, want %q, for:\n%s", got, want, text)
		}
	}
}
