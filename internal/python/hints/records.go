package hints

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/docstring"
	"toolkit/internal/python/syntax"
)

var (
	modelBases  = []python.External{"pydantic.BaseModel", "pydantic.main.BaseModel", "pydantic.v1.BaseModel"}
	recordBases = append([]python.External{"typing.TypedDict", "typing.NamedTuple"}, modelBases...)
)

// Fieldless reports whether a base class from outside the tree is known to add nothing.
func Fieldless(base python.Value) bool {
	return python.Is(base, recordBases...) || python.Is(base, "typing.Generic", "typing.Protocol", "abc.ABC",
		"builtins.object")
}

// Model reads what is given as a pydantic model. It returns nil if that cannot be done.
func (r *Reader) Model(scope *python.Scope, value python.Value) *Record {
	if python.Is(value, modelBases...) {
		return &Record{}
	}
	return r.Type(scope, value).Record
}

func (r *Reader) class(class *python.Class) *Type {
	name := class.Def.Name.ID
	doc := ""
	if literal := python.Docstring(class.Def.Body); literal != nil {
		doc = python.GetDoc(literal.Value)
	}
	if class.IsEnum() {
		var values []python.Value
		for _, member := range class.Members() {
			values = append(values, member.Value)
		}
		return r.choices(class.Scope, &Type{Kind: Enum, Name: name, Doc: doc}, values)
	}
	if !class.Inherits(recordBases...) && !slices.ContainsFunc(class.Ancestry(), isDataclass) {
		if slices.ContainsFunc(class.Ancestry(), isForeign) {
			return &Type{Name: name}
		}
		return &Type{Kind: Opaque, Name: name}
	}
	if r.records[class] == nil {
		if r.records == nil {
			r.records = map[*python.Class]*Record{}
		}
		r.records[class] = &Record{Name: name, Doc: doc, Class: class}
		r.fill(r.records[class], class)
	}
	return &Type{Kind: Object, Name: name, Record: r.records[class]}
}

func isForeign(ancestor python.Value) bool {
	_, inTree := ancestor.(*python.Class)
	return !inTree && !Fieldless(ancestor)
}

func isDataclass(ancestor python.Value) bool {
	class, ok := ancestor.(*python.Class)
	return ok && (class.Decorated("dataclasses.dataclass") || class.Decorated("pydantic.dataclasses.dataclass"))
}

// fill lists the fields of a class, inherited ones first.
func (r *Reader) fill(record *Record, class *python.Class) {
	for _, ancestor := range slices.Backward(class.Ancestry()) {
		record.Incomplete = record.Incomplete || isForeign(ancestor)
		if owner, ok := ancestor.(*python.Class); ok && (class.Inherits(recordBases...) || isDataclass(owner)) {
			record.add(r.ownFields(owner)...)
			record.Incomplete = record.Incomplete || reshapesSchema(owner)
			record.Extra = cmp.Or(python.Str(modelConfig(owner).Get("extra")), record.Extra)
		}
	}
}

func (record *Record) add(fields ...Field) {
	for _, field := range fields {
		if i := slices.IndexFunc(record.Fields, func(f Field) bool { return f.Name == field.Name }); i >= 0 {
			record.Fields[i] = field
		} else {
			record.Fields = append(record.Fields, field)
		}
	}
}

// modelConfig gives the settings of a model's own model_config or Config class.
func modelConfig(class *python.Class) *python.Dict {
	config, _ := class.Body().Lookup("model_config")
	if _, call, scope := python.CallOf(config); call != nil {
		return new(scope.Arguments(call).Named)
	}
	if dict, ok := config.(*python.Dict); ok {
		return dict
	}
	var settings python.Arguments
	older, _ := class.Body().Lookup("Config")
	if inner, ok := older.(*python.Class); ok {
		for _, name := range append([]string{"extra"}, reshapingSettings...) {
			if value, bound := inner.Lookup(name); bound {
				settings.Set(name, value)
			}
		}
	}
	return &settings.Named
}

var (
	reshapingSettings = []string{
		"alias_generator", "use_attribute_docstrings", "schema_extra", "json_schema_extra", "fields", "str_min_length",
		"str_max_length", "min_anystr_length", "max_anystr_length",
	}
	reshapingHooks = []string{"schema", "model_json_schema", "__get_pydantic_json_schema__"}
)

// reshapesSchema reports whether a model has a setting or a method by which it changes its own schema.
func reshapesSchema(class *python.Class) bool {
	settings := modelConfig(class).Keys
	return slices.ContainsFunc(reshapingSettings,
		func(name string) bool { return slices.Contains(settings, python.Value(name)) }) ||
		slices.ContainsFunc(reshapingHooks, func(hook string) bool { return class.Body().OwnFunction(hook) != nil })
}

func (r *Reader) ownFields(class *python.Class) (fields []Field) {
	var doc docstring.Doc
	if literal := python.Docstring(class.Def.Body); literal != nil {
		doc = docstring.Parse(literal.Value)
	}
	scope := class.Body()
	for i, statement := range class.Def.Body {
		declaration, ok := statement.(*syntax.AnnAssign)
		if !ok {
			continue
		}
		name, ok := declaration.Target.(*syntax.Name)
		if !ok || !r.isInput(class, name.ID, declaration) {
			continue
		}
		var field Field
		if class.Inherits("typing.TypedDict") {
			field = r.typedDictField(scope, name.ID, scope.Eval(declaration.Annotation), isTotal(class))
		} else {
			field = r.field(scope, name.ID, declaration.Annotation, declaration.Value)
		}
		if below := python.Docstring(class.Def.Body[i+1:]); below != nil {
			field.describe(python.CleanDoc(below.Value))
		}
		field.describe(doc.Params[name.ID])
		if !isDataclass(class) {
			applyAlias(&field, scope, declaration.Annotation, declaration.Value)
		}
		// Under pydantic 1, what may be None defaults to None unless it says "...".
		if _, nullable := field.Type.Members(); r.Pydantic1 && !field.ellipsis && (nullable || field.Type.Kind == Any) {
			field.Required = false
		}
		field.At = name.Span
		fields = append(fields, field)
	}
	if r.Pydantic1 && class.Inherits(modelBases...) {
		fields = append(fields, r.unannotatedFields(class)...)
	}
	return fields
}

func isTotal(typedDict *python.Class) bool {
	return !slices.ContainsFunc(typedDict.Def.Keywords, func(k *syntax.Keyword) bool {
		return k.Name == "total" && typedDict.Scope.Eval(k.Value) == false
	})
}

var pythonTypes = map[string]string{"string": "str", "integer": "int", "number": "float", "boolean": "bool"}

// unannotatedFields are those that pydantic 1 makes of "name = value", with the value's type.
func (r *Reader) unannotatedFields(class *python.Class) (fields []Field) {
	for _, statement := range class.Def.Body {
		assignment, ok := statement.(*syntax.Assign)
		if !ok {
			continue
		}
		if name, ok := assignment.Targets[0].(*syntax.Name); ok && name.ID[0] != '_' {
			field := r.field(class.Body(), name.ID, nil, assignment.Value)
			field.At = name.Span
			field.Type = named(pythonTypes[scalarType(field.Default)])
			fields = append(fields, field)
		}
	}
	return fields
}

// isInput tells a field from a class variable, a marker or something the class fills in itself.
func (r *Reader) isInput(class *python.Class, name string, declaration *syntax.AnnAssign) bool {
	scope := class.Body()
	if wrapper, _ := Generic(scope, scope.Eval(declaration.Annotation)); wrapper == "ClassVar" ||
		wrapper == "dataclasses.KW_ONLY" ||
		wrapper == "Final" && declaration.Value != nil && class.Inherits(modelBases...) {
		return false
	}
	_, call, callScope := python.CallOf(scope.Eval(declaration.Value))
	if call != nil && callScope.Eval(call.Keyword("init")) == false {
		return false
	}
	return isDataclass(class) || class.Inherits("typing.TypedDict") ||
		!strings.HasPrefix(name, "_") && (name != "model_config" || r.Pydantic1)
}

func (r *Reader) typedDictField(scope *python.Scope, name string, hint python.Value, total bool) Field {
	field := Field{Name: name, Type: r.Type(scope, hint), Required: total, Module: scope.Module}
	for range syntax.MaxNesting {
		wrapper, args := Generic(scope, hint)
		if wrapper == "Required" || wrapper == "NotRequired" {
			field.Required = wrapper == "Required"
		}
		if wrapper != "Annotated" && wrapper != "ReadOnly" || len(args) == 0 {
			break
		}
		hint = args[0]
	}
	return field
}

// applyAlias names a field by the key under which a pydantic model takes it.
func applyAlias(field *Field, scope *python.Scope, annotation, value syntax.Expr) {
	_, extras := Generic(scope, scope.Eval(annotation))
	for _, candidate := range append([]python.Value{scope.Eval(value)}, extras...) {
		if callee, call, callScope := python.CallOf(candidate); IsField(callee) {
			if written := cmp.Or(call.Keyword("validation_alias"), call.Keyword("alias")); written != nil {
				alias, known := callScope.Eval(written).(string)
				if known && alias != field.Name {
					field.Aliased = field.Name
				}
				field.Name = cmp.Or(alias, field.Name)
				field.Incomplete = field.Incomplete || !known
				return
			}
		}
	}
}

// createdModel reads create_model("Name", field=(type, default), ...).
func (r *Reader) createdModel(scope *python.Scope, name string, call *syntax.Call) *Record {
	arguments := scope.Arguments(call)
	record := &Record{Name: name, Incomplete: arguments.Open}
	if base, given := arguments.Get(-1, "__base__"); given {
		inherited := cmp.Or(r.Model(scope, base), &Record{Incomplete: true})
		record.add(inherited.Fields...)
		record.Incomplete = record.Incomplete || inherited.Incomplete
	}
	for i, key := range arguments.Named.Keys {
		if strings.HasPrefix(python.Str(key), "_") {
			continue
		}
		field := Field{Name: python.Str(key), Required: true, Module: scope.Module, At: call.Span}
		if pair, ok := arguments.Named.Values[i].(*python.List); ok && len(pair.Items) == 2 {
			field.Type = r.Type(scope, pair.Items[0])
			r.assign(&field, pair.Items[1])
		} else {
			field.Type = r.Type(scope, arguments.Named.Values[i])
		}
		record.add(field)
	}
	return record
}
