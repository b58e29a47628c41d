package toolargs

import (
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
