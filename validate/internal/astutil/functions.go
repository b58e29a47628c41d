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

// IsStarred recognises *args and **kwargs.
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

// LacksSelf reports whether a method has no parameter for its instance. Python takes any name for that one, so it
// counts if it has a customary name, or if the method uses it to reach a member of the class.
func LacksSelf(method *python.Function) bool {
	params := method.Def.Params
	if method.Class() == nil || len(method.Def.Decorators) > 0 {
		return false
	}
	if len(params) == 0 {
		return true
	}
	isCustomary := slices.Contains([]string{"self", "cls", "this", "_", "_self", "s", "me"}, params[0].Name)
	return !isCustomary && !IsStarred(params[0]) && !Contains(method.Def, func(member *syntax.Attribute) bool {
		_, isMember := method.Class().Lookup(member.Attr)
		return isMember && IsName(member.Value, params[0].Name)
	})
}

// StarredName is a starred parameter's name with its stars.
func StarredName(param *syntax.Param) string {
	if param.Kind == syntax.VarKeyword {
		return "**" + param.Name
	}
	return "*" + param.Name
}
