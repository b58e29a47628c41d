package superagi

import (
	"toolkit/internal/framework"
	"toolkit/internal/framework/superagi"
	"toolkit/internal/python/hints"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

func eachTool(check func(p *lint.Pass, t *lint.Tool)) func(*lint.Pass) {
	return lint.EachToolOf(&superagi.Framework, func(p *lint.Pass, t *lint.Tool) {
		if t.Object != nil {
			check(p, t)
		}
	})
}

func eachInputField(check func(p *lint.Pass, t *lint.Tool, field hints.Field)) func(*lint.Pass) {
	return eachTool(func(p *lint.Pass, t *lint.Tool) {
		for i := 0; !t.Input.OfFunction && i < len(t.Input.Fields); i++ {
			check(p, t, t.Input.Fields[i])
		}
	})
}

// neededArgument names a parameter of the constructor, or else a field, that must be given.
func neededArgument(object *framework.Object, contract *framework.Contract) string {
	if init := object.Method("__init__"); init != nil {
		for _, param := range astutil.OwnParams(init) {
			if param.Default == nil && !astutil.IsStarred(param) {
				return param.Name
			}
		}
		return ""
	}
	for _, class := range object.Classes {
		for _, statement := range class.Def.Body {
			name, _ := framework.Assignment(statement)
			if name == nil || name.ID[0] == '_' || !astutil.IsAnnotated(statement) || contract.Fields[name.ID] != "" ||
				name.ID == "args_schema" {
				continue
			}
			// Under pydantic 1, what may be None defaults to None.
			hint := astutil.Annotation(class, name.ID)
			isOptional := astutil.HintNames(class.Body(), hint, "Optional", "None", "Any", "ClassVar", "object")
			if object.Declarations(name.ID)[0].Missing && !isOptional {
				return name.ID
			}
		}
	}
	return ""
}
