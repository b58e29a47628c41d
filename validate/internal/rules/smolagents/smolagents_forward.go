package smolagents

import (
	"slices"

	"toolkit/internal/framework/smolagents"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

// Forward follows https://github.com/huggingface/smolagents/pull/1099 and
// https://github.com/huggingface/smolagents/issues/1142.
var Forward = &lint.Rule{
	Name: "smolagents-forward", Severity: lint.Error,
	Finds: "A `forward` whose parameters are not exactly the keys of `inputs`, or that disagrees with them on " +
		"`nullable`; a warning if only calls that omit an input fail",
	Cost: constructorFails,
	Fix:  "give inputs and forward the same names",
	Example: lint.Example{Sample: "smolagents", File: "depth_tool.py", Diff: `
-    def forward(self, port: str = "Dover") -> str:
+    def forward(self, port: str) -> str:`},
	Check: eachClass(checkForward),
}

// isChecked reports whether smolagents is sure to compare the tool's forward, as it is written, with its inputs.
func isChecked(t *lint.Tool) bool {
	return t.Entry != nil && len(t.Entry.Def.Decorators) == 0 && !astutil.LacksSelf(t.Entry) &&
		!t.Object.HasUnknownAncestor() && !mentions(t, "skip_forward_signature_validation", "validate_arguments")
}

func checkForward(p *lint.Pass, t *lint.Tool) {
	attribute := t.Object.Attribute("inputs")
	inputs, isDict := attribute.Value.(*python.Dict)
	if !isChecked(t) || !isDict || attribute.Uncertain {
		return
	}
	params := astutil.OwnParams(t.Entry)
	for _, param := range params {
		if !slices.Contains(inputs.Keys, python.Value(param.Name)) {
			p.ReportNode(t.Entry.Scope.Module, param, t,
				"forward takes %s, which is not in the inputs of %s", param.Name, t.Name)
		} else if input, ok := inputs.Get(param.Name).(*python.Dict); ok {
			checkNullable(p, t, param, input)
		}
	}
	for _, key := range inputs.Keys {
		if !slices.ContainsFunc(params, func(param *syntax.Param) bool { return param.Name == key }) {
			p.Report(inputAt(t, python.Str(key)), t, "the inputs of %s have %s, which forward does not take", t.Name, key)
		}
	}
}

// checkNullable goes by whether the key is there, whatever its value, as smolagents does.
func checkNullable(p *lint.Pass, t *lint.Tool, param *syntax.Param, input *python.Dict) {
	hint := smolagents.Hint(t.Entry, param.Annotation)
	_, takesNone := hint.Members()
	isOptional := param.Default != nil || takesNone || slices.Contains(hint.Choices, nil)
	hasKey := slices.Contains(input.Keys, "nullable")
	switch at := inputAt(t, param.Name); {
	case isOptional && !hasKey:
		p.Report(at, t, "%s is optional in forward, but not nullable in the inputs of %s", param.Name, t.Name).
			WithAdvice(`add "nullable": True to it`)
	case hasKey && !isOptional && (param.Annotation == nil || hint.Kind != hints.Unknown):
		p.Report(at, t, `%s has "nullable" in the inputs of %s, but no default in forward`, param.Name, t.Name).
			WithAdvice("give it a default, or remove the key; smolagents refuses even False")
	case input.Get("nullable") == true && param.Default == nil:
		p.ReportNode(t.Entry.Scope.Module, param, t, "%s of %s is nullable, but has no default", param.Name, t.Name).
			Downgrade(lint.Warning).WithCost("A call that leaves it out fails.").WithAdvice("give it a default")
	}
}
