// Package interp steps through Python source with what is known of its values, and runs none of it. Scope.Eval folds
// one expression; this follows calls, loops and changes to lists, as a table that a program fills at start-up needs.
//
// What comes from outside the tree is an Object of which nothing is known. At a test that cannot be decided both ways
// are taken, and what each one does is recorded under a Condition.
package interp

import (
	"slices"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

const (
	// maxSteps bounds the statements and expressions of one run or call.
	maxSteps = 500_000
	maxDepth = 40
)

// Library gives meaning to code outside the tree.
type Library interface {
	// Call sees each call of something outside the tree. It returns nil to leave the result unknown.
	Call(m *Machine, callee Value, arguments Arguments) Value
	// Store sees each assignment to an item of an Object.
	Store(m *Machine, container *Object, key, value Value)
	// Knows reports whether a top-level package is sure to be installed, and changes nothing that it is given.
	Knows(name string) bool
}

// Machine is the state of one program.
type Machine struct {
	// At is the call or statement that is being followed.
	At Place
	// Exhausted is set if the limit on steps was reached, so that some code was passed over.
	Exhausted bool

	tree    *Tree
	library Library
	modules map[*python.Module]*frame
	classes map[*python.Class]*frame
	// literals holds the places where each string was met.
	literals map[string][]Place
	stack    []*frame
	when     When
	// attempt is the innermost try under way that goes on after an error, or nil.
	attempt *attempt
	// risks counts what was met that may raise: calls and items that are not known, and imports of other packages.
	risks   int
	steps   int
	merging int // the depth of mergeParts
	halted  bool
	// clock orders the making of frames and collections.
	clock int

	// entered holds the functions and modules whose code was followed.
	entered map[syntax.Node]bool
	// rehearsal is the same of an earlier machine, or nil.
	rehearsal map[syntax.Node]bool
	// unseen caches unseenUses.
	unseen map[*python.Function][]use
	// trace is set while Narrow follows a call.
	trace *trace
}

// Place is a node with its scope.
type Place struct {
	Scope *python.Scope
	Node  syntax.Node
}

// NewMachine starts a program. If rehearsal is not nil, it is a machine that has followed the same code. Whatever the
// code that it never came to may change is then taken to be unknown.
func (t *Tree) NewMachine(library Library, rehearsal *Machine) *Machine {
	m := &Machine{
		tree: t, library: library, modules: map[*python.Module]*frame{}, classes: map[*python.Class]*frame{},
		literals: map[string][]Place{}, entered: map[syntax.Node]bool{}, unseen: map[*python.Function][]use{},
	}
	if rehearsal != nil {
		m.rehearsal = rehearsal.entered
	}
	return m
}

// RunMain follows a module as a script.
func (m *Machine) RunMain(module *python.Module) {
	m.do(func() {
		f := m.load(module)
		for _, statement := range module.File.Body {
			if python.IsMainGuard(statement) {
				m.block(f, statement.(*syntax.If).Body)
			}
		}
	})
}

// RunFunction imports a function's module and follows a call of it. A method is called on a new instance. The
// arguments are unknown, unless the tree never gives any. The function must not be defined in another.
func (m *Machine) RunFunction(function *python.Function) {
	m.do(func() {
		f, name := m.load(function.Scope.Module), function.Def.Name.ID
		m.At = Place{function.Scope, function.Def.Name}
		arguments := Arguments{Open: m.tree.mayGetArguments(function)}
		class := function.Class()
		if class == nil {
			m.call(m.lookup(f, name), arguments)
			return
		}
		instance := m.construct(class, Arguments{Open: m.tree.mayGetArguments(class)})
		if !m.entered[function.Def] {
			m.call(m.attribute(instance, name), arguments)
		}
	})
}

// Call follows a call, and gives its result.
func (m *Machine) Call(callee Value, arguments Arguments) (result Value) {
	m.do(func() { result = m.call(callee, arguments) })
	return result
}

func (m *Machine) do(work func()) {
	m.steps, m.halted, m.when = 0, false, nil
	work()
	m.when = nil
}

// Halt passes over the rest of the program, and takes the conditions on the way here to hold.
func (m *Machine) Halt() {
	m.halted = true
	m.when.Assume()
	for open := m.attempt; open != nil; open = open.outer {
		open.unless.Assume()
	}
}

// Halted reports whether Halt was called in the latest run.
func (m *Machine) Halted() bool { return m.halted }

// IsIn reports whether a call is under way.
func (m *Machine) IsIn(call syntax.Node) bool {
	return slices.ContainsFunc(m.stack, func(f *frame) bool { return f.calledAt == call })
}

// When gives the conditions under which the current code runs.
func (m *Machine) When() When { return m.when }

// Literals lists the places where a string was met as a literal.
func (m *Machine) Literals(text string) []Place { return m.literals[text] }

// stopped counts a step, and reports whether no more may be taken.
func (m *Machine) stopped() bool {
	m.steps++
	m.Exhausted = m.Exhausted || m.steps > maxSteps
	return m.halted || m.steps > maxSteps
}
