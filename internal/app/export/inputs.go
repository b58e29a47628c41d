package export

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"toolkit/internal/data/schematext"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/spec"
)

// This file puts a tool's input in the form of each framework that does not take its JSON Schema as it is.

func (p *plan) describeAsModel(w *wrapper, base string) {
	p.loseModelDetails(w)
	p.models.root = w.Schema
	p.setInput(w, base, p.models.fields(w.Schema))
}

func (p *plan) setInput(w *wrapper, base string, fields []field) {
	w.Input = p.names.claim(strings.TrimSuffix(w.Class, "Tool") + "Input")
	w.Models = p.models.flush() + classText(w.Input, baseFor(w.Schema, base), fields)
}

func (p *plan) loseModelDetails(w *wrapper) {
	p.loseKwargs(w)
	p.loseWhere(w, hasKeyword("uniqueItems"), "%s is sent a set as a list, which may have repeats")
	p.loseWhere(w, isMixedTuple, "%s is sent a tuple as a list of its length, with no type for each place")
}

func describeForCrewAI(p *plan, w *wrapper) {
	p.models.isStrict = true
	p.describeAsModel(w, "Arguments")
	p.loseWhere(w, isOpenObject, "%s allows no dict, so the model is asked for JSON text")
	p.loseWhere(w, isUntyped, "%s needs a type, so for a value of any type the model may send text, a number or a boolean")
	p.loseWhere(w, hasKeyword("$ref"), "%s cuts a schema off where it contains itself")
	p.loseWhere(w, hasKeyword("default"), "%s sends no default, so the model is allowed null in its place")
}

func describeForLlamaIndex(p *plan, w *wrapper) {
	const longest = 1024
	p.describeAsModel(w, "BaseModel")
	if len([]rune(w.Description)) > longest {
		p.lose(w.Name, "LlamaIndex refuses to send OpenAI a description of over %d characters", longest)
	}
}

func describeForFastMCP(p *plan, w *wrapper) {
	p.loseModelDetails(w)
	p.models.root = w.Schema
	var lines []string
	arguments := group{opening: "{", closing: "}"}
	for _, f := range p.models.fields(w.Schema) {
		if _, isMutable := asGroup(f.fallback); isMutable {
			f.details = f.details.with("json_schema_extra", spec.Object{}.With("default", f.fallback))
			f.isLeftOut = true
		}
		ending := ","
		if f.isLeftOut {
			f.details = f.details.with("default_factory", code("_left_out"))
		} else if f.isOptional {
			ending = " = " + flat(f.fallback) + ","
		}
		var hint any = code(f.hint)
		if len(f.details.items) > 0 {
			hint = subscript("Annotated", hint, f.details)
		}
		lines = append(lines, layOut(1, f.name+": ", hint, ending))
		arguments.items = append(arguments.items, item{python.Quote(f.key) + ": ", code(f.name)})
	}
	if lines != nil {
		w.Parameters = "\n" + oneIndent + "*,\n" + strings.Join(lines, "\n") + "\n"
	}
	w.Arguments, w.Models = arguments, p.models.flush()
}

// describeForAnyModel does without the keywords for which Gemini would refuse the whole request.
func describeForAnyModel(p *plan, w *wrapper) {
	p.loseWhere(w, isMixedTuple,
		"%s may be used with Gemini, so a tuple is sent as a list of its length, with no type for each place")
	p.loseWhere(w, func(schema spec.Object) bool {
		return (schema.Get("exclusiveMinimum") != nil || schema.Get("exclusiveMaximum") != nil) && !isInteger(schema)
	}, "%s may be used with Gemini, so gt and lt are sent as minimum and maximum")
	w.Schema = hints.Rewrite(w.Schema, func(_ string, schema spec.Object) (spec.Object, bool) {
		if places := placesOf(schema); places != nil {
			schema = schema.With("items", hints.AnyOf(places))
		}
		schema = withInclusive(schema, "exclusiveMinimum", "minimum", 1)
		return withInclusive(schema, "exclusiveMaximum", "maximum", -1).Without("prefixItems"), true
	})
}

// placesOf lists the different schemas of a tuple's places.
func placesOf(schema spec.Object) (distinct []any) {
	places, _ := schema.Get("prefixItems").([]any)
	for _, place := range places {
		if !slices.ContainsFunc(distinct, func(other any) bool { return reflect.DeepEqual(other, place) }) {
			distinct = append(distinct, place)
		}
	}
	return distinct
}

func isMixedTuple(schema spec.Object) bool { return len(placesOf(schema)) > 1 }

func isInteger(schema spec.Object) bool { return unwrapOptional(schema).Text("type") == "integer" }

func withInclusive(schema spec.Object, exclusive, inclusive string, step int64) spec.Object {
	limit := schema.Get(exclusive)
	if limit == nil {
		return schema
	}
	if whole, isWhole := limit.(int64); isWhole && isInteger(schema) {
		limit = whole + step
	}
	return schema.Without(exclusive).With(inclusive, limit)
}

func describeForStrands(p *plan, w *wrapper) {
	describeForAnyModel(p, w)
	for _, param := range w.source.Params {
		if isUntyped(param.Schema) {
			p.lose(w.Name+"."+param.Name, "Strands sends a value of any type as a string")
		}
	}
}

// selfContained gives a parameter's schema with no references, for a framework that sends no definitions.
func (p *plan) selfContained(w *wrapper) (properties spec.Object) {
	p.loseKwargs(w)
	p.loseWhere(w, hasKeyword("$ref"), "%s is sent a plain object where a schema contains itself")
	return propertiesOf(hints.Rewrite(w.Schema, func(_ string, schema spec.Object) (spec.Object, bool) {
		if schema.Get("$ref") != nil {
			return schema.Without("$ref").With("type", "object"), false
		}
		return schema, true
	}))
}

// withoutNull gives the members of a union other than null, or else the schema itself.
func withoutNull(schema spec.Object) (members []spec.Object) {
	all, isUnion := schema.Get("anyOf").([]any)
	if !isUnion {
		return []spec.Object{schema}
	}
	for _, member := range all {
		if member, _ := member.(spec.Object); member.Text("type") != "null" {
			members = append(members, member)
		}
	}
	return members
}

// unwrapOptional makes T of "T or null".
func unwrapOptional(schema spec.Object) spec.Object {
	members := withoutNull(schema)
	if len(members) != 1 || schema.Get("anyOf") == nil {
		return schema
	}
	merged := members[0]
	for _, member := range schema.Without("anyOf") {
		merged = merged.With(member.Key, member.Value)
	}
	return merged
}

// describeForSmolagents makes its inputs, in which a union is a list of types and "nullable" means optional.
func describeForSmolagents(p *plan, w *wrapper) {
	describeForAnyModel(p, w)
	inputs, required := spec.Object{}, schematext.Required(w.Schema)
	for _, property := range p.selfContained(w) {
		declared, _ := property.Value.(spec.Object)
		schema, place := unwrapOptional(declared), w.Name+"."+property.Key
		var kinds []any
		for _, member := range withoutNull(schema) {
			kind := cmp.Or(member.Text("type"), "any")
			if !slices.Contains(kinds, any(kind)) {
				kinds = append(kinds, kind)
			}
			if schema.Get("anyOf") != nil && len(member) > 1 {
				p.lose(place, "smolagents sends only the types of a union, and not their fields, choices or limits")
			}
			if items := member.Get("items"); items != nil {
				schema = schema.With("items", items)
			}
		}
		var kind any = kinds
		switch {
		case slices.Contains(kinds, "any"):
			kind = "any"
			p.lose(place, "smolagents sends a value of any type as a string")
		case len(kinds) == 1:
			kind = kinds[0]
		case slices.Contains(kinds, "number") && !slices.Contains(kinds, "integer"):
			kind = append(kinds, "integer") // In a list of types, smolagents takes no whole number for a number.
		}
		input := spec.Object{}.With("type", kind).With("description", schema.Text("description"))
		input = append(input, schema.Without("type", "description", "anyOf")...)
		if required[property.Key] && schematext.Nullable(declared) {
			p.lose(place, "smolagents takes a parameter that may be null for an optional one")
		}
		if !required[property.Key] || schematext.Nullable(declared) {
			input = input.With("nullable", true)
		}
		inputs = append(inputs, spec.Member{Key: property.Key, Value: input})
	}
	w.Schema = inputs
}

// describeForSuperAGI makes a pydantic 1 model. Only a field's own schema is put in the prompt, so what is inside a
// value goes in the field's extra keywords. The bridge checks it, since pydantic 1 would change a value to fit a union.
func describeForSuperAGI(p *plan, w *wrapper) {
	var fields []field
	taken, required, properties := fieldNames(), schematext.Required(w.Schema), p.selfContained(w)
	for _, property := range properties {
		declared, _ := property.Value.(spec.Object)
		schema := p.withValueKept(w, property.Key, unwrapOptional(declared))
		f := field{
			name: fieldName(property.Key, taken, properties), isOptional: !required[property.Key], details: callOf("Field"),
			fallback: schema.Get("default"), hint: "Any",
		}
		if !f.isOptional {
			f.details = callOf("Field", code("..."))
		}
		if f.name != property.Key {
			f.details = f.details.with("alias", property.Key)
		}
		kind := schema.Text("type")
		loose := map[string]string{"array": "list[Any]", "object": "Mapping[str, Any]"}
		if hint := cmp.Or(scalarHints[kind], loose[kind]); hint != "" {
			f.hint = hint
		}
		if f.isOptional || schematext.Nullable(declared) {
			f.hint = orNone(f.hint)
		}
		// pydantic 1 matches only from the start.
		if pattern := schema.Text("pattern"); kind == "string" && strings.HasPrefix(pattern, "^") {
			f.details = f.details.with("regex", pattern)
		} else if pattern != "" {
			p.lose(w.Name+"."+property.Key, "SuperAGI is not sent a pattern unless that starts with ^")
		}
		for _, member := range schema.Without("type", "default", "pattern") {
			f.details = f.details.with(member.Key, member.Value)
		}
		fields = append(fields, f)
	}
	p.setInput(w, "Arguments", fields)
}

// withValueKept asks for JSON text in place of an object with a field called value, of which SuperAGI would pass on
// only that field. The bridge reads the text, unless the parameter may be text itself.
func (p *plan) withValueKept(w *wrapper, name string, schema spec.Object) spec.Object {
	const cause = `SuperAGI passes only the "value" of an object that has one, `
	members := withoutNull(schema)
	if !slices.ContainsFunc(members, func(member spec.Object) bool { return propertiesOf(member).Get("value") != nil }) {
		return schema
	}
	if slices.ContainsFunc(members, func(member spec.Object) bool { return member.Text("type") == "string" }) {
		p.lose(w.Name+"."+name, cause+"so the function gets just that")
		return schema
	}
	p.lose(w.Name+"."+name, cause+"so the model is asked for JSON text")
	w.asText = append(w.asText, name)
	return spec.Object{}.With("type", "string").
		With("description", strings.TrimSpace(schema.Text("description")+" Write it as JSON, in a string.")).
		With("contentSchema", schema.Without("description"))
}
