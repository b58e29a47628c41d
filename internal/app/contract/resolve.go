package contract

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"toolkit/internal/python/hints"
	"toolkit/spec"
)

// This file brings the many ways to write one schema to one form.

// maxNesting bounds references and unions that lead only to more of them.
const maxNesting = 32

// resolve replaces a $ref by the schema that it stands for, and joins the members of an allOf where it can. A $ref that
// leads nowhere is marked as external.
func (s side) resolve(schema spec.Object) spec.Object {
	return s.resolveWithin(schema, new(maxNesting*maxNesting))
}

func (s side) resolveWithin(schema spec.Object, steps *int) spec.Object {
	for target := schema.Text("$ref"); target != ""; target = schema.Text("$ref") {
		*steps--
		inner, isFound := s.lookUp(target)
		if !isFound || *steps < 0 {
			return schema.Without("$ref").With(hints.External, target)
		}
		schema = overlay(inner, schema, "$ref")
	}
	members, isJoined := schema.Get("allOf").([]any)
	joined := spec.Object{}
	for i := 0; isJoined && i < len(members); i++ {
		joined, isJoined = conjoin(joined, s.resolveWithin(schemaOf(members[i]), steps))
	}
	if isJoined {
		joined, isJoined = conjoin(joined, schema.Without("allOf"))
	}
	if isJoined {
		schema = joined
	}
	return modernize(schema)
}

// lookUp follows a JSON pointer from the root.
func (s side) lookUp(target string) (spec.Object, bool) {
	pointer, isLocal := strings.CutPrefix(target, "#")
	if decoded, err := url.PathUnescape(pointer); err == nil {
		pointer = decoded
	}
	steps := strings.Split(pointer, "/")
	if !isLocal || steps[0] != "" {
		return nil, false
	}
	var at any = s.root
	for _, step := range steps[1:] {
		list, _ := at.([]any)
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(list) {
			at = list[i]
		} else {
			at = objectOf(at).Get(strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~"))
		}
	}
	return schemaOf(at), at != nil
}

// schemaOf also takes true, which allows anything, and false, which allows nothing.
func schemaOf(value any) spec.Object {
	if value == false {
		return spec.Object{{Key: "enum", Value: []any{}}}
	}
	return objectOf(value)
}

// overlay copies the outer schema's keywords onto the inner one, except those named.
func overlay(inner, outer spec.Object, except ...string) spec.Object {
	for _, member := range outer {
		if !slices.Contains(except, member.Key) {
			inner = inner.With(member.Key, member.Value)
		}
	}
	return inner
}

// conjoin writes two schemas that both apply as one. It fails if they give a keyword different values.
func conjoin(a, b spec.Object) (spec.Object, bool) {
	for _, member := range b {
		own, isShared := a.Lookup(member.Key)
		switch {
		case !isShared || equalJSON(own, member.Value):
		case member.Key == "required":
			mine, _ := own.([]any)
			theirs, _ := member.Value.([]any)
			member.Value = slices.Concat(mine, theirs)
		case member.Key == "properties":
			properties := objectOf(own)
			for _, property := range objectOf(member.Value) {
				if mine, has := properties.Lookup(property.Key); has && !equalJSON(mine, property.Value) {
					property.Value = spec.Object{{Key: "allOf", Value: []any{mine, property.Value}}}
				}
				properties = properties.With(property.Key, property.Value)
			}
			member.Value = properties
		case !slices.Contains([]string{"title", "description", "default", "examples"}, member.Key):
			return nil, false
		}
		a = a.With(member.Key, member.Value)
	}
	return a, true
}

// maxSafeInteger is the bound that zod gives every integer.
const maxSafeInteger = 1<<53 - 1

// modernize rewrites what older drafts and some libraries spell in their own ways.
func modernize(schema spec.Object) spec.Object {
	if not, has := schema.Lookup("not"); has && isNothing(spec.Object{{Key: "not", Value: not}}) {
		return schemaOf(false)
	}
	if name := schema.Text("type"); name != strings.ToLower(name) { // Gemini's are in capitals.
		schema = schema.With("type", strings.ToLower(name))
	}
	if fixed, isTuple := schema.Get("items").([]any); isTuple {
		schema = schema.With("prefixItems", fixed).With("items", schema.Get("additionalItems"))
	}
	if isNothing(schema.Get("additionalProperties")) {
		schema = schema.With("additionalProperties", false)
	}
	if names := schema.Get("propertyNames"); names != nil && equalJSON(names, hints.Typed("string")) {
		schema = schema.Without("propertyNames")
	}
	for _, l := range limits[:2] {
		if schema.Get(l.exclusive) == true {
			schema = schema.With(l.exclusive, schema.Get(l.inclusive))
		}
		if bound := schema.Get(l.inclusive); bound != nil && equalJSON(bound, -int64(l.sign)*maxSafeInteger) {
			schema = schema.Without(l.inclusive)
		}
	}
	return schema
}

// isNothing recognises {"not": {}}, which stands for false.
func isNothing(schema any) bool {
	not := objectOf(schema).Get("not")
	inner, isObject := not.(spec.Object)
	return not == true || isObject && len(inner) == 0
}

// hasReference reports whether a schema, or one of its alternatives, is a $ref.
func hasReference(schema spec.Object) bool {
	for _, keyword := range []string{"anyOf", "oneOf", "allOf"} {
		members, _ := schema.Get(keyword).([]any)
		if slices.ContainsFunc(members, func(member any) bool { return hasReference(objectOf(member)) }) {
			return true
		}
	}
	return schema.Get("$ref") != nil
}

// withTargets lists a value and all that its references lead to, so that two values can be told apart as wholes.
func (s side) withTargets(value any) []any {
	found, seen := []any{value}, map[string]bool{"": true}
	var visit func(any)
	visit = func(value any) {
		list, _ := value.([]any)
		for _, item := range list {
			visit(item)
		}
		for _, member := range objectOf(value) {
			visit(member.Value)
		}
		if target := objectOf(value).Text("$ref"); !seen[target] {
			seen[target] = true
			inner, _ := s.lookUp(target)
			found = append(found, inner)
		}
	}
	for i := 0; i < len(found); i++ {
		visit(found[i])
	}
	return found
}
