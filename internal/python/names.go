package python

import (
	"slices"
	"strings"
	"sync"

	"toolkit/internal/python/syntax"
)

// Names knows which names a module binds at its top level. It uses no Scope, so it is safe in parallel.
type Names struct {
	module  *Module
	imports func() importedNames
	// boundAt holds the offset from which each name is bound, and forCheckers the same under TYPE_CHECKING.
	boundAt, forCheckers map[string]int
	// values holds what was last assigned to each name.
	values map[string]syntax.Expr
	// dynamic marks a module that binds names in ways that cannot be followed, such as exec or import *.
	dynamic bool
	// frozen is set once the top level has been read. Nothing changes after that.
	frozen bool
	// inCall remembers what InCall found. A constructor is asked about for each tool of its class.
	inCall sync.Map
}

// NamesOf reads a module's top level.
func NamesOf(module *Module) *Names {
	n := &Names{
		module: module, imports: sync.OnceValue(module.importedNames),
		boundAt: map[string]int{}, forCheckers: map[string]int{}, values: map[string]syntax.Expr{},
	}
	globals := syntax.KeyOfCalls("globals")
	callsGlobals := slices.ContainsFunc(module.File.Calls, func(call syntax.CallEntry) bool { return call.Key == globals })
	n.dynamic = n.bind(module.File.Body, n.boundAt, false) || callsGlobals || module.Err != nil
	if module.File.HasGlobal(syntax.Span{End: len(module.File.Text)}) {
		syntax.WalkStatements(module.File.Body, func(statement syntax.Stmt) bool {
			if global, ok := statement.(*syntax.Global); ok {
				for _, name := range global.Names {
					n.boundAt[name] = 0
				}
			}
			return true
		})
	}
	n.frozen = true
	return n
}

// Lacks reports whether importing a name from the module is sure to fail.
func (n *Names) Lacks(name string) bool {
	_, bound := n.boundAt[name]
	_, hasGetattr := n.boundAt["__getattr__"]
	return !bound && !hasGetattr && !n.dynamic && !strings.HasPrefix(name, "__")
}

// bind records from which offset a block binds each name. With deep, it also looks inside functions and classes.
// It reports whether the block may bind other names too.
func (n *Names) bind(body []syntax.Stmt, into map[string]int, deep bool) (dynamic bool) {
	loopEnd := 0
	add := func(name string, at int) {
		if _, bound := into[name]; !bound || at == 0 {
			if loopEnd >= at {
				at = 0 // The loop's next round sees it from the start.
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
			if !deep && !n.frozen && n.isTypeCheckingGuard(s) {
				n.bind(s.Body, n.forCheckers, false)
				dynamic = n.bind(s.Else, into, false) || dynamic
				return false
			}
		case *syntax.Assign:
			targets(s.End, s.Targets...)
			if name, ok := s.Targets[0].(*syntax.Name); ok && !n.frozen {
				n.values[name.ID] = s.Value
			}
		case *syntax.AnnAssign:
			if s.Value != nil || deep {
				targets(s.Annotation.Range().Start, s.Target)
			}
		case *syntax.AugAssign:
			targets(s.End, s.Target)
		case *syntax.TypeAlias:
			add(s.Name.ID, 0)
		case *syntax.For:
			loopEnd = max(loopEnd, s.End)
			targets(0, s.Target)
		case *syntax.While:
			loopEnd = max(loopEnd, s.End)
		case *syntax.With:
			for _, item := range s.Items {
				targets(0, item.Target)
			}
		case *syntax.Comprehension:
			for _, clause := range s.Clauses {
				targets(0, clause.Target)
			}
		case *syntax.Call:
			dynamic = dynamic || !deep && syntax.LastName(s.Func) == "exec"
		case *syntax.NamedExpr:
			add(s.Target.ID, 0)
		case *syntax.Alias:
			name, target := importedAs(s)
			add(name, s.End)
			dynamic = dynamic || target == "*" || target == "builtins"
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
	return dynamic
}

// isTypeCheckingGuard recognises if TYPE_CHECKING, whose block never runs.
func (n *Names) isTypeCheckingGuard(statement *syntax.If) bool {
	name := syntax.LastName(statement.Test)
	return name == "TYPE_CHECKING" || name != "" && n.imports().dotted(statement.Test) == "typing.TYPE_CHECKING"
}

// IsForCheckers reports whether a name is bound only under TYPE_CHECKING.
func (n *Names) IsForCheckers(name string) bool {
	_, forCheckers := n.forCheckers[name]
	_, bound := n.boundAt[name]
	return forCheckers && !bound
}

// BindsAfter reports whether a name is first bound beyond an offset.
func (n *Names) BindsAfter(name string, offset int) bool { return n.boundAt[name] > offset }
