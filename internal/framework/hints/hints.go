// Package hints turns Python type hints into JSON Schema.
package hints

import (
	"reflect"
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// These stop types and constants that refer to each other from multiplying without end.
const (
	maxTypes         = 10_000
	maxConstantBytes = 4 << 20
)

// Converter builds the schemas of one tool.
type Converter struct {
	// Unresolved is set once any part could not be worked out. That part accepts anything.
	Unresolved bool
	// Definitions holds the classes that contain themselves, for the root's "$defs".
	Definitions spec.Object

	types, constantBytes, depth int
	unknownDescriptions         int
	open                        []*python.Class
	recursive                   []*python.Class
}

func typed(name string) spec.Object { return spec.Object{{Key: "type", Value: name}} }

func formatted(format string) spec.Object { return typed("string").With("format", format) }

func (c *Converter) unknown() spec.Object {
	c.Unresolved = true
	return spec.Object{}
}

// bare gives typing's aliases and abstract collections the name of what JSON has for them.
func bare(name python.External) string {
	module, short, _ := strings.Cut(strings.Replace(string(name), "collections.abc.", "typing.", 1), ".")
	if module != "typing" && module != "builtins" && module != "collections" {
		return string(name)
	}
	switch short {
	case "List", "Sequence", "MutableSequence", "Iterable", "Collection", "Deque", "deque":
		return "list"
	case "Dict", "Mapping", "MutableMapping", "OrderedDict", "DefaultDict", "defaultdict":
		return "dict"
	case "Set", "FrozenSet", "frozenset", "AbstractSet", "MutableSet":
		return "set"
	case "Tuple":
		return "tuple"
	case "Text", "LiteralString", "AnyStr":
		return "str"
	}
	return short
}

func (c *Converter) named(name python.External) spec.Object {
	switch bare(name) {
	case "str", "bytes":
		return typed("string")
	case "int":
		return typed("integer")
	case "float", "decimal.Decimal":
		return typed("number")
	case "bool":
		return typed("boolean")
	case "list", "tuple":
		return typed("array").With("items", spec.Object{})
	case "set":
		return typed("array").With("items", spec.Object{}).With("uniqueItems", true)
	case "dict":
		return typed("object")
	case "Any", "object":
		return spec.Object{}
	case "datetime.datetime":
		return formatted("date-time")
	case "datetime.date":
		return formatted("date")
	case "datetime.time":
		return formatted("time")
	case "uuid.UUID":
		return formatted("uuid")
	case "pathlib.Path":
		return formatted("path")
	}
	return c.unknown()
}

// schema converts the value of a hint. Quoted hints in it are read in scope.
func (c *Converter) schema(scope *python.Scope, hint python.Value) spec.Object {
	if c.types++; c.types > maxTypes || c.depth > syntax.MaxNesting {
		return c.unknown()
	}
	c.depth++
	defer func() { c.depth-- }()
	switch h := unquote(scope, hint).(type) {
	case python.None:
		return typed("null")
	case python.External:
		return c.named(h)
	case *python.Class:
		return c.class(h)
	case python.Opaque:
		switch expr := h.Expr.(type) {
		case *syntax.BinOp:
			if expr.Op == "|" {
				return union(c.each(h.Scope, []python.Value{h.Scope.Eval(expr.Left), h.Scope.Eval(expr.Right)}))
			}
		case *syntax.Subscript:
			name, args := generic(h)
			return c.applied(h.Scope, name, args)
		case *syntax.Call:
			return c.constructed(h.Scope, expr)
		}
	}
	return c.unknown()
}

func unquote(scope *python.Scope, hint python.Value) python.Value {
	if quoted, ok := hint.(string); ok {
		return scope.Eval(syntax.ParseExpr(quoted))
	}
	return hint
}

// generic takes Name[args] apart. The name is empty for any other hint.
func generic(hint python.Value) (name string, args []python.Value) {
	opaque, _ := hint.(python.Opaque)
	subscript, ok := opaque.Expr.(*syntax.Subscript)
	if !ok {
		return "", nil
	}
	origin, _ := opaque.Scope.Eval(subscript.Value).(python.External)
	index := opaque.Scope.Eval(subscript.Index)
	if list, ok := index.(*python.List); ok {
		return bare(origin), list.Items
	}
	return bare(origin), []python.Value{index}
}

func (c *Converter) each(scope *python.Scope, hints []python.Value) (schemas []any) {
	for _, hint := range hints {
		schemas = append(schemas, c.schema(scope, hint))
	}
	return schemas
}

func (c *Converter) applied(scope *python.Scope, name string, args []python.Value) spec.Object {
	if len(args) == 0 {
		return c.unknown()
	}
	switch name {
	case "Optional":
		return union([]any{c.schema(scope, args[0]), typed("null")})
	case "Union":
		return union(c.each(scope, args))
	case "Literal":
		return c.choices(args)
	case "Annotated":
		return c.annotate(c.schema(scope, args[0]), args[1:])
	case "Required", "NotRequired", "ReadOnly", "Final", "dataclasses.InitVar":
		return c.schema(scope, args[0])
	case "list":
		return typed("array").With("items", c.schema(scope, args[0]))
	case "set":
		return typed("array").With("items", c.schema(scope, args[0])).With("uniqueItems", true)
	case "tuple":
		if len(args) == 2 && args[1] == ellipsis {
			return typed("array").With("items", c.schema(scope, args[0]))
		}
		// Some providers refuse an array without "items".
		return typed("array").With("prefixItems", c.each(scope, args)).With("items", spec.Object{}).
			With("minItems", len(args)).With("maxItems", len(args))
	case "dict":
		if values := c.schema(scope, args[len(args)-1]); len(values) > 0 {
			return typed("object").With("additionalProperties", values)
		}
		return typed("object")
	}
	return c.unknown()
}

const ellipsis = python.External("builtins.Ellipsis")

// constructed converts the types that are made by a call.
func (c *Converter) constructed(scope *python.Scope, call *syntax.Call) spec.Object {
	definition := scope.Eval(call.Argument(1, "tp"))
	switch scope.Eval(call.Func) {
	case python.External("typing.NewType"):
		return c.schema(scope, definition)
	case python.External("typing.TypedDict"):
		if dict, ok := definition.(*python.Dict); ok {
			var fields []Field
			for i, key := range dict.Keys {
				name, _ := key.(string)
				fields = append(fields, c.typedDictField(scope, name, dict.Values[i], scope.Eval(call.Keyword("total")) != false))
			}
			return Object(fields)
		}
	}
	return c.unknown()
}

// union flattens nested unions and drops repeats.
func union(members []any) spec.Object {
	var choices []any
	for _, member := range members {
		schema := member.(spec.Object)
		if len(schema) == 0 {
			return schema
		}
		inner, isUnion := schema.Get("anyOf").([]any)
		if !isUnion || len(schema) > 1 {
			inner = []any{schema}
		}
		for _, choice := range inner {
			if !slices.ContainsFunc(choices, func(other any) bool { return reflect.DeepEqual(other, choice) }) {
				choices = append(choices, choice)
			}
		}
	}
	if len(choices) == 1 {
		return choices[0].(spec.Object)
	}
	return spec.Object{{Key: "anyOf", Value: choices}}
}

func (c *Converter) choices(values []python.Value) spec.Object {
	var choices []any
	types := map[string]bool{}
	for i := 0; i < len(values) && i < maxTypes; i++ {
		if name, inner := generic(values[i]); name == "Literal" {
			values = slices.Concat(values[:i+1], inner, values[i+1:])
			continue
		}
		choice, known := c.data(values[i], 0)
		kind := scalarType(choice)
		if !known || kind == "" {
			return c.unknown()
		}
		if types[kind] = true; !slices.Contains(choices, choice) {
			choices = append(choices, choice)
		}
	}
	switch {
	case len(choices) == 0 || len(values) > maxTypes:
		return c.unknown()
	case len(types) == 1:
		return typed(scalarType(choices[0])).With("enum", choices)
	}
	return spec.Object{{Key: "enum", Value: choices}}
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

// data converts a constant to JSON's types.
func (c *Converter) data(value python.Value, depth int) (any, bool) {
	text, _ := value.(string)
	if c.constantBytes += 16 + len(text); c.constantBytes > maxConstantBytes || depth > syntax.MaxNesting {
		return nil, false
	}
	switch v := value.(type) {
	case string, int64, float64, bool:
		return v, true
	case python.None:
		return nil, true
	case python.Member:
		return c.data(v.Value, depth+1)
	case *python.List:
		items := make([]any, len(v.Items))
		for i, item := range v.Items {
			var known bool
			if items[i], known = c.data(item, depth+1); !known {
				return nil, false
			}
		}
		return items, true
	case *python.Dict:
		object := spec.Object{}
		for i, key := range v.Keys {
			name, isText := key.(string)
			item, known := c.data(v.Values[i], depth+1)
			if !isText || !known {
				return nil, false
			}
			object = append(object, spec.Member{Key: name, Value: item})
		}
		return object, true
	}
	return nil, false
}
