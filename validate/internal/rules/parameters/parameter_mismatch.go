package parameters

import (
	"slices"

	"toolkit/internal/base/words"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var Mismatch = &lint.Rule{
	Name: "parameter-mismatch", Severity: lint.Error,
	Finds: "A schema and a function that disagree on the parameters; a warning if only calls that omit " +
		"an optional one fail",
	Cost: "The call fails with a TypeError.",
	Fix:  "give the schema and the function the same parameters",
	Example: lint.Example{Sample: "superagi", File: "tides_tool.py", Diff: `
-    def _execute(self, harbour: str) -> str:
+    def _execute(self, port: str) -> str:`},
	Check: lint.EachTool(func(p *lint.Pass, t *lint.Tool) {
		if dict := argumentDict(t); dict != "" {
			checkKeywordReads(p, t, dict)
			checkOptionalReads(p, t, dict)
		}
		if !hasSeparateSchema(t) || t.WrittenAt != nil && t.InputSchema.Get("properties") == nil {
			return
		}
		function, module := t.Entry.Def.Name.ID, t.Entry.Scope.Module
		// unfilled are the function's parameters that the schema lacks.
		var unfilled []string
		var kwargs *syntax.Param
		for _, own := range astutil.OwnParams(t.Entry) {
			switch param := schemaParam(t, own.Name); {
			case own.Kind == syntax.VarKeyword:
				kwargs = own
			case own.Kind == syntax.VarPositional:
			case param == nil:
				unfilled = append(unfilled, own.Name)
			case !param.Required && own.Default == nil && !fillsDefaults(t) && (t.WrittenAt == nil || t.Knows("input_schema")):
				p.ReportNode(module, own, t,
					"%s is optional in the schema of %s, but has no default in %s", own.Name, t.Name, function).
					Downgrade(lint.Warning).WithCost("A call that leaves it out fails, since the schema's default is not passed.").
					WithAdvice("give %s its default in %s too, or make it required", own.Name, function)
			}
		}
		for _, param := range t.Params {
			if name := argumentName(t, param); astutil.Param(t.Entry, name) == nil && kwargs == nil {
				finding := p.Report(param.Location, t, "the schema of %s has %s, which %s does not take", t.Name, name, function)
				if meant := words.Nearest(name, unfilled); meant != "" {
					finding.WithAdvice("%s takes %s; use one name in both", function, meant)
					unfilled = slices.DeleteFunc(unfilled, func(other string) bool { return other == meant })
				}
			}
		}
		if kwargs != nil && t.Knows("input_schema") && !slices.Contains(t.Overridable, "input_schema") {
			checkKeywordReads(p, t, kwargs.Name)
		}
		for _, name := range unfilled {
			isInjected := slices.Contains(t.Framework.ReservedParams, name) || slices.Contains(t.Injected, name)
			if own := astutil.Param(t.Entry, name); own.Default == nil && !isInjected && knowsAllParams(t) {
				p.ReportNode(module, own, t, "%s needs %s, which is not in the schema of %s", function, name, t.Name)
			}
		}
	}),
}

// schemaParam returns the parameter of the schema that reaches the function under a name, or nil.
func schemaParam(t *lint.Tool, name string) *spec.Param {
	if i := slices.IndexFunc(t.Params, func(param spec.Param) bool { return argumentName(t, param) == name }); i >= 0 {
		return &t.Params[i]
	}
	return nil
}

// knowsAllParams reports whether the names of the schema's parameters are resolved, even if their types are not.
func knowsAllParams(t *lint.Tool) bool {
	return t.Knows("input_schema") || t.Input != nil && !t.Input.Incomplete &&
		!slices.Contains(t.Overridable, "input_schema") && t.Object != nil && !t.Object.Attribute("args_schema").Uncertain
}

// argumentDict names the one parameter in which a tool's own handler gets the arguments of a known schema, or is "".
func argumentDict(t *lint.Tool) string {
	if !t.Dispatched || t.Framework.ListsTools || t.Entry == nil || t.Wrappers.Replaced || !t.Knows("input_schema") {
		return ""
	}
	own := astutil.OwnParams(t.Entry)
	isRebound := func(assign *syntax.Assign) bool { return astutil.IsName(assign.Targets[0], own[0].Name) }
	// A schema that loses its parameters has a rule of its own. A function that is not decorated may serve several tools.
	if len(own) != 1 || astutil.Contains(t.Entry.Def, isRebound) || len(t.Params) == 0 && len(t.Sent().Dropped) > 0 ||
		t.Decorator == nil && astutil.Contains(t.Entry.Def, func(*syntax.If) bool { return true }) {
		return ""
	}
	return own[0].Name
}

// checkOptionalReads finds args["name"] for an optional parameter, where nothing has tested that it was given.
func checkOptionalReads(p *lint.Pass, t *lint.Tool, dict string) {
	texts := astutil.All[*syntax.Str](t.Entry.Def.Body...)
	for _, item := range astutil.All[*syntax.Subscript](t.Entry.Def.Body...) {
		key, ok := item.Index.(*syntax.Str)
		if !ok || !astutil.IsName(item.Value, dict) {
			continue
		}
		param := schemaParam(t, key.Value)
		isRepeat := func(text *syntax.Str) bool { return text != key && text.Value == key.Value }
		if param == nil || param.Required || slices.ContainsFunc(texts, isRepeat) {
			continue
		}
		// One with no default may be needed only in some branch, as for one action of several.
		use := lint.UseAt(t.Entry.Scope.Module, item)
		if !use.IsAssigned() && (param.Schema.Get("default") != nil || !isInBranch(use, t.Entry.Def)) {
			p.ReportNode(t.Entry.Scope.Module, item, t, "%s is optional in the schema of %s", key.Value, t.Name).
				Downgrade(lint.Warning).WithCost("A call that leaves it out fails, since the schema's default is not passed.").
				WithAdvice("read it as %s.get(%q, DEFAULT), or make it required", dict, key.Value)
		}
	}
}

func isInBranch(use lint.Use, def *syntax.FunctionDef) bool {
	return slices.ContainsFunc(use.Parents, func(parent syntax.Node) bool {
		switch parent.(type) {
		case *syntax.If, *syntax.IfExp, *syntax.Match:
			return def.Range().Contains(parent.Range())
		}
		return false
	})
}

// checkKeywordReads finds kwargs["name"] for a name that the schema lacks.
func checkKeywordReads(p *lint.Pass, t *lint.Tool, kwargs string) {
	def := t.Entry.Def
	for _, item := range astutil.All[*syntax.Subscript](def.Body...) {
		key, ok := item.Index.(*syntax.Str)
		if !ok || !astutil.IsName(item.Value, kwargs) || schemaParam(t, key.Value) != nil {
			continue
		}
		mayBeThere := astutil.Contains(def, func(node syntax.Node) bool {
			switch n := node.(type) {
			case *syntax.Str:
				return n != key && n.Value == key.Value // A key that is written twice is probably tested or set first.
			case *syntax.Attribute:
				return n.Attr == "update" && astutil.IsName(n.Value, kwargs) && n.Start < item.Start
			case *syntax.Assign:
				return slices.Contains(n.Targets, syntax.Expr(item))
			}
			return false
		})
		if !mayBeThere {
			p.ReportNode(t.Entry.Scope.Module, item, t, "%s is not in the schema of %s", key.Value, t.Name).
				WithCost("The call fails with a KeyError.")
		}
	}
}
