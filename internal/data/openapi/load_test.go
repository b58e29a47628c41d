package openapi

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"toolkit/internal/base/fault"
)

func expectFault(t *testing.T, source string, kind fault.Kind, want string) error {
	t.Helper()
	_, err := Load(t.Context(), source)
	expectError(t, err, want)
	if err != nil && fault.Of(err).Kind != kind {
		t.Errorf("%v is of the kind %s, want %s", err, fault.Of(err).Kind, kind)
	}
	return err
}

func TestFilesThatAreRefused(t *testing.T) {
	aliases := header + "a0: &a0 [x, x]\n"
	for i := range 40 {
		aliases += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	nested := func(depth int) string {
		return `{"openapi": "3.0.0", "x": ` + strings.Repeat("[", depth) + strings.Repeat("]", depth) + "}"
	}
	for _, test := range [][2]string{
		{" \n", "it is empty"},
		{"\xff\x00", "not UTF-8 text"},
		{"<!DOCTYPE html>\n<title>Swagger UI</title>", "it is HTML or XML"},
		{"{\n\"openapi\": \"3.0.0\",\n\"x\": [1 2]}", "not valid JSON: line 3"},
		{"{\r\"openapi\": \"3.0.0\",\r\"x\": [", "not valid JSON: line 3"},
		{header + "a: 1\nb: c: d\n", "not valid YAML: line 3"},
		{header + "a:\n  b: 1\n c: 2\n", "not valid YAML: line 4"},
		{header + "a:\n\tb: 1\n", "line 3: found character that cannot start any token, such as a tab"},
		{"# Nothing.\n", "is not an OpenAPI document"},
		{"[1]", "is not an OpenAPI document"},
		{`{"dependencies": {"openapi": "3.0.0"}}`, "is not an OpenAPI document"},
		{`{"swaggerVersion": "1.2", "apis": []}`, "Swagger 1.x"},
		{`{"info": {"_postman_id": "1"}, "item": []}`, "Postman collection"},
		{"asyncapi: 2.0.0", "AsyncAPI"},
		{"openapi: 4.0.0", `unknown version "4.0.0"`},
		{header + "paths: [a]", `"paths", on line 2, is not an object`},
		{header + "paths: {$ref: ../paths.yaml}", "outside the document's folder"},
		{header + "a: &a [*a]", "the anchor on line 2 contains itself"},
		{aliases, "its aliases expand to more than the limit"},
		{nested(maxDepth), "nested deeper than the limit of 200 levels"},
		{nested(20_000), "nested deeper than the limit of 200 levels"},
		{header + "x: " + strings.Repeat("[", 20_000), "nested deeper than the limit of 200 levels"},
		{header + "x: [" + strings.Repeat("1,", maxValues) + "]", "more than the limit of 2000000 values"},
	} {
		_ = expectFault(t, write(t, "api.yaml", test[0]), fault.Usage, test[1])
	}
	_ = expectFault(t, filepath.Join(t.TempDir(), "gone.yaml"), fault.Usage, "gone.yaml does not exist")
	_ = expectFault(t, t.TempDir(), fault.Usage, "it is a folder")
	large := write(t, "api.yaml", header)
	if err := os.Truncate(large, maxBytes+1); err != nil {
		t.Fatal(err)
	}
	_ = expectFault(t, large, fault.Usage, "larger than the limit of 64 MB")
}

func TestWorkThatReferencesMultiplyIsLimited(t *testing.T) {
	paths := func(count int) string {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, "  /%d: {$ref: '#/x-item'}\n", i)
		}
		return header + "paths:\n" + text.String()
	}
	_ = expectFault(t, write(t, "api.yaml", paths(maxOperations/4+1)+"x-item: {get: {}, put: {}, post: {}, head: {}}"),
		fault.Usage, "more than the limit of 50000 operations")
	_ = expectFault(t, write(t, "api.yaml", paths(1001)+"x-item: {get: {security: ["+strings.Repeat("~,", 1000)+"]}}"),
		fault.Usage, "more than the limit of 750000 objects")
	_, err := load(t, header+"paths: {/a: {get: {}}}\nservers: [{url: '"+strings.Repeat("{a}", 100)+
		"', variables: {a: {default: "+strings.Repeat("b", 100)+"}}}]").Operations[0].Read()
	expectError(t, err, "longer than the limit of 8 KB")
}

func TestTextsAsTheyAreSaved(t *testing.T) {
	inJSON := func(title string) string { return `{"openapi": "3.0.0", "info": {"title": ` + title + `}}` }
	for text, want := range map[string]string{
		inJSON(`"a\/b \ud83d\ude00"`):                                             "a/b 😀",
		inJSON(`"a\ud83d"`):                                                       "a\ufffd",
		inJSON("\"a\u0085\u0092\u2028b\""):                                        "a\u0085\u0092\u2028b",
		inJSON("\t\"a\\\"\tb\"\t"):                                                "a\"\tb",
		inJSON(`"a", "title"` + "\n" + `: "b"`):                                   "b",
		inJSON("\"a//b\", // note\n"):                                             "a//b",
		"\ufeff\t" + inJSON(`"a"`) + "\t\r":                                       "a",
		"// note\n" + inJSON(`"a"`):                                               "a",
		"{openapi: 3.0, info: {title: a}}":                                        "a",
		header + "info: {title: a\u0092b}":                                        "a\ufffdb",
		header + "info: {title: a}\ninfo: {title: b}":                             "b",
		header + "a: &a {title: a}\ninfo: *a":                                     "a",
		header + "a: &a {title: a}\ninfo: {<<: *a, title: b}":                     "b",
		header + "a: &a {title: a}\nb: &b {<<: *a}\ninfo: {<<: [*b, {title: c}]}": "a",
	} {
		if got := load(t, text).Title; got != want {
			t.Errorf("%q has the title %q, want %q", text, got, want)
		}
	}
}
