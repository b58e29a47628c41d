// Package parameters holds the rules about tools' parameters.
package parameters

import (
	"cmp"
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

// hasSeparateSchema reports whether the schema is written apart from a function that gets the arguments as they are.
func hasSeparateSchema(t *lint.Tool) bool {
	if t.Entry == nil || t.Dispatched || astutil.LacksSelf(t.Entry) ||
		t.WrittenAt == nil && (t.Input == nil || t.Input.OfFunction) ||
		t.Contract != nil && (t.Contract.ChecksEntry || t.Object.Method(t.Contract.Caller) != nil) {
		return false
	}
	// What --load found may be a partial of the function.
	if t.Imported && t.Object == nil {
		return false
	}
	// Any other decorator may change the arguments.
	harmless := []string{"staticmethod", "classmethod", "override"}
	return !slices.ContainsFunc(t.Entry.Def.Decorators, func(decorator syntax.Expr) bool {
		name := astutil.DefinedName(t.Entry.Scope, framework.Uncalled(decorator))
		return decorator != t.Decorator && !slices.Contains(harmless, name)
	})
}

// isHostContext recognises a parameter such as ctx: Context, which a host that we do not read fills in.
func isHostContext(t *lint.Tool, param spec.Param) bool {
	if t.Entry == nil || t.Dispatched || len(param.Schema) > 0 {
		return false
	}
	own := astutil.Param(t.Entry, argumentName(t, param))
	return own != nil && astutil.HasWord(own.Annotation, "context")
}

// argumentName is the keyword under which a parameter reaches the function.
func argumentName(t *lint.Tool, param spec.Param) string {
	if field := t.Field(param.Name); field != nil && !t.Framework.PassesAsGiven {
		return cmp.Or(field.Aliased, param.Name)
	}
	return param.Name
}

// fillsDefaults reports whether the function gets the schema's default for what a model leaves out.
func fillsDefaults(t *lint.Tool) bool {
	return t.WrittenAt == nil && !t.Framework.PassesAsGiven && (t.Contract == nil || t.Contract.FillsDefaults)
}
