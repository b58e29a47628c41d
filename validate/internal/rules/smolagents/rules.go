// Package smolagents holds the rules for smolagents.
package smolagents

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/framework/smolagents"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

// Rules lists them in the order of the manual.
func Rules() []*lint.Rule {
	return []*lint.Rule{Import, Decorator, Docstring, Signature, Type, Class, Forward, AgentTools, Export}
}

// eachFunction makes a check for the functions whose signature and docstring reach @tool as they are written.
func eachFunction(check func(p *lint.Pass, t *lint.Tool)) func(*lint.Pass) {
	return functiontools.EachFunction(&smolagents.Framework, func(p *lint.Pass, t *lint.Tool) {
		if t.Object == nil && t.Knows("description") {
			check(p, t)
		}
	})
}

func eachClass(check func(p *lint.Pass, t *lint.Tool)) func(*lint.Pass) {
	return lint.EachToolOf(&smolagents.Framework, func(p *lint.Pass, t *lint.Tool) {
		if t.Object != nil {
			check(p, t)
		}
	})
}

// agents lists the places that make an agent.
func agents(p *lint.Pass) []*framework.Site {
	source := p.Code.Source
	return slices.Concat(smolagents.Agents(source, "CodeAgent"), smolagents.Agents(source, "ToolCallingAgent"))
}

// toolsOf lists what an agent is given as its tools.
func toolsOf(agent *framework.Site) []framework.Listed {
	list := agent.Node.(*syntax.Call).Argument(0, "tools")
	if list == nil {
		return nil
	}
	return framework.Items(agent.Beside(list))
}
