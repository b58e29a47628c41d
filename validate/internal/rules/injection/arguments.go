package injection

import (
	"cmp"
	"slices"

	"toolkit/internal/data/schematext"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/taint"
)

// argument is a parameter of a tool's schema, or a part of one.
type argument struct {
	name, description string
	// isFree is set if a model can put any text in it.
	isFree bool
}

// argumentAt finds what the model gives for a parameter of the tool's function, or for a part of one.
func argumentAt(t *lint.Tool, source taint.Source) argument {
	keys := source.Keys()
	own := astutil.Param(t.Entry, source.Param)
	// A handler for all tools, and **kwargs, have the arguments under their names.
	if !t.Dispatched && own != nil {
		keys = append([]string{source.Param}, keys...)
	}
	// A request that holds them has them under one of these keys.
	at := slices.IndexFunc(keys, func(key string) bool { return key == "arguments" || key == "input" })
	if t.Dispatched && at >= 0 && at+1 < len(keys) {
		keys = keys[at+1:]
	}
	if len(keys) == 0 || own != nil && astutil.HasWord(own.Annotation, "validator") {
		return argument{}
	}
	for _, param := range t.Params {
		field := t.Field(param.Name)
		if keys[0] != param.Name && (field == nil || keys[0] != field.Aliased) {
			continue
		}
		if field != nil && (isValidated(t.Input, param.Name) || hasValidatedPart(field.Type, keys[1:])) {
			break
		}
		found := argument{name: param.Name}
		found.isFree = found.follow(schematext.Resolve(t.InputSchema, param.Schema), keys[1:])
		return found
	}
	return argument{}
}

// follow goes into a schema by some keys, and reports whether any text is allowed there.
func (a *argument) follow(schema spec.Object, keys []string) bool {
	a.description = cmp.Or(schema.Text("description"), a.description)
	if isNarrowed(schema) {
		return false
	}
	return slices.ContainsFunc(schematext.Alternatives(schema), func(one spec.Object) bool {
		properties, _ := one.Get("properties").(spec.Object)
		switch kind := one.Text("type"); {
		case isNarrowed(one) || one.Get("$ref") != nil:
			return false
		case kind == "string" || kind == "" && properties == nil:
			return !slices.ContainsFunc(keys, func(key string) bool { return key != taint.AnyKey && kind == "string" })
		case kind == "array":
			items, _ := one.Get("items").(spec.Object)
			return a.follow(items, keys[min(1, len(keys)):])
		case len(keys) > 0 && properties.Get(keys[0]) != nil:
			inner, _ := properties.Get(keys[0]).(spec.Object)
			a.name += "." + keys[0]
			return a.follow(inner, keys[1:])
		default:
			return kind == "object" && len(properties) == 0
		}
	})
}

func isNarrowed(schema spec.Object) bool {
	return schema.Get("enum") != nil || schema.Get("const") != nil || schema.Get("pattern") != nil ||
		slices.Contains([]string{"uuid", "uuid4", "date", "date-time", "time", "duration", "ipv4", "ipv6", "ipvanyaddress"},
			schema.Text("format"))
}

// isValidated reports whether a model's class has code of its own that may check a field.
func isValidated(record *hints.Record, field string) bool {
	if record.Class == nil {
		return false
	}
	return taint.HasValidator(record.Class) && astutil.Contains(record.Class.Def, func(def *syntax.FunctionDef) bool {
		return slices.ContainsFunc(def.Decorators, func(decorator syntax.Expr) bool {
			return astutil.HasIdentifier(decorator, field, "*", "model_validator", "root_validator")
		})
	}) || astutil.HasWord(astutil.Annotation(record.Class, field), "validator")
}

func hasValidatedPart(hint *hints.Type, keys []string) bool {
	if hint.Record != nil {
		return slices.ContainsFunc(keys, func(key string) bool { return isValidated(hint.Record, key) })
	}
	return slices.ContainsFunc(hint.Args, func(inner *hints.Type) bool { return hasValidatedPart(inner, keys) })
}
