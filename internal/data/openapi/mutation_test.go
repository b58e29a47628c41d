package openapi

import (
	"os"
	"testing"

	"gopkg.in/yaml.v3"
)

const everyKindOfObject = `
info: {title: T}
servers: [{url: 'https://{a}', variables: {a: {default: b}}}]
security: [key: [scope]]
consumes: [a/b]
paths:
  /a/{id}:
    parameters: [{name: id, in: path, style: label, schema: {}, examples: {a: {value: 1}}}]
    post:
      tags: [a]
      requestBody: {content: {a/b: {schema: {$ref: '#/components/schemas/A'}, encoding: {a: {explode: true}}}}}
      responses: {200: {content: {a/b: {example: 1}}}, 201: {schema: {}, examples: {a/b: 1}}}
    put: {parameters: [{name: a, in: formData, type: array, items: {}, collectionFormat: csv}]}
    additionalOperations: {COPY: {parameters: [{name: a, in: query, content: {a/b: {}}}]}}
components:
  securitySchemes: {key: {type: oauth2, flows: {clientCredentials: {tokenUrl: /t}}}}
  schemas:
    A:
      type: [object]
      required: [a]
      properties: {a: {enum: [1], const: 1, exclusiveMinimum: 1, examples: [1], readOnly: true, description: D}}
      patternProperties: {a: {$dynamicRef: '#/info'}}
      dependentSchemas: {a: {properties: {b: {items: {}, maxItems: 1}}}}
      additionalProperties: {}
      oneOf: [$ref: '#/components/schemas/A']
      discriminator: {propertyName: a, mapping: {a: A}}
`

const wrongValues = `[null, true, text, [], [null, [$ref, 1]], {$ref: null}, {$ref: {}}, {$ref: '#/gone'}, {$ref: '#'}]`

// Each value in turn is replaced by one of each kind. Whatever is then read must keep the model's promises.
func TestAValueOfTheWrongKindAnywhere(t *testing.T) {
	var root, wrong yaml.Node
	if err := yaml.Unmarshal([]byte(everyKindOfObject), &root); err != nil {
		t.Fatal(err)
	}
	if err := yaml.Unmarshal([]byte(wrongValues), &wrong); err != nil {
		t.Fatal(err)
	}
	path := write(t, "api.yaml", "")
	var visit func(node *yaml.Node)
	visit = func(node *yaml.Node) {
		for i, child := range node.Content {
			if node.Kind == yaml.MappingNode && i%2 == 0 {
				continue
			}
			for _, node.Content[i] = range wrong.Content[0].Content {
				text, _ := yaml.Marshal(&root)
				if err := os.WriteFile(path, append([]byte(header), text...), 0o644); err != nil {
					t.Fatal(err)
				}
				checkPromises(t, path, node == root.Content[0] && node.Content[i-1].Value == "paths")
			}
			node.Content[i] = child
			visit(child)
		}
	}
	visit(root.Content[0])
}

func checkPromises(t *testing.T, path string, mayBeRefused bool) {
	document, err := Load(t.Context(), path)
	if err != nil {
		if !mayBeRefused {
			t.Errorf("one value refused the document: %v", err)
		}
		return
	}
	for _, operation := range document.Operations {
		exchange, err := operation.Read()
		if err != nil {
			continue
		}
		var contents []*Content
		if exchange.Body != nil {
			contents = append(contents, exchange.Body.Contents...)
		}
		for _, response := range exchange.Responses {
			contents = append(contents, response.Contents...)
		}
		for _, content := range contents {
			if content.Schema == nil {
				t.Errorf("%s has no schema", content.MediaType)
			}
		}
		for _, parameter := range exchange.Parameters {
			if parameter.Schema == nil || parameter.Style == "" {
				t.Errorf("got %+v", parameter)
			}
		}
	}
}
