package apitools

import (
	"slices"

	"toolkit/internal/data/schematext"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// This file works out, as JSON Schema, what a call of request() may send.

// sentField is one entry of a dict that is given to request().
type sentField struct {
	key string
	// variable is the parameter that fills it, or "".
	variable string
	// schema is empty if the value is computed.
	schema spec.Object
	// isAlways is set unless the entry may be left out.
	isAlways bool
	// styled is as styledOptions gives it. It is nil if the value is computed.
	styled map[string]string
}

// sentFields takes a dict that is written out, or nil for none. Its ** entries are taken to be a body's other fields
// if they come from one parameter.
func (c *requestCall) sentFields(expr syntax.Expr) (fields []sentField, isKnown bool) {
	dict, isDict := expr.(*syntax.Dict)
	if !isDict {
		return nil, expr == nil
	}
	for i, key := range dict.Keys {
		if either, isOr := dict.Values[i].(*syntax.BoolOp); key == nil && isOr && c.param(either.Values[0]) != nil {
			continue
		}
		text, isText := c.function.Body().Eval(key).(string)
		if key == nil || !isText {
			return nil, false
		}
		fields = append(fields, c.sentField(text, dict.Values[i]))
	}
	return fields, true
}

func (c *requestCall) sentField(key string, value syntax.Expr) sentField {
	f := sentField{key: key, isAlways: true, styled: map[string]string{}}
	if call, isCall := value.(*syntax.Call); isCall && syntax.LastName(call.Func) == "Styled" {
		value = call.Argument(0, "value")
		for position, name := range []string{"style", "explode", "allow_reserved", "media_type"} {
			if option := call.Argument(position+1, name); option != nil {
				f.styled[name] = pyValue(c.function.Body().Eval(option))
			}
		}
	}
	var isKnown bool
	if f.schema, isKnown = c.sentValue(value); !isKnown {
		f.styled = nil
	}
	if param := c.param(value); param != nil {
		f.variable = param.Name
		f.isAlways = param.Required || param.Schema.Get("default") != nil
	}
	return f
}

// sentValue gives an empty schema for a value that is computed.
func (c *requestCall) sentValue(expr syntax.Expr) (schema spec.Object, isKnown bool) {
	if param := c.param(expr); param != nil {
		return schematext.Resolve(c.tool.InputSchema, param.Schema), true
	}
	if fields, isKnown := c.sentFields(expr); isKnown {
		return objectOf(fields), true
	}
	switch value := c.function.Body().Eval(expr).(type) {
	case string, bool, int64:
		return spec.Object{member("const", value)}, true
	}
	return spec.Object{}, false
}

// param gives the tool's parameter that an expression is, or nil. One that the function sets anew is not the same.
func (c *requestCall) param(expr syntax.Expr) *spec.Param {
	name, isName := expr.(*syntax.Name)
	if !isName || c.tool == nil {
		return nil
	}
	_, isUntouched := c.function.Body().Eval(name).(python.Parameter)
	i := slices.IndexFunc(c.tool.Params, func(param spec.Param) bool { return param.Name == name.ID })
	if i < 0 || !isUntouched {
		return nil
	}
	return &c.tool.Params[i]
}

func objectOf(fields []sentField) spec.Object {
	properties, required := spec.Object{}, []any{}
	for _, f := range fields {
		properties = append(properties, member(f.key, f.schema))
		if f.isAlways {
			required = append(required, f.key)
		}
	}
	return spec.Object{member("type", "object"), member("properties", properties), member("required", required)}
}
