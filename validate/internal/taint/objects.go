package taint

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
)

// construct gives the object that calling one of the toolkit's classes makes.
func (f *frame) construct(class *python.Class, given arguments) value {
	if class.IsEnum() {
		f.check(given.all(), everyKind)
		return unknown
	}
	found, _ := class.Lookup("__init__")
	if constructor, ok := found.(*python.Function); ok {
		return f.apply(constructor, unknown, given)
	}
	if HasValidator(class) {
		f.check(given.all(), everyKind)
		return unknown
	}
	for _, name := range narrowedFields(class) {
		f.check(given.get(-1, name), everyKind)
	}
	object, position := given.asObject(), 0
	for _, statement := range class.Def.Body {
		if field, ok := statement.(*syntax.AnnAssign); ok && position < len(given.positional) {
			object = either(object, given.positional[position].heldUnder(syntax.LastName(field.Target)))
			position++
		}
	}
	return object
}

// narrowedFields names those of a pydantic model that take no free text.
func narrowedFields(class *python.Class) (names []string) {
	if !class.Inherits("pydantic.BaseModel") {
		return nil
	}
	record := new(hints.Reader).Type(class.Scope, class).Record
	if record == nil {
		return nil
	}
	for _, field := range record.Fields {
		members, _ := field.Type.Members()
		isNarrow := func(t *hints.Type) bool {
			return len(t.Choices) > 0 || t.Limits.Get("pattern") != nil || t.Kind == hints.Scalar && t.JSON != "string"
		}
		if field.Limits.Get("pattern") != nil || isNarrow(field.Type) || len(members) == 1 && isNarrow(members[0]) {
			names = append(names, cmp.Or(field.Aliased, field.Name))
		}
	}
	return names
}

// HasValidator reports whether pydantic runs any method of a class to check its fields.
func HasValidator(class *python.Class) bool {
	return slices.ContainsFunc(class.Ancestry(), func(ancestor python.Value) bool {
		own, ok := ancestor.(*python.Class)
		return ok && slices.ContainsFunc(own.Def.Body, isValidator)
	})
}

func isValidator(statement syntax.Stmt) bool {
	def, ok := statement.(*syntax.FunctionDef)
	return ok && slices.ContainsFunc(def.Decorators, func(decorator syntax.Expr) bool {
		if call, ok := decorator.(*syntax.Call); ok {
			decorator = call.Func
		}
		return strings.HasSuffix(syntax.LastName(decorator), "validator")
	})
}
