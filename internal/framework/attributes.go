package framework

import (
	"cmp"
	"slices"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Reassigned gives what a scope assigns to an attribute of one of its values, as in f.__name__ = name. That is nil if
// it assigns nothing, and a python.Opaque if it is computed.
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
