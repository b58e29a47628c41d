package python

import (
	"strings"

	"toolkit/internal/python/syntax"
)

// optionalImport picks a package's name from the values that a choice may give, if the others are only fallbacks for
// when that package is missing. A toolkit's packages are taken to be installed. It gives nil for any other choice.
func optionalImport(values ...Value) Value {
	var imported External
	for _, value := range values {
		dotted, isExternal := value.(External)
		top, _, _ := strings.Cut(string(dotted), ".")
		if isExternal && top != "builtins" && !IsStandardModule(top) {
			imported = dotted
		}
	}
	if imported == "" {
		return nil
	}
	for _, value := range values {
		if value != imported && !isFallback(value, imported) {
			return nil
		}
	}
	return imported
}

// importOrFallback is optionalImport for the operands of "a or b" and "a if flag else b".
func (s *Scope) importOrFallback(choices ...syntax.Expr) Value {
	values := make([]Value, len(choices))
	for i, choice := range choices {
		if _, isLambda := choice.(*syntax.Lambda); isLambda {
			values[i] = Opaque{s, choice}
		} else {
			values[i] = s.EvalDotted(choice)
		}
	}
	return optionalImport(values...)
}

func isFallback(value Value, imported External) bool {
	switch v := value.(type) {
	case None, *Function:
		return true
	case *Class:
		return strings.HasSuffix(string(imported), "."+v.Def.Name.ID)
	case Opaque:
		_, isLambda := v.Expr.(*syntax.Lambda)
		return isLambda
	}
	return Is(value, "builtins.object", "typing.Any")
}
