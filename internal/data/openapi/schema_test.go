package openapi

import "testing"

func TestSchemas(t *testing.T) {
	const definitions = `
components:
  schemas:
    Id: {type: integer}
    Alias: {$ref: '#/components/schemas/Id'}
    a/b~c d: {type: boolean}
    100%: {type: number}
    Anchored: {$anchor: here, type: string}
    Known: {$id: 'https://schemas.test/known', items: {$ref: '#/$defs/n'}, $defs: {n: {type: number}}}
x-colours: [red, blue]
`
	const id = "{Name:Id Types:[integer]}"
	for _, test := range [][2]string{
		{`true`, `{}`},
		{`{type: String, format: uri, title: T, description: D}`, `{Title:T Description:D Types:[string] Format:uri}`},
		{`{type: [Long, null]}`, `{Types:[integer] Nullable}`},
		{`{type: "null"}`, `{Nullable Enum:[null]}`},
		{`{type: widget, x-nullable: "true", format: null}`, `{Nullable}`},
		{`{type: file}`, `{Types:[string] Format:binary}`},
		{`{contentMediaType: image/png}`, `{Types:[string] Format:binary}`},
		{`{type: string, contentMediaType: image/png, contentEncoding: base64}`, `{Types:[string] Format:byte}`},
		{`{type: string, contentMediaType: application/json}`, `{Types:[string]}`},
		{`{minimum: "1.5", maxLength: "0", minItems: 2.0, maxItems: 1e30}`, `{Minimum:1.5 MinItems:2 MaxLength:0}`},
		{`{minimum: 1, exclusiveMinimum: true, exclusiveMaximum: true}`, `{Minimum:1 ExclusiveMinimum}`},
		{`{minimum: 1, exclusiveMinimum: 1}`, `{Minimum:1 ExclusiveMinimum}`},
		{`{maximum: 5, exclusiveMaximum: "9"}`, `{Maximum:5}`},
		{`{maximum: 5, exclusiveMaximum: 0}`, `{Maximum:0 ExclusiveMaximum}`},
		{
			`{enum: [on, no, 2024-01-02, 12:30, 007, 1_0, 0x10, +1, 1.10, .inf, True, ~, "1", 123456789012345678901]}`,
			`{Enum:["on" "no" "2024-01-02" "12:30" "007" "1_0" 16 1 1.10 ".inf" true null "1" 123456789012345678901]}`,
		},
		{`{const: null}`, `{Enum:[null]}`},
		{`{enum: {$ref: '#/x-colours'}, default: false}`, `{Enum:["red" "blue"] Default:false}`},
		{`{example: {b: 1, $ref: x}, examples: [2]}`, `{Examples:[{"b":1,"$ref":"x"} 2]}`},
		{`{items: [{type: string}]}`, `{Items:{Types:[string]}}`},
		{`{items: {$ref: null, type: string}}`, `{Items:{Types:[string]}}`},
		{`{items: string}`, `{Items:{Types:[string]}}`},
		{`{items: [{type: string}, {}]}`, `{PrefixItems:[{Types:[string]} {}]}`},
		{`{prefixItems: [true], items: false}`, `{MaxItems:1 PrefixItems:[{}]}`},
		{
			`{required: [b, b], properties: {a: {required: true}, b: null, c: false, d: integer}}`,
			`{Properties:[{Name:a Schema:{}} {Name:b Schema:{}} {Name:d Schema:{Types:[integer]}}] Required:[b a]}`,
		},
		{`{properties: {$ref: {}, required: [$ref]}}`, `{Properties:[{Name:$ref Schema:{}}] Required:[$ref]}`},
		{`{properties: [], required: a, additionalProperties: "false"}`, `{Required:[a] Closed}`},
		{`{additionalProperties: false, patternProperties: {a: {type: string}}}`, `{Additional:{Types:[string]}}`},
		{`{if: {}, then: {required: [a], properties: {a: {}}}}`, `{Properties:[{Name:a Schema:{}}]}`},
		{`{properties: {a: {$ref: '#/gone', readOnly: true}}}`, `{Properties:[{Name:a Schema:{ReadOnly}}]}`},
		{`{oneOf: [null, {$ref: '#/components/schemas/Id'}, false], not: 3}`, `{OneOf:[` + id + `]}`},
		{`{$ref: '#/components/schemas/Alias', x-note: 1}`, id},
		{`{$ref: '#/components/schemas/Id', description: D}`, `{Description:D AllOf:[` + id + `]}`},
		{`{$ref: '#/components/schemas/a~1b~0c%20d'}`, `{Name:a/b~c d Types:[boolean]}`},
		{`{$ref: '#/components/schemas/100%'}`, `{Name:100% Types:[number]}`},
		{`{$ref: '#here'}`, `{Name:here Types:[string]}`},
		{`{$ref: 'https://schemas.test/known'}`, `{Name:known Items:{Name:n Types:[number]}}`},
		{`{items: {$ref: '#/$defs/s'}, $defs: {s: {type: string}}}`, `{Items:{Name:s Types:[string]}}`},
		{`{$id: 'https://nowhere.test/x', type: string}`, `{Types:[string]}`},
	} {
		t.Run(test[0], func(t *testing.T) {
			expect(t, bodySchema(t, load(t, header+posting(test[0])+definitions)), test[1])
		})
	}
}

func TestReferencesShareOneSchema(t *testing.T) {
	pet := bodySchema(t, load(t, header+posting(`{$ref: '#/components/schemas/Pet'}`)+`
components:
  schemas:
    Pet:
      oneOf: [$ref: '#/components/schemas/Cat', $ref: '#/components/schemas/Dog', $ref: '#/components/schemas/Eel']
      discriminator: {propertyName: kind, mapping: {cat: '#/components/schemas/Cat', dog: Dog, Eel: Eel, x: Gone}}
    Cat: {properties: {friend: {$ref: '#/components/schemas/Pet'}}}
    Dog: {}
    Eel: {}
`))
	cat, dog := pet.OneOf[0], pet.OneOf[1]
	if cat.Properties[0].Schema != pet {
		t.Error("the cat's friend is a copy")
	}
	if pet.Discriminator != "kind" || len(pet.Mapping) != 2 || pet.Mapping[cat] != "cat" || pet.Mapping[dog] != "dog" {
		t.Errorf("got %q and %v", pet.Discriminator, pet.Mapping)
	}
}

func TestABrokenSchemaFailsOnlyTheRequestsThatContainIt(t *testing.T) {
	operations := load(t, header+`
paths:
  /pets:
    get:
      responses:
        200: {content: {application/json: {schema: {$ref: '#/components/schemas/Owner'}}}}
        404: {$ref: '#/gone'}
    put: {requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Pet'}}}}}
    post: {requestBody: {content: {application/json: {schema: {items: {$ref: '#/components/schemas/Pet'}}}}}}
    patch: {requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Name'}}}}}
components:
  schemas:
    Owner: {properties: {pet: {$ref: '#/components/schemas/Pet'}, home: {$ref: '#/components/schemas/Home'}}}
    Pet: {properties: {owner: {$ref: '#/components/schemas/Owner'}, name: {$ref: '#/components/schemas/Name'}}}
    Name: {type: string}
`).Operations
	responses := read(t, operations[0]).Responses
	expect(t, responses[0].Contents[0].Schema.Properties[1], `{Name:home Schema:{}}`)
	expect(t, responses[1], `{Status:404}`)
	for _, operation := range operations[1:3] {
		_, err := operation.Read()
		expectError(t, err, `its body: $ref "#/components/schemas/Home" leads to nothing`)
	}
	expect(t, read(t, operations[3]).Body.Contents[0].Schema, `{Name:Name Types:[string]}`)
}
