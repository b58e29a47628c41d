package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pb33f/go-yaml"
	"github.com/pb33f/libopenapi/datamodel/low/base"
)

func (r *reader) fillProperties(s *Schema, node *yaml.Node) error {
	// The model has no conditions, so the properties that depend on one are optional.
	branches := []*yaml.Node{r.member(node, "then"), r.member(node, "else")}
	for _, dependent := range members(r.member(node, "dependentSchemas")) {
		branches = append(branches, dependent)
	}
	owners := []*yaml.Node{node}
	for _, branch := range branches {
		owner, err := r.follow(branch)
		if err != nil {
			return err
		}
		owners = append(owners, owner)
	}
	has := map[string]bool{}
	for i, owner := range owners {
		properties, err := r.childMapping(owner, "properties")
		if err != nil {
			return err
		}
		if properties == nil {
			continue
		}
		if err := r.spend(len(properties.Content) / 2); err != nil {
			return err
		}
		for name, value := range members(properties) {
			if !has[name] {
				r.addProperty(s, name, value, i == 0)
			}
			has[name] = true
		}
	}
	required := map[string]bool{}
	s.Required = slices.DeleteFunc(s.Required, func(name string) bool {
		repeated := required[name]
		required[name] = true
		return repeated
	})
	return r.fillPatterns(s, node)
}

func (r *reader) addProperty(s *Schema, name string, node *yaml.Node, mayBeRequired bool) {
	switch {
	case name == "required" && isSequence(node):
		// The object's own list, indented too far.
		for _, item := range node.Content {
			s.Required = append(s.Required, item.Value)
		}
		return
	case isFalse(node), isExtension(name) && !isMapping(node):
		return
	}
	if required, _ := flagOf(r.member(node, "required")); required && mayBeRequired {
		s.Required = append(s.Required, name)
	}
	// A read-only property is in no request, so it breaks none.
	if readOnly, _ := flagOf(r.member(node, "readOnly")); readOnly {
		property := r.reserve(target{node: node})
		property.ReadOnly = true
		s.Properties = append(s.Properties, Property{name, property})
		return
	}
	s.Properties = append(s.Properties, Property{name, r.part(s, target{node: node})})
}

// fillPatterns counts the properties that match a pattern among the additional ones.
func (r *reader) fillPatterns(s *Schema, node *yaml.Node) error {
	patterns, err := r.childMapping(node, "patternProperties")
	var choices []*Schema
	for pattern, value := range members(patterns) {
		if !isFalse(value) && !strings.HasPrefix(pattern, "^x-") {
			choices = append(choices, r.part(s, target{node: value}))
		}
	}
	if len(choices) == 0 {
		return err
	}
	if s.Additional != nil {
		choices = append(choices, s.Additional)
	}
	s.Additional, s.Closed = choices[0], false
	if len(choices) > 1 {
		s.Additional = &Schema{AnyOf: choices}
	}
	return r.spend(len(choices))
}

func (r *reader) fillDiscriminator(s *Schema, node *yaml.Node) error {
	written := r.member(node, "discriminator")
	if !isMapping(written) {
		s.Discriminator = textOf(written)
		return nil
	}
	read, written, err := object[base.Discriminator](r, written, "the discriminator")
	if err != nil || read.PropertyName.Value == "" {
		return err
	}
	s.Discriminator = read.PropertyName.Value
	at := r.places[written]
	for value, entry := range members(r.member(written, "mapping")) {
		if err := r.spend(1); err != nil {
			return err
		}
		found := r.mapped(cmp.Or(at, place{file: r.main}), entry)
		if found.err != nil {
			continue
		}
		if s.Mapping == nil {
			s.Mapping = map[*Schema]string{}
		}
		if schema := r.reserve(found); s.Mapping[schema] == "" && value != schema.Name {
			s.Mapping[schema] = value
		}
	}
	return nil
}

// mapped finds what a discriminator's entry stands for. That is a schema's name, or else a reference.
func (r *reader) mapped(at place, entry *yaml.Node) target {
	if r.member(entry, refKey) != nil {
		return r.step(entry)
	}
	if named := r.resolve(place{file: r.main}, "#/components/schemas/"+entry.Value); named.err == nil {
		return named
	}
	return r.resolve(at, entry.Value)
}
