package validate

import (
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
)

var toolFieldValue = &rule{
	name: "tool-field-value", severity: Error, fixable: true,
	finds: "A field that a stray comma has made a tuple, or an `args_schema` that is not a pydantic model's class",
	cost:  "The framework fails on it, or sends the model something else than you meant.",
	fix:   "remove the comma",
	check: func(p *pass) {
		for _, t := range p.tools {
			if t.Object == nil {
				continue
			}
			for _, field := range []string{"name", "description", "parameters", "args_schema"} {
				attribute := t.Object.Attribute(field)
				_, isTuple := attribute.Value.(*python.List)
				if isTuple && (t.Contract == nil && field[0] != 'p' || t.Contract != nil && hasField(t.Contract, field)) {
					reportTuple(p, t, attribute, field+" of "+t.Symbol)
				}
			}
			if t.Contract != nil && hasField(t.Contract, "args_schema") {
				checkSchemaClass(p, t, t.Object.Attribute("args_schema"))
			}
		}
	},
}

func hasField(contract *framework.Contract, name string) bool {
	_, has := contract.Fields[name]
	return has
}

func reportTuple(p *pass, t *tool, attribute framework.Attribute, what string) {
	module := attribute.Scope.Module
	finding := p.foundIn(module, attribute.At, t,
		"the %s is a tuple or a list", what).advise("remove the commas after and between the values")
	if tuple, ok := framework.ExprAt(module, attribute.At).(*syntax.Tuple); ok && len(tuple.Items) == 1 {
		end := tuple.Items[0].Range().End
		if before, _, found := strings.Cut(module.File.Text[end:tuple.End], ","); found && !strings.Contains(before, "#") {
			finding.mend(pyedit.Replace(syntax.Span{Start: end + len(before), End: end + len(before) + 1}, ""))
		}
	}
}

func checkSchemaClass(p *pass, t *tool, schema framework.Attribute) {
	module := schema.Scope.Module
	callee, call, _ := python.CallOf(schema.Value)
	if class, ok := callee.(*python.Class); ok {
		finding := p.foundIn(module, schema.At, t, "the args_schema of %s is an instance, not the class", t.Symbol).advise(
			"write %s, with no brackets", class.Def.Name.ID)
		if call.Span == schema.At && len(call.Args)+len(call.Keywords) == 0 {
			finding.mend(pyedit.Replace(call, textOf(module, call.Func)))
		}
	}
	class, ok := schema.Value.(*python.Class)
	if !ok {
		return
	}
	if !slices.ContainsFunc(class.Ancestry(),
		func(ancestor python.Value) bool { _, own := ancestor.(*python.Class); return !own }) {
		p.foundIn(class.Scope.Module, class.Def.Name, t, "%s is an args_schema but not a pydantic model",
			class.Def.Name.ID).advise("derive it from BaseModel")
	}
	for _, statement := range class.Def.Body {
		name, value := framework.Assignment(statement)
		if tuple, ok := value.(*syntax.Tuple); ok && name != nil && len(tuple.Items) == 1 &&
			hints.IsField(class.Body().Eval(framework.Uncalled(tuple.Items[0]))) {
			reportTuple(p, t, framework.Attribute{Scope: class.Body(), At: tuple.Span}, "default of "+name.ID)
		}
	}
}

var toolAttributeUndeclared = &rule{
	name: "tool-attribute-undeclared", severity: Error,
	finds: "An assignment to `self.x` that pydantic refuses, or an `__init__` that does not call the base class's",
	cost:  "It raises, so the tool cannot be constructed or the call fails.",
	fix:   "declare it in the class, with an annotation and a default",
	check: eachClass(func(p *pass, t *tool) { checkStores(p, t, t.Object, t.Contract) }),
}

func checkStores(p *pass, t *tool, object *framework.Object, contract *framework.Contract) {
	if object.Foreign() || slices.ContainsFunc(object.Classes, allowsAnyAttribute) {
		return
	}
	const initialise = "call super().__init__(**kwargs) first"
	for _, method := range methodsOf(object.Classes) {
		body, isConstructor := p.flow.Body(method), method.Def.Name.ID == "__init__" && len(method.Class().Def.Bases) > 0
		first := slices.IndexFunc(body.Calls,
			func(call *callflow.Call) bool { return syntax.LastName(call.Func) == "__init__" })
		if isConstructor && first < 0 {
			p.foundIn(body.Module(), method.Def.Name, t, "__init__ of %s does not call super().__init__",
				method.Class().Def.Name.ID).advise(initialise)
		}
		for _, store := range body.Stores {
			private := store.Attr[0] == '_'
			switch {
			case method.Decorated("builtins.classmethod"), strings.HasSuffix(store.Attr, "__"),
				private && contract.Pydantic == 2:
			case !declares(object, contract, store.Attr):
				finding := p.foundIn(body.Module(), store, t, "%s is not a field of %s", store.Attr, method.Class().Def.Name.ID)
				finding.advise("declare it in the class, with an annotation and a default")
				if private {
					finding.advise("declare it in the class as %s = PrivateAttr()", store.Attr)
				}
			case isConstructor && first >= 0 && store.Start < body.Calls[first].Start && !private &&
				object.Method(store.Attr) == nil:
				p.foundIn(body.Module(), store, t, "%s is set before super().__init__ has run", store.Attr).advise(initialise)
			}
		}
	}
}

func allowsAnyAttribute(class *python.Class) bool {
	text := textOf(class.Scope.Module, class.Def)
	return strings.Contains(text, "extra") &&
		(strings.Contains(text, `allow"`) || strings.Contains(text, "allow'") || strings.Contains(text, ".allow")) ||
		words.AnyIn(text, "def __setattr__", "underscore_attrs_are_private", "__slots__")
}

func declares(object *framework.Object, contract *framework.Contract, attribute string) bool {
	declarations := object.Declarations(attribute)
	if attribute[0] != '_' || len(declarations) == 1 {
		return hasField(contract, attribute) || len(declarations) > 1
	}
	callee, _, _ := python.CallOf(declarations[0].Value)
	name, _ := callee.(python.External)
	return strings.HasSuffix(string(name), ".PrivateAttr")
}
