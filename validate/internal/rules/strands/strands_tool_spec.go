package strands

import (
	"slices"

	"toolkit/internal/framework/strands"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var toolSpec = &lint.Rule{
	Name: "strands-tool-spec", Severity: lint.Error,
	Finds: "A `TOOL_SPEC` that lacks a key, that is named otherwise than its module and function, or that a `@tool` " +
		"hides; a function for one that is not `(tool, **kwargs)`, or that reads an argument where there is none",
	Cost: callsFail,
	Fix:  "give the file, the function and the spec one name",
	Example: example("moon_phase.py", `
 TOOL_SPEC = {
-    "name": "get_moon_phase",
+    "name": "moon_phase",`),
	Check: func(p *lint.Pass) {
		lint.EachToolOf(&strands.Framework, checkToolSpec)(p)
		eachDecorated(checkIgnoredSpec)(p)
	},
}

func checkToolSpec(p *lint.Pass, t *lint.Tool) {
	registered, isHandler := t.Options.Named.Get("tool_name").(string)
	if !isHandler {
		return
	}
	if written, isKnown := t.Options.Named.Get("tool_spec").(*python.Dict); isKnown {
		checkKeys(p, t, written)
	}
	module := p.Module(t.File)
	_, hasFunction := module.Scope().Lookup(registered)
	isModule := t.Recipe.Get("module") != nil
	switch {
	case isModule && !hasFunction:
		p.Report(t.Location, t, "%s has a TOOL_SPEC and no function called %s", t.File, registered).
			WithCost("Making an agent with the module fails.")
	case isModule && strands.DecoratedIn(module) != nil:
		p.Report(t.Location, t, "Strands ignores the TOOL_SPEC of %s, since the module also has the @tool %s",
			t.Name, strands.DecoratedIn(module).Def.Name.ID).
			WithCost("The model is never offered the tool.").WithAdvice("keep the two in separate modules")
	case t.ModelName != registered:
		p.Report(t.NameLocation(), t, "the model is offered %s, but the tool is registered as %s", t.ModelName, registered).
			WithCost(`Every call is answered with "Unknown tool".`)
	}
	if t.Entry != nil && len(t.Entry.Def.Decorators) == 0 {
		checkHandler(p, t)
	}
}

func checkKeys(p *lint.Pass, t *lint.Tool, written *python.Dict) {
	for _, key := range []string{"name", "description", "inputSchema"} {
		if _, found := strands.Entry(written, key); found {
			continue
		}
		finding := p.Report(t.Location, t, "the spec of %s has no %q", t.Name, key).WithAdvice("add that key")
		if key == "inputSchema" {
			finding.WithCost("Every run of the agent fails with a KeyError.")
		} else {
			finding.WithCost(strands.NotOffered)
		}
	}
}

// checkHandler finds a function that cannot be called with the tool use and the agent's keywords.
func checkHandler(p *lint.Pass, t *lint.Tool) {
	params := astutil.OwnParams(t.Entry)
	last := len(params) - 1
	// The first may be called as an argument is, if the function reads the "input" from it.
	isArgument := func(param *syntax.Param) bool {
		isToolUse := param == params[0] && astutil.HasIdentifier(t.Entry.Def, "input")
		return param.Default == nil && !astutil.IsStarred(param) && hasParameter(t, param.Name) && !isToolUse
	}
	if last < 1 || params[last].Kind != syntax.VarKeyword || slices.ContainsFunc(params, isArgument) {
		p.ReportNode(t.Entry.Scope.Module, t.Entry.Def.Name, t, "%s does not take (tool, **kwargs)", t.Entry.Def.Name.ID).
			WithAdvice(`take those, and read the arguments from tool["input"]`)
	} else if t.Knows("input_schema") {
		checkReads(p, t, params[0].Name, params[last].Name)
	}
}

// checkReads finds an argument that is read from the wrong dict, or under a name that the schema lacks.
func checkReads(p *lint.Pass, t *lint.Tool, toolUse, keywords string) {
	scope := t.Entry.Body()
	isParam := func(expr syntax.Expr, name string) bool {
		return scope.Eval(expr) == python.Parameter{Function: t.Entry, Name: name}
	}
	if !astutil.HasIdentifier(t.Entry.Def, "input") {
		for _, key := range keyReads(t.Entry, func(dict syntax.Expr) bool {
			return isParam(dict, toolUse) || astutil.IsName(dict, keywords)
		}) {
			if hasParameter(t, key.Value) {
				p.ReportNode(scope.Module, key, t, "the argument %s of %s is not there", key.Value, t.Name).
					WithCost("The model's value is never read.").WithAdvice(`read it from %s["input"]`, toolUse)
			}
		}
	}
	for _, read := range astutil.All[*syntax.Subscript](t.Entry.Def.Body...) {
		key, isText := read.Index.(*syntax.Str)
		held, _ := scope.Eval(read.Value).(python.Opaque)
		from, part := keyRead(held.Expr)
		if !isText || part == nil || part.Value != "input" || !isParam(from, toolUse) || hasParameter(t, key.Value) {
			continue
		}
		// Where the key is written twice, the function may have set it or tested for it.
		isRepeat := func(text *syntax.Str) bool { return text != key && text.Value == key.Value }
		if !astutil.Contains(t.Entry.Def, isRepeat) && !lint.UseAt(scope.Module, read).IsAssigned() {
			p.ReportNode(scope.Module, key, t, "%s reads %s, which its inputSchema lacks", t.Name, key.Value).
				WithCost("The call fails with a KeyError.").WithAdvice("use the same name in both")
		}
	}
}

func hasParameter(t *lint.Tool, name string) bool {
	return slices.ContainsFunc(t.Params, func(param spec.Param) bool { return param.Name == name })
}

// checkIgnoredSpec finds a module whose own function has @tool, so that the TOOL_SPEC beside it has no effect.
func checkIgnoredSpec(p *lint.Pass, t *lint.Tool) {
	module := t.Entry.Scope.Module
	written := strands.WrittenSpec(module)
	if written == nil || t.Symbol != strands.ModuleName(module) || astutil.CountName(module, "TOOL_SPEC") > 1 {
		return
	}
	p.ReportNode(module, written, t, "Strands ignores this TOOL_SPEC, since %s has @tool", t.Symbol).
		Downgrade(lint.Warning).WithCost("The model is sent the function's signature and docstring instead.").
		WithAdvice("remove either the TOOL_SPEC or the decorator")
}
