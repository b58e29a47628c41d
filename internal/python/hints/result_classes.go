package hints

import (
	"fmt"
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// This file reads a class as the JSON that one of its instances becomes.

const rootModel = python.External("pydantic.RootModel")

var fieldMakers = []python.External{"dataclasses.field", "attrs.field", "attr.field", "sqlmodel.Field"}

// application is a class with the arguments that it is given, if it is generic.
type application struct {
	class *python.Class
	args  [8]*Type
}

func (r *Results) class(class *python.Class, args []*Type) *Type {
	if class.IsEnum() {
		return r.reader.class(class)
	}
	name := class.Def.Name.ID
	if !r.takesAllAnnotations(class) && !slices.ContainsFunc(class.Ancestry(), isDataclass) &&
		!slices.ContainsFunc(class.Ancestry(), isAttrs) {
		return unresolved(name + " is not a pydantic model, a dataclass or a TypedDict")
	}
	key := application{class: class}
	if copy(key.args[:], args) < len(args) {
		return unresolved(name + " has too many type arguments")
	}
	if t := r.classes[key]; t != nil {
		return t
	}
	// Only an object can be referred to while it is being read.
	t := &Type{Kind: Object, Name: name, Record: &Record{Name: name, Class: class}}
	c := resultClass{r, class, args, settingsOptions(class), t.Record}
	r.classes[key] = t
	if c.isReshaped() {
		r.classes[key] = unresolved(name + " contains itself")
	}
	// An alias that leads here may be met again in the class, and the class then ends the circle.
	outer := r.open
	r.open = nil
	r.classes[key] = c.read(t)
	r.open = outer
	return r.classes[key]
}

// takesAllAnnotations reports whether what a class and its ancestors annotate are its fields. That is assumed for one
// with a base from another package, such as SQLModel, which is then marked as not read in full.
func (r *Results) takesAllAnnotations(class *python.Class) bool {
	if class.Inherits(recordBases...) || class.Inherits(rootModel) {
		return true
	}
	ancestry := class.Ancestry()
	return (r.TakesAnyClass || slices.ContainsFunc(ancestry, isForeign)) && slices.ContainsFunc(ancestry, annotates) &&
		!slices.ContainsFunc(ancestry, isDataclass)
}

func annotates(ancestor python.Value) bool {
	class, inTree := ancestor.(*python.Class)
	return inTree && slices.ContainsFunc(class.Def.Body, func(statement syntax.Stmt) bool {
		_, isAnnotated := statement.(*syntax.AnnAssign)
		return isAnnotated
	})
}

// isAttrs recognises a class of attrs whose fields are its annotations. A bare name = field() turns that off.
func isAttrs(ancestor python.Value) bool {
	class, inTree := ancestor.(*python.Class)
	makers := []python.External{"attrs.define", "attrs.frozen", "attrs.mutable", "attr.define", "attr.frozen"}
	return inTree && slices.ContainsFunc(makers, class.Decorated) &&
		!slices.ContainsFunc(class.Def.Body, func(statement syntax.Stmt) bool {
			_, isBare := statement.(*syntax.Assign)
			return isBare
		})
}

// resultClass is a class while it is read.
type resultClass struct {
	*Results
	class *python.Class
	args  []*Type
	// config is that of a pydantic model.
	config python.Arguments
	record *Record
}

// isReshaped reports whether the class is written as something other than an object of its fields.
func (c resultClass) isReshaped() bool {
	return c.class.Inherits("typing.NamedTuple", rootModel) || c.ownWriter() != "" ||
		slices.ContainsFunc(c.owners(), func(owner *python.Class) bool {
			return slices.ContainsFunc(owner.Def.Body, func(statement syntax.Stmt) bool {
				field, isField := statement.(*syntax.AnnAssign)
				return isField && syntax.LastName(field.Target) == "__root__"
			})
		})
}

// owners lists the class and its ancestors in the tree, the furthest first.
func (c resultClass) owners() (owners []*python.Class) {
	for _, ancestor := range slices.Backward(c.class.Ancestry()) {
		if owner, inTree := ancestor.(*python.Class); inTree {
			owners = append(owners, owner)
		}
	}
	return owners
}

// ownWriter names the method or setting by which a model changes how it is written, or is "".
func (c resultClass) ownWriter() string {
	for _, setting := range []string{"json_encoders", "ser_json_timedelta", "ser_json_temporal", "fields"} {
		if _, isSet := c.config.Get(-1, setting); isSet {
			return setting
		}
	}
	for _, owner := range c.owners() {
		for _, method := range methods(owner) {
			name := method.Def.Name.ID
			overrides := c.class.Inherits(modelBases...) && (name == "model_dump" || name == "dict")
			if overrides || name == "__get_pydantic_core_schema__" || decoration(method, ".model_serializer") != nil {
				return name
			}
		}
	}
	return ""
}

func methods(class *python.Class) (found []*python.Function) {
	for _, statement := range class.Def.Body {
		if def, isDef := statement.(*syntax.FunctionDef); isDef {
			if method, ok := class.Body().Definition(def).(*python.Function); ok {
				found = append(found, method)
			}
		}
	}
	return found
}

// decoration gives one of pydantic's decorators on a method, as a call, or nil.
func decoration(method *python.Function, ending string) *syntax.Call {
	for _, written := range method.Def.Decorators {
		call, isCall := written.(*syntax.Call)
		if !isCall {
			call = &syntax.Call{Func: written}
		}
		if fromPydantic(method.Scope.Eval(call.Func), ending) {
			return call
		}
	}
	return nil
}

// read fills the object, and gives the type that the class is written as.
func (c resultClass) read(object *Type) *Type {
	if writer := c.ownWriter(); writer != "" {
		return unresolved(fmt.Sprintf("%s is written by its own %s", object.Name, writer))
	}
	extra, _ := c.config.Get(-1, "extra")
	c.record.Extra = python.Str(extra)
	for _, ancestor := range c.class.Ancestry() {
		if name, isNamed := ancestor.(python.External); isNamed && isForeign(ancestor) && name != rootModel {
			object.unread = external(string(name)).unread
		} else if ancestor == nil {
			object.unread = unresolved("a base of " + object.Name + " is computed").unread
		}
	}
	fields := c.fields()
	for _, field := range fields {
		if field.Name == "__root__" || field.Name == "root" && c.class.Inherits(rootModel) {
			return field.Type
		}
	}
	switch {
	case c.class.Inherits(rootModel):
		return c.rootArgument()
	case c.class.Inherits("typing.NamedTuple"):
		tuple := &Type{Kind: Tuple, Name: object.Name}
		for _, field := range fields {
			tuple.Args = append(tuple.Args, field.Type)
		}
		return tuple
	}
	for _, field := range fields {
		if !c.applyOptions(&field) {
			continue
		}
		if field.Name == "" {
			object.unread = unresolved("an alias in " + object.Name + " is computed").unread
			continue
		}
		c.record.Fields = append(c.record.Fields, field.Field)
	}
	return object
}

// rootArgument reads the T of class Name(RootModel[T]).
func (c resultClass) rootArgument() *Type {
	t := &Type{Kind: Any}
	for _, owner := range c.owners() {
		for _, base := range owner.Def.Bases {
			if name, args := Generic(owner.Body(), owner.Body().Eval(base)); name == string(rootModel) && len(args) == 1 {
				c.inside(c.class, owner, c.args, func() { t = c.reader.Type(owner.Body(), args[0]) })
			}
		}
	}
	return t
}

// resultField has the arguments of a field's Field(...), field(...) or computed_field(...).
type resultField struct {
	Field
	options python.Arguments
}

// fields lists them by their own names, inherited ones first.
func (c resultClass) fields() (fields []resultField) {
	add := func(field resultField) {
		if i := slices.IndexFunc(fields, func(f resultField) bool { return f.Name == field.Name }); i >= 0 {
			fields[i] = field
		} else {
			fields = append(fields, field)
		}
	}
	for _, owner := range c.owners() {
		if !c.takesAllAnnotations(c.class) && !isDataclass(owner) && !isAttrs(owner) {
			continue
		}
		c.inside(c.class, owner, c.args, func() {
			for _, statement := range owner.Def.Body {
				if declaration, ok := statement.(*syntax.AnnAssign); ok && c.isWritten(owner, declaration) {
					add(c.field(owner, declaration))
				}
			}
			for _, method := range methods(owner) {
				if call := decoration(method, ".computed_field"); call != nil && c.isPydantic() {
					field := Field{Name: method.Def.Name.ID, Type: c.returnedBy(method, call), Required: true}
					add(resultField{field, method.Scope.Arguments(call)})
				}
			}
		})
	}
	for _, owner := range c.owners() {
		c.inside(c.class, owner, c.args, func() { c.applySerializers(owner, fields) })
	}
	return fields
}

// isPydantic is false for a plain dataclass, which is written without pydantic unless a model holds it.
func (c resultClass) isPydantic() bool {
	return c.AsPydantic || c.class.Inherits(modelBases...) || slices.ContainsFunc(c.owners(),
		func(owner *python.Class) bool { return owner.Decorated("pydantic.dataclasses.dataclass") })
}

func (c resultClass) isWritten(owner *python.Class, declaration *syntax.AnnAssign) bool {
	name, isName := declaration.Target.(*syntax.Name)
	wrapper, _ := Generic(owner.Body(), owner.Body().Eval(declaration.Annotation))
	// What the constructor does not take is still written, so only the declaration's kind counts here.
	kind := &syntax.AnnAssign{Annotation: declaration.Annotation}
	if wrapper == "Final" {
		kind.Value = declaration.Value
	}
	return isName && wrapper != "dataclasses.InitVar" && (name.ID == "__root__" || c.reader.isInput(owner, name.ID, kind))
}

func (c resultClass) field(owner *python.Class, declaration *syntax.AnnAssign) (field resultField) {
	scope, name := owner.Body(), syntax.LastName(declaration.Target)
	hint := scope.Eval(declaration.Annotation)
	if owner.Inherits("typing.TypedDict") {
		field.Field = c.reader.typedDictField(scope, name, hint, isTotal(owner))
		return field
	}
	field.Field = c.reader.field(scope, name, declaration.Annotation, declaration.Value)
	var extras []python.Value
	if wrapper, args := Generic(scope, hint); wrapper == "Annotated" {
		extras = args
	}
	for _, candidate := range append(slices.Clip(extras), scope.Eval(declaration.Value)) {
		if callee, call, callScope := python.CallOf(candidate); IsField(callee) || python.Is(callee, fieldMakers...) {
			given := callScope.Arguments(call)
			field.options.Open = field.options.Open || given.Open
			for i, key := range given.Named.Keys {
				field.options.Set(python.Str(key), given.Named.Values[i])
			}
		}
	}
	if !c.AsPydantic {
		// A field with a default is always written. One that the constructor leaves out may never be set.
		field.Required = !field.Required || field.options.Named.Get("init") != false
	}
	// Nothing checks a default against the hint.
	if field.HasDefault && field.Default == nil {
		field.Type = union("Union", []*Type{field.Type, {Kind: Null}})
	}
	return field
}

// returnedBy gives what a computed field or a serializer returns.
func (c resultClass) returnedBy(method *python.Function, decorator *syntax.Call) *Type {
	hint := decorator.Keyword("return_type")
	if hint == nil {
		hint = method.Def.Returns
	}
	if hint == nil {
		return unresolved(method.Def.Name.ID + " writes it, and has no return hint")
	}
	return c.reader.Type(method.Scope, method.Scope.Eval(hint))
}

func (c resultClass) applySerializers(owner *python.Class, fields []resultField) {
	for _, method := range methods(owner) {
		call := decoration(method, ".field_serializer")
		if call == nil {
			continue
		}
		arguments := method.Scope.Arguments(call)
		names, areKnown := python.Strings(&python.List{Items: arguments.Positional})
		for i, field := range fields {
			switch {
			case !areKnown || arguments.Open:
				fields[i].Type = unresolved(method.Def.Name.ID + " may write it")
			case !slices.Contains(names, field.Name) && !slices.Contains(names, "*"):
			case appliesToAll(method.Scope, call) && c.isPydantic():
				fields[i].Type, fields[i].Limits = c.returnedBy(method, call), nil
			default:
				fields[i].Type = union("Union", []*Type{c.returnedBy(method, call), field.Type})
			}
		}
	}
}

// applyOptions gives a field the key under which it is written, or "" if that is computed. It reports whether the
// field is written at all.
func (c resultClass) applyOptions(field *resultField) bool {
	option := func(name string) (python.Value, bool) {
		value, given := field.options.Get(-1, name)
		return value, given && value != python.None{}
	}
	exclude, mayBeExcluded := option("exclude")
	if exclude == true && c.isPydantic() {
		return false
	}
	_, isConditional := option("exclude_if")
	if mayBeExcluded && exclude != false || isConditional || field.options.Open {
		field.Required = false
	}
	// The runner hides a dataclass's field that has repr=False and is named like a secret.
	if shown, _ := option("repr"); shown == false && !c.isPydantic() && field.Type.JSON != "string" {
		field.Type = union("Union", []*Type{field.Type, named("str")})
	}
	byAlias, isSet := c.config.Get(-1, "serialize_by_alias")
	if !c.ByAlias && (!isSet || byAlias == false) {
		return true
	}
	alias, hasAlias := option("serialization_alias")
	if !hasAlias {
		alias, hasAlias = option("alias")
	}
	generator, hasGenerator := c.config.Get(-1, "alias_generator")
	switch {
	case field.options.Open:
		field.Name = ""
	case hasAlias:
		field.Name, _ = alias.(string)
	case hasGenerator && generator != python.None{}:
		field.Name = generatedAlias(generator, field.Name)
	}
	return true
}

// generatedAlias follows pydantic's to_camel and to_pascal for a name in plain snake case. It is "" for any other.
func generatedAlias(generator python.Value, name string) string {
	for word := range strings.SplitSeq(name, "_") {
		if word == "" || strings.TrimLeft(strings.TrimRight(word, "0123456789"), "abcdefghijklmnopqrstuvwxyz") != "" {
			return ""
		}
	}
	joined := strings.ReplaceAll(Title(name), " ", "")
	switch {
	case fromPydantic(generator, ".to_pascal"):
		return joined
	case fromPydantic(generator, ".to_camel"):
		return name[:1] + joined[1:]
	}
	return ""
}
