package apitools

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const driftDocument = documentHead + `security: [{key: []}]
components: {securitySchemes: {key: {type: apiKey, in: header, name: X-Key}}}
paths:
  /pets/{id}:
    put:
      operationId: updatePet
      summary: Change a pet
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer}}
        - {name: limit, in: query, schema: {type: integer, maximum: 50}}
        - {name: tags, in: query, schema: {type: array, items: {type: string}}}
      requestBody:
        content:
          application/json:
            schema:
              required: [name]
              properties:
                name: {type: string}
                size: {enum: [small, large]}
                owner: {properties: {email: {type: string}}}
`

func driftOf(t *testing.T, root, document string) string {
	t.Helper()
	drift, err := openText(t, t.TempDir(), document).Compare(load(t, root))
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, change := range drift.Changes {
		lines = append(lines, change.Level.String()+" "+change.Message)
	}
	for _, doubt := range drift.Unresolved {
		lines = append(lines, "unresolved "+doubt.Message)
	}
	return strings.Join(lines, "\n")
}

func TestAChangeOfTheAPIIsReported(t *testing.T) {
	root, _ := generate(t, t.TempDir(), driftDocument)
	for _, c := range [][3]string{
		{"Change a pet", "Change one", ""},
		{"{id}", "{petId}", "major the path parameter petId now takes string, not integer"},
		{"/pets/", "/animals/", "major PUT /pets/{id} has moved to PUT /animals/{id}"},
		{"put:\n      operationId: updatePet", "post:", "major PUT /pets/{id} is no longer in the API"},
		{"summary:", "deprecated: true\n      summary:", "minor PUT /pets/{id} is deprecated"},
		{"name: limit,", "name: limit, required: true,", "major the query parameter limit is now required"},
		{"name: limit,", "name: limit, deprecated: true,", "minor the query parameter limit is deprecated"},
		{"name: limit,", "name: top,",
			"major the query parameter limit is no longer in the API\nminor the optional query parameter top is not sent"},
		{"maximum: 50", "maximum: 20", "major the query parameter limit is now limited: at most 20"},
		{"maximum: 50", "maximum: 90", ""},
		{"name: tags,", "name: tags, explode: false,",
			`major the query parameter tags is now encoded in another way; send it as Styled(tags, "form", explode=False)`},
		{"[name]", "[name, age]", "major the required field age is not sent"},
		{"[small, large]", "[small, huge]",
			"major the field size no longer takes \"large\"\nminor the field size also takes \"huge\""},
		{"name: {type: string}", "name: {enum: [a]}", `major the field name now takes only "a"`},
		{"name: {type: string}", "name: {type: string, readOnly: true}", "major the field name is now read-only"},
		{"email: {type: string}", "email: {type: integer}", "major the field owner.email now takes integer, not string"},
		{"application/json", "multipart/form-data", "major its body must now be multipart/form-data"},
		{"X-Key", "X-Token", "major it now authenticates with key (header X-Token)"},
		{"yard.test/v1", "yard.test/v2",
			"major the API is now at https://yard.test/v2, and yard_api/client.py has https://yard.test/v1"},
		{"{type: integer, maximum: 50}", "{$ref: '#/gone'}", "unresolved PUT /pets/{id} cannot be compared"},
	} {
		got := driftOf(t, root, strings.Replace(driftDocument, c[0], c[1], 1))
		if got != c[2] && (!strings.HasPrefix(c[2], "unresolved") || !strings.HasPrefix(got, c[2])) {
			t.Errorf("%q to %q:\ngot  %s\nwant %s", c[0], c[1], got, c[2])
		}
	}
}

func TestWhatWasDeprecatedAlreadyIsNoDrift(t *testing.T) {
	document := documentHead + "paths: {/a: {get: {deprecated: true}, put: {deprecated: true, summary: Replace it}}}"
	root, _ := generate(t, t.TempDir(), document)
	if got := driftOf(t, root, document); got != "" {
		t.Error(got)
	}
}

func TestAReformattedClientKeepsItsSchemes(t *testing.T) {
	root, _ := generate(t, t.TempDir(), driftDocument)
	file := filepath.Join(root, "yard_api", clientFile)
	source, _ := os.ReadFile(file)
	edited := strings.NewReplacer(`scheme == "key"`, "scheme=='key'", `["X-Key"]`, "[\n'X-Key']").Replace(string(source))
	if err := os.WriteFile(file, []byte(edited), 0o666); err != nil || edited == string(source) {
		t.Fatal(err)
	}
	if got := driftOf(t, root, driftDocument); got != "" {
		t.Error(got)
	}
}

func TestDriftGoesByTheToolsAsTheyWereEdited(t *testing.T) {
	for _, c := range [][3]string{
		{"update_pet", "change_pet", ""},
		{"name: str,", `name: str = "Rex",`, ""},
		{`"limit": limit`, `"limit": 10`, ""},
		{`"limit": limit`, `"limit": 99`, "major the query parameter limit no longer takes 99"},
		{`"limit": limit`, `"limit": min(limit, 5)`, ""},
		{`"limit": limit, `, "", "minor the optional query parameter limit is not sent"},
		{`"name": name, `, "", "major the required field name is not sent"},
		{`{"limit": limit, "tags": tags}`, "dict(limit=limit)", "unresolved its query= is computed"},
		{`"/pets/{id}"`, `f"/pets/{id}"`, "unresolved the method or the path of its request is computed"},
	} {
		root, tree := generate(t, t.TempDir(), driftDocument)
		file := filepath.Join(root, tree.Tools[0].File)
		source, _ := os.ReadFile(file)
		if !strings.Contains(string(source), c[0]) {
			t.Fatalf("there is no %s in\n%s", c[0], source)
		}
		if err := os.WriteFile(file, []byte(strings.Replace(string(source), c[0], c[1], 1)), 0o666); err != nil {
			t.Fatal(err)
		}
		if got := driftOf(t, root, driftDocument); got != c[2] {
			t.Errorf("%q to %q:\ngot  %s\nwant %s", c[0], c[1], got, c[2])
		}
	}
}
