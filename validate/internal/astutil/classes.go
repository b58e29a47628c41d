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

// Annotation gives the text with which a class itself annotates a name, or "".
func Annotation(class *python.Class, name string) string {
	for _, statement := range class.Def.Body {
		if declaration, ok := statement.(*syntax.AnnAssign); ok && syntax.LastName(declaration.Target) == name {
			return Text(class.Scope.Module, declaration.Annotation)
		}
	}
	return ""
}

func IsAnnotated(statement syntax.Stmt) bool {
	_, ok := statement.(*syntax.AnnAssign)
	return ok
}
