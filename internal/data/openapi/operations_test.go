package openapi

import "testing"

func TestOperations(t *testing.T) {
	expect(t, load(t, `openapi: 3.2
info: {title: Shop, version: 1.10, description: {$ref: '#/x-about'}}
x-about: Sells.
servers:
  - url: https://{region}.shop.test:{port}/{left}
    variables: {region: {enum: [eu, us]}, port: {default: 8443}}
  - url: https://other.test
paths:
  x-note: {get: {}}
  /none:
  /pets:
    summary: Pets.
    GET: {operationId: list, tags: pets, deprecated: "true"}
    post: {summary: Old.}
  /files:
    $ref: '#/components/pathItems/Files'
    servers: [url: files.shop.test/v1]
  /lost: {$ref: '#/gone'}
  /pets:
    post: {summary: New., servers: [url: //new.test]}
components:
  pathItems:
    Files: {query: {description: null}, additionalOperations: {COPY: {}}}
`), `{Title:Shop Description:Sells. Version:1.10 Server:https://eu.shop.test:8443/{left} Operations:[{ID:list Method:GET
		Path:/pets Summary:Pets. Tags:[pets] Deprecated}
		{Method:POST Path:/pets Summary:New. Server:https://new.test}
		{Method:QUERY Path:/files Server:https://files.shop.test/v1}
		{Method:COPY Path:/files Server:https://files.shop.test/v1}
		{Method:* Path:/lost}]}`)
}

func TestParameters(t *testing.T) {
	expect(t, read(t, load(t, header+`
paths:
  /a/{id}/{rest}:
    parameters:
      - {name: id, in: Path, style: label, schema: {type: integer}}
      - {name: X-Trace, in: header, required: true}
    get:
      parameters:
        - null
        - {name: "", in: query}
        - {name: x-trace, in: header, example: {schema: 1}}
        - {$ref: '#/paths/~1b/parameters/0', description: Here.}
        - name: filter
          in: cookie
          content: {application/json: {schema: {type: object}, example: {}}}
  /b:
    parameters:
      - name: tags
        in: query
        description: There.
        required: yes
        explode: "false"
        allowReserved: true
        examples: {a: {$ref: '#/x-example'}, b: {externalValue: 'https://nowhere.test'}, c: {$ref: '#/gone'}}
x-example: {value: [2024-01-02]}
`).Operations[0]).Parameters, `[{Name:id In:path Required Encoding:{Style:label} Schema:{Types:[integer]}}
		{Name:x-trace In:header Encoding:{Style:simple} Schema:{} Examples:[{"schema":1}]}
		{Name:tags In:query Description:Here. Required Encoding:{Style:form AllowReserved} Schema:{}
			Examples:[["2024-01-02"]]}
		{Name:filter In:cookie Encoding:{Style:form Explode MediaType:application/json} Schema:{Types:[object]}
			Examples:[{}]}
		{Name:rest In:path Required Encoding:{Style:simple} Schema:{Types:[string]}}]`)
}

func TestBodies(t *testing.T) {
	const object = `Contents:[{MediaType:application/json Schema:{Types:[object]}}]`
	for _, test := range [][2]string{
		{`{$ref: '#/x-body'}`, `{Body:{Description:D Required ` + object + `}}`},
		{`{application/json: {schema: {type: object}}}`, `{Body:{` + object + `}}`},
		{`{content: {application/json: {type: object}}}`, `{Body:{` + object + `}}`},
		{`{schema: {type: object}}`, `{Body:{` + object + `}}`},
		{`{type: object}`, `{Body:{` + object + `}}`},
		{`{content: {}}`, `{}`},
		{
			`{content: {multipart/form-data: {encoding: {a: {contentType: image/png, style: deepObject}}}}}`,
			`{Body:{Contents:[{MediaType:multipart/form-data Schema:{}
			Fields:{"a":{"Style":"deepObject","Explode":false,"AllowReserved":false,"MediaType":"image/png"}}}]}}`,
		},
	} {
		expect(t, read(t, load(t, header+`paths: {/a: {post: {requestBody: `+test[0]+`}}}
x-body: {description: D, required: true, content: {application/json: {schema: {type: object}}}}`,
		).Operations[0]), test[1])
	}
}

func TestWhatCannotBeReadFailsOnlyItsOperation(t *testing.T) {
	body := func(schema string) string { return `{post: {requestBody: {content: {a/b: {schema: ` + schema + `}}}}}` }
	for item, want := range map[string]string{
		`{$ref: '#/gone'}`:                 `$ref "#/gone" leads to nothing`,
		`{$ref: '#/paths/~1a'}`:            `leads in a circle`,
		`{$ref: '#/paths/~1a/x'}`:          `leads in a circle`,
		"{$ref: #/x-a\n }":                 `one that starts with "#" needs quotes`,
		`text`:                             `the path's entry, on line 2, is not an object`,
		`{get: [1]}`:                       `the operation, on line 2, is not an object`,
		`{get: {parameters: [limit]}}`:     `a parameter: it, on line 2, is not an object`,
		`{get: {parameters: [name: a]}}`:   `parameter "a": it has no "in"`,
		`{get: {parameters: [in: query]}}`: `it has no name`,
		`{get: {servers: [$ref: x.yaml]}}`: `$ref "x.yaml" cannot be followed`,
		`{get: {security: [key: []]}}`:     `security scheme "key": it, on line 3, is not a key with a name`,

		`{get: {}, parameters: [$ref: '#/gone']}`:                    `a parameter: $ref "#/gone" leads to nothing`,
		`{get: {parameters: [{name: a, in: querystring}]}}`:          `it is in "querystring"`,
		`{get: {parameters: [{name: a, in: query, style: x}]}}`:      `unknown style "x"`,
		`{get: {parameters: [in: body, {name: a, in: formData}]}}`:   `together with another`,
		`{get: {parameters: [in: body, {name: a, in: body}]}}`:       `together with another`,
		`{get: {parameters: [in: body], requestBody: {schema: {}}}}`: `both a requestBody and parameters`,

		body(`{$ref: '#/x-a'}`):         `leads in a circle`,
		body(`{items: {$ref: {}}}`):     `a $ref, on line 2, is not a text`,
		body(`{properties: [a]}`):       `"properties", on line 2, is not an object`,
		body(`{properties: {a: text}}`): `a schema, on line 2, is not an object`,
		body(`{enum: {a: b}}`):          `"enum", on line 2, is not a list`,
	} {
		operations := load(t, header+`paths: {/a: `+item+`, /b: {get: {}}}
components: {securitySchemes: {key: {type: apiKey}}}
x-a: {$ref: '#/x-b', description: A}
x-b: {$ref: '#/x-a', description: B}`).Operations
		_, err := operations[0].Read()
		expectError(t, err, want)
		read(t, operations[1])
	}
}

func TestSecurity(t *testing.T) {
	document := load(t, header+`
security: [{key: [], oauth: [read]}, {}]
paths:
  /a: {get: {}, put: {security: []}, post: {security: [broken: [], unknown: null]}}
components:
  securitySchemes:
    key: {$ref: '#/x-key'}
    token: {type: HTTP, scheme: Bearer}
    digest: {type: http, scheme: digest}
    oauth: {type: oauth2, flows: {password: {tokenUrl: /other}, clientCredentials: {tokenUrl: /token}}}
    broken: {$ref: '#/gone'}
x-key: {type: apikey, in: Header, name: X-Key}
`)
	const key, oauth = `{Name:key Kind:apiKey In:header Key:X-Key}`, `{Name:oauth Kind:oauth2 TokenURL:/token}`
	expect(t, document.Schemes,
		`[`+key+` {Name:token Kind:bearer} {Name:digest Kind:digest} `+oauth+` {Name:unknown Kind:undefined}]`)
	expect(t, document.Operations[0].Security, `[[{Scheme:`+key+`} {Scheme:`+oauth+` Scopes:[read]}] []]`)
	expect(t, document.Operations[1].Security, `[]`)
	expect(t, document.Operations[2].Security, `[[{Scheme:{Name:unknown Kind:undefined}}]]`)
	read(t, document.Operations[2])
}
