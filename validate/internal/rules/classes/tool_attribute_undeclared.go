package classes

import (
	"slices"
	"strings"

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

// CheckStores checks the assignments to self in the methods of a pydantic class. The tool may be nil.
func CheckStores(p *lint.Pass, t *lint.Tool, object *framework.Object, contract *framework.Contract) {
	if contract.Pydantic == 0 || object.HasUnknownAncestor() || slices.ContainsFunc(object.Classes, allowsAnyAttribute) {
		return
	}
	const initialise = "call super().__init__(**kwargs) first"
	for _, method := range astutil.Methods(object.Classes) {
		body := p.Flow.Body(method)
		isConstructor := method.Def.Name.ID == "__init__" && len(method.Class().Def.Bases) > 0
		superInit := slices.IndexFunc(body.Calls,
			func(call *callflow.Call) bool { return syntax.LastName(call.Func) == "__init__" })
		if isConstructor && superInit < 0 {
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
			case isConstructor && superInit >= 0 && store.Start < body.Calls[superInit].Start && !private &&
				object.Method(store.Attr) == nil:
				p.ReportNode(body.Module(), store, t, "%s is set before super().__init__ has run", store.Attr).
					WithAdvice(initialise)
			}
		}
	}
}

// allowsAnyAttribute recognises extra="allow" in any of its forms, and classes that store attributes their own way.
func allowsAnyAttribute(class *python.Class) bool {
	return astutil.HasIdentifier(class.Def, "extra") && astutil.HasIdentifier(class.Def, "allow") ||
		astutil.HasIdentifier(class.Def, "underscore_attrs_are_private", "__slots__") ||
		class.Body().OwnFunction("__setattr__") != nil
}
