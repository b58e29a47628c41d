// Package functiontools holds the checks shared by frameworks that make a tool from a decorated function.
package functiontools

import (
	"cmp"
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
	"toolkit/internal/tool/present"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

func CheckBareWrapper(p *lint.Pass, t *lint.Tool, cost string) {
	if decorator := framework.BareWrapper(t.Entry); decorator != nil {
		p.ReportNode(t.Entry.Scope.Module, decorator, t,
			"%s replaces %s with a wrapper that has neither its signature nor its docstring",
			syntax.LastName(framework.Uncalled(decorator)), t.Entry.Def.Name.ID).
			WithCost(cost).WithAdvice("put @functools.wraps on the wrapper")
	}
}

// CheckHints finds those that pydantic cannot turn into a schema.
func CheckHints(p *lint.Pass, t *lint.Tool, cost string) {
	module := t.Entry.Scope.Module
	for _, param := range t.Entry.Def.Params {
		field := t.Field(param.Name)
		if field == nil || t.Input == nil || !t.Input.OfFunction {
			continue
		}
		if class := nonJSONClassWithin(field.Type, map[*hints.Record]bool{}); class != "" {
			p.ReportNode(module, param, t, "%s of %s takes a %s, which JSON has nothing for", param.Name, t.Name, class).
				WithCost(cost).WithAdvice("take text, numbers, lists or a pydantic model, and make the object inside the tool")
		}
		for _, name := range astutil.NamesIn(param.Annotation) {
			if module.Postponement() != nil && p.Facts(module).Names().IsForCheckers(name) {
				p.ReportNode(module, param, t,
					"%s is imported only under TYPE_CHECKING, and %s reads this hint as it runs", name, t.Framework.Title).
					WithCost(cost).WithAdvice("import it outside that block")
			}
		}
	}
}

// nonJSONClassWithin is notJSON that also looks into classes.
func nonJSONClassWithin(t *hints.Type, seen map[*hints.Record]bool) string {
	if t.Name == "Callable" {
		return t.Name
	}
	class := astutil.NonJSONClass(&hints.Type{Kind: t.Kind, Name: t.Name})
	for _, inner := range t.Args {
		class = cmp.Or(class, nonJSONClassWithin(inner, seen))
	}
	if record := t.Record; record != nil && !record.Incomplete && !seen[record] {
		seen[record] = true
		for _, field := range record.Fields {
			class = cmp.Or(class, nonJSONClassWithin(field.Type, seen))
		}
	}
	return class
}

func CheckSyncWrapper(p *lint.Pass, t *lint.Tool) {
	if decorator := framework.SyncWrapper(t.Entry); decorator != nil && framework.BareWrapper(t.Entry) == nil {
		p.ReportNode(t.Entry.Scope.Module, decorator, t, "%s wraps the async %s in a function that is not async",
			syntax.LastName(framework.Uncalled(decorator)), t.Entry.Def.Name.ID).
			WithCost("Nothing awaits it, so its body never runs.").
			WithAdvice("make the wrapper an async def that awaits the call")
	}
}

// CheckToolCalls finds a function under @tool that a tool calls as if it were still one.
func CheckToolCalls(p *lint.Pass, t *lint.Tool, decorators []python.External, advice string) {
	for _, inner := range p.Flow.Body(t.Entry).Calls {
		_, direct := inner.Func.(*syntax.Name)
		if direct && inner.Target() != nil && astutil.Decorator(inner.Target(), decorators...) != nil {
			p.ReportNode(t.Entry.Scope.Module, inner.Func, t,
				"%s is a tool, which cannot be called", inner.Target().Def.Name.ID).
				WithCost("The call fails with a TypeError.").WithAdvice("%s", advice)
		}
	}
}

// CheckLostDescriptions finds a parameter that the author has described where the framework does not look.
func CheckLostDescriptions(p *lint.Pass, t *lint.Tool, advice string) {
	if !t.Knows("description") || !t.Knows("input_schema") {
		return
	}
	for _, param := range t.Params {
		if present.LosesDescription(param, t.Sent()) {
			p.Report(param.Location, t, "the description of %s does not reach the model", param.Name).Downgrade(lint.Warning).
				WithCost("A model has to guess its meaning and format from the name.").WithAdvice("%s", advice)
		}
	}
}

// CheckDecoratorKeywords is for a @tool that takes the name by position.
func CheckDecoratorKeywords(p *lint.Pass, t *lint.Tool, decorator syntax.Expr, known []string) {
	call, _ := decorator.(*syntax.Call)
	for i := 0; call != nil && i < len(call.Keywords); i++ {
		if keyword := call.Keywords[i]; !slices.Contains(known, keyword.Name) {
			finding := p.ReportNode(t.Entry.Scope.Module, keyword, t, "@tool takes no keyword %s", keyword.Name)
			_, plain := keyword.Value.(*syntax.Str)
			if keyword.Name == "name" && i == 0 && len(call.Args) == 0 && plain && keyword.End == keyword.Value.Range().End {
				finding.WithFix(pyedit.Replace(syntax.Span{Start: keyword.Start, End: keyword.Value.Range().Start}, ""))
			}
		}
	}
}

// AgentTools lists what is given as tools= to the calls of a framework's class.
func AgentTools(p *lint.Pass, class string, homes ...python.External) (items []framework.Listed) {
	for _, site := range p.Code.Calls(class, func(callee python.Value) bool { return python.Is(callee, homes...) }) {
		if list := site.Node.(*syntax.Call).Keyword("tools"); list != nil && !p.Code.IsHost(site.Module) {
			items = append(items, framework.Items(&framework.Site{Module: site.Module, Node: list, Within: site.Within})...)
		}
	}
	return items
}
