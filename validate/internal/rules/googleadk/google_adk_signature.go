package googleadk

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

const requestsFail = "Every request to the model fails."

func Signature() *lint.Rule {
	return functiontools.Signature(adk, lint.Rule{
		Finds: "A signature that ADK cannot make a schema of or call: a class that JSON has nothing for, a wrapper " +
			"without `functools.wraps`, `**kwargs` alone, a `Field` as a default, or a date or dataclass that is used as one",
		Cost: requestsFail,
		Check: functiontools.EachFunction(adk, func(p *lint.Pass, t *lint.Tool) {
			if t.Input == nil || !t.Input.OfFunction {
				return
			}
			functiontools.CheckSignature(p, t)
			for _, param := range astutil.OwnParams(t.Entry) {
				checkParam(p, t, param)
			}
		}),
	})
}

func checkParam(p *lint.Pass, t *lint.Tool, param *syntax.Param) {
	scope := t.Entry.Scope
	report := func(format string, args ...any) *lint.Finding {
		return p.ReportNode(scope.Module, param, t, format, args...)
	}
	// See https://github.com/google/adk-python/issues/3036.
	if param.Kind == syntax.VarKeyword && len(t.Params) == 0 && t.Knows("input_schema") &&
		slices.ContainsFunc(t.Entry.Def.Body, func(s syntax.Stmt) bool { return astutil.UsesName(s, param.Name) }) {
		report("%s takes only **%s, which ADK leaves empty", t.Name, param.Name).
			WithCost("The model is offered no parameters.").WithAdvice("name each parameter")
	}
	field := t.Field(param.Name)
	if field == nil {
		return
	}
	maker, _, _ := python.CallOf(scope.Eval(param.Default))
	switch {
	case param.Name[0] == '_' && param.Default == nil && !p.HoldsBelow(t, "google-adk", "2"):
		report("%s is left out of the schema, since it starts with _", param.Name).
			WithCost("Calls fail for want of it.").WithAdvice("rename it")
	case hints.IsField(maker) && !field.Required:
		report("the default of %s is the Field object itself", param.Name).Downgrade(lint.Warning).
			WithCost("When the model leaves it out, the function gets that object.").
			WithAdvice("move the Field into Annotated[...], and assign the default itself")
	case p.HoldsBelow(t, "google-adk", "1.19") && oldParserRefuses(param, field) != "":
		report("before google-adk 1.19, %s cannot have %s", param.Name, oldParserRefuses(param, field)).
			WithAdvice("hint it, with Optional[...] if it may be None, or use a later version")
	default:
		checkUnconverted(p, t, field)
	}
}

// oldParserRefuses is after https://github.com/google/adk-python/issues/2232 and /issues/1169.
func oldParserRefuses(param *syntax.Param, field *hints.Field) string {
	switch {
	case param.Annotation == nil:
		return "no hint"
	case field.Type.Name == "|":
		return "a hint with |"
	case field.Type.Kind == hints.Scalar && astutil.IsNone(param.Default):
		return "None as its default"
	}
	return ""
}

// notOfText are attributes of the classes that are text in JSON, and that str lacks.
var notOfText = strings.Fields(`year month day hour minute date time weekday isoweekday isoformat strftime timestamp
	astimezone hex quantize exists is_file is_dir name parent suffix stem resolve open read_text write_text iterdir`)

// checkUnconverted finds an argument that is used as its hint says. ADK makes only pydantic models and enums.
func checkUnconverted(p *lint.Pass, t *lint.Tool, field *hints.Field) {
	members, _ := field.Type.Members()
	if len(members) != 1 {
		return
	}
	form, lacks := "text", notOfText
	record := members[0].Record
	if record != nil && record.Class != nil && record.Class.Decorated("dataclasses.dataclass") {
		form, lacks = "a dict", record.Class.Body().Names()
		for _, inner := range record.Fields {
			lacks = append(lacks, inner.Name)
		}
	} else if members[0].JSON != "string" || members[0].Name == "str" {
		return
	}
	body := t.Entry.Body()
	if len(t.Entry.Def.Decorators) > 0 || astutil.Calls(body, t.Entry.Def, "builtins.isinstance", "builtins.hasattr") {
		return
	}
	framework.ContainsNode(t.Entry.Def.Body, func(use *syntax.Attribute) bool {
		fails := slices.Contains(lacks, use.Attr) &&
			body.Eval(use.Value) == python.Parameter{Function: t.Entry, Name: field.Name}
		if fails {
			p.ReportNode(body.Module, use, t, "%s arrives as %s, which has no attribute %s", field.Name, form, use.Attr).
				WithCost("The call fails with an AttributeError.").WithAdvice("convert it in the tool, or use a pydantic model")
		}
		return fails
	})
}
