package framework

import (
	"slices"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// maxCallers limits how far a search goes from a function to those that call it.
const maxCallers = 4

// maxRounds limits how many rounds of nested loops are followed.
const maxRounds = 2000

// block is the body of the module, class or function that holds the site.
func (s *Site) block() []syntax.Stmt {
	if s.Within == nil {
		return s.Module.File.Body
	}
	if class, ok := s.Within.Node.(*syntax.ClassDef); ok {
		return class.Body
	}
	return s.Within.Node.(*syntax.FunctionDef).Body
}

// Function is the innermost function that holds the site, or nil.
func (s *Site) Function() *python.Function {
	for outer := s.Within; outer != nil; outer = outer.Within {
		if function, ok := outer.Definition().(*python.Function); ok {
			return function
		}
	}
	return nil
}

// loop is a for statement, a clause of a comprehension or, with no target, a while statement.
type loop struct {
	target, over syntax.Expr
	body         []syntax.Stmt
}

// loops lists those around the site in its own scope, the outermost first.
func (s *Site) loops() (loops []loop) {
	at := s.Node.Range()
	syntax.Walk(StatementAt(s.block(), at.Start), func(node syntax.Node) bool {
		if !node.Range().Contains(at) || node == s.Node {
			return false
		}
		switch n := node.(type) {
		case *syntax.For:
			if !n.Iter.Range().Contains(at) {
				loops = append(loops, loop{n.Target, n.Iter, n.Body})
			}
		case *syntax.While:
			loops = append(loops, loop{})
		case *syntax.Comprehension:
			for _, clause := range n.Clauses {
				if clause.Iter.Range().Contains(at) {
					break
				}
				loops = append(loops, loop{target: clause.Target, over: clause.Iter})
			}
		}
		return true
	})
	return loops
}

// Rounds gives the site's scope in each round of the loops around it. A loop over what is not known counts as one
// round, whose variables are not known. Outside any loop there is only the site's own scope.
func (s *Source) Rounds(site *Site) []*python.Scope {
	scopes := []*python.Scope{site.Scope()}
	for _, l := range site.loops() {
		if l.target == nil {
			continue
		}
		isGrown := s.isGrownElsewhere(site.Beside(l.over))
		var inner []*python.Scope
		for _, scope := range scopes {
			if isGrown || len(inner) > maxRounds {
				inner = append(inner, scope.Rounds(l.target, nil, l.body)...)
			}
			if len(inner) <= maxRounds {
				inner = append(inner, scope.Rounds(l.target, l.over, l.body)...)
			}
		}
		scopes = inner
	}
	return scopes
}

// isGrownElsewhere reports whether a list or dict is added to in a way that its scope does not see: from another
// module, or as an attribute.
func (s *Source) isGrownElsewhere(collection *Site) bool {
	expr := collection.Node.(syntax.Expr)
	if method, ok := Uncalled(expr).(*syntax.Attribute); ok && method != expr {
		expr = method.Value
	}
	name := syntax.LastName(expr)
	if name == "" {
		return false
	}
	held := collection.Scope().Eval(expr)
	for _, method := range []string{"append", "extend", "insert", "add", "update", "setdefault"} {
		for _, site := range s.CallsNamed(method) {
			callee, ok := site.Node.(*syntax.Call).Func.(*syntax.Attribute)
			if !ok || syntax.LastName(callee.Value) != name {
				continue
			}
			_, isAttribute := callee.Value.(*syntax.Attribute)
			if isAttribute || site.Module != collection.Module && site.Scope().Eval(callee.Value) == held {
				return true
			}
		}
	}
	return false
}

// Heirs lists the classes that derive from one.
func (s *Source) Heirs(class *python.Class) (heirs []*python.Class) {
	for _, site := range s.index().classes {
		if heir := site.Definition().(*python.Class); slices.Contains(heir.Ancestry()[1:], python.Value(class)) {
			heirs = append(heirs, heir)
		}
	}
	return heirs
}

// Callers lists the calls of a function, and the places where it is a decorator. For a method, that is every call of
// its name that is not known to be of something else; for a constructor, each instantiation.
func (s *Source) Callers(function *python.Function) (sites []*Site) {
	name, class := function.Def.Name.ID, function.Class()
	if class != nil && name == "__init__" {
		sites = s.Instantiations(class)
		for _, heir := range s.Heirs(class) {
			sites = append(sites, s.Instantiations(heir)...)
		}
		return sites
	}
	isCallee := func(callee python.Value) bool {
		called, _ := Callable(callee)
		_, isUnknown := callee.(python.Opaque)
		return called == function || called == nil && isUnknown && class != nil
	}
	sites = s.Calls(name, isCallee)
	for _, def := range s.DecoratedFunctions() {
		for _, decorator := range def.Node.(*syntax.FunctionDef).Decorators {
			if syntax.LastName(Uncalled(decorator)) == name && isCallee(def.Scope().Eval(Uncalled(decorator))) {
				sites = append(sites, def.Beside(decorator))
			}
		}
	}
	return sites
}

// decoratedAs lists the functions that a decorator gets as its parameter. It may be one that a factory returns.
func (s *Source) decoratedAs(param python.Parameter) (functions []*python.Function) {
	decorator := param.Function
	isMethod := decorator.Class() != nil && len(decorator.Def.Params) == 2 && decorator.Def.Params[1].Name == param.Name
	if !isMethod && !isDecorated(param, decorator) {
		return nil
	}
	factory, _ := decorator.Scope.Owner().(*python.Function)
	for _, def := range s.DecoratedFunctions() {
		for _, written := range def.Node.(*syntax.FunctionDef).Decorators {
			wanted := decorator
			if Uncalled(written) != written {
				wanted = factory
			}
			if wanted == nil || syntax.LastName(Uncalled(written)) != wanted.Def.Name.ID {
				continue
			}
			if applied, _ := Callable(def.Scope().Eval(Uncalled(written))); applied == wanted {
				functions = append(functions, def.Definition().(*python.Function))
			}
		}
	}
	return functions
}

// Repeats says whether a site runs more than once with other values: in a loop, or in a function with parameters
// that is called from a loop or from several places. It is Maybe if the tree never calls that function.
// The search ends at the function given as once, such as one that makes a new server each time. That may be nil.
func (s *Source) Repeats(site *Site, once *python.Function) python.Certainty {
	for range maxCallers {
		for outer := site; outer != nil; outer = outer.Within {
			if len(outer.loops()) > 0 {
				return python.Always
			}
		}
		function := site.Function()
		if function == nil || function == once || len(function.Def.Params) == 0 && function.TopLevel() {
			return python.Never
		}
		callers := s.Callers(function)
		if len(callers) > 1 {
			return python.Always
		}
		if len(callers) == 0 {
			return python.Maybe
		}
		site = callers[0]
	}
	return python.Maybe
}

// Varies reports whether a value may differ each time that its code runs, since it comes from a parameter or from a
// variable that has no one value, such as a loop's.
func Varies(value python.Value) bool { return varies(value, map[syntax.Expr]bool{}) }

func varies(value python.Value, seen map[syntax.Expr]bool) bool {
	switch v := value.(type) {
	case nil, python.Parameter:
		return true
	case python.Opaque:
		if v.Expr == nil || seen[v.Expr] {
			return v.Expr == nil
		}
		seen[v.Expr] = true
		return ContainsNode([]syntax.Expr{v.Expr}, func(name *syntax.Name) bool { return varies(v.Scope.Eval(name), seen) })
	}
	return false
}

// Passed lists what the tree's calls give to a parameter. It is nil if there is no call, or if one hides the argument.
func (s *Source) Passed(param python.Parameter) (arguments []*Site) {
	function := param.Function
	position := slices.IndexFunc(function.Def.Params, func(p *syntax.Param) bool { return p.Name == param.Name })
	if function.Class() != nil && !function.Decorated("builtins.staticmethod") {
		position--
	}
	if position < 0 {
		return nil
	}
	for _, site := range s.Callers(function) {
		call, isCall := site.Node.(*syntax.Call)
		if !isCall || call.Argument(position, param.Name) == nil {
			return nil
		}
		arguments = append(arguments, site.Beside(call.Argument(position, param.Name)))
	}
	return arguments
}
