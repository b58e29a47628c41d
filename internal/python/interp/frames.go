package interp

import (
	"path"
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// frame holds the variables of a module, a class, a call or a comprehension.
type frame struct {
	scope     *python.Scope
	parent    *frame
	variables variables
	// shared gives the frame of each name that is declared global or nonlocal.
	shared map[string]*frame
	born   When
	madeAt int

	// The rest is for a call.
	function  *Function
	calledAt  syntax.Node
	arguments []Value
	// returns has the first return last, since that is the one that counts.
	returns []assignment
	yielded *Collection
	// managed is what a context manager has yielded. The rest of it is clean-up, and is not followed.
	managed Value
	// breaks counts the break statements that were met in the current loop.
	breaks int
	visit  *visit
}

func (m *Machine) newFrame(scope *python.Scope, parent *frame) *frame {
	m.clock++
	return &frame{scope: scope, parent: parent, variables: variables{}, born: m.when, madeAt: m.clock}
}

func (f *frame) top() *frame {
	for f.parent != nil {
		f = f.parent
	}
	return f
}

// variable reads one of a frame's own, or gives nil.
func (m *Machine) variable(f *frame, name string) Value {
	value := m.read(f.variables, name, f.born, nil)
	// Nothing else can change the variables of a call while it runs.
	if f.parent != nil && len(m.stack) > 0 && m.stack[len(m.stack)-1].scope == f.scope {
		return value
	}
	return m.distrust(value, func() []write { return m.writesIn(f.scope, name) })
}

func (m *Machine) lookup(f *frame, name string) Value {
	if owner := f.shared[name]; owner != nil {
		f = owner
	}
	for outer := f; outer != nil; outer = outer.parent {
		if len(outer.variables[name]) == 0 {
			continue
		}
		if value := m.variable(outer, name); value != nil {
			return value
		}
	}
	// It may be a builtin, or come from "import *".
	if external, ok := f.scope.Eval(&syntax.Name{ID: name}).(python.External); ok {
		return external
	}
	return m.Unknown()
}

func (m *Machine) set(f *frame, name string, value Value) {
	if owner := f.shared[name]; owner != nil {
		f = owner
	}
	m.assign(f.variables, name, value)
}

func (f *frame) share(declaration *syntax.Global) {
	if f.shared == nil {
		f.shared = map[string]*frame{}
	}
	for _, name := range declaration.Names {
		f.shared[name] = f.top()
		for outer := f.parent; outer != nil && declaration.Nonlocal; outer = outer.parent {
			if len(outer.variables[name]) > 0 {
				f.shared[name] = outer
				break
			}
		}
	}
}

// load follows a module's top level, and its packages' before it, the first time that it is imported.
func (m *Machine) load(module *python.Module) *frame {
	if m.modules[module] == nil {
		folder := path.Dir(module.Path)
		if module.IsPackage() {
			folder = path.Dir(folder)
		}
		if parent := m.tree.project.Module(path.Join(folder, "__init__.py")); parent != nil && parent != module {
			m.load(parent)
		}
	}
	if m.modules[module] != nil {
		return m.modules[module]
	}
	f := m.newFrame(module.Scope(), nil)
	m.modules[module], m.entered[topLevel{module}] = f, true
	at, when, trace, stack, risks := m.At, m.when, m.trace, m.stack, m.risks
	m.trace, m.stack = nil, nil
	// The module stays loaded for later traces, so the limit on this one must not cut it short.
	if trace != nil {
		defer func(steps int) { m.steps = steps }(m.steps)
		m.steps = 0
	}
	m.block(f, module.File.Body)
	m.At, m.when, m.trace, m.stack, m.risks = at, when, trace, stack, risks
	return f
}

// topLevel stands for a module's own statements where a node is needed.
type topLevel struct{ module *python.Module }

func (topLevel) Range() syntax.Span { return syntax.Span{} }

func (m *Machine) source(f *frame, level int, dotted, name string) Value {
	switch source := f.scope.Module.Source(level, dotted, name).(type) {
	case nil:
		return m.Unknown()
	case *python.Module:
		m.load(source)
		return source
	default:
		if !m.knows(dotted) {
			m.risks++
		}
		return source
	}
}

func (m *Machine) importModules(f *frame, statement *syntax.Import) {
	for _, alias := range statement.Names {
		module := m.source(f, 0, alias.Name, "")
		if alias.As != "" {
			m.set(f, alias.As, module)
		} else {
			top, _, _ := strings.Cut(alias.Name, ".")
			m.set(f, top, m.source(f, 0, top, ""))
		}
	}
}

func (m *Machine) importNames(f *frame, statement *syntax.ImportFrom) {
	for _, alias := range statement.Names {
		source := m.source(f, statement.Level, statement.Module, alias.Name)
		module, inTree := source.(*python.Module)
		switch {
		case alias.As != "":
			m.set(f, alias.As, m.attribute(source, alias.Name))
		case alias.Name != "*":
			m.set(f, alias.Name, m.attribute(source, alias.Name))
		case inTree:
			exported, _, isListed := module.All()
			for _, name := range slices.Concat(exported, sortedNames(m.load(module).variables)) {
				if isListed && slices.Contains(exported, name) || !isListed && name[0] != '_' {
					m.set(f, name, m.attribute(source, name))
				}
			}
		}
	}
}
