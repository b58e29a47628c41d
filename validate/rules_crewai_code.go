package validate

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/crewai"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

func checkCrewAIDecorator(p *pass, t *tool) {
	if t.Entry == nil || t.Object != nil {
		return
	}
	decorator, module := decoratorOf(t.Entry, crewai.Decorators...), t.Entry.Scope.Module
	params := t.Entry.Def.Params
	if decorator != nil && t.Entry.Class() != nil && len(params) > 0 && params[0].Name == "self" {
		p.foundIn(module, decorator, t, "@tool is on the method %s", t.Symbol).
			costs("self becomes a parameter that the model is asked for.").advise(
			"make it a function, or the _run of a BaseTool")
	}
	call, _ := decorator.(*syntax.Call)
	if call != nil && len(call.Args) > 1 {
		p.foundIn(module, call.Args[1], t, "@tool takes only a name")
	}
	checkToolCalls(p, t, crewai.Decorators, "call its run method")
	checkDecoratorKeywords(p, t, decorator, []string{"", "result_as_answer", "max_usage_count", "result_schema"})
}

func checkEnvVars(p *pass) {
	if len(p.toolsOf(&crewai.Framework)) == 0 {
		return
	}
	for _, site := range p.code.Calls("EnvVar", func(callee python.Value) bool {
		return python.Is(callee, "crewai.tools.EnvVar", "crewai.tools.base_tool.EnvVar")
	}) {
		call := site.Node.(*syntax.Call)
		name := python.Str(site.Scope().Eval(call.Keyword("name")))
		_, hasDefault := site.Scope().Eval(call.Keyword("default")).(string)
		i := slices.IndexFunc(p.Config, func(key spec.ConfigKey) bool { return key.Name == name })
		if call.Keyword("description") == nil && call.Keyword("") == nil {
			p.foundIn(site.Module, call, nil, "this EnvVar has no description")
		} else if hasDefault && i >= 0 && !p.Config[i].Fallback && p.Config[i].ReadAt != framework.Locate(site.Module,
			call.Span) && !strings.Contains(p.line(p.Config[i].ReadAt), " or ") {
			p.found(p.Config[i].ReadAt, nil,
				"%s is read with no fallback, and CrewAI never applies the default of its EnvVar", name).
				lower(Warning, true).costs("When it is not set, the tool gets None or a KeyError.").advise(
				"repeat the default here")
		}
	}
}

func checkNestedModels(p *pass, t *tool) {
	if t.Entry == nil || t.Input == nil ||
		!slices.ContainsFunc(t.Input.Fields, func(f hints.Field) bool { return holds(f.Type, hints.Object) }) ||
		strings.Contains(textOf(t.Entry.Scope.Module, t.Entry.Def), "isinstance(") {
		return
	}
	scope, items := t.Entry.Body(), map[string]*hints.Type{}
	typeOf := func(expr syntax.Expr) *hints.Type {
		param, _ := scope.Eval(expr).(python.Parameter)
		if field := t.field(param.Name); field != nil {
			if members, _ := field.Type.Members(); len(members) == 1 {
				return members[0]
			}
		}
		if name, ok := expr.(*syntax.Name); ok && items[name.ID] != nil {
			return items[name.ID]
		}
		return &hints.Type{}
	}
	loop := func(target, over syntax.Expr) {
		if list := typeOf(over); list.Kind == hints.Array && len(list.Args) == 1 {
			items[syntax.LastName(target)] = list.Args[0]
		}
	}
	reported := false
	syntax.WalkAll(t.Entry.Def.Body, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.For:
			loop(n.Target, n.Iter)
		case *syntax.Comprehension:
			loop(n.Clauses[0].Target, n.Clauses[0].Iter)
		case *syntax.Assign:
			delete(items, syntax.LastName(n.Targets[0]))
		case *syntax.Attribute:
			if model := typeOf(n.Value); !reported && model.Kind == hints.Object &&
				slices.ContainsFunc(model.Record.Fields, func(f hints.Field) bool {
					return f.Name == n.Attr && !slices.Contains([]string{"items", "keys", "values"}, f.Name)
				}) {
				p.foundIn(scope.Module, n, t, "%s arrives as a dict, which has no attribute %s",
					textOf(scope.Module, n.Value), n.Attr)
				reported = true
			}
		}
		return true
	})
}
