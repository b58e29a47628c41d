package astutil

import (
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Methods lists the methods that classes define.
func Methods(classes []*python.Class) (methods []*python.Function) {
	for _, class := range classes {
		for _, statement := range class.Def.Body {
			if def, ok := statement.(*syntax.FunctionDef); ok {
				methods = append(methods, class.Body().Definition(def).(*python.Function))
			}
		}
	}
	return methods
}

// Annotation returns the hint with which a class itself declares a name, or nil.
func Annotation(class *python.Class, name string) syntax.Expr {
	for _, statement := range class.Def.Body {
		if declaration, ok := statement.(*syntax.AnnAssign); ok && IsName(declaration.Target, name) {
			return declaration.Annotation
		}
	}
	return nil
}

// IsAnnotated recognises "name: hint", with or without a value.
func IsAnnotated(statement syntax.Stmt) bool {
	_, ok := statement.(*syntax.AnnAssign)
	return ok
}
