package validate

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/pyedit"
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
	finds: "A tool class without the method that its framework calls, or with that method async where it must " +
		"not be, or the reverse",
	cost: "The class is abstract, so it cannot be constructed.",
	fix:  "put the tool's work in that method",
	check: eachClass(func(p *pass, t *tool) {
		entry := t.Contract.Entry
		if t.Entry == nil {
			abstract := slices.ContainsFunc(methodsOf(t.Object.Classes[:1]),
				func(m *python.Function) bool { return m.Decorated("abc.abstractmethod") })
			if !t.Object.Foreign() && !abstract && t.Object.Declarations(entry)[0].Missing {
				p.found(t.Location, t, "%s has no %s method, which is what %s calls", t.Symbol, entry, t.of.Title).advise(
					"put the tool's work in %s", entry)
			}
			return
		}
		switch def, module := t.Entry.Def, t.Entry.Scope.Module; {
		case lacksSelf(t.Entry):
			p.foundIn(module, def.Name, t, "%s has no self", entry).costs("Every call fails with a TypeError.").advise(
				"make self its first parameter")
		case len(def.Decorators) > 0:
		case p.flow.Body(t.Entry).Yields:
			p.foundIn(module, def.Name, t, "%s is a generator", entry).costs("Its body does not run.").advise(
				"collect the parts, and return them")
		case def.Async && t.Contract.Async == python.Never:
			p.foundIn(module, def.Name, t, "%s never awaits %s", t.of.Title, entry).
				costs("Its body does not run, and the model is told that it succeeded.").advise(
				"make it an ordinary def, with asyncio.run(...) inside if need be")
		case !def.Async && t.Contract.Async == python.Always && !returnsAwaitable(p, t):
			finding := p.foundIn(module, def.Name, t, "%s awaits %s, which is not async", t.of.Title, entry).
				costs("Its body runs, and then the call fails.").advise("write async def")
			if !strings.Contains(module.File.Text, "."+entry+"(") && !strings.Contains(textOf(module, def), "asyncio.run") {
				finding.mend(pyedit.Insert(def.Start, "async "))
			}
		}
	}),
}

func lacksSelf(method *python.Function) bool {
	params := method.Def.Params
	return method.Class() != nil && len(method.Def.Decorators) == 0 && (len(params) == 0 || !isStarred(params[0]) &&
		!slices.Contains([]string{"self", "cls", "this", "_", "_self", "s", "me"}, params[0].Name))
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
	finds: "A field of a CrewAI, OpenManus or LangChain tool, or of its input model, that has no annotation",
	cost:  "Pydantic 2 refuses to define the class, so importing the file fails.",
	fix:   "annotate it; for a constant, with ClassVar",
	check: func(p *pass) {
		for _, t := range p.tools {
			if t.Contract != nil && t.Contract.Pydantic == 2 {
				checkAnnotations(p, t, t.Object.Classes, t.Contract.Fields)
			}
			if t.of.Host.Pydantic == 2 && t.Input != nil && t.Input.Class != nil &&
				t.Input.Class.Inherits("pydantic.BaseModel") {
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
				slices.ContainsFunc(classes,
					func(other *python.Class) bool { return strings.Contains(annotationOf(other, name.ID), "ClassVar") }) {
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
