package hints

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// Reader reads the hints of one tool.
type Reader struct {
	// Pydantic1 reads models as that version does.
	Pydantic1 bool
	// Skipped names the parameters to leave out, such as those that a framework fills in.
	Skipped []string
	// Aliases names a function's parameters by their aliases, as a model's fields always are.
	Aliases bool
	// AsWritten reads annotated-types' Ge(1) and the like as limits, and a default of object() as "not given".
	// Otherwise both are unresolved, since libraries differ on them.
	AsWritten bool

	// These count towards the limits on what one tool may take to read.
	types, constantBytes, depth int
	records                     map[*python.Class]*Record
	// results is set if the hints are those of a result.
	results *Results
}

const (
	maxConstantBytes = 4 << 20
	ellipsis         = python.External("builtins.Ellipsis")
)

// short drops the module from the names of the standard library's own types.
func short(name python.External) string {
	module, rest, _ := strings.Cut(strings.Replace(string(name), "collections.abc.", "typing.", 1), ".")
	if module == "typing" || module == "builtins" || module == "collections" {
		return rest
	}
	return strings.Replace(string(name), "pydantic.v1.", "pydantic.", 1)
}

// named gives the type that a name from outside the tree stands for. Its Kind is Unknown for any other name.
func named(name string) *Type {
	scalar := func(json, format string, limits ...spec.Member) *Type {
		return &Type{Kind: Scalar, Name: name, JSON: json, Format: format, Details: Details{Limits: limits}}
	}
	switch name {
	case "str", "Text", "LiteralString", "AnyStr", "bytes", "pydantic.StrictStr":
		return scalar("string", "")
	case "int", "pydantic.StrictInt":
		return scalar("integer", "")
	case "float", "decimal.Decimal", "pydantic.StrictFloat":
		return scalar("number", "")
	case "bool", "pydantic.StrictBool":
		return scalar("boolean", "")
	case "datetime.datetime":
		return scalar("string", "date-time")
	case "datetime.date", "datetime.time", "uuid.UUID", "pathlib.Path":
		return scalar("string", strings.ToLower(name[strings.Index(name, ".")+1:]))
	case "pydantic.EmailStr":
		return scalar("string", "email")
	case "pydantic.AnyUrl", "pydantic.AnyHttpUrl", "pydantic.networks.AnyUrl":
		return scalar("string", "uri", spec.Member{Key: "minLength", Value: int64(1)})
	case "pydantic.HttpUrl":
		return scalar("string", "uri", spec.Member{Key: "minLength", Value: int64(1)},
			spec.Member{Key: "maxLength", Value: int64(2083)})
	case "pydantic.PositiveInt":
		return scalar("integer", "", spec.Member{Key: "exclusiveMinimum", Value: int64(0)})
	case "pydantic.NonNegativeInt":
		return scalar("integer", "", spec.Member{Key: "minimum", Value: int64(0)})
	case "list", "List", "Sequence", "MutableSequence", "Iterable", "Collection", "Deque", "deque", "tuple", "Tuple",
		"set", "Set", "FrozenSet", "frozenset", "AbstractSet", "MutableSet":
		return &Type{Kind: Array, Name: name}
	case "dict", "Dict", "Mapping", "MutableMapping", "OrderedDict", "DefaultDict", "defaultdict":
		return &Type{Kind: Mapping, Name: name}
	case "Any", "object":
		return &Type{Kind: Any, Name: name}
	}
	return &Type{Name: name}
}

// Type reads the value of a hint. Quoted hints in it are read in scope.
func (r *Reader) Type(scope *python.Scope, hint python.Value) *Type {
	r.types++
	if r.types > maxTypes || r.depth > syntax.MaxNesting {
		return &Type{}
	}
	r.depth++
	defer func() { r.depth-- }()
	if r.results != nil {
		return r.results.read(scope, unquote(scope, hint))
	}
	return r.declared(scope, unquote(scope, hint))
}

func (r *Reader) declared(scope *python.Scope, hint python.Value) *Type {
	switch h := hint.(type) {
	case python.None:
		return &Type{Kind: Null}
	case python.External:
		return named(short(h))
	case *python.Class:
		return r.class(h)
	case python.Opaque:
		switch expr := h.Expr.(type) {
		case *syntax.BinOp:
			if expr.Op == "|" {
				return union("|", r.each(h.Scope, []python.Value{h.Scope.Eval(expr.Left), h.Scope.Eval(expr.Right)}))
			}
		case *syntax.Subscript:
			name, args := Generic(scope, h)
			return r.applied(h.Scope, name, args)
		case *syntax.Call:
			return r.constructed(h.Scope, expr)
		}
	}
	return &Type{}
}

func unquote(scope *python.Scope, hint python.Value) python.Value {
	if quoted, ok := hint.(string); ok {
		return scope.Eval(syntax.ParseExpr(quoted))
	}
	return hint
}

// Generic takes Name[args] apart. A bare name from outside the tree has no args, and any other hint no name.
func Generic(scope *python.Scope, hint python.Value) (name string, args []python.Value) {
	hint = unquote(scope, hint)
	opaque, _ := hint.(python.Opaque)
	subscript, ok := opaque.Expr.(*syntax.Subscript)
	if !ok {
		bare, _ := hint.(python.External)
		return short(bare), nil
	}
	origin, _ := opaque.Scope.Eval(subscript.Value).(python.External)
	index := opaque.Scope.Eval(subscript.Index)
	if list, ok := index.(*python.List); ok {
		return short(origin), list.Items
	}
	return short(origin), []python.Value{index}
}

func (r *Reader) each(scope *python.Scope, hints []python.Value) (types []*Type) {
	for _, hint := range hints {
		types = append(types, r.Type(scope, hint))
	}
	return types
}

// applied reads Name[args].
func (r *Reader) applied(scope *python.Scope, name string, args []python.Value) *Type {
	if len(args) == 0 {
		return &Type{}
	}
	switch name {
	case "Optional":
		return union("Union", []*Type{r.Type(scope, args[0]), {Kind: Null}})
	case "Union":
		return union(name, r.each(scope, args))
	case "Literal":
		return r.choices(scope, &Type{Kind: Literal, Name: name}, args)
	case "Annotated":
		annotated := *r.Type(scope, args[0])
		r.annotate(&annotated.Details, args[1:])
		return &annotated
	case "Required", "NotRequired", "ReadOnly", "Final", "dataclasses.InitVar":
		return r.Type(scope, args[0])
	}
	t := named(name)
	switch {
	case strings.EqualFold(name, "tuple") && args[len(args)-1] != ellipsis:
		return &Type{Kind: Tuple, Name: name, Args: r.each(scope, args)}
	case t.Kind == Array:
		t.Args = r.each(scope, args[:1])
		return t
	case t.Kind == Mapping:
		t.Args = r.each(scope, args[len(args)-1:])
		return t
	}
	return &Type{Name: name}
}

// constructed reads the types that are made by a call.
func (r *Reader) constructed(scope *python.Scope, call *syntax.Call) *Type {
	name, _ := scope.Eval(call.Argument(0, "name")).(string)
	definition := scope.Eval(call.Argument(1, "tp"))
	callee, _ := scope.Eval(call.Func).(python.External)
	switch short(callee) {
	case "NewType":
		base := *r.Type(scope, definition)
		base.Name = name
		return &base
	case "TypedDict":
		if dict, ok := definition.(*python.Dict); ok {
			record := &Record{Name: name}
			for i, key := range dict.Keys {
				field := r.typedDictField(scope, python.Str(key), dict.Values[i], scope.Eval(call.Keyword("total")) != false)
				field.At = call.Span
				record.Fields = append(record.Fields, field)
			}
			return &Type{Kind: Object, Name: name, Record: record}
		}
	case "pydantic.create_model":
		return &Type{Kind: Object, Name: name, Record: r.createdModel(scope, name, call)}
	}
	return &Type{}
}

// union flattens nested unions. As in Python, one member from typing makes a | into a Union.
func union(name string, members []*Type) *Type {
	flat := &Type{Kind: Union, Name: name}
	for _, member := range members {
		if member.Kind == Literal || member.Name == "Union" ||
			(member.Kind == Array || member.Kind == Tuple || member.Kind == Mapping) &&
				member.Name != strings.ToLower(member.Name) {
			flat.Name = "Union"
		}
		if member.Kind == Union && member.Description == "" && member.Prose == "" && len(member.Limits) == 0 {
			flat.Args = append(flat.Args, member.Args...)
		} else {
			flat.Args = append(flat.Args, member)
		}
	}
	return flat
}

func (r *Reader) choices(scope *python.Scope, t *Type, values []python.Value) *Type {
	for i := 0; i < len(values) && i < maxTypes; i++ {
		if _, nested := values[i].(python.Opaque); nested {
			if name, inner := Generic(scope, values[i]); name == "Literal" {
				values = slices.Concat(values[:i+1], inner, values[i+1:])
				continue
			}
		}
		choice, known := r.Data(values[i])
		if !known || scalarType(choice) == "" {
			return &Type{Name: t.Name}
		}
		if !slices.Contains(t.Choices, choice) {
			t.Choices = append(t.Choices, choice)
		}
	}
	if len(t.Choices) == 0 || len(values) > maxTypes {
		return &Type{Name: t.Name}
	}
	return t
}

// Data converts a constant to JSON's types. Where known is false, the parts that are computed are left out.
func (r *Reader) Data(value python.Value) (data any, known bool) {
	text, _ := value.(string)
	r.constantBytes += 16 + len(text)
	if r.constantBytes > maxConstantBytes || r.depth > 2*syntax.MaxNesting {
		return nil, false
	}
	r.depth++
	defer func() { r.depth-- }()
	known = true
	switch v := value.(type) {
	case string, int64, float64, bool:
		return v, true
	case python.None:
		return nil, true
	case python.Member:
		return r.Data(v.Value)
	case *python.List:
		items := make([]any, len(v.Items))
		for i, item := range v.Items {
			items[i], known = r.Data(item)
			if !known {
				return nil, false
			}
		}
		return items, true
	case *python.Dict:
		object := spec.Object{}
		for i, key := range v.Keys {
			name, isText := key.(string)
			item, whole := r.Data(v.Values[i])
			known = known && whole && isText
			if isText && (whole || item != nil) {
				object = append(object, spec.Member{Key: name, Value: item})
			}
		}
		return object, known
	}
	return nil, false
}
