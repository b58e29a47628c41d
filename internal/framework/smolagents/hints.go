package smolagents

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// Hint reads a hint in a function's signature, which may be nil.
func Hint(function *python.Function, hint syntax.Expr) *hints.Type {
	return new(hints.Reader).Type(function.Scope, function.Scope.Eval(hint))
}

// IsSentAsObject reports whether a type is a class that smolagents does not know, such as an Enum, a model or a date.
func IsSentAsObject(t *hints.Type) bool {
	name := strings.ToLower(t.Name)
	switch t.Kind {
	case hints.Scalar:
		// Pydantic's constrained types are a built-in one in Annotated.
		isConstrained := strings.HasPrefix(name, "pydantic.") && t.Format == ""
		return !isConstrained && !slices.Contains([]string{"str", "Text", "int", "float", "bool"}, t.Name)
	case hints.Array:
		return name != "list" && t.Name != "Tuple"
	case hints.Any:
		return name == "object"
	}
	return t.IsClass() || t.Kind == hints.Opaque || t.Kind == hints.Unknown
}

// hintWriter writes a hint as @tool does, without pydantic.
type hintWriter struct{ hints.Budget }

func (w *hintWriter) schema(t *hints.Type) spec.Object {
	// A name from elsewhere may be an alias of any type.
	w.Unresolved = w.Unresolved || t.Kind == hints.Unknown
	switch {
	case IsSentAsObject(t):
		return hints.Typed("object")
	case t.Kind == hints.Any:
		return hints.Typed("any")
	case t.Kind == hints.Array && len(t.Args) == 0:
		return hints.Typed("array")
	case t.Kind == hints.Tuple:
		return hints.Typed("array").With("prefixItems", hints.Schemas(t.Args, w.schema))
	case t.Kind == hints.Union:
		return w.union(t)
	case t.Kind == hints.Literal:
		return w.literal(t.Choices)
	}
	return t.BasicSchema(w.schema)
}

// union keeps only the types of several members, and so loses their items and choices.
func (w *hintWriter) union(t *hints.Type) spec.Object {
	members, nullable := t.Members()
	var schema spec.Object
	var types []any
	for _, member := range members {
		schema = w.schema(member)
		types = append(types, schema.Text("type"))
	}
	if len(types) != 1 {
		w.Unresolved = w.Unresolved || slices.Contains(types, "")
		slices.SortFunc(types, func(a, b any) int { return strings.Compare(a.(string), b.(string)) })
		schema = spec.Object{}.With("type", types)
	}
	if nullable {
		return schema.With("nullable", true)
	}
	return schema
}

// literal is the union of its choices' types, with an enum.
func (w *hintWriter) literal(choices []any) spec.Object {
	union := &hints.Type{Kind: hints.Union}
	for _, choice := range choices {
		member := &hints.Type{Kind: hints.Scalar, Name: "str", JSON: hints.ChoiceType([]any{choice})}
		if choice == nil {
			member.Kind = hints.Null
		}
		if !slices.ContainsFunc(union.Args, func(other *hints.Type) bool { return other.JSON == member.JSON }) {
			union.Args = append(union.Args, member)
		}
	}
	return w.union(union).With("enum", slices.DeleteFunc(slices.Clone(choices), func(c any) bool { return c == nil }))
}
