package apitools

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/app/contract"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/openapi"
	"toolkit/internal/data/schematext"
	"toolkit/spec"
)

// comparison holds what a tool may send against what the API takes. What the tool's schema leaves open is not judged.
type comparison struct {
	*API
	// noun is what a top-level key is called in messages.
	noun string
	// said is the nearest description in the tool's schema.
	said string
}

func (c *comparison) subject(path string) string {
	if path == "" {
		return "the body"
	}
	return "the " + c.noun + " " + path
}

func (c *comparison) value(path string, sent spec.Object, accepted *openapi.Schema) (found findings) {
	shapes := c.shapes(accepted)
	if slices.ContainsFunc(shapes, func(each *shape) bool { return typeOf(each) == "" }) {
		return nil
	}
	var offered []any
	for _, alternative := range schematext.Alternatives(sent) {
		choices := asJSON(schematext.Enum(alternative))
		offered = append(offered, choices...)
		if constant, isConstant := alternative.Lookup("const"); isConstant {
			choices = asJSON([]any{constant})
		}
		kind := alternative.Text("type")
		fitting := slices.DeleteFunc(slices.Clone(shapes), func(each *shape) bool { return !takesType(each, kind) })
		switch {
		case len(choices) > 0:
			found = append(found, c.refusedChoices(path, choices, shapes)...)
		case kind == "" || isFileSchema(alternative) && c.isFile(accepted):
		case len(fitting) == 0:
			found.add(contract.Major, "%s now takes %s, not %s", c.subject(path), typeNamesOf(shapes), kind)
		default:
			found = append(found, c.sameType(path, alternative, fitting)...)
		}
	}
	var added []any
	for _, each := range shapes {
		added = append(added, slices.DeleteFunc(slices.Clone(each.Enum), func(v any) bool { return hasValue(offered, v) })...)
	}
	if len(offered) > 0 && len(added) > 0 {
		found.add(contract.Minor, "%s also takes %s", c.subject(path), listValues(added))
	}
	return found
}

func asJSON(values []any) []any {
	decoded, _ := jsondata.Decode(jsondata.Encode(values))
	list, _ := decoded.([]any)
	return list
}

func takesType(each *shape, kind string) bool {
	return typeOf(each) == kind || kind == "integer" && typeOf(each) == "number"
}

func isFileSchema(schema spec.Object) bool {
	properties, _ := schema.Get("properties").(spec.Object)
	return properties.Get("base64") != nil
}

func typeNamesOf(shapes []*shape) string {
	var names []string
	for _, each := range shapes {
		names = appendNew(names, typeOf(each))
	}
	return strings.Join(names, " or ")
}

func listValues(values []any) string {
	const mostShown = 8
	var texts []string
	for _, value := range values {
		texts = appendNew(texts, opening(string(jsondata.Encode(value)), 40))
	}
	if len(texts) > mostShown {
		texts = append(texts[:mostShown], "and more")
	}
	return strings.Join(texts, ", ")
}

func (c *comparison) refusedChoices(path string, choices []any, shapes []*shape) (found findings) {
	refused := slices.DeleteFunc(choices, func(choice any) bool {
		return slices.ContainsFunc(shapes, func(each *shape) bool { return c.sampler().fits(each, choice) })
	})
	if len(refused) > 0 {
		found.add(contract.Major, "%s no longer takes %s", c.subject(path), listValues(refused))
	}
	return found
}

// sameType holds one member of the tool's union against the member of the API's that it fits best.
func (c *comparison) sameType(path string, sent spec.Object, shapes []*shape) findings {
	var outcomes []findings
	if sent.Text("type") == "object" && len(shapes) > 1 {
		outcomes = append(outcomes, c.object(path, sent, shapes...))
	}
	for _, each := range shapes {
		if len(outcomes) > 0 && len(outcomes[len(outcomes)-1]) == 0 {
			return nil
		}
		found := c.bounds(path, sent, each)
		isLiteral := len(each.Enum) > 0 && len(each.Enum) <= maxChoices && hasType(each.Enum[0], "string", "integer")
		inner, _ := sent.Get("items").(spec.Object)
		switch {
		case isLiteral && typeOf(each) != "number" && !strings.Contains(c.said, "One of "):
			found.add(contract.Major, "%s now takes only %s", c.subject(path), listValues(each.Enum))
		case typeOf(each) == "array":
			found = append(found, c.value(path+"[]", inner, elementOf(each))...)
		case typeOf(each) == "object":
			found = c.object(path, sent, each)
		}
		outcomes = append(outcomes, found)
	}
	return slices.MinFunc(outcomes, func(a, b findings) int { return len(a) - len(b) })
}

func (c *comparison) bounds(path string, sent spec.Object, each *shape) (found findings) {
	for _, b := range boundsOf(each) {
		sign := pick(b.isUpper(), 1.0, -1.0)
		// A bound of the tool's is as good if it is at least as tight, in either spelling.
		own := schematext.Bound(sent, b.keyword, sign*maxBound)
		if other := otherSpelling[b.keyword]; other != "" {
			own = sign * min(sign*own, sign*schematext.Bound(sent, other, sign*maxBound))
		}
		if sign*own > sign*b.limit {
			phrase := schematext.Limits(spec.Object{member(b.keyword, b.limit)})
			found.add(contract.Major, "%s is now limited: %s", c.subject(path), strings.Join(phrase, ""))
		}
	}
	return found
}

var otherSpelling = map[string]string{
	"minimum": "exclusiveMinimum", "exclusiveMinimum": "minimum",
	"maximum": "exclusiveMaximum", "exclusiveMaximum": "maximum",
}

func (c *comparison) object(path string, sent spec.Object, objects ...*shape) (found findings) {
	if sent.Get("properties") != nil {
		return c.fields(path, sent, objects...)
	}
	if values, isTyped := sent.Get("additionalProperties").(spec.Object); isTyped {
		return c.value(path+".*", values, elementOf(objects[0]))
	}
	// Of a plain dict, a model knows only what its description says.
	for _, f := range c.inputs(objects...) {
		if f.required && !strings.Contains(c.said, f.name) {
			found.add(contract.Major, "%s needs the key %s, which its description does not name", c.subject(path), f.name)
		}
	}
	return found
}

func (c *comparison) fields(path string, sent spec.Object, objects ...*shape) (found findings) {
	properties, _ := sent.Get("properties").(spec.Object)
	isAlways, inputs := schematext.Required(sent), c.inputs(objects...)
	within := func(key string) string { return strings.TrimPrefix(path+"."+key, ".") }
	for _, property := range properties {
		schema, _ := property.Value.(spec.Object)
		i := slices.IndexFunc(inputs, func(f field) bool { return f.name == property.Key })
		if i < 0 {
			found = append(found, c.unwanted(within(property.Key), property.Key, objects)...)
			continue
		}
		if inputs[i].required && !isAlways[property.Key] {
			found.add(contract.Major, "%s is now required", c.subject(within(property.Key)))
		}
		inner := *c
		inner.said = cmp.Or(schema.Text("description"), c.said)
		found = append(found, inner.value(within(property.Key), schema, inputs[i].schema)...)
	}
	for _, f := range inputs {
		if _, isSent := properties.Lookup(f.name); !isSent {
			found.add(pick(f.required, contract.Major, contract.Minor), "the %s %s %s is not sent",
				pick(f.required, "required", "optional"), c.noun, within(f.name))
		}
	}
	return found
}

// unwanted is for a key that the tool sends, and that a new tool would not.
func (c *comparison) unwanted(path, key string, objects []*shape) (found findings) {
	for _, object := range objects {
		schema := propertyOf(object, key)
		switch {
		case schema != nil && c.shapes(schema)[0].Deprecated:
			found.add(contract.Minor, "%s is deprecated", c.subject(path))
		case schema != nil && c.noun == "field":
			found.add(contract.Major, "%s is now read-only", c.subject(path))
		case schema == nil && object.Additional == nil && (len(object.Properties) > 0 || object.Closed || path == key):
			continue
		}
		return found
	}
	found.add(contract.Major, "%s is no longer in the API", c.subject(path))
	return found
}
