package superagi

import (
	"slices"
	"strings"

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
	Check: checkPydanticVersion,
}

var onlyPydantic2 = strings.Fields(
	`field_validator model_validator field_serializer model_serializer computed_field RootModel TypeAdapter
	AliasChoices AliasPath AfterValidator BeforeValidator StringConstraints ValidationInfo validate_call`)

func checkPydanticVersion(p *lint.Pass) {
	eachHostedFile(func(p *lint.Pass, module *python.Module) {
		for _, statement := range p.ImportsOf(module) {
			from, _ := statement.Node.(*syntax.ImportFrom)
			if statement.Optional || statement.Level > 0 {
				continue
			} else if statement.Module == "pydantic.v1" {
				p.ReportNode(module, statement.Node, nil, "the host's pydantic 1.10.8 has no pydantic.v1").
					WithAdvice("import from pydantic")
			}
			for i := 0; from != nil && from.Module == "pydantic" && i < len(from.Names); i++ {
				if slices.Contains(onlyPydantic2, from.Names[i].Name) {
					p.ReportNode(module, from.Names[i], nil, "%s is pydantic 2's, and SuperAGI has pydantic 1", from.Names[i].Name)
				}
			}
		}
		findPydantic2Uses(p, module)
	})(p)
	eachTool(func(p *lint.Pass, t *lint.Tool) {
		if t.Input.Class != nil {
			checkInputModel(p, t, t.Input.Class)
		}
	})(p)
}

func checkInputModel(p *lint.Pass, t *lint.Tool, model *python.Class) {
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

func findPydantic2Uses(p *lint.Pass, module *python.Module) {
	text := module.File.Text
	if !strings.Contains(text, "pydantic.") && !strings.Contains(text, ".model_") || strings.Contains(text, "hasattr(") {
		return
	}
	syntax.WalkAll(module.File.Body, func(node syntax.Node) bool {
		attribute, ok := node.(*syntax.Attribute)
		if !ok {
			return true
		}
		owner := module.Scope().Eval(framework.Uncalled(attribute.Value))
		class, _ := owner.(*python.Class)
		isMethod := slices.Contains([]string{
			"model_dump", "model_dump_json", "model_validate", "model_validate_json", "model_json_schema",
		}, attribute.Attr)
		if owner == python.External("pydantic") && slices.Contains(onlyPydantic2, attribute.Attr) {
			p.ReportNode(module, attribute, nil, "%s is pydantic 2's, and SuperAGI has pydantic 1", attribute.Attr)
		} else if isMethod && !strings.Contains(module.File.Text,
			"def "+attribute.Attr) && !strings.Contains(module.File.Text, "openai") {
			p.ReportNode(module, attribute, nil, "%s is pydantic 2's, and SuperAGI has pydantic 1", attribute.Attr).
				DowngradeIf(class == nil, lint.Warning).WithCost("The call fails with an AttributeError.")
		}
		return true
	})
}
