package discover

import (
	"fmt"
	"path"
	"strings"
	"testing"

	"toolkit/internal/framework/unsupported"
)

// summarise lists a tree's tools with what is unresolved in them, and then the places that are reported as unsupported.
func summarise(tree *Tree) string {
	var parts []string
	for _, tool := range tree.Tools {
		parts = append(parts, strings.Join(append([]string{tool.Name}, tool.Unresolved...), " ~"))
	}
	for _, report := range unsupported.Reports(tree.Code.Unsupported, len(tree.Tools) == 0, path.Clean) {
		for _, use := range report.Places {
			parts = append(parts, fmt.Sprintf("%s at %s:%d", report.Title, use.File, use.Line))
		}
	}
	return strings.Join(parts, "; ")
}

// besideATool adds a tool of a supported framework, beside which a mere import is not reported.
func besideATool(files map[string]string) map[string]string {
	files["z.py"] = "from langchain_core.tools import tool\n@tool\ndef real():\n    'Real.'\n"
	return files
}

func TestUnsupportedFrameworksAreNamed(t *testing.T) {
	// The tool is on the last line, unless another is marked.
	for _, c := range [][2]string{
		{"Agno", "from agno.agent import Agent\nAgent(tools=[f])"},
		{"Agno", "from agno.tools import tool as t\ntools = [t(name='x')(f)]"},
		{"Agno", "from agno.tools.function import Function\nFunction.from_callable(f)"},
		{"Agno", "from agno.tools.shell import ShellTools\nclass Mine(ShellTools): pass"},
		{"Agno", "from agno.run import RunContext\nTOOLS = [f]"},
		{"Agno (as phidata)", "from phi.tools import Toolkit\nclass Mine(Toolkit): pass"},
		{"AutoGen", "from autogen_core.tools import FunctionTool\nFunctionTool(f, description='x')"},
		{"AutoGen (AG2)", "import autogen\nassistant.register_for_llm(name='x')(f)"},
		{"AutoGen (AG2)", "from autogen import ConversableAgent\nConversableAgent(functions=[f])"},
		{"AutoGen (AG2)", "from ag2 import Agent\nagent = Agent()\n@agent.tool # here\ndef g(): pass"},
		{"Microsoft Agent Framework", "from agent_framework.openai import A, B\nif x: client = A()\nelse: client = B()\n" +
			"client.as_agent(tools=f)"},
		{"Microsoft Agent Framework", "from agent_framework.openai import A\ndef client(): return A()\n" +
			"client().as_agent(tools=[f])"},
		{"Semantic Kernel", "import semantic_kernel.functions as sk\n@sk.kernel_function(name='x') # here\ndef g(): pass"},
		{"Qwen-Agent", "from qwen_agent.tools.base import register_tool\n@register_tool('x') # here\nclass Mine: pass"},
		{"Haystack", "from haystack.tools import Tool\nTool(name='x', function=f)"},
		{"Dify", "from dify_plugin import Tool\nclass Mine(Tool): pass"},
		{"Open WebUI", "class Tools: # here\n  class Valves: pass\n  def g(self): pass"},
		{"the package shipyard", "import shipyard.sdk as s\n@s.tool # here\ndef g(): pass"},
		{"the package shipyard", "from shipyard.agents import tool\n@tool # here\ndef g(): pass"},
	} {
		text := "def f(agent): pass\n" + c[1]
		before, _, _ := strings.Cut(text, " # here")
		line := strings.Count(before, "\n") + 1
		want := fmt.Sprintf("real; %s at a.py:%d", c[0], line)
		if got := summarise(load(t, besideATool(map[string]string{"a.py": text}))); got != want {
			t.Errorf("got %q, want %q, for:\n%s", got, want, text)
		}
	}
}

func TestUnsupportedFrameworksAcrossFiles(t *testing.T) {
	const agent = "from agno.agent import Agent\nfrom b import TOOLS\nAgent(tools=TOOLS)\n"
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"a list from another file": {
			map[string]string{"a.py": agent, "b.py": "def f(): pass\nTOOLS = [f]"}, "Agno at a.py:3",
		},
		"listed in the manifest": {
			map[string]string{
				"a.py": agent, "b.py": "def f(): pass\ndef g(run_context): pass\nTOOLS = [f, g]",
				"toolkit.yaml": "format: 1\nname: x\ntools: [b.py]\n",
			},
			"f; g ~input_schema",
		},
		"only an import": {map[string]string{"a.py": "\nfrom haystack import Pipeline"}, "Haystack at a.py:2"},
		"only the class's name": {
			map[string]string{"a.py": "class Tools:\n  def f(self): pass"}, "Open WebUI at a.py:1",
		},
		"a folder of examples": {
			map[string]string{"agno/a.py": "from agno.tools import tool\n@tool\ndef f(): pass"}, "Agno at agno/a.py:2",
		},
		"the library's own repository": {
			map[string]string{
				"agno/tools/decorator.py": "def tool(f): pass", "agno/agent.py": "class Agent: pass",
				"a.py": "from agno.agent import Agent\ndef f(): pass\nAgent(tools=[f])",
			},
			"Agno at a.py:3",
		},
		"a store beside plain functions": {
			map[string]string{"a.py": "from haystack.document_stores import Store\ndef f(): pass\ntools = [f]"}, "f",
		},
		"a list for another library": {
			map[string]string{"a.py": "import autogen, ollama\ndef f(): pass\nollama.chat(tools=[f])"}, "f",
		},
		"an agent with no tools": {
			besideATool(map[string]string{"a.py": "from agno.agent import Agent\nAgent(tools=[])"}), "real",
		},
		"some other class Tools": {besideATool(map[string]string{"a.py": "class Tools:\n  def f(self): pass"}), "real"},
		"test code":              {map[string]string{"tests/test_a.py": agent}, ""},
		"unrelated namesakes":    {map[string]string{"a.py": "from haystack import indexes\nfrom phi.flow import *"}, ""},
		"a package of one's own": {
			map[string]string{
				"agno/__init__.py": "", "agno/agent.py": "class Agent: pass", "a.py": agent,
				"b.py": "def f(): pass\nTOOLS = [f]",
			},
			"f",
		},
	} {
		if got := summarise(load(t, c.files)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
