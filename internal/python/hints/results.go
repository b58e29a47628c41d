package hints

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// These keywords mark the parts of a result's schema that could not be read. Any value may stand there.
const (
	// External has the name of a type that is defined outside the tree.
	External = "x-external"
	// Unresolved says what in the tree's own code could not be worked out.
	Unresolved = "x-unresolved"
)

// Style is how a framework writes a result. The zero value is the runner's own way.
type Style struct {
	// ByAlias is set if every pydantic model is written with its aliases, whatever its own config says.
	ByAlias bool
	// AsPydantic is set if pydantic writes the value and its schema. That promises no field which has a default.
	AsPydantic bool
	// TakesAnyClass is set if an ordinary class is written as the attributes that it annotates.
	TakesAnyClass bool
}

// Results reads a return hint as the JSON that the returned value becomes.
type Results struct {
	Style

	reader Reader
	// bound has the arguments of the generic class that is being read, by the definition of each variable.
	bound map[syntax.Node]*Type
	// open has the hints that are being read, since an alias may contain itself.
	open    []syntax.Expr
	classes map[application]*Type
	// anything stands for each variable that is not bound.
	anything Type
}

// Schema gives the JSON Schema of a hint. It is empty for one that allows anything.
func (r *Results) Schema(scope *python.Scope, hint python.Value) spec.Object {
	r.reader.results, r.classes, r.anything = r, map[application]*Type{}, Type{Kind: Any}
	w := resultWriter{names: map[*Record]string{}}
	schema := w.schema(r.reader.Type(scope, hint))
	if len(w.definitions) > 0 {
		schema = schema.With("$defs", w.definitions)
	}
	return schema
}

func unresolved(why string) *Type { return &Type{unread: spec.Member{Key: Unresolved, Value: why}} }

func external(name string) *Type { return &Type{unread: spec.Member{Key: External, Value: name}} }

// read stands before Reader.declared, for the hints whose JSON is not what they take as input.
func (r *Results) read(scope *python.Scope, hint python.Value) *Type {
	switch h := hint.(type) {
	case python.External:
		return outsideType(short(h))
	case *python.Class:
		return r.class(h, nil)
	case python.TypeParameter:
		return cmp.Or(r.bound[h.Def], &r.anything)
	case python.Opaque:
		if slices.Contains(r.open, h.Expr) {
			return &r.anything // The alias has been written once.
		}
		r.open = append(r.open, h.Expr)
		defer func() { r.open = r.open[:len(r.open)-1] }()
		if t := r.expression(h); t != nil {
			return t
		}
	}
	return r.reader.declared(scope, hint)
}

func outsideType(name string) *Type {
	text := func(format string) *Type { return &Type{Kind: Scalar, Name: name, JSON: "string", Format: format} }
	switch name {
	case "decimal.Decimal", "fractions.Fraction", "pathlib.PurePath", "pydantic.SecretStr", "pydantic.SecretBytes",
		"ipaddress.IPv4Address", "ipaddress.IPv6Address", "ipaddress.IPv4Network", "ipaddress.IPv6Network", "bytearray":
		return text("")
	case "datetime.timedelta":
		return text("duration")
	case "pydantic.AwareDatetime", "pydantic.NaiveDatetime":
		return text("date-time")
	case "pydantic.JsonValue", "Iterable", "Iterator", "NoReturn", "Never":
		return &Type{Kind: Any}
	}
	if t := named(name); t.Kind != Unknown {
		return t
	}
	return external(name)
}

// expression gives nil for a hint that is read as an input's is.
func (r *Results) expression(hint python.Opaque) *Type {
	if callee, _, _ := python.CallOf(hint); python.Is(callee, "typing.TypeVar") {
		return cmp.Or(r.bound[hint.Expr], &r.anything)
	}
	if callee, _, _ := python.CallOf(hint); python.Is(callee, "pydantic.create_model", "pydantic.v1.create_model") {
		return unresolved("create_model makes it")
	}
	subscript, isApplied := hint.Expr.(*syntax.Subscript)
	if !isApplied {
		return nil
	}
	name, args := Generic(hint.Scope, hint)
	if class, isOwn := hint.Scope.Eval(subscript.Value).(*python.Class); isOwn {
		return r.class(class, r.reader.each(hint.Scope, args))
	}
	switch {
	case len(args) == 0 || name == "":
		return nil
	case name == "Annotated":
		if i := slices.IndexFunc(args[1:], isSerializer); i >= 0 {
			return r.serializedBy(args[1+i])
		}
	case name == "pydantic.SerializeAsAny", name == "pydantic.SkipValidation", name == "pydantic.RootModel":
		return r.reader.Type(hint.Scope, args[0])
	}
	t := r.reader.applied(hint.Scope, name, args)
	if t.Kind == Unknown && t.Name == name && name != "Literal" {
		return external(name)
	}
	return t
}

func isSerializer(extra python.Value) bool {
	callee, _, _ := python.CallOf(extra)
	return fromPydantic(callee, "Serializer")
}

// serializedBy reads PlainSerializer(...) or WrapSerializer(...).
func (r *Results) serializedBy(serializer python.Value) *Type {
	_, call, scope := python.CallOf(serializer)
	if given := call.Keyword("return_type"); given != nil && appliesToAll(scope, call) {
		return r.reader.Type(scope, scope.Eval(given))
	}
	return unresolved("a serializer writes it")
}

// appliesToAll reports whether a serializer is used for every value, None included.
func appliesToAll(scope *python.Scope, call *syntax.Call) bool {
	when := call.Keyword("when_used")
	return when == nil || scope.Eval(when) == "always" || scope.Eval(when) == "json"
}

// bind gives the variables of a generic class, and of its bases, their types.
func (r *Results) bind(class *python.Class, args []*Type) {
	for i, variable := range typeVariables(class) {
		if i < len(args) {
			r.bound[variable] = args[i]
		}
	}
}

// typeVariables lists a class's own, or those in its bases, in the order of Generic[...] if it has that.
func typeVariables(class *python.Class) (variables []syntax.Node) {
	for _, param := range class.Def.TypeParams {
		variables = append(variables, param)
	}
	for _, base := range class.Def.Bases {
		name, args := Generic(class.Scope, class.Scope.Eval(base))
		if name == "Generic" {
			variables = nil
		}
		for _, arg := range args {
			callee, call, _ := python.CallOf(arg)
			if python.Is(callee, "typing.TypeVar") && !slices.Contains(variables, syntax.Node(call)) {
				variables = append(variables, call)
			}
		}
		if name == "Generic" {
			break
		}
	}
	return variables
}

// inside runs read with the variables that hold in the body of owner, which is class or one of its ancestors.
func (r *Results) inside(class, owner *python.Class, args []*Type, read func()) {
	outer := r.bound
	defer func() { r.bound = outer }()
	r.bound = map[syntax.Node]*Type{}
	r.bind(class, args)
	for _, ancestor := range class.Ancestry() {
		heir, inTree := ancestor.(*python.Class)
		if heir == owner {
			break
		}
		for i := 0; inTree && i < len(heir.Def.Bases); i++ {
			// Seen from the body, since a base may be given the class's own type parameters.
			r.bindBase(heir.Body(), heir.Def.Bases[i])
		}
	}
	read()
}

func (r *Results) bindBase(scope *python.Scope, written syntax.Expr) {
	subscript, isApplied := written.(*syntax.Subscript)
	if !isApplied {
		return
	}
	if base, inTree := scope.Eval(subscript.Value).(*python.Class); inTree {
		_, args := Generic(scope, scope.Eval(written))
		types := r.reader.each(scope, args)
		r.bound = maps.Clone(r.bound)
		r.bind(base, types)
	}
}

// resultWriter writes classes in place, unless they contain themselves.
type resultWriter struct {
	Budget
	definitions spec.Object
	open        []*Record
	// names has the key under $defs of each class that contains itself.
	names map[*Record]string
}

func (w *resultWriter) schema(t *Type) spec.Object {
	if !w.Admits(t) {
		why := "its hint is computed, or too large"
		if t.Kind == Unknown && t.Name != "" {
			why = "the values of " + t.Name + " are computed"
		}
		return spec.Object{cmp.Or(t.unread, unresolved(why).unread)}
	}
	schema := t.BasicSchema(w.schema).Without("uniqueItems")
	switch t.Kind {
	case Union:
		members := Schemas(t.Args, w.schema)
		switch {
		case slices.ContainsFunc(members, func(member any) bool { return len(member.(spec.Object)) == 0 }):
		case hasSeveralClasses(t.Args):
			// Two classes with the same fields stay two members, so that each can be compared with its earlier self.
			schema = spec.Object{{Key: "anyOf", Value: members}}
		default:
			schema = AnyOf(members)
		}
	case Literal, Enum:
		schema = typedByChoices(t.Choices).With("enum", t.Choices)
	case Object:
		schema = w.record(t.Record)
	}
	if t.unread.Key != "" {
		schema = append(slices.Clip(schema), t.unread)
	}
	return w.detail(schema, t.Details)
}

func hasSeveralClasses(types []*Type) bool {
	records := map[*Record]bool{nil: true}
	for _, t := range types {
		records[t.Record] = true
	}
	return len(records) > 2
}

func (w *resultWriter) detail(schema spec.Object, details Details) spec.Object {
	return Described(w.LimitOptional(schema, details.Limits.Without("examples")), details.Description)
}

func (w *resultWriter) record(record *Record) spec.Object {
	if slices.Contains(w.open, record) {
		for name := record.Name; w.names[record] == ""; name += "_" {
			if !slices.Contains(slices.Collect(maps.Values(w.names)), name) {
				w.names[record] = name
			}
		}
		return reference(w.names[record])
	}
	w.open = append(w.open, record)
	properties, required := spec.Object{}, []any{}
	for _, field := range record.Fields {
		properties = properties.With(field.Name, w.detail(w.schema(field.Type), field.Details))
		if field.Required && !slices.Contains(required, any(field.Name)) {
			required = append(required, field.Name)
		}
	}
	w.open = w.open[:len(w.open)-1]
	schema := Typed("object").With("properties", properties).With("required", required)
	if record.Extra == "allow" {
		schema = schema.With("additionalProperties", true)
	}
	if name := w.names[record]; name != "" {
		w.definitions = w.definitions.With(name, schema)
	}
	return schema
}

// IsUnread reports whether a schema itself has one of the marks.
func IsUnread(schema spec.Object) bool {
	return schema.Get(External) != nil || schema.Get(Unresolved) != nil
}

// HasUnread reports whether any part of a schema has one.
func HasUnread(root spec.Object) (found bool) {
	Rewrite(root, func(_ string, schema spec.Object) (spec.Object, bool) {
		found = found || IsUnread(schema)
		return schema, !found
	})
	return found
}

// unenforced are the keywords that a value of the right type need not obey. Nothing checks the limits in a dataclass
// or a default, and a time with no zone is not in the format of RFC 3339.
const unenforced = "format pattern minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength " +
	"minItems maxItems"

// Loosen gives a schema of Results that every value of the hinted type passes.
func Loosen(root spec.Object) spec.Object {
	keywords := strings.Fields(unenforced)
	return Rewrite(root, func(_ string, schema spec.Object) (spec.Object, bool) {
		members, _ := schema.Get("anyOf").([]any)
		switch {
		case IsUnread(schema) || slices.ContainsFunc(members, func(m any) bool { return IsUnread(m.(spec.Object)) }):
			return Described(spec.Object{}, schema.Text("description")), false
		case schema.Get("prefixItems") != nil:
			return schema, true
		}
		return schema.Without(keywords...), true
	})
}
