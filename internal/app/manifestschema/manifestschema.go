// Package manifestschema makes the JSON Schema of toolkit.yaml, for editors.
package manifestschema

import (
	"github.com/google/jsonschema-go/jsonschema"

	"toolkit/internal/app/testsuite"
	"toolkit/internal/framework/catalog"
	"toolkit/spec"
	"toolkit/validate"
)

// Schema is in draft 7, which every editor's YAML support reads.
func Schema() (*jsonschema.Schema, error) {
	root, err := jsonschema.ForType(spec.ManifestLayout(), nil)
	if err != nil {
		return nil, err
	}
	loosen(root)
	root.Schema = "http://json-schema.org/draft-07/schema#"
	root.Title = "toolkit.yaml"
	root.Type = "object"
	root.Types = nil
	keys := root.Properties
	keys["format"].Enum = []any{1, "1"}
	keys["framework"].Enum = append(values(catalog.Names()), nil)
	keys["effects"].AdditionalProperties = &jsonschema.Schema{Enum: values(spec.Effects())}
	keys["tools"].Items.Types = []string{"string", "object"}
	drills := keys["test"].Properties["exempt"].Items.Properties["drill"]
	drills.Examples = values(testsuite.DrillNames())
	drills.Items.Examples = drills.Examples

	severity := func(description string) *jsonschema.Schema {
		return &jsonschema.Schema{Description: description, Enum: []any{"off", "info", "warning", "error"}}
	}
	levels := keys["lint"].Properties["rules"]
	levels.AdditionalProperties = severity("")
	levels.Properties = map[string]*jsonschema.Schema{}
	rules, err := validate.Rules()
	for _, rule := range rules {
		levels.Properties[rule.Name] = severity(rule.Finds)
	}
	return root, err
}

// loosen allows all that the manifest's reader accepts: an empty value, any scalar for a string, one string for a
// list of them, and keys that start with x-.
func loosen(s *jsonschema.Schema) {
	if s == nil {
		return
	}
	isStringList := s.Items != nil && s.Items.Type == "string"
	for _, part := range s.Properties {
		loosen(part)
	}
	loosen(s.Items)
	loosen(s.AdditionalProperties)
	if s.Properties != nil {
		s.PatternProperties = map[string]*jsonschema.Schema{"^x-": {}}
	}
	switch {
	case isStringList:
		s.Types = append([]string{"array"}, s.Items.Types...)
	case s.Type == "string":
		s.Types = []string{"string", "number", "boolean", "null"}
	case s.Type == "integer":
		s.Types = []string{"integer", "string", "null"}
	case s.Type != "":
		s.Types = []string{s.Type, "null"}
	}
	s.Type = ""
}

func values(names []string) (all []any) {
	for _, name := range names {
		all = append(all, name)
	}
	return all
}
