package strands

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/data/schematext"
	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python/docstring"
	"toolkit/internal/python/hints"
	"toolkit/spec"
)

var (
	droppedHeadings = []string{"args", "arguments", "parameters", "param", "params"}
	keptHeadings    = []string{
		"returns", "return", "yields", "yield", "raises", "raise", "except", "exceptions", "examples", "example", "note",
		"notes", "see also", "seealso", "references", "ref",
	}
)

// SplitDocstring gives the lines that are the description, and those that Strands drops: all from a heading such as
// Args: up to the next heading that it knows.
func SplitDocstring(cleaned string) (kept, dropped []string) {
	drops := false
	for line := range strings.SplitSeq(strings.TrimSpace(cleaned), "\n") {
		if heading, _, found := strings.Cut(strings.ToLower(strings.TrimSpace(line)), ":"); found {
			drops = slices.Contains(droppedHeadings, heading) || drops && !slices.Contains(keptHeadings, heading)
		}
		if drops {
			dropped = append(dropped, line)
		} else {
			kept = append(kept, line)
		}
	}
	return kept, dropped
}

func readDocstring(written string) docstring.Doc {
	doc := docstring.Auto(written)
	kept, _ := SplitDocstring(doc.Description)
	doc.Description = strings.TrimSpace(strings.Join(kept, "\n"))
	return doc
}

var schemaWriter = functiontools.Pydantic{
	Fields:     []functiontools.FieldEdit{describeFields},
	Transforms: []functiontools.Transform{simplify, fillIn},
	References: true,
}

func send(r *functiontools.Reading) framework.Sent {
	sent := schemaWriter.Send(r)
	if !r.Dispatched && r.Entry != nil && r.Use.Option("description") == nil {
		sent.Description = cmp.Or(sent.Description, r.Entry.Def.Name.ID)
	}
	return sent
}

// describeFields keeps only the text of a parameter's own Annotated, so that a PositiveInt is any int.
func describeFields(r *functiontools.Reading, model *hints.Record) {
	for i := range model.Fields {
		field := &model.Fields[i]
		name := cmp.Or(field.Aliased, field.Name)
		field.Description = cmp.Or(field.Description, field.Type.Prose, r.Parsed.Params[name], "Parameter "+name)
		field.Type = new(*field.Type)
		field.Type.Details = hints.Details{DescriptionUnknown: field.Type.DescriptionUnknown}
	}
}

// simplify follows what @tool does to the schema of a signature. It does not reach $defs, or the items of a list.
func simplify(r *functiontools.Reading, root spec.Object) spec.Object {
	if r.Input == nil || !r.Input.OfFunction {
		return root
	}
	required := schematext.Required(root)
	return editProperties(root.Without("additionalProperties"), func(name string, property spec.Object) spec.Object {
		// The writer puts null last.
		members, _ := property.Get("anyOf").([]any)
		if len(members) == 2 && members[1].(spec.Object).Text("type") == "null" && !required[name] {
			property = property.Without("anyOf")
			for _, member := range members[0].(spec.Object) {
				property = property.With(member.Key, member.Value)
			}
		}
		return property.Without("title", "additionalProperties")
	})
}

// fillIn follows the agent's registry, which gives a type and a description to each property that lacks one.
func fillIn(_ *functiontools.Reading, root spec.Object) spec.Object { return fillObject(root, true) }

func fillObject(object spec.Object, isRoot bool) spec.Object {
	object = withDefault(withDefault(object, "type", "object"), "required", []any{})
	return editProperties(object, func(name string, property spec.Object) spec.Object {
		has := func(key string) bool { return property.Get(key) != nil }
		switch {
		case property.Text("type") == "object" && has("properties"):
			property = fillObject(property, false)
			if !isRoot {
				return property
			}
		case has("$ref"):
			return property
		case !slices.ContainsFunc([]string{"anyOf", "oneOf", "allOf", "not"}, has):
			property = withDefault(property, "type", "string")
		}
		return withDefault(property, "description", "Property "+name)
	})
}

func editProperties(object spec.Object, edit func(name string, property spec.Object) spec.Object) spec.Object {
	edited := spec.Object{}
	properties, _ := object.Get("properties").(spec.Object)
	for _, member := range properties {
		property, _ := member.Value.(spec.Object)
		edited = append(edited, spec.Member{Key: member.Key, Value: edit(member.Key, property)})
	}
	return object.With("properties", edited)
}

func withDefault(object spec.Object, key string, value any) spec.Object {
	if _, has := object.Lookup(key); has {
		return object
	}
	return object.With(key, value)
}
