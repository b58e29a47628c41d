package contract

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"toolkit/discover"
	"toolkit/internal/framework/toollist"
)

// listed gives a list whose one tool has a schema under a key. Single quotes stand for double ones.
func listed(t *testing.T, key, schema string) *discover.Tree {
	t.Helper()
	text := strings.ReplaceAll(`[{'name': 'tool', 'parameters': {}, '`+key+`': `+schema+`}]`, "'", `"`)
	toolkit, code, err := toollist.ParseSaved("list.json", text)
	if err != nil {
		t.Fatal(err)
	}
	return &discover.Tree{Toolkit: toolkit, Code: code}
}

func TestSchemasOfOtherLibraries(t *testing.T) {
	const (
		text = `{'type': 'string'}`
		one  = `{'type': 'object', 'properties': {'x': {'type': 'string'}}}`
		two  = `{'type': 'object', 'properties': {'y': {'type': 'string'}}, 'required': ['y']}`
	)
	for _, c := range [][2]string{
		{text, `{'type': 'STRING'}`},
		{`{'type': 'integer'}`, `{'type': 'integer', 'minimum': -9007199254740991, 'maximum': 9007199254740991}`},
		{`{'type': 'number', 'exclusiveMinimum': 0}`, `{'type': 'number', 'minimum': 0, 'exclusiveMinimum': true}`},
		{text, `{'anyOf': [{'not': {}}, ` + text + `]}`},
		{`{}`, `true`},
		{`{'type': 'array', 'prefixItems': [` + text + `]}`, `{'type': 'array', 'items': [` + text + `]}`},
		{`{'type': 'object', 'additionalProperties': false}`, `{'type': 'object', 'additionalProperties': {'not': {}}}`},
		{`{'type': 'object'}`, `{'type': 'object', 'propertyNames': ` + text + `, 'additionalProperties': {}}`},
		{`{'enum': ['x']}`, `{'type': 'string', 'oneOf': [{'const': 'x', 'title': 'X'}]}`},
		{text, `{'$ref': '#/properties/a/$defs/b~1c%20d/anyOf/0', '$defs': {'b/c d': {'anyOf': [` + text + `]}}}`},
		{`{'type': 'object', 'properties': {'x': ` + text + `, 'y': ` + text + `}, 'required': ['y']}`,
			`{'allOf': [` + one + `, ` + two + `]}`},
	} {
		for _, key := range []string{"inputSchema", "outputSchema"} {
			tool := func(schema string) *discover.Tree { return listed(t, key, `{'properties': {'a': `+schema+`}}`) }
			if got := summary(Compare(tool(c[0]), tool(c[1]))) + summary(Compare(tool(c[1]), tool(c[0]))); got != "" {
				t.Errorf("%s: %s is the same as %s, but: %s", key, c[0], c[1], got)
			}
		}
	}
}

func TestChangesBehindReferences(t *testing.T) {
	const definitions = `}, '$defs': {'X': {'type': 'TYPE'},
		'A': {'properties': {'kind': {'const': 'a'}, 'x': {'$ref': '#/$defs/X'}}},
		'B': {'properties': {'kind': {'const': 'b'}, 'x': {'$ref': '#/$defs/X'}}}}}`
	const changed = " changed from string to integer"
	for property, want := range map[string]string{
		`{'anyOf': [{'$ref': '#/$defs/B'}, {'$ref': '#/$defs/A'}]}`:  "major the type of PATH.x" + changed,
		`{'allOf': [{'$ref': '#/$defs/A'}, {'required': ['kind']}]}`: "major the type of PATH.x" + changed,
		`{'$ref': '#/$defs/X'}, 'self': {'$ref': '#'}`:               "major the type of PATH" + changed,
		`{'not': {'$ref': '#/$defs/A'}}`: `unresolved the keyword "not" of PATH changed, ` +
			"which may or may not narrow it",
		`{'$ref': 'other.json'}`: "unresolved PATH (other.json) cannot be read, so a change there may be missed",
	} {
		for key, path := range map[string]string{"inputSchema": "a", "outputSchema": "result.a"} {
			tool := func(kind string) *discover.Tree {
				return listed(t, key, `{'properties': {'a': `+property+strings.Replace(definitions, "TYPE", kind, 1))
			}
			if got := summary(Compare(tool("string"), tool("integer"))); got != strings.Replace(want, "PATH", path, 1) {
				t.Errorf("%s %s:\ngot  %s\nwant %s", key, property, got, want)
			}
		}
	}
}

func TestLargeUnions(t *testing.T) {
	tool := func(key, kind string, reversed bool) *discover.Tree {
		var members []string
		for i := range 200 {
			members = append(members, fmt.Sprintf(`{'properties': {'tag': {'const': %d}, 'x': {'type': '%s'}}}`, i, kind))
		}
		if reversed {
			slices.Reverse(members)
		}
		return listed(t, key, `{'properties': {'a': {'anyOf': [`+strings.Join(members, ",")+`]}}}`)
	}
	for key, path := range map[string]string{"inputSchema": "a", "outputSchema": "result.a"} {
		if got := summary(Compare(tool(key, "string", false), tool(key, "string", true))); got != "" {
			t.Errorf("%s in another order: %s", key, got)
		}
		want := "major the type of " + path + ".x changed from string to integer; unresolved its unions are too large"
		if got := summary(Compare(tool(key, "string", false), tool(key, "integer", false))); !strings.HasPrefix(got, want) {
			t.Errorf("%s: %s", key, got)
		}
	}
}

func TestNullBesideAListOfReferences(t *testing.T) {
	tool := func(kind string) *discover.Tree {
		return listed(t, "inputSchema", `{'properties': {'a': {'type': `+kind+`, 'items': {'$ref': '#/$defs/X'}}},
			'$defs': {'X': {}}}`)
	}
	if got := summary(Compare(tool(`['null', 'array']`), tool(`'array'`))); got != "major a no longer takes null" {
		t.Error(got)
	}
}
