//go:build conformance

package conformance

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"toolkit/internal/testing/apiproof"
	"toolkit/internal/testing/testenv"
)

// fromOpenAPI makes a toolkit of all of a document's operations.
func fromOpenAPI(t *testing.T, version string) (document, folder string) {
	t.Helper()
	document, _ = filepath.Abs(filepath.Join("testdata", "openapi", "nursery-"+version+".yaml"))
	folder = filepath.Join(t.TempDir(), "nursery")
	command := exec.Command(testenv.Binary(t), "new", folder, "--openapi", document, "--no-git")
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return document, folder
}

func judged(t *testing.T, document, folder string) []apiproof.Call {
	t.Helper()
	calls, err := apiproof.Judge(t, document, folder)
	if err != nil {
		t.Fatal(err)
	}
	return calls
}

func TestRequestsFromOpenAPIAreValid(t *testing.T) {
	t.Parallel()
	for version, operations := range map[string]int{"2.0": 4, "3.0": 10, "3.1": 4} {
		document, folder := fromOpenAPI(t, version)
		calls := judged(t, document, folder)
		if len(calls) != 2*operations {
			t.Errorf("%s: %d calls for %d operations", version, len(calls), operations)
		}
		for _, call := range calls {
			if call.Verdict != "valid" {
				t.Errorf("%s: %s with %s arguments is %s: %s", version, call.Tool, call.Arguments, call.Verdict, call.Reason)
			}
		}
	}
}

func TestRequestsForAnotherDocumentAreNotValid(t *testing.T) {
	t.Parallel()
	for version, changes := range map[string][]struct{ tool, old, changed string }{
		"2.0": {
			{"list_plants", "collectionFormat: ssv", "collectionFormat: csv"},
			{"add_plant", "enum: [sun, shade]", "enum: [dusk]"},
			{"add_note", "minLength: 12", "minLength: 1200"},
			{"replace_notes", "name: keep", "name: kept"},
		},
		"3.0": {
			{"simple_style", "name: X-Key", "name: X-Other"},
			{"label_style", "style: label, schema: {type: integer}", "style: matrix, schema: {type: integer}"},
			{"query_styles", "in: query, style: pipeDelimited", "in: query, style: form"},
			{"add_plant", "required: [home]", "required: [home, colour]"},
			{"remove_plants", "application/vnd.nursery+json", "application/json"},
			{"place_order", "required: [customer]", "required: [customer, address]"},
			{"add_photos", "required: [cover]", "required: [cover, licence]"},
		},
		"3.1": {
			{"change_plant", "id: {type: string}", "id: {type: integer}"},
			{"replace_plant", "const: 2", "const: 3"},
		},
	} {
		document, folder := fromOpenAPI(t, version)
		content, err := os.ReadFile(document)
		text, other := string(content), filepath.Join(t.TempDir(), "other.yaml")
		for _, change := range changes {
			text = strings.Replace(text, change.old, change.changed, 1)
		}
		if err == nil {
			err = os.WriteFile(other, []byte(text), 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
		calls := judged(t, other, folder)
		for _, change := range changes {
			isCaught := func(call apiproof.Call) bool { return call.Tool == change.tool && call.Verdict == "invalid" }
			if !slices.ContainsFunc(calls, isCaught) {
				t.Errorf("%s: %s passes although the document has %q", version, change.tool, change.changed)
			}
		}
	}
}
