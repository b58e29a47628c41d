package parameters

import (
	"slices"
	"strings"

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
	Check: func(p *lint.Pass) {
		for _, t := range p.Tools {
			if hasSeparateSchema(t) && (t.WrittenAt == nil || t.InputSchema.Get("properties") != nil) {
				compareWithSignature(p, t)
			}
		}
	},
}

func compareWithSignature(p *lint.Pass, t *lint.Tool) {
	function, module, params := t.Entry.Def.Name.ID, t.Entry.Scope.Module, astutil.OwnParams(t.Entry)
	takesAny := slices.ContainsFunc(params, func(param *syntax.Param) bool { return param.Kind == syntax.VarKeyword })
	var unfilled []string
	for _, own := range params {
		i := slices.IndexFunc(t.Params, func(param spec.Param) bool { return argumentName(t, param) == own.Name })
		switch {
		case astutil.IsStarred(own):
		case i < 0:
			unfilled = append(unfilled, own.Name)
		case !t.Params[i].Required && own.Default == nil && !fillsDefaults(t) &&
			(t.WrittenAt == nil || t.Knows("input_schema")):
			finding := p.ReportNode(module, own, t,
				"%s is optional in the schema of %s, but has no default in %s", own.Name, t.Name, function).
				Downgrade(lint.Warning).WithCost("A call that leaves it out fails, since the schema's default is not passed.")
			finding.WithAdvice("give %s its default in %s too, or make it required", own.Name, function)
		}
	}
	for _, param := range t.Params {
		if name := argumentName(t, param); astutil.Param(t.Entry, name) == nil && !takesAny {
			finding := p.Report(param.Location, t, "the schema of %s has %s, which %s does not take", t.Name, name, function)
			if meant := words.Nearest(name, unfilled); meant != "" {
				finding.WithAdvice("%s takes %s; use one name in both", function, meant)
				unfilled = slices.DeleteFunc(unfilled, func(other string) bool { return other == meant })
			}
		}
	}
	if takesAny && t.Knows("input_schema") && !slices.Contains(t.Overridable, "input_schema") {
		checkKeywordReads(p, t, params[len(params)-1].Name)
	}
	for _, name := range unfilled {
		whole := t.Knows("input_schema") || t.Input != nil && !t.Input.Incomplete && !slices.Contains(t.Overridable,
			"input_schema") &&
			t.Object != nil && !t.Object.Attribute("args_schema").Uncertain
		if own := astutil.Param(t.Entry, name); own.Default == nil && whole &&
			!slices.Contains(t.Framework.ReservedParams, name) &&
			!slices.Contains(t.Injected, name) {
			p.ReportNode(module, own, t, "%s needs %s, which is not in the schema of %s", function, name, t.Name)
		}
	}
}

// checkKeywordReads finds kwargs["name"] for a name that no model is told of.
func checkKeywordReads(p *lint.Pass, t *lint.Tool, keywords string) {
	module := t.Entry.Scope.Module
	text := astutil.Text(module, t.Entry.Def)
	syntax.WalkAll(t.Entry.Def.Body, func(node syntax.Node) bool {
		if item, ok := node.(*syntax.Subscript); ok && astutil.Text(module, item.Value) == keywords {
			// A key that is written twice is probably tested or set first.
			if key, ok := item.Index.(*syntax.Str); ok && strings.Count(text, astutil.Text(module, key)) == 1 &&
				!strings.Contains(text[:item.Start-t.Entry.Def.Start], keywords+".update") &&
				!strings.HasPrefix(module.File.Text[item.End:], " = ") && !slices.ContainsFunc(t.Params,
				func(param spec.Param) bool { return argumentName(t, param) == key.Value }) {
				p.ReportNode(module, item, t, "%s is not in the schema of %s", key.Value, t.Name).
					WithCost("The call fails with a KeyError.")
			}
		}
		return true
	})
}
