package claudeagent

import (
	"slices"

	"toolkit/internal/python/callflow"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var Handler = &lint.Rule{
	Name: "claude-agent-sdk-handler", Severity: lint.Error,
	Finds: "A function that is not async, or that does not take its arguments as one dict",
	Cost:  "Every call fails.",
	Fix:   `write it as async def NAME(args), and read each argument as args["name"]`,
	Example: lint.Example{Sample: sample, File: "tide_tool.py", Diff: `
-def next_tide(args):
+async def next_tide(args):`},
	Check: eachHandler(func(p *lint.Pass, t *lint.Tool) {
		checkAwaitable(p, t)
		params := t.Entry.Def.Params
		if t.Owner != nil && t.Decorator == nil {
			params = astutil.OwnParams(t.Entry)
		} else if t.Entry.Class() != nil && len(params) > 0 && params[0].Name == "self" {
			return // The rule on the decorator reports a method.
		}
		if checkParams(p, t, params) {
			checkAttributes(p, t, params[0].Name)
		}
	}),
}

func checkAwaitable(p *lint.Pass, t *lint.Tool) {
	def, module := t.Entry.Def, t.Entry.Scope.Module
	isPlainValue := func(result callflow.Origin) bool { return astutil.JSONType(result.Scope, result.Expr) != "" }
	if p.Flow.Body(t.Entry).Yields {
		p.ReportNode(module, def.Name, t, "%s yields, and the SDK awaits one result", def.Name.ID).
			WithAdvice("return the whole result at once")
	} else if !def.Async && slices.ContainsFunc(resultsOf(p, t.Entry), isPlainValue) {
		p.ReportNode(module, def.Name, t, "%s is not async, and the SDK awaits it", def.Name.ID).
			WithAdvice("make it an async def")
	}
}

// checkParams reports whether the first parameter is written to take the dict.
func checkParams(p *lint.Pass, t *lint.Tool, params []*syntax.Param) bool {
	def, module := t.Entry.Def, t.Entry.Scope.Module
	if len(params) == 0 || params[0].Kind == syntax.KeywordOnly || params[0].Kind == syntax.VarKeyword {
		p.ReportNode(module, def.Name, t, "%s has no parameter for the dict of arguments", def.Name.ID)
		return false
	}
	for _, param := range params[1:] {
		if param.Default == nil && !astutil.IsStarred(param) {
			p.ReportNode(module, param, t, "%s is given only one dict, so nothing fills %s", def.Name.ID, param.Name)
			return false
		}
	}
	if isTakenForOneArgument(t, params[0]) {
		p.ReportNode(module, params[0], t, "%s is given the dict of all arguments, not the one of that name", params[0].Name).
			WithCost("The call fails, or works on the wrong value.")
		return false
	}
	return true
}

func isTakenForOneArgument(t *lint.Tool, first *syntax.Param) bool {
	isNamesake := func(param spec.Param) bool { return param.Name == first.Name && param.Schema.Text("type") != "object" }
	if !slices.ContainsFunc(t.Params, isNamesake) || astutil.HasIdentifier(first.Annotation, "dict", "Dict", "Any") {
		return false
	}
	isKey := func(text *syntax.Str) bool { return text.Value == first.Name }
	return !slices.Contains([]string{"args", "arguments", "params", "input"}, first.Name) &&
		!slices.ContainsFunc(t.Entry.Def.Body, func(statement syntax.Stmt) bool { return astutil.Contains(statement, isKey) })
}

var dictMethods = []string{"get", "items", "keys", "values", "pop", "update", "copy", "clear"}

// checkAttributes finds args.name, as if the dict were an instance of the schema's class.
func checkAttributes(p *lint.Pass, t *lint.Tool, dict string) {
	if astutil.Contains(t.Entry.Def, func(a *syntax.Assign) bool { return astutil.IsName(a.Targets[0], dict) }) {
		return
	}
	for _, read := range astutil.All[*syntax.Attribute](t.Entry.Def.Body...) {
		isParam := slices.ContainsFunc(t.Params, func(param spec.Param) bool { return param.Name == read.Attr })
		if isParam && astutil.IsName(read.Value, dict) && !slices.Contains(dictMethods, read.Attr) {
			p.ReportNode(t.Entry.Scope.Module, read, t, "%s is a dict, which has no attribute %s", dict, read.Attr).
				WithCost("The call fails with an AttributeError.").WithAdvice("write %s[%q]", dict, read.Attr)
			return
		}
	}
}
