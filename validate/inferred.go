package validate

import (
	"cmp"
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
	"toolkit/internal/tool/present"
)

// These checks are for the frameworks that have pydantic infer a schema from a function.

func checkBareWrapper(p *pass, t *tool, cost string) {
	if decorator := framework.BareWrapper(t.Entry); decorator != nil {
		p.foundIn(t.Entry.Scope.Module, decorator, t,
			"%s replaces %s with a wrapper that has neither its signature nor its docstring",
			syntax.LastName(framework.Uncalled(decorator)), t.Entry.Def.Name.ID).costs(cost).advise(
			"put @functools.wraps on the wrapper")
	}
}

// checkHints finds those that pydantic cannot turn into a schema.
func checkHints(p *pass, t *tool, cost string) {
	module := t.Entry.Scope.Module
	for _, param := range t.Entry.Def.Params {
		field := t.field(param.Name)
		if field == nil || t.Input == nil || !t.Input.OfFunction {
			continue
		}
		if class := beyondJSON(field.Type, map[*hints.Record]bool{}); class != "" {
			p.foundIn(module, param, t, "%s of %s takes a %s, which JSON has nothing for", param.Name, t.Name, class).
				costs(cost).advise("take text, numbers, lists or a pydantic model, and make the object inside the tool")
		}
		for _, name := range namesIn(param.Annotation) {
			if module.Postponement() != nil && p.survey(module).names().IsForCheckers(name) {
				p.foundIn(module, param, t, "%s is imported only under TYPE_CHECKING, and %s reads this hint as it runs", name,
					t.of.Title).
					costs(cost).advise("import it outside that block")
			}
		}
	}
}

// beyondJSON is notJSON that also looks into classes.
func beyondJSON(t *hints.Type, seen map[*hints.Record]bool) string {
	if t.Name == "Callable" {
		return t.Name
	}
	class := notJSON(&hints.Type{Kind: t.Kind, Name: t.Name})
	for _, inner := range t.Args {
		class = cmp.Or(class, beyondJSON(inner, seen))
	}
	if record := t.Record; record != nil && !record.Incomplete && !seen[record] {
		seen[record] = true
		for _, field := range record.Fields {
			class = cmp.Or(class, beyondJSON(field.Type, seen))
		}
	}
	return class
}

func checkSyncWrapper(p *pass, t *tool) {
	if decorator := framework.SyncWrapper(t.Entry); decorator != nil && framework.BareWrapper(t.Entry) == nil {
		p.foundIn(t.Entry.Scope.Module, decorator, t, "%s wraps the async %s in a function that is not async",
			syntax.LastName(framework.Uncalled(decorator)), t.Entry.Def.Name.ID).
			costs("Nothing awaits it, so its body never runs.").advise("make the wrapper an async def that awaits the call")
	}
}

// checkToolCalls finds a function under @tool that a tool calls as if it were still one.
func checkToolCalls(p *pass, t *tool, decorators []python.External, advice string) {
	for _, inner := range p.flow.Body(t.Entry).Calls {
		_, direct := inner.Func.(*syntax.Name)
		if direct && inner.Target() != nil && decoratorOf(inner.Target(), decorators...) != nil {
			p.foundIn(t.Entry.Scope.Module, inner.Func, t, "%s is a tool, which cannot be called", inner.Target().Def.Name.ID).
				costs("The call fails with a TypeError.").advise("%s", advice)
		}
	}
}

func namesIn(expr syntax.Expr) (names []string) {
	if expr != nil {
		syntax.Walk(expr, func(node syntax.Node) bool {
			if name, ok := node.(*syntax.Name); ok {
				names = append(names, name.ID)
			}
			return true
		})
	}
	return names
}

// checkLostDescriptions finds a parameter that the author has described where the framework does not look.
func checkLostDescriptions(p *pass, t *tool, advice string) {
	if !t.knows("description") || !t.knows("input_schema") {
		return
	}
	for _, param := range t.Params {
		if present.LosesDescription(param, t.sent()) {
			p.found(param.Location, t, "the description of %s does not reach the model", param.Name).
				lower(Warning, true).costs("A model has to guess its meaning and format from the name.").advise("%s", advice)
		}
	}
}

// checkDecoratorKeywords is for a @tool that takes the name by position.
func checkDecoratorKeywords(p *pass, t *tool, decorator syntax.Expr, known []string) {
	call, _ := decorator.(*syntax.Call)
	for i := 0; call != nil && i < len(call.Keywords); i++ {
		if keyword := call.Keywords[i]; !slices.Contains(known, keyword.Name) {
			finding := p.foundIn(t.Entry.Scope.Module, keyword, t, "@tool takes no keyword %s", keyword.Name)
			_, plain := keyword.Value.(*syntax.Str)
			if keyword.Name == "name" && i == 0 && len(call.Args) == 0 && plain && keyword.End == keyword.Value.Range().End {
				finding.mend(pyedit.Replace(syntax.Span{Start: keyword.Start, End: keyword.Value.Range().Start}, ""))
			}
		}
	}
}
