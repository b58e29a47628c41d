package python

import (
	"slices"
	"strings"

	"toolkit/internal/python/syntax"
)

// Unbound is a use of a name that raises NameError.
type Unbound struct {
	*syntax.Name
	// Later marks a name that is bound further down, and ForCheckers one that is bound only under TYPE_CHECKING.
	Later, ForCheckers bool
	// Dotted marks a name that an attribute is taken from.
	Dotted bool
}

// Names knows which names a module binds at its top level. It does not use the module's scopes, so is safe in parallel.
type Names struct {
	module *Module
	// from holds the offset from which each name is bound.
	from        map[string]int
	forCheckers map[string]int
	// open marks a module that binds names in ways that cannot be followed.
	open bool
	// read is set once the top level is. Nothing changes after that.
	read bool
}

// NamesOf reads a module's top level.
func NamesOf(module *Module) *Names {
	n := &Names{module: module, from: map[string]int{}, forCheckers: map[string]int{}}
	n.open = module.Err != nil ||
		slices.ContainsFunc(module.File.Calls, func(entry syntax.CallEntry) bool { return entry.Key == globalsKey })
	open := n.bind(module.File.Body, n.from, false)
	if _, patches := n.from["builtins"]; open || patches {
		n.open = true
	}
	if module.File.HasGlobal(syntax.Span{End: len(module.File.Text)}) {
		syntax.WalkStatements(module.File.Body, func(statement syntax.Stmt) bool {
			if global, ok := statement.(*syntax.Global); ok {
				for _, name := range global.Names {
					n.from[name] = 0
				}
			}
			return true
		})
	}
	n.read = true
	return n
}

var globalsKey = syntax.KeyOfCalls("globals")

// Lacks reports whether importing a name from the module is sure to fail.
func (n *Names) Lacks(name string) bool {
	_, bound := n.from[name]
	_, dynamic := n.from["__getattr__"]
	return !bound && !dynamic && !n.open && !strings.HasPrefix(name, "__")
}

// bind records what a block binds. With deep, that includes all that is bound inside its functions.
// Open is set if it may bind other names too.
func (n *Names) bind(body []syntax.Stmt, into map[string]int, deep bool) (open bool) {
	var loop syntax.Span
	add := func(name string, at int) {
		if _, bound := into[name]; !bound || at == 0 {
			if loop.End >= at {
				at = 0
			}
			into[name] = at
		}
	}
	targets := func(at int, exprs ...syntax.Expr) {
		syntax.WalkAll(exprs, func(node syntax.Node) bool {
			switch t := node.(type) {
			case *syntax.Name:
				add(t.ID, at)
			case *syntax.Attribute, *syntax.Subscript:
				return false
			}
			return true
		})
	}
	syntax.WalkAll(body, func(node syntax.Node) bool {
		switch s := node.(type) {
		case *syntax.FunctionDef:
			add(s.Name.ID, s.End)
			return deep
		case *syntax.ClassDef:
			add(s.Name.ID, s.End)
			return deep
		case *syntax.If:
			if IsForCheckers(s) && !deep && !n.read {
				n.bind(s.Body, n.forCheckers, false)
				open = n.bind(s.Else, into, false) || open
				return false
			}
		case *syntax.Assign:
			targets(s.End, s.Targets...)
		case *syntax.AnnAssign:
			if s.Value != nil || deep {
				targets(s.Annotation.Range().Start, s.Target)
			}
		case *syntax.AugAssign:
			targets(s.End, s.Target)
		case *syntax.TypeAlias:
			add(s.Name.ID, 0)
		case *syntax.For:
			loop.End = max(loop.End, s.End)
			targets(0, s.Target)
		case *syntax.While:
			loop.End = max(loop.End, s.End)
		case *syntax.With:
			for _, item := range s.Items {
				targets(0, item.Target)
			}
		case *syntax.Comprehension:
			for _, clause := range s.Clauses {
				targets(0, clause.Target)
			}
		case *syntax.Call:
			open = open || !deep && syntax.LastName(s.Func) == "exec"
		case *syntax.NamedExpr:
			add(s.Target.ID, 0)
		case *syntax.Alias:
			first, _, _ := strings.Cut(s.Name, ".")
			open = open || s.Name == "*"
			if s.As != "" {
				first = s.As
			}
			add(first, s.End)
		case *syntax.Handler:
			add(s.Name, 0)
		case *syntax.Pattern:
			add(s.Name, 0)
		case *syntax.Param:
			add(s.Name, 0)
		case *syntax.TypeParam:
			add(s.Name, 0)
		}
		return true
	})
	return open
}

// IsForCheckers recognises if TYPE_CHECKING, whose block never runs.
func IsForCheckers(statement *syntax.If) bool {
	name, _ := statement.Test.(*syntax.Name)
	attribute, _ := statement.Test.(*syntax.Attribute)
	return name != nil && name.ID == "TYPE_CHECKING" || attribute != nil && attribute.Attr == "TYPE_CHECKING"
}

// Postponement returns the module's "from __future__ import annotations", or nil.
func (m *Module) Postponement() *syntax.ImportFrom {
	for _, statement := range m.File.Body {
		if from, ok := statement.(*syntax.ImportFrom); ok && from.Module == "__future__" &&
			slices.ContainsFunc(from.Names, func(a *syntax.Alias) bool { return a.Name == "annotations" }) {
			return from
		}
	}
	return nil
}

// Catches reports whether a try statement has a handler for an exception of one of these names, or for all.
func Catches(try *syntax.Try, names ...string) (caught bool) {
	for _, handler := range try.Handlers {
		caught = caught || handler.Type == nil
		syntax.Walk(handler.Type, func(node syntax.Node) bool {
			if name, ok := node.(*syntax.Name); ok {
				caught = caught || name.ID == "Exception" || name.ID == "BaseException" || slices.Contains(names, name.ID)
			}
			return true
		})
	}
	return caught
}

// OnImport lists the first use of each name that is not bound when importing the module reaches it.
func (n *Names) OnImport() []Unbound {
	s := &unboundSearch{Names: n, postponed: n.module.Postponement() != nil}
	if !n.open {
		syntax.WalkAll(n.module.File.Body, s.visit)
	}
	return s.found
}

// InCall is OnImport for a call of one of the module's functions.
func (n *Names) InCall(function *Function) []Unbound {
	outermost := function
	for scope := function.Scope; scope != nil; scope = scope.parent {
		if outer, ok := scope.owner.(*Function); ok {
			outermost = outer
		}
	}
	s := &unboundSearch{Names: n, postponed: true, called: true, locals: map[string]int{}}
	n.bind([]syntax.Stmt{outermost.Def}, s.locals, true)
	if !n.open {
		syntax.WalkAll(function.Def.Body, s.visit)
	}
	return s.found
}

type unboundSearch struct {
	*Names
	postponed, called bool
	locals            map[string]int
	dotted            syntax.Expr
	found             []Unbound
}

func (s *unboundSearch) walk(exprs ...syntax.Expr) { syntax.WalkAll(exprs, s.visit) }

func (s *unboundSearch) annotation(hint syntax.Expr) {
	if !s.postponed {
		s.walk(hint)
	}
}

func (s *unboundSearch) visit(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.Name:
		s.use(n)
	case *syntax.Attribute:
		s.dotted = n.Value
	case *syntax.Assign:
		s.walk(n.Value)
		return false
	case *syntax.AnnAssign:
		s.annotation(n.Annotation)
		s.walk(n.Value)
		return false
	case *syntax.FunctionDef:
		s.signature(n)
		return false
	case *syntax.ClassDef:
		s.class(n)
		return false
	case *syntax.If:
		// What depends on the version or the platform may be for another one.
		test := s.module.File.Text[n.Test.Range().Start:n.Test.Range().End]
		return !IsMainGuard(n) && !IsForCheckers(n) && !strings.Contains(test, "sys.") && !strings.Contains(test, "PY")
	case *syntax.Try:
		return s.called && !strings.Contains(s.module.File.Text[n.Start:n.End], "NameError") || !Catches(n, "NameError")
	case *syntax.Comprehension:
		if s.locals == nil {
			s.locals = map[string]int{}
		}
		s.bind([]syntax.Stmt{&syntax.ExprStmt{Value: n}}, s.locals, true)
	case *syntax.Lambda, *syntax.TypeAlias:
		return s.called
	}
	return true
}

func (s *unboundSearch) signature(def *syntax.FunctionDef) {
	s.walk(def.Decorators...)
	if len(def.TypeParams) > 0 {
		return
	}
	for _, param := range def.Params {
		s.annotation(param.Annotation)
		s.walk(param.Default)
	}
	s.annotation(def.Returns)
}

func (s *unboundSearch) class(def *syntax.ClassDef) {
	if s.called || len(def.TypeParams) > 0 {
		return
	}
	s.walk(def.Decorators...)
	s.walk(def.Bases...)
	outer := s.locals
	s.locals = map[string]int{}
	s.bind(def.Body, s.locals, false)
	syntax.WalkAll(def.Body, s.visit)
	s.locals = outer
}

func (s *unboundSearch) use(name *syntax.Name) {
	from, bound := s.from[name.ID]
	_, local := s.locals[name.ID]
	if local || bound && (s.called || from <= name.Start) || builtins()[name.ID] || strings.HasPrefix(name.ID, "__") ||
		name.ID == "WindowsError" || name.ID == "get_ipython" ||
		slices.ContainsFunc(s.found, func(other Unbound) bool { return other.ID == name.ID }) {
		return
	}
	// The author has told another linter that the name is there.
	if line, _ := s.module.File.Position(name.Start); strings.Contains(s.module.File.Line(line), "F821") {
		return
	}
	_, forCheckers := s.forCheckers[name.ID]
	s.found = append(s.found, Unbound{name, bound, forCheckers, s.dotted == syntax.Expr(name)})
}

// IsForCheckers reports whether a name is bound only under TYPE_CHECKING.
func (n *Names) IsForCheckers(name string) bool {
	_, forCheckers := n.forCheckers[name]
	_, bound := n.from[name]
	return forCheckers && !bound
}

// BindsAfter reports whether a name is first bound beyond an offset.
func (n *Names) BindsAfter(name string, offset int) bool { return n.from[name] > offset }
