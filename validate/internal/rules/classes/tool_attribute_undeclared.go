package classes

import (
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var ToolAttributeUndeclared = &lint.Rule{
	Name: "tool-attribute-undeclared", Severity: lint.Error,
	Finds: "An assignment to `self.x` that pydantic refuses, or an `__init__` that does not call the base class's",
	Cost:  "It raises, so the tool cannot be constructed or the call fails.",
	Fix:   "declare it in the class, with an annotation and a default",
	Example: lint.Example{Sample: "crewai", File: "src/tides/tool.py", Diff: `
+    calls: int = 0

     def _run(self, port: str, days: int = 1) -> str:
         self.calls += 1`},
	Check: lint.EachClass(func(p *lint.Pass, t *lint.Tool) { CheckStores(p, t, t.Object, t.Contract) }),
}

func CheckStores(p *lint.Pass, t *lint.Tool, object *framework.Object, contract *framework.Contract) {
	if object.Foreign() || slices.ContainsFunc(object.Classes, allowsAnyAttribute) {
		return
	}
	const initialise = "call super().__init__(**kwargs) first"
	for _, method := range astutil.Methods(object.Classes) {
		body, isConstructor := p.Flow.Body(method), method.Def.Name.ID == "__init__" && len(method.Class().Def.Bases) > 0
		first := slices.IndexFunc(body.Calls,
			func(call *callflow.Call) bool { return syntax.LastName(call.Func) == "__init__" })
		if isConstructor && first < 0 {
			p.ReportNode(body.Module(), method.Def.Name, t,
				"__init__ of %s does not call super().__init__", method.Class().Def.Name.ID).
				WithAdvice(initialise)
		}
		for _, store := range body.Stores {
			private := store.Attr[0] == '_'
			switch {
			case method.Decorated("builtins.classmethod"), strings.HasSuffix(store.Attr, "__"),
				private && contract.Pydantic == 2:
			case !Declares(object, contract, store.Attr):
				finding := p.ReportNode(body.Module(), store, t, "%s is not a field of %s", store.Attr, method.Class().Def.Name.ID)
				finding.WithAdvice("declare it in the class, with an annotation and a default")
				if private {
					finding.WithAdvice("declare it in the class as %s = PrivateAttr()", store.Attr)
				}
			case isConstructor && first >= 0 && store.Start < body.Calls[first].Start && !private &&
				object.Method(store.Attr) == nil:
				p.ReportNode(body.Module(), store, t, "%s is set before super().__init__ has run", store.Attr).
					WithAdvice(initialise)
			}
		}
	}
}

func allowsAnyAttribute(class *python.Class) bool {
	text := astutil.Text(class.Scope.Module, class.Def)
	return strings.Contains(text, "extra") &&
		(strings.Contains(text, `allow"`) || strings.Contains(text, "allow'") || strings.Contains(text, ".allow")) ||
		words.AnyIn(text, "def __setattr__", "underscore_attrs_are_private", "__slots__")
}
