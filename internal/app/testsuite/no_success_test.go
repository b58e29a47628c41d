package testsuite

import (
	"testing"

	"toolkit/discover"
	"toolkit/internal/base/fault"
	"toolkit/internal/data/jsondata"
	"toolkit/spec"
)

func TestWhichResultsAreErrors(t *testing.T) {
	r := &run{tree: &discover.Tree{Toolkit: &spec.Toolkit{}}}
	for want, outputs := range map[bool][]string{
		false: {
			`"Failed to add it: 'depth'"`, `"An unexpected error occurred: x"`, `"ERROR - x"`, `"[error] x"`, `"❌ No luck"`,
			`"KeyError: 'depth'"`, `"Lookup failed: x"`, `"Could not work it out."`, `"The length could not be found: x"`,
			`"{'error': 'x'}"`, `"{\"error\": \"x\"}"`, `{"error":{"code":3}}`, `{"success":false,"message":"x"}`,
			`{"status":"error"}`, `{"isError":true}`, `[{"error":"x"}]`, `{"errors":["x"],"data":null}`,
			`{"result":"Error: x"}`,
		},
		true: {
			`"4 metres"`, `"No errors: all is well"`, `"Standard error: 0.2"`, `"Could not find any trains."`,
			`"Error rates are low"`, `"3 passed, 0 failed."`, `[]`, `{"error":null,"depth":4}`, `{"error":0.02}`,
			`{"error":false}`, `{"id":7,"status":"failed"}`, `{"valid":false,"errors":["x"]}`, `["Error: a","Error: b"]`,
		},
	} {
		for _, output := range outputs {
			if r.succeeded(returned(output)) != want {
				t.Errorf("%s: want succeeded to be %v", output, want)
			}
		}
	}
}

func TestWhichErrorsTheMadeUpValuesExplain(t *testing.T) {
	text := spec.Object{{Key: "type", Value: "string"}}
	params := []spec.Param{{Name: "port", Required: true, Schema: text}, {Name: "berth_id", Schema: text}}
	for want, messages := range map[bool][]string{
		true: {
			"Unknown port. Use one of: Dover, Hull", "No tide table for EXAMPLE", "KeyError: 'example'", "Port not found",
			"A date in YYYY-MM-DD format is required", "Give a berth_id too", "The port must have three letters",
			"There is no port with that name.", "example.txt is missing.",
		},
		false: {
			"depth was not given", "Could not look up example: 'name' is required", "KeyError: 'name'", "Error: 'name'",
			"Unknown action: lookup", "Invalid arguments: missing name", "name must be provided", "Something went wrong",
			"Unknown tool: tides", "no such table: ports", "Unknown unit 'meters'", "No table was found for None.",
		},
	} {
		for _, message := range messages {
			call := failedCall{arguments: map[string]any{"port": "example"}, result: failed(fault.ToolError, message, nil)}
			if blamesValues(params, call) != want {
				t.Errorf("%q: want %v", message, want)
			}
		}
	}
}

func TestANumberInItsRangeExplainsOnlyThatNothingWasFound(t *testing.T) {
	params := []spec.Param{{Name: "n", Required: true, Schema: spec.Object{{Key: "maximum", Value: 60}}}}
	for message, want := range map[string]bool{"There is no berth 1": true, "n must be from 1 to 60": false} {
		call := failedCall{arguments: map[string]any{"n": 1}, result: failed(fault.ToolError, message, nil)}
		if blamesValues(params, call) != want {
			t.Errorf("%q: want %v", message, want)
		}
	}
}

func TestExamplesInDescriptions(t *testing.T) {
	for _, test := range []struct{ kind, description, want string }{
		{"string", "A port's code, for example DVR.", `"DVR"`},
		{"string", "A city, such as New York or Hull.", `"New York"`},
		{"string", `A phrase (e.g. "high tide").`, `"high tide"`},
		{"integer", "The site, for example 7. It is on the map.", `7`},
		{"integer", "The site, such as the first.", `null`},
		{"string", "A folder, such as /etc.", `null`},
		{"string", "A folder, such as ../other.", `null`},
		{"string", "A port's code.", `null`},
	} {
		param := spec.Param{Name: "x", Schema: spec.Object{{Key: "type", Value: test.kind}}}
		inTool := exampleOf(param, "Look it up, for example today.\n\nArgs:\n    x (str): "+test.description)
		param.Schema = param.Schema.With("description", test.description)
		for _, got := range []any{inTool, exampleOf(param, "")} {
			if string(jsondata.Encode(got)) != test.want {
				t.Errorf("%q gives %v", test.description, got)
			}
		}
	}
}
