package astutil

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Decorator returns a function's decorator that is one of the names, called or not, or nil.
func Decorator(function *python.Function, names ...python.External) syntax.Expr {
	for _, decorator := range function.Def.Decorators {
		if python.Is(function.Scope.Eval(framework.Uncalled(decorator)), names...) {
			return decorator
		}
	}
	return nil
}

// Param returns a function's named parameter, or nil.
func Param(function *python.Function, name string) *syntax.Param {
	for _, param := range function.Def.Params {
		if param.Name == name && !IsStarred(param) {
			return param
		}
	}
	return nil
}

func IsStarred(param *syntax.Param) bool {
	return param.Kind == syntax.VarPositional || param.Kind == syntax.VarKeyword
}

// OwnParams are a function's parameters, less self.
func OwnParams(function *python.Function) []*syntax.Param {
	params := function.Def.Params
	if function.Class() != nil && !function.Decorated("builtins.staticmethod") && len(params) > 0 &&
		!IsStarred(params[0]) {
		return params[1:]
	}
	return params
}

func LacksSelf(method *python.Function) bool {
	params := method.Def.Params
	return method.Class() != nil && len(method.Def.Decorators) == 0 && (len(params) == 0 || !IsStarred(params[0]) &&
		!slices.Contains([]string{"self", "cls", "this", "_", "_self", "s", "me"}, params[0].Name))
}

func StarredName(param *syntax.Param) string {
	if param.Kind == syntax.VarKeyword {
		return "**" + param.Name
	}
	return "*" + param.Name
}
