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

// OnImport lists the first use of each name that is unbound when importing the module runs that use.
func (n *Names) OnImport() []Unbound {
	s := &unboundSearch{Names: n, postponed: n.module.Postponement() != nil}
	if !n.dynamic {
		syntax.WalkAll(n.module.File.Body, s.visit)
	}
	return s.found
}

// InCall is OnImport for a call of one of the module's functions. The result is shared.
func (n *Names) InCall(function *Function) []Unbound {
	found, known := n.inCall.Load(function)
	if !known {
		found = n.findInCall(function)
		n.inCall.Store(function, found)
	}
	return found.([]Unbound)
}

func (n *Names) findInCall(function *Function) []Unbound {
	outermost := function
	for scope := function.Scope; scope != nil; scope = scope.parent {
		if outer, ok := scope.owner.(*Function); ok {
			outermost = outer
		}
	}
	s := &unboundSearch{Names: n, postponed: true, inCall: true, locals: map[string]int{}}
	n.bind([]syntax.Stmt{outermost.Def}, s.locals, true)
	if !n.dynamic {
		syntax.WalkAll(function.Def.Body, s.visit)
	}
	return s.found
}

type unboundSearch struct {
	*Names
	// postponed is set if annotations are not evaluated, and inCall once the whole module has run.
	postponed, inCall bool
	locals            map[string]int
	dotted            syntax.Expr // what the latest attribute was taken from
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
		return !IsMainGuard(n) && !s.isTypeCheckingGuard(n) && !s.testsInterpreter(n.Test, map[string]bool{})
	case *syntax.Try:
		// In a call, "except Exception" hides a NameError but does not show that one is expected.
		return s.inCall && !namesException(n, "NameError") || !catches(n, "NameError")
	case *syntax.Comprehension:
		if s.locals == nil {
			s.locals = map[string]int{}
		}
		s.bind([]syntax.Stmt{&syntax.ExprStmt{Value: n}}, s.locals, true)
	case *syntax.Lambda, *syntax.TypeAlias:
		return s.inCall
	}
	return true
}

// testsInterpreter reports whether a condition depends on Python's version or platform, directly or through a variable.
// The names in its block may then exist only on another one.
func (s *unboundSearch) testsInterpreter(condition syntax.Expr, seen map[string]bool) (found bool) {
	syntax.Walk(condition, func(node syntax.Node) bool {
		found = found || describesInterpreter(s.imports().dotted(node))
		if name, ok := node.(*syntax.Name); ok && !found && !seen[name.ID] {
			seen[name.ID] = true
			found = s.testsInterpreter(s.values[name.ID], seen)
		}
		return !found
	})
	return found
}

// describesInterpreter recognises the standard library's facts about Python, and libraries' flags such as six.PY2.
func describesInterpreter(dotted string) bool {
	prefixes := []string{
		"sys.version", "sys.hexversion", "sys.platform", "sys.implementation", "sys.modules", "sys.max", "platform.python_",
	}
	return strings.Contains(dotted, ".PY") || strings.Contains(dotted, "_PY") ||
		slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(dotted, prefix) })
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
	if s.inCall || len(def.TypeParams) > 0 {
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
	from, bound := s.boundAt[name.ID]
	_, local := s.locals[name.ID]
	if local || bound && (s.inCall || from <= name.Start) || isPredefined(name.ID) {
		return
	}
	isReported := slices.ContainsFunc(s.found, func(other Unbound) bool { return other.ID == name.ID })
	if !isReported && !s.isSuppressed(name) {
		_, forCheckers := s.forCheckers[name.ID]
		s.found = append(s.found, Unbound{name, bound, forCheckers, s.dotted == syntax.Expr(name)})
	}
}

func isPredefined(name string) bool {
	return builtins()[name] || strings.HasPrefix(name, "__") || name == "WindowsError" || name == "get_ipython"
}

// isSuppressed reports whether a comment on the line turns off F821, the undefined-name check of flake8 and ruff.
func (s *unboundSearch) isSuppressed(name *syntax.Name) bool {
	file := s.module.File
	next, _ := slices.BinarySearchFunc(file.Comments, name.End, func(c syntax.Span, at int) int { return c.Start - at })
	if next == len(file.Comments) {
		return false
	}
	comment := file.Comments[next]
	isOnLine := !strings.ContainsAny(file.Text[name.End:comment.Start], "\r\n")
	return isOnLine && strings.Contains(file.Text[comment.Start:comment.End], "F821")
}
