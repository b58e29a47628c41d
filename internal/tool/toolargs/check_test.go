package toolargs

import (
	"fmt"
	"strings"
	"testing"

	"toolkit/internal/data/jsondata"
	"toolkit/spec"
)

func TestWhatPythonAcceptsIsNotRefused(t *testing.T) {
	for _, c := range []struct {
		schema string
		value  any
		fits   bool
	}{
		{`{"type": "number", "multipleOf": 0.1}`, 0.3, true},
		{`{"type": "number", "multipleOf": 2}`, 3, false},
		{`{"type": "string", "pattern": "^\\w+$"}`, "héllo", true},
		{`{"type": "string", "pattern": "^\\w+$"}`, "a b", false},
		{`{"type": "string", "pattern": "^[a-z]+$"}`, "héllo", false},
	} {
		schema, _ := jsondata.Decode([]byte(c.schema))
		problem := Problem(&spec.Tool{}, spec.Param{Name: "x", Schema: schema.(spec.Object)}, c.value)
		if (problem == "") != c.fits {
			t.Errorf("%v against %s gives %q", c.value, c.schema, problem)
		}
	}
}

func TestEveryProblemOfACallIsNamed(t *testing.T) {
	tool := toolOf(t, `{"city": {"type": "string"}, "days": {"type": "integer", "maximum": 7},
		"note": {"type": "string", "default": null},
		"where": {"anyOf": [{"type": "object", "properties": {"zip": {"type": "string"}}}, {"type": "null"}]}}`)
	tool.Params[0].Required = true
	err := CheckFlags(tool, map[string]any{"days": 8, "note": nil, "where": map[string]any{"zip": 1}, "extra": 1})
	want := `invalid arguments for forecast:
  city is required: pass --city <string>
  days must be an integer (at most 7), not 8
  where must be a JSON object {"zip"?: string}, not {"zip":1}: in zip, found integer in place of string
  there is no parameter "extra"; the parameters are: city, days, note, where
See: toolkit run forecast --help`
	if fmt.Sprint(err) != want {
		t.Errorf("got %v", err)
	}
	if err := CheckCase(tool, nil); !strings.Contains(fmt.Sprint(err), "city is required: add it to args") {
		t.Errorf("got %v", err)
	}
	tool.InputSchema = spec.Object{{Key: "additionalProperties", Value: true}}
	if err := CheckCase(tool, map[string]any{"city": "Oslo", "extra": 1}); err != nil {
		t.Error(err)
	}
}
