package openapi

import "testing"

func TestSwaggerServers(t *testing.T) {
	for text, want := range map[string]string{
		"host: a.test\nbasePath: /v2\nschemes: [http, https]": "https://a.test/v2",
		"host: a.test:81\nbasePath: /\nschemes: http":         "http://a.test:81",
		"host: a.test\nbasePath: v2":                          "https://a.test/v2",
		"host: http://a.test/":                                "http://a.test",
		"basePath: /v2\nschemes: [https]":                     "/v2",
		"":                                                    "",
	} {
		expect(t, load(t, swaggerHeader+text).Server, want)
	}
}

func TestSwaggerSecurity(t *testing.T) {
	expect(t, load(t, swaggerHeader+`
securityDefinitions:
  login: {type: basic}
  app: {type: oauth2, flow: application, tokenUrl: 'https://a.test/token'}
  user: {type: oauth2, flow: password, tokenUrl: 'https://a.test/token'}
`).Schemes, `[{Name:login Kind:basic} {Name:app Kind:oauth2 TokenURL:https://a.test/token} {Name:user Kind:oauth2}]`)
}

func TestCollectionFormats(t *testing.T) {
	for written, want := range map[string]string{
		"in: query":                          "{Style:form}",
		"in: header":                         "{Style:simple}",
		"in: query, collectionFormat: multi": "{Style:form Explode}",
		"in: query, collectionFormat: ssv":   "{Style:spaceDelimited}",
		"in: query, collectionFormat: tsv":   "{Style:tabDelimited}",
		"in: query, collectionFormat: pipes": "{Style:pipeDelimited}",
	} {
		document := load(t, swaggerHeader+`paths: {/a: {get: {parameters: [{name: a, type: array, `+written+`}]}}}`)
		expect(t, read(t, document.Operations[0]).Parameters[0].Encoding, want)
	}
	const brackets = "{name: a, type: array, in: query, collectionFormat: brackets}"
	p := read(t, load(t, swaggerHeader+"paths: {/a: {get: {parameters: ["+brackets+"]}}}").Operations[0]).Parameters[0]
	if p.Name != "a[]" || !p.Explode {
		t.Errorf("got %+v", p)
	}
}

func TestSwaggerExchanges(t *testing.T) {
	operations := load(t, swaggerHeader+`
consumes: [application/json]
produces: [application/xml]
paths:
  /a:
    parameters: [{name: old, in: body, schema: {type: string}}]
    put:
      produces: [application/json]
      parameters:
        - {name: pet, in: body, required: true, description: D, schema: {$ref: '#/definitions/Pet'}}
        - {name: n, in: query, description: N, required: true, type: number, minimum: 0.5, x-example: 2}
      responses:
        200: {schema: {type: file}, examples: {application/json: {a: 1}}}
        2xx: {description: None}
        x-note: {}
  /b:
    post:
      parameters:
        - {name: photo, in: formData, type: file, required: true, description: D}
        - {name: tags, in: formData, type: array, items: {type: string, enum: [a]}}
      responses: {default: {schema: {}}}
    put:
      parameters: [{name: a, in: formData, x-example: 1}]
definitions:
  Pet: {type: object, x-nullable: true, discriminator: kind}
`).Operations
	expect(t, read(t, operations[0]), `{Parameters:[{Name:n In:query Description:N Required
			Encoding:{Style:form Explode} Schema:{Types:[number] Minimum:0.5} Examples:[2]}]
		Body:{Description:D Required Contents:[{MediaType:application/json
			Schema:{Name:Pet Types:[object] Nullable Discriminator:kind}}]}
		Responses:[{Status:200 Contents:[{MediaType:application/json Schema:{Types:[string] Format:binary}
			Examples:[{"a":1}]}]} {Status:2XX}]}`)
	expect(t, read(t, operations[1]), `{Body:{Required Contents:[{MediaType:multipart/form-data Schema:{Types:[object]
			Properties:[{Name:photo Schema:{Description:D Types:[string] Format:binary}}
				{Name:tags Schema:{Types:[array] Items:{Types:[string] Enum:["a"]}}}] Required:[photo]}
			Fields:{"tags":{"Style":"form","Explode":false,"AllowReserved":false,"MediaType":""}}}]}
		Responses:[{Status:default Contents:[{MediaType:application/xml Schema:{}}]}]}`)
	expect(t, read(t, operations[2]).Body.Contents, `[{MediaType:application/x-www-form-urlencoded
		Schema:{Types:[object] Properties:[{Name:a Schema:{Examples:[1]}}]} Fields:{}}]`)
}
