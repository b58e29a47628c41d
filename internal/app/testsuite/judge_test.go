package testsuite

import (
	"encoding/json"
	"strings"
	"testing"
	"testing/fstest"

	"toolkit/internal/base/fault"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/data/secrets"
	"toolkit/internal/exec"
	"toolkit/internal/tool/toolargs"
	"toolkit/spec"
)

func returned(output string) *exec.Result {
	text := output
	_ = json.Unmarshal([]byte(output), &text) // Other data is its own text.
	return &exec.Result{OK: true, Output: json.RawMessage(output), Evidence: exec.Evidence{
		Built: true, Text: text, Output: json.RawMessage(output), Secrets: secrets.Swaps{{Key: "KEY", Real: "mock-secret"}},
	}}
}

func failed(kind fault.Kind, text string, exception *exec.Exception) *exec.Result {
	result := returned(`"` + text + `"`)
	result.OK, result.Error, result.Evidence.Exception = false, &exec.Failure{Kind: string(kind), Message: text}, exception
	if kind != fault.ToolError {
		result.Output, result.Evidence.Output = nil, nil
	}
	return result
}

func TestExpectations(t *testing.T) {
	refusal := failed(fault.ToolError, "Error: no", nil)
	for _, test := range []struct {
		expect string
		result *exec.Result
		// problem is how the first begins, or "" for a pass.
		problem string
	}{
		{`{}`, returned(`"hi"`), ""},
		{`{}`, refusal, "ok: the call failed"},
		{`{ok: false}`, refusal, ""},
		{`{ok: false}`, returned(`"hi"`), "ok: the call succeeded"},
		{`{equals: "Error: no"}`, refusal, ""},
		{`{ok: true, equals: "Error: no"}`, refusal, "ok: the call failed"},
		{`{equals: hi}`, returned(`"ho"`), "equals: the result differs\n  expected: \"hi\"\n  actual:   \"ho\""},
		{`{equals: {a: 1, b: 2}}`, returned(`{"b":2,"a":1.0}`), ""},
		{`{equals: {a: 1}}`, returned(`"{\"a\": 1}"`), ""},
		{`{equals: {a: 1}}`, returned(`{"a":1,"b":2}`), "equals: the result differs at .b"},
		{`{json: {a: 1}}`, returned(`{"a":1,"b":2}`), ""},
		{`{json: {a: [1]}}`, returned(`{"a":[1,2]}`), "json: the result differs at .a"},
		{`{json: {a: 1}}`, returned(`"prose"`), "json: the result is not JSON"},
		{`{contains: [h, i]}`, returned(`"hi"`), ""},
		{`{contains: [h, x]}`, returned(`"hi"`), "contains: the result lacks a text"},
		{`{not_contains: [i]}`, returned(`"hi"`), "not_contains: the result has"},
		{`{matches: ['\d+']}`, returned(`"at 12"`), ""},
		{`{matches: ['^\d+']}`, returned(`"at 12"`), "matches: the result does not fit"},
	} {
		cases, err := spec.ReadCases(fstest.MapFS{
			"tests/a.cases.yaml": {Data: []byte("- {tool: t, expect: " + test.expect + "}")},
		})
		if err != nil {
			t.Fatal(err)
		}
		got := strings.Join(unmetExpectations(cases[0].Expect, test.result), "\n")
		if !strings.HasPrefix(got, test.problem) || (got == "") != (test.problem == "") {
			t.Errorf("%s on %s: %q", test.expect, test.result.Evidence.Text, got)
		}
	}
}

func TestADrillsVerdict(t *testing.T) {
	logging := func(logs string) *exec.Result {
		result := returned(`"fine"`)
		result.Logs = logs
		return result
	}
	unstarted := failed(fault.Exception, "KEY", &exec.Exception{Name: "KeyError"})
	unstarted.Evidence.Built = false
	for name, test := range map[string]struct {
		result  *exec.Result
		problem string
	}{
		"at start-up":      {unstarted, "start-up raises KeyError"},
		"an answer":        {returned(`"try later"`), ""},
		"an empty list":    {returned(`[]`), ""},
		"a returned error": {failed(fault.ToolError, "Error: busy", nil), ""},
		"an intended one":  {failed(fault.Exception, "busy", &exec.Exception{Name: "ToolError", Intended: true}), ""},
		"a missed mock":    {failed(fault.MockMiss, "no mock", nil), ""},
		"httpx's own log":  {logging("INFO httpx: GET /?key=mock-secret\n"), ""},
		"None":             {returned(`null`), "the tool returns nothing"},
		"blank text":       {returned(`" "`), "the tool returns nothing"},
		"a timeout":        {failed(fault.Timeout, "late", nil), "the tool hangs"},
		"a crash":          {failed(fault.Crash, "gone", nil), "the tool crashes"},
		"a secret":         {returned(`"bad key mock-secret"`), "the value of KEY leaks into its result"},
		"a logged secret":  {logging("using mock-secret\n"), "the value of KEY leaks into its logs"},
		"both": {
			failed(fault.Exception, "mock-secret", &exec.Exception{Name: "KeyError"}),
			"the tool raises KeyError, and the value of KEY leaks into its error",
		},
	} {
		got := ""
		if found := judge(test.result, nil); found != nil {
			got = found.problem
		}
		if got != test.problem {
			t.Errorf("%s: %q", name, got)
		}
	}
}

func TestMadeUpValuesFitTheirSchemas(t *testing.T) {
	for written, want := range map[string]string{
		`{"type":"integer","minimum":5,"multipleOf":4}`:                       `8`,
		`{"type":"number","exclusiveMinimum":0,"exclusiveMaximum":1}`:         `0.5`,
		`{"type":"string","enum":["b","a"]}`:                                  `"b"`,
		`{"type":"string","format":"date"}`:                                   `"2024-01-15"`,
		`{"type":"string","maxLength":3}`:                                     `"exa"`,
		`{"type":"array","items":{"type":"boolean"},"minItems":2}`:            `[false,false]`,
		`{"type":"object","properties":{"url":{},"x":{}},"required":["url"]}`: `{"url":"https://example.test/page"}`,
		`{"anyOf":[{"type":"integer","exclusiveMaximum":0},{"type":"null"}]}`: `-1`,
	} {
		schema, _ := jsondata.Decode([]byte(written))
		param := spec.Param{Name: "value", Required: true, Schema: schema.(spec.Object)}
		value := madeUpArguments([]spec.Param{param}).Get("value")
		decoded, _ := toolargs.DecodeJSON(jsonText(value))
		if problem := toolargs.Problem(&spec.Tool{}, param, decoded); jsonText(value) != want || problem != "" {
			t.Errorf("%s gets %s: %s", written, jsonText(value), problem)
		}
	}
}
