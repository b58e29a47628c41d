package python

import (
	"slices"
	"testing"
)

func TestAModuleNamedLikeALibraryDoesNotHideIt(t *testing.T) {
	const main = "from agents import Agent\n"
	for _, c := range []struct {
		own, text string
		isLibrary bool
	}{
		{"src/agents/__init__.py", "", true},
		{"src/agents.py", "from agents import Agent\n", true},
		{"src/agents.py", "class Agent: pass\n", false},
		{"src/agents.py", "def __getattr__(name): pass\n", false},
		{"src/agents.py", "from crewai import Agent\n", false},
	} {
		project := NewProject(tree(map[string]string{"src/main.py": main, c.own: c.text}))
		project.Exports = map[string][]string{"agents": {"Agent"}}
		module := project.Module("src/main.py")
		value, _ := module.Scope().Lookup("Agent")
		loadsOwn, isOnPath := len(module.Imports()) > 0, slices.Contains(module.ImportRoots(), "src")
		if (value == External("agents.Agent")) != c.isLibrary || loadsOwn == c.isLibrary || isOnPath == c.isLibrary {
			t.Errorf("%+v: Agent is %v, and the roots are %v", c, value, module.ImportRoots())
		}
	}
}

func TestAPackageThatImportsItsNamesakeEnds(t *testing.T) {
	project := NewProject(tree(map[string]string{
		"src/agents/__init__.py": "from .desk import *\nfrom .desk import Agent\n",
		"src/agents/desk.py":     "from agents import Agent, function_tool\n",
	}))
	project.Exports = map[string][]string{"agents": {"Agent", "function_tool"}}
	value, _ := project.Module("src/agents/desk.py").Scope().Lookup("function_tool")
	if value != External("agents.function_tool") {
		t.Errorf("got %v", value)
	}
}
