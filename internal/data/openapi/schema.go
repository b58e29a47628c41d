package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pb33f/go-yaml"
	"github.com/pb33f/libopenapi/datamodel/low"
	"github.com/pb33f/libopenapi/datamodel/low/base"

	"toolkit/internal/base/words"
)

// fill has the library read one schema, and reserves those that it contains.
func (r *reader) fill(s *Schema, node *yaml.Node) error {
	if _, isFlag := flagOf(node); isFlag || isSequence(node) && len(node.Content) == 0 {
		return nil
	}
	if !isMapping(node) {
		// A type's name often stands for a schema.
		s.addType(node.Value)
		if len(s.Types) == 0 {
			return malformed("a schema", node, "an object")
		}
		return nil
	}
	tidy, err := r.tidySchema(node)
	if err != nil {
		return err
	}
	var read base.Schema
	if err := read.Build(r.ctx, tidy, nil); err != nil {
		return err
	}
	s.Title, s.Description = read.Title.Value, read.Description.Value
	s.ReadOnly, s.WriteOnly, s.Deprecated = read.ReadOnly.Value, read.WriteOnly.Value, read.Deprecated.Value
	s.Required = texts(read.Required)
	s.setBounds(&read)
	r.fillValues(s, &read)
	s.setTypes(&read)
	r.fillParts(s, node, &read)
	return cmp.Or(r.fillProperties(s, node), r.fillDiscriminator(s, node))
}

func (s *Schema) setTypes(read *base.Schema) {
	s.Format, s.Nullable = read.Format.Value, read.Nullable.Value
	names := read.Type.Value.B
	for _, name := range names {
		s.addType(name.Value)
	}
	if len(names) == 1 && strings.EqualFold(names[0].Value, "null") {
		s.Enum = []any{nil}
	}
	if s.Format != "" || len(s.Types) > 0 && !slices.Contains(s.Types, "string") {
		return
	}
	mediaType := strings.ToLower(read.ContentMediaType.Value)
	switch encoding := strings.ToLower(read.ContentEncoding.Value); {
	case encoding == "base64":
		s.Format = "byte"
	case encoding == "binary":
		s.Format = "binary"
	case encoding == "" && mediaType != "" && !words.ContainsAny(mediaType, "text/", "json", "/xml", "+xml", "jwt"):
		s.Format = "binary"
	default:
		return
	}
	s.addType("string")
}

// addType passes over a name that it does not know, which leaves the type open.
func (s *Schema) addType(name string) {
	switch name = strings.ToLower(strings.TrimSpace(name)); name {
	case "string", "integer", "number", "boolean", "array", "object":
	case "int", "long", "int32", "int64":
		name = "integer"
	case "float", "double", "decimal":
		name = "number"
	case "bool":
		name = "boolean"
	case "file":
		name, s.Format = "string", "binary"
	case "date", "date-time", "uuid":
		name, s.Format = "string", cmp.Or(s.Format, name)
	case "null":
		s.Nullable = true
		return
	default:
		return
	}
	if !slices.Contains(s.Types, name) {
		s.Types = append(s.Types, name)
	}
}

func (s *Schema) setBounds(read *base.Schema) {
	s.Minimum, s.ExclusiveMinimum = stricter(optional[float64](read.Minimum), read.ExclusiveMinimum.Value, 1)
	s.Maximum, s.ExclusiveMaximum = stricter(optional[float64](read.Maximum), read.ExclusiveMaximum.Value, -1)
	if read.MultipleOf.Value > 0 {
		s.MultipleOf = optional[float64](read.MultipleOf)
	}
	s.MinLength, s.MaxLength = int(read.MinLength.Value), optional[int](read.MaxLength)
	s.MinItems, s.MaxItems = int(read.MinItems.Value), optional[int](read.MaxItems)
	s.MinProperties = int(read.MinProperties.Value)
	s.Pattern, s.UniqueItems = read.Pattern.Value, read.UniqueItems.Value
}

func optional[To int | float64, From int64 | float64](field low.NodeReference[From]) *To {
	if field.ValueNode == nil {
		return nil
	}
	return new(To(field.Value))
}

// stricter joins a bound with its exclusive keyword, which is a flag or another bound. The sign is -1 for a maximum.
func stricter(bound *float64, exclusive *base.SchemaDynamicValue[bool, float64], sign float64) (*float64, bool) {
	switch {
	case exclusive == nil:
		return bound, false
	case exclusive.IsA():
		return bound, exclusive.A && bound != nil
	case bound != nil && sign*(*bound-exclusive.B) > 0:
		return bound, false
	}
	return new(exclusive.B), true
}

func (r *reader) fillValues(s *Schema, read *base.Schema) {
	for _, choice := range read.Enum.Value {
		s.Enum = append(s.Enum, r.value(choice.ValueNode))
	}
	if read.Const.ValueNode != nil {
		s.Enum = []any{r.value(read.Const.ValueNode)}
	}
	s.Default = r.value(read.Default.ValueNode)
	if read.Example.ValueNode != nil {
		s.Examples = append(s.Examples, r.example(read.Example.ValueNode))
	}
	for _, example := range read.Examples.Value {
		s.Examples = append(s.Examples, r.example(example.ValueNode))
	}
}

func (r *reader) fillParts(s *Schema, node *yaml.Node, read *base.Schema) {
	parts := func(list low.NodeReference[[]low.ValueReference[*base.SchemaProxy]]) (all []*Schema) {
		for _, item := range list.Value {
			if !isNull(item.ValueNode) && !isFalse(item.ValueNode) {
				all = append(all, r.part(s, target{node: item.ValueNode}))
			}
		}
		return all
	}
	if r.member(node, refKey) != nil {
		s.AllOf = append(s.AllOf, r.part(s, r.step(node)))
	}
	if dynamic := textOf(r.member(node, "$dynamicRef")); dynamic != "" {
		s.AllOf = append(s.AllOf, r.part(s, r.resolve(r.places[node], dynamic)))
	}
	s.AllOf = append(s.AllOf, parts(read.AllOf)...)
	s.OneOf, s.AnyOf, s.PrefixItems = parts(read.OneOf), parts(read.AnyOf), parts(read.PrefixItems)

	if items := read.Items.Value; items != nil && items.IsA() {
		s.Items = r.part(s, target{node: items.A.GetValueNode()})
	} else if items != nil && !items.B {
		s.MaxItems = new(len(s.PrefixItems))
	}
	switch others := cmp.Or(read.AdditionalProperties.Value, read.UnevaluatedProperties.Value); {
	case others == nil:
	case others.IsA():
		s.Additional = r.part(s, target{node: others.A.GetValueNode()})
	case others.B:
		s.Additional = &Schema{}
	default:
		// unevaluatedProperties still allows the properties of the parts.
		s.Closed = others == read.AdditionalProperties.Value || len(s.AllOf)+len(s.OneOf)+len(s.AnyOf) == 0
	}
}

func isFalse(node *yaml.Node) bool {
	flag, ok := flagOf(node)
	return ok && !flag
}
