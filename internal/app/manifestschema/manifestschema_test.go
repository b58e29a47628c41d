package manifestschema

import (
	"encoding/json"
	"testing"
	"testing/fstest"

	"gopkg.in/yaml.v3"

	"toolkit/spec"
)

func TestTheSchemaAgreesWithTheReader(t *testing.T) {
	schema, err := Schema()
	if err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	for rest, isValid := range map[string]bool{
		"":                                    true,
		"version: 1.0\nframework: crewai":     true,
		"tools:\nconfig:\nlint:\nx-mine: [1]": true,
		"tools: [a.py, {use: 'b.py:B', init: {n: 1}}]":                         true,
		"config: {A: {mock: 007, default: true, secret: false}, B: null}":      true,
		"lint: {providers: openai, rules: {name-vague: off, superagi: error}}": true,
		"test: {exempt: [{tool: a, drill: [http-429]}], output_budget: 5}":     true,
		"network: {allow: ['localhost:1']}\nfailure_prefixes: []":              true,
		"versions: 1":                       false,
		"tools: a.py":                       false,
		"tools: [{init: {}}]":               false,
		"config: {A: value}":                false,
		"config: {A: {secrt: true}}":        false,
		"config: {A: {secret: maybe}}":      false,
		"lint: {rules: {name-vague: loud}}": false,
		"test: {exempt: [{tools: a}]}":      false,
		"inject: [goals]":                   false,
	} {
		text := []byte("format: 1\nname: kit\n" + rest)
		var document any
		if err := yaml.Unmarshal(text, &document); err != nil {
			t.Fatal(err)
		}
		asJSON, _ := json.Marshal(document)
		_ = json.Unmarshal(asJSON, &document)
		_, readErr := spec.ReadManifest(fstest.MapFS{"toolkit.yaml": {Data: text}}, "0.1.0")
		if schemaErr := resolved.Validate(document); (schemaErr == nil) != isValid || (readErr == nil) != isValid {
			t.Errorf("%s\nthe schema says %v\nthe reader says %v", rest, schemaErr, readErr)
		}
	}
}
