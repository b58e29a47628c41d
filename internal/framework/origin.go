package framework

import (
	"cmp"
	"slices"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Origin is the def behind a function that is given to a framework.
type Origin struct {
	// Function is nil if the source does not show one. Owner is the class whose instance has it, or nil.
	Function *python.Function
	Owner    *python.Class
	// Wrapped is set if the function may pass through a call on the way, as in logged(f), which can change its
	// signature. Renamed is set if that call is not known to keep its name and docstring.
	Wrapped, Renamed bool
}

// OriginOf follows an expression to the one def that it is or wraps, through variables that are assigned more than once.
func OriginOf(scope *python.Scope, expr syntax.Expr) Origin { return originOf(scope, expr, 0) }

// OriginOfValue is OriginOf for what is already evaluated.
func OriginOfValue(value python.Value) Origin { return originOfValue(value, 0) }

// maxWrappers limits how many wrappers and variables are followed to a def.
const maxWrappers = 8

func originOf(scope *python.Scope, expr syntax.Expr, depth int) Origin {
	value := scope.Eval(expr)
	name, isName := expr.(*syntax.Name)
	if value != nil || !isName {
		return originOfValue(value, depth)
	}
	var origins []Origin
	for _, candidate := range scope.Candidates(name) {
		origins = append(origins, originOfValue(candidate, depth+1))
	}
	return commonOrigin(origins)
}

func originOfValue(value python.Value, depth int) Origin {
	if function, owner := Callable(value); function != nil {
		return Origin{Function: function, Owner: owner}
	}
	opaque, _ := value.(python.Opaque)
	if depth > maxWrappers {
		return Origin{}
	}
	switch n := opaque.Expr.(type) {
	case *syntax.IfExp:
		return commonOrigin([]Origin{originOf(opaque.Scope, n.Body, depth+1), originOf(opaque.Scope, n.Else, depth+1)})
	case *syntax.Call:
		return originOfCall(opaque.Scope, n, depth+1)
	}
	return Origin{}
}

// originOfCall reads wraps(f)(wrapper), and wrap(f, ...).
func originOfCall(scope *python.Scope, call *syntax.Call, depth int) Origin {
	callee := scope.Eval(call.Func)
	if maker, wraps, outer := python.CallOf(callee); python.Is(maker, "functools.wraps") {
		origin := originOf(outer, wraps.Argument(0, "wrapped"), depth)
		origin.Wrapped = true
		return origin
	}
	if python.Is(callee, "typing.cast") {
		return originOf(scope, call.Argument(1, "val"), depth)
	}
	// An instance of a class may be a tool of its own kind, or many.
	if _, isClass := callee.(*python.Class); isClass || len(call.Args) == 0 {
		return Origin{}
	}
	origin := originOf(scope, call.Args[0], depth)
	origin.Wrapped = true
	origin.Renamed = origin.Renamed || !keepsName(decoratorsBehind(scope, call.Func))
	return origin
}

// keepsName reports whether the functions behind a decorator are seen to give back the same name and docstring.
func keepsName(decorators []*python.Function) bool {
	setsName := func(decorator *python.Function) bool {
		return ContainsNode(decorator.Def.Body, func(assign *syntax.Assign) bool {
			return syntax.LastName(assign.Targets[0]) == "__name__"
		})
	}
	returnsItself := func(decorator *python.Function) bool {
		values := ReturnedValues(decorator)
		return len(values) > 0 && !slices.ContainsFunc(values, func(v python.Value) bool { return !isDecorated(v, decorator) })
	}
	return !slices.ContainsFunc(decorators, setsName) &&
		(slices.ContainsFunc(decorators, usesWraps) || slices.ContainsFunc(decorators, returnsItself))
}

func commonOrigin(origins []Origin) (common Origin) {
	for i, origin := range origins {
		if origin.Function == nil || i > 0 && origin.Function != common.Function {
			return Origin{}
		}
		origin.Wrapped = origin.Wrapped || common.Wrapped
		origin.Renamed = origin.Renamed || common.Renamed
		common = origin
	}
	return common
}

// Reassigned gives what a scope assigns to an attribute of one of its values, as in f.__name__ = name. That is nil if it
// assigns nothing, and a python.Opaque if it is computed.
func (s *Source) Reassigned(scope *python.Scope, owner python.Value, attribute string) (value python.Value) {
	if s.attributeWrites == nil {
		s.attributeWrites = map[*python.Scope]map[string][]*syntax.Assign{}
	}
	if s.attributeWrites[scope] == nil {
		s.attributeWrites[scope] = findAttributeWrites(scope)
	}
	for _, assign := range s.attributeWrites[scope][attribute] {
		isWritten := func(target syntax.Expr) bool {
			dotted, ok := target.(*syntax.Attribute)
			return ok && dotted.Attr == attribute && scope.Eval(dotted.Value) == owner
		}
		if slices.ContainsFunc(assign.Targets, isWritten) {
			value = cmp.Or(scope.Eval(assign.Value), python.Value(python.Opaque{}))
		}
	}
	return value
}

// findAttributeWrites lists a scope's assignments to attributes, by the attribute's name.
func findAttributeWrites(scope *python.Scope) map[string][]*syntax.Assign {
	writes := map[string][]*syntax.Assign{}
	inside := &Site{Module: scope.Module, Within: SiteOf(scope.Owner())}
	syntax.WalkStatements(inside.block(), func(statement syntax.Stmt) bool {
		if assign, ok := statement.(*syntax.Assign); ok {
			for _, target := range assign.Targets {
				if dotted, ok := target.(*syntax.Attribute); ok {
					writes[dotted.Attr] = append(writes[dotted.Attr], assign)
				}
			}
		}
		_, isNested := statement.(*syntax.FunctionDef)
		return !isNested
	})
	return writes
}

// AssignedToAttribute lists what a class's methods assign to an attribute, other than None, for a value that is
// self.name or instance.name.
func AssignedToAttribute(value python.Opaque) (values []python.Value) {
	wanted, ok := value.Expr.(*syntax.Attribute)
	if !ok {
		return nil
	}
	instance := value.Scope.Eval(wanted.Value)
	maker, _, _ := python.CallOf(instance)
	class, _ := maker.(*python.Class)
	class = cmp.Or(class, ClassOfSelf(instance))
	if class == nil {
		return nil
	}
	for _, ancestor := range class.Ancestry() {
		own, inTree := ancestor.(*python.Class)
		if !inTree {
			continue
		}
		for _, statement := range own.Def.Body {
			if def, ok := statement.(*syntax.FunctionDef); ok {
				values = append(values, assignedToSelf(own.Body().Definition(def).(*python.Function), wanted.Attr)...)
			}
		}
	}
	return slices.DeleteFunc(values, func(v python.Value) bool { return v == python.None{} })
}

func assignedToSelf(method *python.Function, attribute string) (values []python.Value) {
	syntax.WalkStatements(method.Def.Body, func(statement syntax.Stmt) bool {
		var target, value syntax.Expr
		switch n := statement.(type) {
		case *syntax.Assign:
			target, value = n.Targets[0], n.Value
		case *syntax.AnnAssign:
			target, value = n.Target, n.Value
		}
		dotted, ok := target.(*syntax.Attribute)
		if ok && value != nil && dotted.Attr == attribute && ClassOfSelf(method.Body().Eval(dotted.Value)) != nil {
			values = append(values, method.Body().Eval(value))
		}
		return true
	})
	return values
}
