package functiontools

import (
	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/validate/internal/lint"
)

// Undecorated makes the rule for a framework whose agent takes no plain functions. What is set in own replaces the
// default, and must include an Example.
func Undecorated(f *framework.Framework, own lint.Rule) *lint.Rule {
	spec := functiontools.Of(f)
	return withOwn(&lint.Rule{
		Name: f.Name + "-undecorated", Severity: lint.Error,
		Finds: "A function with no `@" + spec.Decorator().Name + "` in a list of tools",
		Cost:  spec.Mistakes.Undecorated.Cost,
		Fix:   spec.Mistakes.Undecorated.Advice,
		Check: func(p *lint.Pass) {
			if !p.Code.Mentions(f.Markers...) {
				return
			}
			for _, item := range spec.Refused(p.Code.Source) {
				function, _ := framework.Callable(item.Value)
				p.ReportNode(item.Module, item.Node, nil, "%s is a plain function, which %s does not take as a tool",
					function.Def.Name.ID, f.Title)
			}
		},
	}, own)
}
