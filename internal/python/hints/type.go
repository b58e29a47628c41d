// Package hints reads Python type hints and the classes they name. Each framework writes the
// result as JSON Schema in its own way; Declared writes it as the author meant it.
package hints

import (
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// Kind is the shape of a type.
type Kind uint8

// The kinds of type.
const (
	Unknown Kind = iota
	// Opaque is a class of the tree that JSON has nothing for.
	Opaque
	Any
	Null
	Scalar
	// Array has its item's type in Args, if it names one. Tuple has one type for each place.
	Array
	Tuple
	// Mapping has the type of its values in Args, if it names one.
	Mapping
	Union
	Literal
	Enum
	Object
)

// Type is a hint with its names resolved.
type Type struct {
	Kind Kind
	// Name is the class's, or what the hint was written with: "int", "List", "datetime.date", "|".
	Name string
	// JSON and Format are a Scalar's type and format in JSON Schema.
	JSON, Format string
	Args         []*Type
	Choices      []any
	// Doc is an Enum's docstring.
	Doc    string
	Record *Record
	Details

	// unread is the mark that Results gives a type that it could not read, or not all of.
	unread spec.Member
}

// Details are what Annotated and Field(...) add to a type.
type Details struct {
	Title, Description string
	// Prose describes it in a way that pydantic does not read: a docstring, or bare text in Annotated.
	Prose string
	// Limits has JSON Schema's keywords, with minLength and maxLength for lists too.
	Limits spec.Object
	// OfText marks lengths that pydantic 1 applies to a list's strings and not to the list.
	OfText bool
	// Extra has the keywords that the author passes through to the schema.
	Extra spec.Object
	// DescriptionUnknown marks a description that is computed, and Incomplete anything else that is.
	DescriptionUnknown, Incomplete bool
}

// Field is a parameter, or a field of a class.
type Field struct {
	// Name is the key in the input, so the alias if there is one.
	Name string
	// Aliased is the field's own name, if that is another.
	Aliased  string
	Type     *Type
	Required bool
	// Default counts only if HasDefault. One that is computed is DefaultUnknown.
	Default                    any
	HasDefault, DefaultUnknown bool
	Details
	Module *python.Module
	At     syntax.Span

	// ellipsis marks a field whose default is "...", which makes it required.
	ellipsis bool
}

// Record is a class with fields, or a function's parameters.
type Record struct {
	Name, Doc string
	Fields    []Field
	// Class is nil for a function's parameters, and for a model that is made by a call.
	Class *python.Class
	// OfFunction marks a function's parameters.
	OfFunction bool
	// Open marks one that takes further keys, and Incomplete one that may have fields we cannot see.
	Open, Incomplete bool
	// Extra is a model's setting for unknown keys: "forbid", "allow", "ignore" or "".
	Extra string
}

// IsSet reports whether an Array's items are unique.
func (t *Type) IsSet() bool { return strings.HasSuffix(strings.ToLower(t.Name), "set") }

// IsClass reports whether pydantic has a definition of its own for a type.
func (t *Type) IsClass() bool { return t.Kind == Enum || t.Kind == Object }

// Members lists the alternatives of a Union other than None, or else the type itself.
func (t *Type) Members() (members []*Type, nullable bool) {
	if t.Kind != Union {
		return []*Type{t}, false
	}
	for _, member := range t.Args {
		if member.Kind == Null {
			nullable = true
		} else {
			members = append(members, member)
		}
	}
	return members, nullable
}

// ChoiceType is the JSON type that all the choices share, or "".
func ChoiceType(choices []any) (shared string) {
	for i, choice := range choices {
		kind := scalarType(choice)
		if i == 0 {
			shared = kind
		} else if kind != shared {
			return ""
		}
	}
	return shared
}

func scalarType(value any) string {
	switch value.(type) {
	case string:
		return "string"
	case int64:
		return "integer"
	case float64:
		return "number"
	case bool:
		return "boolean"
	case nil:
		return "null"
	}
	return ""
}
