package validate

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/hints"
	"toolkit/internal/pyedit"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// eachClass makes a check for the tools that are pydantic classes.
func eachClass(check func(p *pass, t *tool)) func(*pass) {
	return func(p *pass) {
		for _, t := range p.tools {
			if t.Contract != nil {
				check(p, t)
			}
		}
	}
}

var toolEntryPoint = &rule{
	name: "tool-entry-point", severity: Error, fixable: true,
	finds: "A tool class without the method that its framework calls, or with that method async where it must not be, or the reverse",
	cost:  "The class is abstract, so it cannot be constructed.",
	fix:   "put the tool's work in that method",
	check: eachClass(func(p *pass, t *tool) {
		entry := t.Contract.Entry
		if t.Entry == nil {
			abstract := slices.ContainsFunc(methodsOf(t.Object.Classes[:1]), func(m *python.Function) bool { return m.Decorated("abc.abstractmethod") })
			if !t.Object.Foreign() && !abstract && t.Object.Declarations(entry)[0].Missing {
				p.found(t.Location, t, "%s has no %s method, which is what %s calls", t.Symbol, entry, t.of.Title).advise("put the tool's work in %s", entry)
			}
			return
		}
		switch def, module := t.Entry.Def, t.Entry.Scope.Module; {
		case len(def.Decorators) > 0:
		case def.Async && t.Contract.Async == python.Never:
			p.foundIn(module, def.Name, t, "%s never awaits %s", t.of.Title, entry).
				costs("Its body does not run, and the model is told that it succeeded.").advise("make it an ordinary def, with asyncio.run(...) inside if need be")
		case !def.Async && t.Contract.Async == python.Always && !returnsAwaitable(p, t):
			finding := p.foundIn(module, def.Name, t, "%s awaits %s, which is not async", t.of.Title, entry).
				costs("Its body runs, and then the call fails.").advise("write async def")
			if !strings.Contains(module.File.Text, "."+entry+"(") && !strings.Contains(textOf(module, def), "asyncio.run") && !p.flow.Body(t.Entry).Yields {
				finding.mend(pyedit.Insert(def.Start, "async "))
			}
		}
	}),
}

func returnsAwaitable(p *pass, t *tool) bool {
	body := p.flow.Body(t.Entry)
	return slices.ContainsFunc(body.Returns, func(r *syntax.Return) bool {
		call := body.CallAt(r.Value)
		return isCoroutine(call) || call != nil && strings.HasPrefix(call.Name(), "asyncio.") && call.Name() != "asyncio.run"
	})
}

var toolFieldAnnotation = &rule{
	name: "tool-field-annotation", severity: Error, fixable: true,
	finds: "A field of a CrewAI or OpenManus tool, or of its input model, that has no annotation",
	cost:  "Pydantic 2 refuses to define the class, so importing the file fails.",
	fix:   "annotate it; for a constant, with ClassVar",
	check: func(p *pass) {
		for _, t := range p.tools {
			if t.Contract != nil && t.Contract.Pydantic == 2 {
				checkAnnotations(p, t, t.Object.Classes, t.Contract.Fields)
			}
			if t.of.Host.Pydantic == 2 && t.Input != nil && t.Input.Class != nil && t.Input.Class.Inherits("pydantic.BaseModel") {
				checkAnnotations(p, t, []*python.Class{t.Input.Class}, nil)
			}
		}
	},
}

func checkAnnotations(p *pass, t *tool, classes []*python.Class, inherited map[string]string) {
	for _, class := range classes {
		// A plain mixin is not a model.
		if len(class.Def.Bases) == 0 || class.Inherits("abc.ABC") && len(class.Ancestry()) == 2 {
			continue
		}
		module := class.Scope.Module
		for _, statement := range class.Def.Body {
			assignment, ok := statement.(*syntax.Assign)
			name, value := framework.Assignment(statement)
			if !ok || name == nil || name.ID[0] == '_' || name.ID == "model_config" || annotationOf(class, name.ID) != "" ||
				slices.ContainsFunc(classes, func(other *python.Class) bool { return strings.Contains(annotationOf(other, name.ID), "ClassVar") }) {
				continue
			}
			hint, overrides := inherited[name.ID]
			if !overrides && !isData(class.Body().Eval(value)) {
				continue
			}
			finding := p.foundIn(module, name, t, "%s of %s has no annotation", name.ID, class.Def.Name.ID)
			if _, isClass := class.Body().Eval(value).(*python.Class); isClass && syntax.LastName(value) != "" {
				hint = "type[" + textOf(module, value) + "]"
			}
			if hint != "" && len(assignment.Targets) == 1 && class.Body().Eval(value) != (python.None{}) {
				finding.advise("write %s: %s = ...", name.ID, hint).mend(pyedit.Insert(name.End, ": "+hint))
			}
		}
	}
}

// annotationOf gives the text with which a class itself annotates a name, or "".
func annotationOf(class *python.Class, name string) string {
	for _, statement := range class.Def.Body {
		if declaration, ok := statement.(*syntax.AnnAssign); ok && syntax.LastName(declaration.Target) == name {
			return textOf(class.Scope.Module, declaration.Annotation)
		}
	}
	return ""
}

// isData tells what pydantic takes for a field from a function, a property or what cannot be known.
func isData(value python.Value) bool {
	switch value.(type) {
	case string, int64, float64, bool, python.None, *python.List, *python.Dict:
		return true
	}
	callee, _, _ := python.CallOf(value)
	return hints.IsField(callee) || python.Is(callee, "os.getenv", "os.environ.get", "logging.getLogger")
}

var toolFieldTuple = &rule{
	name: "tool-field-tuple", severity: Error, fixable: true,
	finds: "A name or description that a stray comma has made a tuple",
	cost:  "The framework fails on it, or sends the model something that is not text.",
	fix:   "remove the commas between and after the strings",
	check: func(p *pass) {
		for _, t := range p.tools {
			for _, field := range []string{"name", "description"} {
				if t.Object == nil {
					continue
				}
				attribute := t.Object.Attribute(field)
				if _, isList := attribute.Value.(*python.List); !isList {
					continue
				}
				module := attribute.Scope.Module
				finding := p.foundIn(module, attribute.At, t, "the %s of %s is a tuple, not a string", field, t.Symbol)
				if tuple, ok := framework.ExprAt(module, attribute.At).(*syntax.Tuple); ok && len(tuple.Items) == 1 {
					after := module.File.Text[tuple.Items[0].Range().End:tuple.End]
					if comma := strings.IndexByte(after, ','); comma >= 0 && !strings.Contains(after[:comma], "#") {
						at := tuple.Items[0].Range().End + comma
						finding.mend(pyedit.Replace(syntax.Span{Start: at, End: at + 1}, ""))
					}
				}
			}
		}
	},
}

var toolAttributeUndeclared = &rule{
	name: "tool-attribute-undeclared", severity: Error,
	finds: "An assignment to `self.x` that pydantic refuses",
	cost:  "It raises, so the tool cannot be constructed or the call fails.",
	fix:   "declare it in the class, with an annotation and a default",
	check: eachClass(func(p *pass, t *tool) {
		if t.Object.Foreign() || slices.ContainsFunc(t.Object.Classes, allowsAnyAttribute) {
			return
		}
		for _, method := range methodsOf(t.Object.Classes) {
			body := p.flow.Body(method)
			initialised := len(body.Module().File.Text)
			for _, call := range body.Calls {
				if syntax.LastName(call.Func) == "__init__" {
					initialised = min(initialised, call.Start)
				}
			}
			for _, store := range body.Stores {
				private := store.Attr[0] == '_'
				switch {
				case method.Decorated("builtins.classmethod"), strings.HasSuffix(store.Attr, "__"), private && t.Contract.Pydantic == 2:
				case !t.declares(store.Attr):
					finding := p.foundIn(body.Module(), store, t, "%s is not a field of %s", store.Attr, method.Class().Def.Name.ID)
					if private {
						finding.advise("declare it in the class as %s = PrivateAttr()", store.Attr)
					}
				case method.Def.Name.ID == "__init__" && store.Start < initialised && !private && t.Object.Method(store.Attr) == nil:
					p.foundIn(body.Module(), store, t, "%s is set before super().__init__ has run", store.Attr).advise("call super().__init__(**kwargs) first")
				}
			}
		}
	}),
}

func allowsAnyAttribute(class *python.Class) bool {
	text := textOf(class.Scope.Module, class.Def)
	return strings.Contains(text, "extra") && strings.Contains(text, "allow") || strings.Contains(text, "def __setattr__") ||
		strings.Contains(text, "underscore_attrs_are_private") || strings.Contains(text, "__slots__")
}

func (t *tool) declares(attribute string) bool {
	if _, inherited := t.Contract.Fields[attribute]; inherited {
		return true
	}
	declarations := t.Object.Declarations(attribute)
	if attribute[0] != '_' || len(declarations) == 1 {
		return len(declarations) > 1
	}
	callee, _, _ := python.CallOf(declarations[0].Value)
	name, _ := callee.(python.External)
	return strings.HasSuffix(string(name), ".PrivateAttr")
}
