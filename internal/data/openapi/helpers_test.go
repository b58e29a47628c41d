package openapi

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"toolkit/internal/data/jsondata"
)

const (
	header        = "openapi: 3.1.0\n"
	swaggerHeader = "swagger: 2.0\n"
)

// write saves files, given as names and texts, in a new folder. It gives the first one's path.
func write(t *testing.T, namesAndTexts ...string) string {
	t.Helper()
	folder := t.TempDir()
	for i := 0; i < len(namesAndTexts); i += 2 {
		path := filepath.Join(folder, namesAndTexts[i])
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(namesAndTexts[i+1]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(folder, namesAndTexts[0])
}

func loadFrom(t *testing.T, source string) *Document {
	t.Helper()
	document, err := Load(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	return document
}

func load(t *testing.T, text string) *Document {
	t.Helper()
	return loadFrom(t, write(t, "api.yaml", text))
}

func read(t *testing.T, operation *Operation) *Exchange {
	t.Helper()
	exchange, err := operation.Read()
	if err != nil {
		t.Fatalf("%s %s: %v", operation.Method, operation.Path, err)
	}
	return exchange
}

// posting is the paths of a document whose only operation takes a body with a schema.
func posting(schema string) string {
	return "paths: {/a: {post: {requestBody: {content: {application/json: {schema: " + schema + "}}}}}}\n"
}

func bodySchema(t *testing.T, document *Document) *Schema {
	t.Helper()
	return read(t, document.Operations[0]).Body.Contents[0].Schema
}

// describe writes a part of the model with its empty fields left out. It must not contain itself.
func describe(value any) string { return describeValue(reflect.ValueOf(value)) }

func describeValue(value reflect.Value) string {
	var parts []string
	switch value.Kind() {
	case reflect.Pointer:
		return describeValue(value.Elem())
	case reflect.Interface:
		return string(jsondata.Encode(value.Interface()))
	case reflect.String:
		return value.String()
	case reflect.Struct:
		for field, inner := range value.Fields() {
			if inner.Kind() == reflect.Bool && inner.Bool() {
				parts = append(parts, field.Name)
			} else if !inner.IsZero() && inner.Kind() != reflect.Func {
				parts = append(parts, field.Name+":"+describeValue(inner))
			}
		}
		return "{" + strings.Join(parts, " ") + "}"
	case reflect.Slice:
		for i := range value.Len() {
			parts = append(parts, describeValue(value.Index(i)))
		}
		return "[" + strings.Join(parts, " ") + "]"
	}
	text, _ := json.Marshal(value.Interface())
	return string(text)
}

// expect compares a description, with any run of white space in want standing for one space.
func expect(t *testing.T, value any, want string) {
	t.Helper()
	if got, want := describe(value), strings.Join(strings.Fields(want), " "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}
