package superagi

import (
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var Pydantic = &lint.Rule{
	Name: "superagi-pydantic", Severity: lint.Error,
	Finds: "Pydantic 2's API, or a `Field` with no annotation; a warning for `pattern=`, which " +
		"pydantic 1 does not enforce",
	Cost: abortsRegistration,
	Fix:  "use the form that pydantic 1.10 has",
	Example: lint.Example{Sample: "superagi", File: "tides_tool.py", Diff: `
-from pydantic import BaseModel, Field, field_validator
+from pydantic import BaseModel, Field`},
	Check: func(p *lint.Pass) {
		eachHostedFile(checkPydantic2Imports)(p)
		eachHostedFile(checkPydantic2Attributes)(p)
		eachTool(checkInputModel)(p)
	},
}

var onlyPydantic2 = strings.Fields(
	`field_validator model_validator field_serializer model_serializer computed_field RootModel TypeAdapter
	AliasChoices AliasPath AfterValidator BeforeValidator StringConstraints ValidationInfo validate_call`)

const isPydantic2 = "%s is pydantic 2's, and SuperAGI has pydantic 1"

func checkPydantic2Imports(p *lint.Pass, module *python.Module) {
	for _, statement := range p.ImportsOf(module) {
		switch from, _ := statement.Node.(*syntax.ImportFrom); {
		case statement.Optional || statement.Level > 0:
		case statement.Module == "pydantic.v1":
			p.ReportNode(module, statement.Node, nil, "the host's pydantic 1.10.8 has no pydantic.v1").
				WithAdvice("import from pydantic")
		case from != nil && from.Module == "pydantic":
			for _, alias := range from.Names {
				if slices.Contains(onlyPydantic2, alias.Name) {
					p.ReportNode(module, alias, nil, isPydantic2, alias.Name)
				}
			}
		}
	}
}

func checkInputModel(p *lint.Pass, t *lint.Tool) {
	model := t.Input.Class
	if model == nil {
		return
	}
	module := model.Scope.Module
	for _, statement := range model.Def.Body {
		name, value := framework.Assignment(statement)
		callee, call, _ := python.CallOf(model.Body().Eval(value))
		switch {
		case name == nil:
		case name.ID == "model_config":
			p.ReportNode(module, name, t, "pydantic 1 takes model_config for a field").
				WithCost("The model is shown it as a parameter, and the settings do nothing.").WithAdvice("use class Config")
		case !hints.IsField(callee):
		case !astutil.IsAnnotated(statement) && slices.Contains([]python.Value{
			nil, python.None{}, python.External("builtins.Ellipsis"),
		}, model.Body().Eval(call.Argument(0, "default"))):
			p.ReportNode(module, name, t, "pydantic cannot infer the type of %s", name.ID).WithAdvice("annotate it")
		case call.Keyword("pattern") != nil && call == value:
			p.ReportNode(module, call.Keyword("pattern"), t, "pydantic 1 does not enforce pattern=").Downgrade(lint.Warning).
				WithCost("Any text passes.").WithAdvice("write regex=")
		}
	}
}

var pydantic2Methods = strings.Fields("model_dump model_dump_json model_validate model_validate_json model_json_schema")

func checkPydantic2Attributes(p *lint.Pass, module *python.Module) {
	// A file with hasattr probably supports both versions.
	if !words.ContainsAny(module.File.Text, "pydantic", "model_") || astutil.ModuleHasIdentifier(module, "hasattr") {
		return
	}
	for _, attribute := range astutil.All[*syntax.Attribute](module.File.Body...) {
		name := attribute.Attr
		if slices.Contains(onlyPydantic2, name) && module.Scope().Eval(attribute.Value) == python.External("pydantic") {
			p.ReportNode(module, attribute, nil, isPydantic2, name)
		}
		// The file may define the method itself, and OpenAI's models have it under either version.
		definesIt := func(def *syntax.FunctionDef) bool { return def.Name.ID == name }
		if slices.Contains(pydantic2Methods, name) && !astutil.ModuleContains(module, definesIt) &&
			!astutil.ModuleHasWord(module, "openai") {
			_, onOwnClass := module.Scope().Eval(framework.Uncalled(attribute.Value)).(*python.Class)
			p.ReportNode(module, attribute, nil, isPydantic2, name).DowngradeIf(!onOwnClass, lint.Warning).
				WithCost("The call fails with an AttributeError.")
		}
	}
}
