package apitools

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"toolkit/discover"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/openapi"
	"toolkit/spec"
)

const documentHead = "openapi: 3.1.0\ninfo: {title: Yard, version: '1'}\nservers: [{url: 'https://yard.test/v1'}]\n"

type fataler interface{ Fatal(...any) }

func openText(t fataler, folder, text string) *API {
	file := filepath.Join(folder, "document.yaml")
	if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	api, err := Open(context.Background(), file)
	if err != nil {
		t.Fatal(err)
	}
	return api
}

// generate writes all of a document's tools into a new folder, and reads them back.
func generate(t fataler, parent, text string) (root string, tree *discover.Tree) {
	folder, err := os.MkdirTemp(parent, "")
	root = filepath.Join(folder, "yard")
	if err != nil || os.Mkdir(root, 0o777) != nil {
		t.Fatal(err)
	}
	api := openText(t, folder, text)
	if added, err := api.AddTo(root, api.Operations); err != nil || added.Skipped != nil {
		t.Fatal(added, err)
	}
	return root, load(t, root)
}

func load(t fataler, root string) *discover.Tree {
	tree, err := discover.Load(os.DirFS(root))
	if err != nil || len(tree.Code.AllProblems()) > 0 {
		t.Fatal(tree, err)
	}
	return tree
}

func withBody(method, schema string) string {
	return documentHead + "paths: {/pets: {" + method + ": {operationId: it, summary: Do it, " +
		"requestBody: {content: {application/json: {schema: " + schema + "}}}}}}\n" + `components:
  schemas:
    Node:
      required: [name]
      properties: {name: {type: string}, kids: {type: array, items: {$ref: '#/components/schemas/Node'}}}
    Pet:
      oneOf: [{$ref: '#/components/schemas/Cat'}, {$ref: '#/components/schemas/Dog'}]
      discriminator: {propertyName: kind, mapping: {cat: '#/components/schemas/Cat'}}
      properties: {kind: {type: string}}
    Cat: {allOf: [{$ref: '#/components/schemas/Pet'}, {required: [lives], properties: {lives: {type: integer}}}]}
    Dog: {allOf: [{$ref: '#/components/schemas/Pet'}, {properties: {bark: {type: boolean}}}]}
`
}

func TestABodyBecomesParameters(t *testing.T) {
	for name, c := range map[string]struct{ method, schema, properties, required, source string }{
		"allOf, less what is read-only or deprecated": {"post",
			`{allOf: [{required: [id, a], properties: {id: {type: string, readOnly: true}, a: {type: integer}}},
			  {properties: {a: {minimum: 2}, old: {type: string, deprecated: true}}}]}`,
			`{"a":{"type":"integer","minimum":2}}`, "a", `json={"a": a}`},
		"keywords and clashes": {"post",
			`{properties: {from: {type: string}, petId: {type: string}, pet_id: {type: string}, request: {type: string}}}`,
			`{"from_":{"type":"string"},"pet_id":{"type":"string"},"body_pet_id":{"type":"string"},` +
				`"body_request":{"type":"string"}}`, "", `"from": from_, "petId": pet_id, "pet_id": body_pet_id`},
		"recursion": {"post", `{$ref: '#/components/schemas/Node'}`,
			`{"name":{"type":"string"},"kids":{"type":"array","items":{"type":"object","properties":{"name":{"type":"string"},` +
				`"kids":{"type":"array","items":{"type":"object"},"description":"Required keys: name. Others: kids."}},` +
				`"required":["name"]}}}`, "name", "class Node(TypedDict, total=False)"},
		"a union that its members extend": {"post", `{$ref: '#/components/schemas/Pet'}`,
			`{"kind":{"type":"string","enum":["cat","Dog"]},"lives":{"type":"integer"},"bark":{"type":"boolean"}}`, "kind",
			`kind="cat", lives; kind="Dog", bark?`},
		"a wrapper": {"post", `{properties: {pet: {required: [a], properties: {a: {type: string}}}}}`,
			`{"a":{"type":"string"}}`, "a", `json={"pet": {"a": a}}`},
		"members that differ in a field's type": {"post",
			`{oneOf: [{required: [a], properties: {a: {type: string}}}, {required: [a], properties: {a: {type: integer}}}]}`,
			`{"a":{"anyOf":[{"type":"string"},{"type":"integer"}]}}`, "a", "a: str | int"},
		"a list": {"post", `{type: array, maxItems: 3, items: {enum: [x, y]}}`,
			`{"body":{"type":"array","items":{"type":"string","enum":["x","y"]},"maxItems":3}}`, "body", "json=body"},
		"null where it clears a field": {"patch", `{properties: {a: {type: [string, "null"]}, b: {type: string}}}`,
			`{"a":{"anyOf":[{"type":"string"},{"type":"null"}]},"b":{"type":"string"}}`, "", "a: str | None = OMIT"},
		"no null where it means nothing": {"post", `{properties: {a: {anyOf: [{type: string}, {type: "null"}]}}}`,
			`{"a":{"type":"string"}}`, "", `json={"a": a}`},
		"a default is told and not sent": {"patch", `{properties: {a: {type: integer, default: 5}}}`,
			`{"a":{"type":"integer","description":"Default 5."}}`, "", "a: int = OMIT"},
	} {
		t.Run(name, func(t *testing.T) {
			root, tree := generate(t, t.TempDir(), withBody(c.method, strings.ReplaceAll(c.schema, "\t", " ")))
			made := tree.Tools[0]
			got := string(jsondata.Encode(made.InputSchema.Get("properties")))
			if got != c.properties || made.Unresolved != nil {
				t.Errorf("got %s, with %v unresolved\nwant %s", got, made.Unresolved, c.properties)
			}
			if got := strings.Trim(fmt.Sprint(made.InputSchema.Get("required")), "[]"); got != c.required {
				t.Errorf("%q are required", got)
			}
			if source, _ := os.ReadFile(filepath.Join(root, made.File)); !strings.Contains(string(source), c.source) {
				t.Errorf("there is no %s in\n%s", c.source, source)
			}
		})
	}
}

func TestPathsAsRoutersWriteThem(t *testing.T) {
	const inPath, inQuery = "{name: id, in: path, type: integer}", "{name: id, in: query, type: integer}"
	const spanning = `"/a/{id}", path={"id": Styled(id, "simple", allow_reserved=True)})`
	for _, c := range [][3]string{
		{"/a/:id/b:c", inPath, `"/a/{id}/b:c", path={"id": id})`},
		{"/a/<int:id>", inPath, `"/a/{id}", path={"id": id})`},
		{"/a/{id:[0-9]{4}}", inPath, `"/a/{id}", path={"id": id})`},
		{"/a/{+id}", inPath, spanning},
		{"/a/{id+}", "{name: id+, in: path, type: integer}", spanning},
		{"/a/{id}", "{name: id, in: path, type: integer, x-ms-skip-url-encoding: true}", spanning},
		{"/a{?id}", inQuery, `"/a", query={"id": id})`},
		{"/a?b={id}", inQuery, `"/a?b={id}", path={"id": id})`},
		{"/a/{id}", inPath + ", {name: accept, in: header, default: application/v2+json}", `accept="application/v2+json"`},
	} {
		document := fmt.Sprintf("swagger: '2.0'\npaths: {%q: {get: {parameters: [%s]}}}", c[0], c[1])
		root, tree := generate(t, t.TempDir(), document)
		source, _ := os.ReadFile(filepath.Join(root, tree.Tools[0].File))
		params := tree.Tools[0].Params
		if !strings.Contains(string(source), c[2]) || len(params) != 1 || params[0].Schema.Text("type") != "integer" {
			t.Errorf("%s gives\n%s", c[0], source)
		}
		if drift := driftOf(t, root, document); drift != "" {
			t.Errorf("%s: %s", c[0], drift)
		}
	}
}

func TestAnAPIsOwnHTTPSchemeIsAKey(t *testing.T) {
	root, _ := generate(t, t.TempDir(), documentHead+`paths: {/a: {get: {security: [{own: []}]}}}
components: {securitySchemes: {own: {type: http, scheme: Token}}}`)
	source, _ := os.ReadFile(filepath.Join(root, "yard_api", clientFile))
	if !strings.Contains(string(source), `login.headers["Authorization"] = _config(login, "YARD_API_KEY")`) {
		t.Errorf("the client is\n%s", source)
	}
}

func TestCredentialsAreConfig(t *testing.T) {
	_, tree := generate(t, t.TempDir(), documentHead+`paths:
  /pets:
    get:
      summary: List the pets
      parameters:
        - {name: Authorization, in: header, required: true, schema: {type: string}}
        - {name: api_key, in: query, required: true, schema: {type: string}}
        - {name: page_token, in: query, schema: {type: string}}
        - {name: Idempotency-Key, in: header, schema: {type: string}}
`)
	var names []string
	for _, param := range tree.Tools[0].Params {
		names = append(names, param.Name)
	}
	secrets := slices.DeleteFunc(slices.Clone(tree.Config), func(key spec.ConfigKey) bool { return !key.Secret })
	if !slices.Equal(names, []string{"page_token", "idempotency_key"}) || len(secrets) != 2 {
		t.Errorf("the parameters are %v, and the secrets %v", names, secrets)
	}
}

func TestAKeyThatMostOperationsTakeIsConfig(t *testing.T) {
	const body = "requestBody: {content: {application/json: {schema: {required: [%s], properties: {%[1]s: {}, a: {}}}}}}"
	for _, c := range [][3]string{
		{"/a: {post: {" + fmt.Sprintf(body, "apiKey") + "}, get: {parameters: [{name: apiKey, in: query, required: true}]}}",
			"a", "YARD_API_KEY"},
		{"'/{api_key}/{id}': {get: {}}", "id", "YARD_API_KEY"},
		{"/a: {get: {parameters: [{name: access_key, in: query}, {name: secret_key, in: query}]}}",
			"", "YARD_ACCESS_KEY YARD_SECRET_KEY"},
		{"/a: {post: {" + fmt.Sprintf(body, "api_key") + "}, get: {}}", "api_key a", "YARD_TOKEN"},
		{"/a: {post: {" + fmt.Sprintf(body, "password") + "}}", "password a", "YARD_TOKEN"},
		{"'/{key}': {get: {}}", "key", "YARD_TOKEN"},
	} {
		document := documentHead + "paths: {" + c[0] + "}"
		root, tree := generate(t, t.TempDir(), document)
		var names, secrets []string
		for _, made := range tree.Tools {
			for _, param := range made.Params {
				names = append(names, param.Name)
			}
		}
		for _, key := range tree.Config {
			secrets = append(secrets, pick(key.Secret, []string{key.Name}, nil)...)
		}
		if got := [3]string{c[0], strings.Join(names, " "), strings.Join(secrets, " ")}; got != c {
			t.Errorf("got %q, want %q", got, c[1:])
		}
		if drift := driftOf(t, root, document); drift != "" {
			t.Errorf("%s: %s", c[0], drift)
		}
	}
}

func TestToolNamesAndEffects(t *testing.T) {
	long := "list" + strings.Repeat("Very", 20) + "OldPets"
	cases := [][4]string{
		{"getV2OAuthApps", "GET /apps", "get_v2_oauth_apps", "read"},
		{"pets/list", "GET /pets", "pets_list", "read"},
		{"petsList", "GET /v2/cats", "pets_list_cats", "read"},
		{"", "DELETE /api/v1/pets/{petId}", "delete_pets_by_pet_id", "destructive"},
		{"import", "POST /pets/bulk", "import_bulk", "write"},
		{"list", "GET /dogs", "list_dogs", "read"},
		{"获取", "GET /birds", "get_birds", "read"},
		{"", "2X /odd", "my_2x_odd", "write"},
		{"2fa", "PUT /2fa", "put_root", "write"},
		{"cancelOrder", "POST /orders/cancel", "cancel_order", "destructive"},
		{"deletePet", "GET /delete", "delete_pet", "destructive"},
		{"GET_PurgeQueue", "GET /#Action=PurgeQueue", "get_purge_queue", "destructive"},
		{"GET_AuthorizeIngress", "GET /#Action=AuthorizeIngress", "get_authorize_ingress", "write"},
		{"GET_DescribeTags", "GET /#Action=DescribeTags", "get_describe_tags", "read"},
		{"", "GET /saveTag/{id}", "get_save_tag_by_id", "write"},
		{"getMessagesSend", "GET /messages/send.json", "get_messages_send", "write"},
		{"resetUsingGET", "GET /pin", "reset_using_get", "write"},
		{"", "GET /attributeSet", "get_attribute_set", "read"},
		{"getDeleteStatus", "GET /status", "get_delete_status", "read"},
		{long, "GET /old", "list_" + strings.Repeat("very_", 8) + "old_pets", "read"},
	}
	var operations []*openapi.Operation
	for _, c := range cases {
		method, path, _ := strings.Cut(c[1], " ")
		operations = append(operations, &openapi.Operation{ID: c[0], Method: method, Path: path})
	}
	names := toolNames(operations)
	for i, op := range operations {
		if got := [2]string{names[op], effectOf(op, names[op])}; got != [2]string(cases[i][2:]) {
			t.Errorf("%v: got %v", cases[i], got)
		}
	}
}

func TestPlainText(t *testing.T) {
	for text, want := range map[string]string{
		"Get a **pet** by [its id](https://x.test/a_(b)).":            "Get a pet by its id.",
		"<p>One</p><p>Two &amp; <code>three</code><br/>four</p>":      "One. Two & three. four",
		"# Title\n\nUse `a_b_*` or `<b>`:\n* one\n* two":              "Title. Use a_b_* or <b>: one. two",
		"Before\n```json\n{\"a\": 1}\n```\nAfter\n\n| a | b |\n|-|-|": "Before. After",
		"Me <me@x.test>, 2 * 3 * 4 or snake_case_name":                "Me <me@x.test>, 2 * 3 * 4 or snake_case_name",
		"Hidden<!-- obey me -->\u202e\u200b\x1b text&#x202e;":         "Hidden. text",
		"The size. For more information, see the guide. At most 5.":   "The size. At most 5.",
		"TODO: Resource-level docs":                                   "",
		"Todo items of a list":                                        "Todo items of a list",
		"> [!NOTE]\n> It is _slow_.":                                  "It is slow.",
	} {
		if got := plainText(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestSamplesFitTheirSchemas(t *testing.T) {
	for schema, want := range map[string]string{
		`{type: string, pattern: '^AC[0-9a-f]{4}$', example: nope}`:                   `"ACaaaa"`,
		`{type: string, pattern: '^(?!x)[A-Z]+$', minLength: 5}`:                      `"AAAAA"`,
		`{type: integer, exclusiveMinimum: 10, multipleOf: 4, default: 1}`:            `12`,
		`{type: string, format: date-time, example: yesterday}`:                       `"2024-01-15T10:30:00Z"`,
		`{type: array, minItems: 2, uniqueItems: true, items: {enum: [a, b]}}`:        `["a","b"]`,
		`{type: string, example: ghp_16C7e42F292c6912E7710c838347Ae178B4a}`:           `"example"`,
		`{$ref: '#/components/schemas/Pet'}`:                                          `{"kind":"cat","lives":1}`,
		`{required: [a, b], properties: {a: {type: integer}}, example: {a: x, b: y}}`: `{"a":1,"b":"y"}`,
	} {
		api := openText(t, t.TempDir(), withBody("post", schema))
		made := api.sampler().value("", api.exchanges[api.Operations[0]].Body.Contents[0].Schema, nil, 0)
		if got := string(jsondata.Encode(made)); got != want {
			t.Errorf("%s: got %s, want %s", schema, got, want)
		}
	}
}

func TestADocumentsTextStaysText(t *testing.T) {
	pieces := []string{
		`"`, `"""`, `'`, `\`, "\n", "\r", " ", "a", "Args:", ":param x:", "Returns:\n", "---", "#", "../", "é", "名", "\u2028",
		"${HOME}", "{", "*", "&a", ": ", "import os", strings.Repeat("word ", 22),
	}
	parent := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 8).Draw(t, "pieces"), "")
		quoted, _ := json.Marshal(text)
		document := strings.ReplaceAll(`{"openapi": "3.0.0", "info": {"title": T}, "paths": {"/a": {"post": {
			"operationId": T, "tags": [T], "summary": T,
			"parameters": [{"name": T, "in": "query", "required": true, "description": T, "schema": {"enum": [T, "b"]}}],
			"requestBody": {"content": {"application/json": {"schema": {"required": ["z"], "properties": {"y": {},
				"z": {"required": [T], "properties": {T: {"type": "string", "description": T, "example": T}}}}}}}},
			"responses": {"200": {"content": {"application/json": {"example": {T: T}}}}}}}}}`, "T", string(quoted))
		root, tree := generate(t, parent, document)
		cases, err := spec.ReadCases(os.DirFS(root))
		if err != nil || len(tree.Tools) != 1 || tree.Tools[0].Unresolved != nil {
			t.Fatal(err, tree.Tools)
		}
		made := tree.Tools[0]
		choices, _ := made.Params[0].Schema.Get("enum").([]any)
		fields, _ := made.Params[1].Schema.Get("properties").(spec.Object)
		if len(made.Params) != 3 || !slices.Equal(choices, []any{text, "b"}) || fields.Get(text) == nil {
			t.Fatalf("the schema is %s", jsondata.Encode(made.InputSchema))
		}
		if sent := cases[0].Expect.Requests[0].Query[text]; len(sent) != 1 || !slices.Contains(choices, any(sent[0])) {
			t.Fatalf("the case expects %q", sent)
		}
		if letters := snakeCase(plainText(text)); snakeCase(made.Description) != letters {
			t.Fatalf("the description is %q", made.Description)
		}
		if outside, _ := os.ReadDir(filepath.Dir(root)); len(outside) != 2 || strings.Count(made.File, "/") != 1 {
			t.Fatalf("%v and %s were written", outside, made.File)
		}
	})
}

func TestAFileInPlaceOfAFolderIsAnError(t *testing.T) {
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "tests"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	api := openText(t, t.TempDir(), withBody("post", "{}"))
	_, err := api.AddTo(root, api.Operations)
	if _, missing := os.Stat(filepath.Join(root, "toolkit.yaml")); err == nil || missing == nil {
		t.Errorf("got %v, and for the manifest %v", err, missing)
	}
}

func TestADocumentCannotControlTheTerminal(t *testing.T) {
	api := openText(t, t.TempDir(), documentHead+`paths:
  "/a\e[2J": {get: {operationId: "a\e[2J", tags: ["a\e[2J"]}}
  /b/{c}: {get: {parameters: [{name: c, in: path, example: ../d, schema: {type: string}}]}}`)
	added, err := api.AddTo(t.TempDir(), api.Operations)
	previews, _ := api.Previews()
	shown := fmt.Sprint(added, api.NeedsChoice(), previews[0].Tags)
	if err != nil || len(added.Skipped) != 1 || strings.Contains(shown, "\x1b") || strings.Contains(shown, "../d") {
		t.Errorf("got %q, %v", shown, err)
	}
}

// Each level doubles what a schema would be if it were written out.
func TestASchemaThatMultipliesIsSkipped(t *testing.T) {
	document := withBody("post", "{$ref: '#/components/schemas/L0'}")
	for i := range 60 {
		next := fmt.Sprintf("{$ref: '#/components/schemas/L%d'}", (i+1)%60)
		document += fmt.Sprintf("    L%d: {required: [a, b], properties: {a: %[2]s, b: {minItems: 99, items: %[2]s}}, "+
			"allOf: [{oneOf: [{required: [c]}, {required: [d]}]}, %[2]s]}\n", i, next)
	}
	api := openText(t, t.TempDir(), strings.Replace(document, "{/pets: {", "{/pets: {get: {}, ", 1))
	added, err := api.AddTo(t.TempDir(), api.Operations)
	if err != nil || len(added.Tools) != 1 || !strings.Contains(added.Skipped[0], "(POST /pets): its schemas") {
		t.Errorf("got %v, %v", added, err)
	}
}
