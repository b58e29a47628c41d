package parameters

import (
	"slices"

	"toolkit/internal/base/words"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/prose"
)

var Packed = &lint.Rule{
	Name: "parameter-packed", Severity: lint.Warning, OnLists: true,
	Finds: "Several values in one string",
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
			p.Report(param.Location, t, "the parameter %s of %s packs several values into one string", param.Name, t.Name)
		}
	}),
}

func isOneValue(word string) bool {
	return slices.Contains([]string{"csv", "delimiter", "separator", "sep", "path", "file", "text", "content"}, word)
}

func splitsOnCommas(p *lint.Pass, t *lint.Tool, name string) bool {
	if t.Entry == nil {
		return false
	}
	for _, call := range p.Flow.Body(t.Entry).Calls {
		if method, ok := call.Func.(*syntax.Attribute); ok && method.Attr == "split" && len(call.Args) == 1 {
			variable, _ := method.Value.(*syntax.Name)
			separator, _ := call.Args[0].(*syntax.Str)
			if variable != nil && variable.ID == name && separator != nil && slices.Contains([]string{",", ", ", "|", "，"},
				separator.Value) {
				return true
			}
		}
	}
	return false
}
