package openaiagents

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/spec"
)

// StrictRule names the lint rule for what the SDK cannot make strict.
const StrictRule = "openai-agents-strict"

var schemaWriter = functiontools.Pydantic{Fields: []functiontools.FieldEdit{describeFields}, References: true}

// describeFields prefers the docstring to bare text in Annotated, and both to a Field's description.
func describeFields(r *functiontools.Reading, model *hints.Record) {
	readsAnnotatedField := r.Source.Pin(Package, r.Use.Site.Module).AtLeast("0.8.2")
	for i := range model.Fields {
		field := &model.Fields[i]
		field.Description = cmp.Or(r.Parsed.Params[cmp.Or(field.Aliased, field.Name)], field.Type.Prose, field.Description)
		if model.OfFunction && !readsAnnotatedField {
			field.Type = new(*field.Type)
			field.Type.Details = hints.Details{}
		}
	}
}

// strictMode says whether a tool is strict, as it is by default, and whether that is known.
func strictMode(r *functiontools.Reading) (isStrict, isKnown bool) {
	given := cmp.Or(r.Use.Option("strict_mode"), r.Use.Option("strict_json_schema"))
	_, isBool := given.(bool)
	return given != false, isBool || given == nil && !r.Use.Open
}

func send(r *functiontools.Reading) framework.Sent {
	sent := schemaWriter.Send(r)
	if !r.Dispatched {
		sent.Schema = sent.Schema.With("title", r.ModelName+"_args")
	} else if given, _ := r.Use.Option("params_json_schema").(*python.Dict); given != nil && len(r.InputSchema) == 0 {
		sent.Schema = framework.NoParameters()
	}
	isStrict, isKnown := strictMode(r)
	switch {
	case slices.ContainsFunc(r.Remarks, func(remark framework.Remark) bool { return remark.Rule == StrictRule }):
		sent.Schema, sent.Dropped = nil, []string{"everything: the schema cannot be made strict, so the tool is never made"}
	case !isKnown:
		sent.Unresolved = true
	case isStrict:
		strict, isExact := makeStrict(sent.Schema)
		sent.Schema, sent.Strict, sent.StrictByChoice = strict, true, true
		sent.Unresolved = sent.Unresolved || !isExact
	}
	return sent
}

// isPassedOver reports whether the SDK leaves the schemas under a keyword as they are in strict mode.
func isPassedOver(keyword string) bool {
	return keyword == "prefixItems" || keyword == "additionalProperties"
}

// maxInlined is reached only by a class that contains itself.
const maxInlined = 200

// makeStrict closes each object and requires all its properties. A reference with anything beside it is written out.
func makeStrict(root spec.Object) (strict spec.Object, isExact bool) {
	definitions, _ := root.Get("$defs").(spec.Object)
	inlined, hasAllOf := 0, false
	strict = hints.Rewrite(root, func(keyword string, schema spec.Object) (spec.Object, bool) {
		if isPassedOver(keyword) {
			return schema, false
		}
		if schema.Get("default") == nil {
			schema = schema.Without("default")
		}
		target, isReference := definitions.Get(strings.TrimPrefix(schema.Text("$ref"), "#/$defs/")).(spec.Object)
		if isReference && len(schema) > 1 && inlined < maxInlined {
			inlined++
			for _, own := range schema.Without("$ref") {
				target = target.With(own.Key, own.Value)
			}
			schema = target
		}
		if choices, ok := schema.Get("oneOf").([]any); ok {
			others, _ := schema.Get("anyOf").([]any)
			schema = schema.Without("oneOf").With("anyOf", slices.Concat(others, choices))
		}
		hasAllOf = hasAllOf || schema.Get("allOf") != nil
		return closeObject(schema), true
	})
	if inlined == maxInlined {
		return root, false
	}
	return strict, !hasAllOf
}

func closeObject(schema spec.Object) spec.Object {
	if properties, ok := schema.Get("properties").(spec.Object); ok {
		names := []any{}
		for _, property := range properties {
			names = append(names, property.Key)
		}
		schema = schema.With("required", names).With("type", cmp.Or[any](schema.Get("type"), "object"))
	}
	if types, _ := schema.Get("type").([]any); schema.Text("type") == "object" || slices.Contains(types, "object") {
		return schema.With("additionalProperties", false)
	}
	return schema
}

// remarkOnOpenObjects notes each part of a strict tool's input that takes any keys, for which the SDK raises an error.
func remarkOnOpenObjects(r *functiontools.Reading) {
	isStrict, isKnown := strictMode(r)
	if !isStrict || !isKnown || r.Wrappers.Replaced || r.Use.Wrapped {
		return
	}
	remark := func(at spec.Location, what string) {
		message := what + " takes a dict with any keys, which strict mode does not allow"
		r.Remarks = append(r.Remarks, framework.Remark{Rule: StrictRule, Location: at, Message: message})
	}
	for i, param := range r.Params {
		schema := param.Schema
		if r.Input != nil {
			schema = (&hints.Pydantic{References: true}).Root(&hints.Record{Fields: r.Input.Fields[i : i+1]})
		}
		if hasOpenObject(schema) {
			remark(param.Location, "the parameter "+param.Name+" of "+r.Name)
		}
	}
	allowsExtra := r.Input != nil && r.Input.Extra == "allow"
	if allowsExtra || r.Input == nil && hasOpenObject(r.InputSchema.Without("properties")) {
		remark(r.Location, "the schema of "+r.Name)
	}
}

func hasOpenObject(root spec.Object) (found bool) {
	hints.Rewrite(root, func(keyword string, schema spec.Object) (spec.Object, bool) {
		if isPassedOver(keyword) {
			return schema, false
		}
		others := schema.Get("additionalProperties")
		found = found || others != nil && others != false
		return schema, true
	})
	return found
}
