package names

import (
	"fmt"
	"slices"

	"toolkit/internal/data/provider"
	"toolkit/internal/framework"
	"toolkit/internal/framework/langchain"
	"toolkit/internal/python"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

var Invalid = &lint.Rule{
	Name: "name-invalid", Severity: lint.Error, OnLists: true,
	Finds: "A name that a provider refuses, once its framework has cleaned it; not where tools are listed in the prompt",
	Cost:  "The provider refuses the whole request when one name breaks its rule.",
	Fix:   "start with a letter, and use at most 64 ASCII letters, digits and underscores",
	Example: lint.Example{Sample: "openmanus", File: "tide_tool.py", Diff: `
-    name: str = "next tide"
+    name: str = "next_tide"`},
	Check: lint.EachTool(func(p *lint.Pass, t *lint.Tool) {
		switch {
		case !hasName(t):
		case p.IsPrompted(t), t.Framework == &langchain.Framework && lint.Cached(p, readPromptedTools).has(t):
			p.Excuse(t.NameLocation(), t)
		case t.ModelName != "":
			checkNameLimits(p, t)
		case t.Framework != lint.JSONList:
			p.Report(t.NameLocation(), t, "%s leaves nothing of the name %q", t.Framework.Title, t.Name)
		}
	}),
}

// promptedTools are the LangChain tools whose names never go to a provider's function calling.
type promptedTools struct {
	// ofCrews are those that are given to CrewAI, which takes only its own tools and cleans their names.
	ofCrews map[python.Value]bool
	// all is set if the toolkit's agents are those of LangChain that list their tools in the prompt.
	all bool
}

func (t promptedTools) has(tool *lint.Tool) bool {
	return t.all || tool.Entry != nil && t.ofCrews[tool.Entry] || tool.Owner != nil && t.ofCrews[tool.Owner]
}

func readPromptedTools(p *lint.Pass) promptedTools {
	found := promptedTools{ofCrews: map[python.Value]bool{}}
	for _, class := range []string{"Agent", "Task"} {
		for _, item := range functiontools.AgentTools(p, class, python.External("crewai."+class)) {
			if callee, call, _ := python.CallOf(item.Value); call != nil {
				item.Value = callee
			}
			switch item.Value.(type) {
			case *python.Function, *python.Class:
				found.ofCrews[item.Value] = true
			}
		}
	}
	isClassic := framework.NamedLike("langchain.agents.*", "langchain_classic.agents.*")
	for _, maker := range []string{"initialize_agent", "create_react_agent", "create_structured_chat_agent"} {
		for _, site := range p.Code.Calls(maker, isClassic) {
			found.all = found.all || !astutil.HasWord(site.Node, "openai_functions", "openai_multi", "openai-functions")
		}
	}
	return found
}

// checkNameLimits reports the strictest limit that a name breaks.
func checkNameLimits(p *lint.Pass, t *lint.Tool) {
	byLength := func(a, b *provider.Provider) int { return a.ToolName.MaxLength - b.ToolName.MaxLength }
	for _, target := range slices.SortedStableFunc(slices.Values(p.Providers), byLength) {
		name, limit := t.ModelName, target.ToolName
		var problem string
		switch {
		case !limit.AllowsCharacters(name):
			problem = fmt.Sprintf("%q has characters that %s does not accept", name, target.Title)
		case len(name) > limit.MaxLength:
			problem = fmt.Sprintf("is %d characters long, and the limit of %s is %d", len(name), target.Title, limit.MaxLength)
		case !limit.AllowsStart(name):
			problem = fmt.Sprintf("%q does not start with a letter, which %s demands", name, target.Title)
		default:
			continue
		}
		p.Report(t.NameLocation(), t, "the name %s", problem).DowngradeIf(limit.Advisory, lint.Warning)
		return
	}
}

// hasName is false for a name that is not resolved, or that name-missing reports.
func hasName(t *lint.Tool) bool {
	return t.Knows("name") && (t.Object == nil || !t.Object.Attribute("name").Missing)
}
