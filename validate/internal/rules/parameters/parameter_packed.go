package parameters

import (
	"slices"

	"toolkit/internal/base/words"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/prose"
)

var Packed = &lint.Rule{
	Name: "parameter-packed", Severity: lint.Info, OnLists: true,
	Finds: "Several values in one string; a warning if they are different things, in a set order",
	Cost:  "A model has to get the order and the separators right, and a value that holds a separator breaks the call.",
	Fix:   "give each value a parameter of its own, or take a list",
	Example: lint.Example{Sample: "list", File: "tools.json", Diff: `
       "ports": {
-        "type": "string",
-        "description": "Names of ports, separated by commas."
+        "type": "array",
+        "items": {"type": "string"},
+        "description": "Names of ports, such as Dover."`},
	Check: lint.EachParam(func(p *lint.Pass, t *lint.Tool, param spec.Param) {
		if !isFreeText(param.Schema) && len(param.Schema) > 0 {
			return
		}
		description := param.Schema.Text("description")
		if len(t.Params) == 1 && description == "" {
			description = t.Description
		}
		if prose.IsPacked(description) && !slices.ContainsFunc(words.Split(param.Name), isOneValue) ||
			splitsOnCommas(p, t, param.Name) {
			p.Report(param.Location, t, "the parameter %s of %s packs several values into one string", param.Name, t.Name).
				UpgradeIf(prose.IsPacked(description) && prose.PacksFields(description), lint.Warning)
		}
	}),
}

// isOneValue recognises a word in the name of a parameter whose separators are part of its one value.
func isOneValue(word string) bool {
	return slices.Contains([]string{"csv", "delimiter", "separator", "sep", "path", "file", "text", "content"}, word)
}

// splitsOnCommas finds name.split(",") and the like in a tool's function.
func splitsOnCommas(p *lint.Pass, t *lint.Tool, name string) bool {
	return t.Entry != nil && slices.ContainsFunc(p.Flow.Body(t.Entry).Calls, func(call *callflow.Call) bool {
		method, ok := call.Func.(*syntax.Attribute)
		return ok && method.Attr == "split" && astutil.IsName(method.Value, name) && len(call.Args) == 1 &&
			slices.Contains([]string{",", ", ", "|", "，"}, python.Str(call.In.Scope.Eval(call.Args[0])))
	})
}
