package functiontools

import (
	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/lint"
)

// EachFunction makes a check for those of a framework's tools that are a function of the tree.
func EachFunction(f *framework.Framework, check func(p *lint.Pass, t *lint.Tool)) func(*lint.Pass) {
	return lint.EachToolOf(f, func(p *lint.Pass, t *lint.Tool) {
		if t.Entry != nil && (!t.Dispatched || t.Decorator != nil) {
			check(p, t)
		}
	})
}

// AgentTools lists what is given as tools= to the calls of a framework's class.
func AgentTools(p *lint.Pass, class string, homes ...python.External) (items []framework.Listed) {
	for _, site := range p.Code.Calls(class, func(callee python.Value) bool { return python.Is(callee, homes...) }) {
		if list := site.Node.(*syntax.Call).Keyword("tools"); list != nil && !p.Code.IsHost(site.Module) {
			items = append(items, framework.Items(site.Beside(list))...)
		}
	}
	return items
}
