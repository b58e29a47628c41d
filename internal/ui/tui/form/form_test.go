package form

import (
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"toolkit/internal/data/jsondata"
	"toolkit/spec"
)

func object(t *testing.T, text string) spec.Object {
	decoded, isJSON := jsondata.Decode([]byte(text))
	if !isJSON {
		t.Fatal(text)
	}
	return decoded.(spec.Object)
}

func toolOf(t *testing.T, schema string, isRequired bool) *spec.Tool {
	return &spec.Tool{Params: []spec.Param{{Name: "p", Required: isRequired, Schema: object(t, schema)}}}
}

func outcome(f *Form) string {
	arguments, problem := f.Arguments()
	if problem != "" {
		return problem
	}
	return string(jsondata.Encode(arguments))
}

const (
	nullableText = `{"anyOf": [{"type": "string"}, {"type": "null"}], "default": null}`
	texts        = `{"type": "array", "items": {"type": "string"}}`
	cities       = `{"enum": ["New York", "New", "Newark", 7], "default": "Newark"}`
)

func TestWhatIsTypedBecomesTheArgument(t *testing.T) {
	named := map[rune]tea.KeyType{
		'→': tea.KeyRight, '←': tea.KeyLeft, '⌫': tea.KeyBackspace, '∅': tea.KeyCtrlX, '↵': tea.KeyCtrlN, ' ': tea.KeySpace,
	}
	for _, c := range [][3]string{
		{`{"type": "string"}`, "", `{}`},
		{`{"type": "string"}`, " 007 ", `{"p":" 007 "}`},
		{`{"type": "string", "maxLength": 2}`, "abc", `p must be a string (at most 2 characters), not "abc"`},
		{nullableText, "null", `{"p":"null"}`},
		{nullableText, "∅", `{"p":""}`},
		{nullableText, "∅∅", `{"p":null}`},
		{nullableText, "∅∅∅", `{}`},
		{nullableText, "∅∅x", `{"p":"x"}`},
		{`{"type": "integer"}`, " 12345678901234567890", `{"p":12345678901234567890}`},
		{`{"type": "integer"}`, "1.5", `p must be an integer`},
		{`{"type": "integer"}`, "null", `p must be an integer, not null`},
		{`{"type": "number", "minimum": 0}`, "-1e3", `p must be a number (at least 0), not -1000`},
		{`{"type": ["integer", "string"]}`, "02134", `{"p":"02134"}`},
		{`{"type": "boolean", "default": true}`, " ", `{"p":false}`},
		{`{"type": "boolean"}`, " ", `{"p":true}`},
		{`{"type": "boolean"}`, " ⌫", `{}`},
		{cities, "→", `{"p":7}`},
		{cities, "←", `{"p":"New"}`},
		{cities, "new", `{"p":"New"}`},
		{cities, "new y", `{"p":"New York"}`},
		{texts, "a b, 1,", `{"p":["a b","1"]}`},
		{texts, "a, b↵c", `{"p":["a, b","c"]}`},
		{texts, `["a, b"]`, `{"p":["a, b"]}`},
		{texts, "∅", `{"p":[]}`},
		{`{"type": "array", "items": {"type": "integer"}}`, "1, x", `p each item must be an integer, not "x"`},
		{`{"type": "object", "properties": {"zip": {"minimum": 1}}}`, `{"zip": 0}`,
			`p must be a JSON object {"zip"?: value}, not {"zip":0}: in zip, the value is beyond its minimum, 1`},
		{`{"type": "array", "items": {"type": "object"}}`, `{}`,
			`p must be a list of JSON, not {}: found object in place of array`},
		{`{"type": "object"}`, `{"z": 1, "a": 2}`, `{"p":{"z":1,"a":2}}`},
		{
			`{"type": "object"}`, `{'a': 1}`, `p is not JSON: invalid character '\'' looking for beginning of object key string`,
		},
		{`{"type": "string", "format": "password", "maxLength": 2}`, "abc", `p must be a string (at most 2 characters)`},
	} {
		f := New(toolOf(t, c[0], false), nil)
		for _, r := range c[1] {
			if key, isNamed := named[r]; isNamed {
				f.HandleKey(tea.KeyMsg{Type: key, Runes: []rune{r}})
			} else {
				f.HandleKey(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
			}
		}
		if got := outcome(f); got != c[2] {
			t.Errorf("%s, %q: got %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestRememberedValuesComeBackExactly(t *testing.T) {
	for schema, values := range map[string]string{
		nullableText:                      `null|""|"null"|" a\n\tb "`,
		texts:                             `[]|[""]|["a, b"]|[" a"]|["[x"]|["a","b"]`,
		`{"type": ["integer", "string"]}`: `5|"5"`,
		cities:                            `7|"New"`,
		`{}`:                              `1.0|true|{"a":[]}|"[1]"`,
	} {
		for value := range strings.SplitSeq(values, "|") {
			want := `{"p":` + value + `}`
			tool := toolOf(t, schema, true)
			if f := New(tool, object(t, want)); outcome(f) != want || outcome(f.WithTool(tool)) != want {
				t.Errorf("%s: got %s, want %s", schema, outcome(f), want)
			}
		}
	}
}

func TestAChangedSchemaKeepsWhatStillFits(t *testing.T) {
	for _, c := range [][4]string{
		{`{"type": "string"}`, `"5"`, `{"type": "integer"}`, `{"p":5}`},
		{`{"type": "integer"}`, `5`, `{"type": "string"}`, `{"p":"5"}`},
		{`{"type": "string"}`, `"New"`, cities, `{"p":"New"}`},
		{cities, `"New"`, `{"enum": ["Old"]}`, `p must be one of Old, not "New"`},
	} {
		got := outcome(New(toolOf(t, c[0], true), object(t, `{"p":`+c[1]+`}`)).WithTool(toolOf(t, c[2], true)))
		if got != c[3] {
			t.Errorf("%q: got %s", c, got)
		}
	}
}

func TestFurtherArgumentsGoOnlyToAToolThatTakesThem(t *testing.T) {
	tool, arguments := toolOf(t, `{"type": "string"}`, true), object(t, `{"q":1,"p":"x"}`)
	if got := outcome(New(tool, arguments)); got != `{"p":"x"}` {
		t.Error(got)
	}
	tool.InputSchema = object(t, `{"additionalProperties": true}`)
	if got := outcome(New(tool, arguments)); got != `{"p":"x","q":1}` {
		t.Error(got)
	}
}
