package hints

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/docstring"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

var recordBases = []python.External{
	"typing.TypedDict", "typing.NamedTuple", "pydantic.BaseModel", "pydantic.main.BaseModel", "pydantic.v1.BaseModel",
}

// class converts an Enum, or writes a record's fields in place.
func (c *Converter) class(class *python.Class) spec.Object {
	if class.IsEnum() {
		var values []python.Value
		for _, member := range class.Members() {
			values = append(values, member.Value)
		}
		return c.choices(values)
	}
	name := class.Def.Name.ID
	reference := spec.Object{{Key: "$ref", Value: "#/$defs/" + name}}
	if slices.Contains(c.open, class) {
		c.recursive = append(c.recursive, class)
		return reference
	}
	if !class.Inherits(recordBases...) && !slices.ContainsFunc(class.Ancestry(), isDataclass) {
		return c.unknown()
	}
	c.open = append(c.open, class)
	schema := Object(c.recordFields(class))
	c.open = c.open[:len(c.open)-1]
	if slices.Contains(c.recursive, class) {
		c.Definitions = c.Definitions.With(name, schema)
	}
	return schema
}

func isDataclass(ancestor python.Value) bool {
	class, ok := ancestor.(*python.Class)
	return ok && (class.Decorated("dataclasses.dataclass") || class.Decorated("pydantic.dataclasses.dataclass"))
}

// recordFields lists the fields of a class, inherited ones first.
func (c *Converter) recordFields(class *python.Class) (fields []Field) {
	for _, ancestor := range slices.Backward(class.Ancestry()) {
		owner, inTree := ancestor.(*python.Class)
		if !inTree {
			name, _ := ancestor.(python.External)
			fieldless := slices.Contains(recordBases, name) || name == "typing.Generic" || name == "abc.ABC" || name == "builtins.object"
			c.Unresolved = c.Unresolved || !fieldless
			continue
		}
		if !class.Inherits(recordBases...) && !isDataclass(owner) {
			continue
		}
		for _, field := range c.ownFields(owner) {
			if i := slices.IndexFunc(fields, func(f Field) bool { return f.Name == field.Name }); i >= 0 {
				fields[i] = field
			} else {
				fields = append(fields, field)
			}
		}
	}
	return fields
}

func (c *Converter) ownFields(class *python.Class) (fields []Field) {
	var doc docstring.Doc
	if literal := python.Docstring(class.Def.Body); literal != nil {
		doc = docstring.Parse(literal.Value)
	}
	total := !slices.ContainsFunc(class.Def.Keywords, func(k *syntax.Keyword) bool {
		return k.Name == "total" && class.Scope.Eval(k.Value) == false
	})
	scope := class.Body()
	for i, statement := range class.Def.Body {
		declaration, ok := statement.(*syntax.AnnAssign)
		if !ok {
			continue
		}
		name, ok := declaration.Target.(*syntax.Name)
		if !ok || !isInput(class, name.ID, declaration) {
			continue
		}
		var field Field
		if class.Inherits("typing.TypedDict") {
			field = c.typedDictField(scope, name.ID, scope.Eval(declaration.Annotation), total)
		} else {
			field = c.Field(scope, name.ID, declaration.Annotation, declaration.Value)
		}
		if below := python.Docstring(class.Def.Body[i+1:]); below != nil {
			field.Describe(python.CleanDoc(below.Value))
		}
		field.Describe(doc.Params[name.ID])
		if !isDataclass(class) {
			field.Name = c.inputName(scope, declaration, name.ID)
		}
		fields = append(fields, field)
	}
	return fields
}

// isInput tells a field from a class variable, a marker or something the class fills in itself.
func isInput(class *python.Class, name string, declaration *syntax.AnnAssign) bool {
	scope := class.Body()
	hint := unquote(scope, scope.Eval(declaration.Annotation))
	if wrapper, _ := generic(hint); wrapper == "ClassVar" ||
		hint == python.External("typing.ClassVar") || hint == python.External("dataclasses.KW_ONLY") {
		return false
	}
	if _, call, callScope := python.CallOf(scope.Eval(declaration.Value)); call != nil && callScope.Eval(call.Keyword("init")) == false {
		return false
	}
	return isDataclass(class) || class.Inherits("typing.TypedDict") || !strings.HasPrefix(name, "_") && name != "model_config"
}

func (c *Converter) typedDictField(scope *python.Scope, name string, hint python.Value, total bool) Field {
	field := Field{Name: name, Schema: c.schema(scope, hint), Required: total}
	for range syntax.MaxNesting {
		wrapper, args := generic(unquote(scope, hint))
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

// inputName is the key under which a pydantic model takes a field.
func (c *Converter) inputName(scope *python.Scope, declaration *syntax.AnnAssign, name string) string {
	_, extras := generic(scope.Eval(declaration.Annotation))
	for _, candidate := range append([]python.Value{scope.Eval(declaration.Value)}, extras...) {
		if callee, call, callScope := python.CallOf(candidate); isPydanticField(callee) {
			if written := cmp.Or(call.Keyword("validation_alias"), call.Keyword("alias")); written != nil {
				alias, known := callScope.Eval(written).(string)
				c.Unresolved = c.Unresolved || !known
				return cmp.Or(alias, name)
			}
		}
	}
	return name
}
