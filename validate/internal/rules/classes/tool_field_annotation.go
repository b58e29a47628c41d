package classes

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/langchain"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var ToolFieldAnnotation = &lint.Rule{
	Name: "tool-field-annotation", Severity: lint.Error, Fixable: true,
	Finds: "A field of a CrewAI, OpenManus or LangChain tool, or of its input model, that has no annotation",
	Cost:  "Pydantic 2 refuses to define the class, so importing the file fails.",
	Fix:   "annotate it; for a constant, with ClassVar",
	Example: lint.Example{Sample: "crewai", File: "src/tides/tool.py", Diff: `
 class TideTool(BaseTool):
-    name = "next_tide"
+    name: str = "next_tide"`},
	Check: lint.EachTool(func(p *lint.Pass, t *lint.Tool) {
		if t.Framework == &langchain.Framework && (t.Contract != nil || t.Input != nil && t.Input.Class != nil) &&
			isOnPydantic1(p, t) {
			return
		}
		if t.Contract != nil && t.Contract.Pydantic == 2 {
			checkAnnotations(p, t, t.Object.Classes, t.Contract.Fields)
		}
		if t.Framework.Host.Pydantic == 2 && t.Input != nil && t.Input.Class != nil &&
			t.Input.Class.Inherits("pydantic.BaseModel") {
			checkAnnotations(p, t, []*python.Class{t.Input.Class}, nil)
		}
	}),
}

// isOnPydantic1 reports whether the project holds LangChain to a version before 0.3, whose tools are built on it.
func isOnPydantic1(p *lint.Pass, t *lint.Tool) bool {
	return slices.ContainsFunc([]string{"langchain", "langchain-core", "langchain-community"},
		func(name string) bool { return p.HoldsBelow(t, name, "0.3") })
}

func checkAnnotations(p *lint.Pass, t *lint.Tool, classes []*python.Class, inherited map[string]string) {
	for _, class := range classes {
		// A plain mixin is not a model.
		if len(class.Def.Bases) == 0 || class.Inherits("abc.ABC") && len(class.Ancestry()) == 2 {
			continue
		}
		module := class.Scope.Module
		for _, statement := range class.Def.Body {
			assignment, ok := statement.(*syntax.Assign)
			name, value := framework.Assignment(statement)
			if !ok || name == nil || name.ID[0] == '_' || name.ID == "model_config" ||
				astutil.Annotation(class, name.ID) != nil {
				continue
			}
			isClassVar := func(c *python.Class) bool {
				return astutil.HintNames(c.Body(), astutil.Annotation(c, name.ID), "ClassVar")
			}
			hint, overrides := inherited[name.ID]
			if !overrides && !isData(class.Body().Eval(value)) || slices.ContainsFunc(classes, isClassVar) {
				continue
			}
			finding := p.ReportNode(module, name, t, "%s of %s has no annotation", name.ID, class.Def.Name.ID)
			if _, isClass := class.Body().Eval(value).(*python.Class); isClass && syntax.LastName(value) != "" {
				hint = "type[" + astutil.Text(module, value) + "]"
			}
			if hint == "" || len(assignment.Targets) > 1 || class.Body().Eval(value) == (python.None{}) {
				continue
			}
			finding.WithAdvice("write %s: %s = ...", name.ID, hint)
			// Another field may be called type or list.
			if builtin, _, _ := strings.Cut(hint, "["); astutil.IsBuiltin(class.Body(), builtin) {
				finding.WithFix(pyedit.Insert(name.End, ": "+hint))
			}
		}
	}
}

// isData reports whether pydantic is sure to take a value for a field, and not for a method or a property.
func isData(value python.Value) bool {
	switch value.(type) {
	case string, int64, float64, bool, python.None, *python.List, *python.Dict:
		return true
	}
	callee, _, _ := python.CallOf(value)
	return hints.IsField(callee) || python.Is(callee, "os.getenv", "os.environ.get", "logging.getLogger")
}
