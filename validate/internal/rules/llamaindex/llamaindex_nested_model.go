package llamaindex

import (
	"slices"
	"strings"

	"toolkit/internal/framework/llamaindex"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

// https://github.com/run-llama/llama_index/issues/17427
func nestedModel() *lint.Rule {
	rule := functiontools.NestedModel(&llamaindex.Framework, lint.Rule{
		Finds: "An attribute taken from an argument that is a nested model, an enum or a date",
		Example: example(`
 class Place(BaseModel):
     port: str

 def low_tide(place: Place) -> str:
     """Find the next low water. Use it when the user wants to walk the shore. Returns a time."""
-    return place.port + ": 20:15"
+    return place["port"] + ": 20:15"

 low_tide_tool = FunctionTool.from_defaults(low_tide)`),
	})
	checkModels := rule.Check
	rule.Check = func(p *lint.Pass) {
		checkModels(p)
		eachFunction(checkTexts)(p)
	}
	return rule
}

var dateAttributes = strings.Fields("year month day hour minute date isoformat strftime weekday isoweekday timestamp")

// checkTexts finds an enum or a date that is used as one, though it arrives as JSON has it.
func checkTexts(p *lint.Pass, t *lint.Tool) {
	scope := t.Entry.Body()
	if len(t.Entry.Def.Decorators) > 0 || astutil.Calls(scope, t.Entry.Def, "builtins.isinstance", "builtins.hasattr") {
		return
	}
	for _, attribute := range astutil.All[*syntax.Attribute](t.Entry.Def.Body...) {
		param, _ := scope.Eval(attribute.Value).(python.Parameter)
		field := t.Field(param.Name)
		if field == nil {
			continue
		}
		members, _ := field.Type.Members()
		if len(members) == 1 && (members[0].Kind == hints.Enum && (attribute.Attr == "value" || attribute.Attr == "name") ||
			strings.HasPrefix(members[0].Name, "datetime.") && slices.Contains(dateAttributes, attribute.Attr)) {
			p.ReportNode(scope.Module, attribute, t, "%s arrives as the model wrote it, with no attribute %s",
				param.Name, attribute.Attr).WithCost("LlamaIndex converts nothing, so the call fails with an AttributeError.").
				WithAdvice("convert it to a %s first", members[0].Name)
			return
		}
	}
}
