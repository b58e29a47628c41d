package provider

import (
	"bytes"
	"os/exec"
	"testing"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/testing/testenv"
	"toolkit/spec"
)

// geminiForms holds the schema of a parameter, and then the same in Gemini's subset.
var geminiForms = [][2]string{
	{
		`{"type":"integer","enum":[33,45],"default":33}`,
		`{"type":"integer","format":"enum","enum":["33","45"],"default":33}`,
	},
	{`{"type":"number","enum":[1,1.5]}`, `{"type":"number","format":"enum","enum":["1","1.5"]}`},
	{`{"type":"integer","const":7}`, `{"type":"integer","format":"enum","enum":["7"]}`},
	{`{"type":"integer","format":"enum","enum":["7"]}`, `{"type":"integer","format":"enum","enum":["7"]}`},
	{`{"type":"boolean","const":true}`, `{"type":"boolean"}`},
	{`{"const":""}`, `{"type":"string","enum":[""]}`},
	{`{"enum":["a",null]}`, `{"type":"string","enum":["a"],"nullable":true}`},
	{`{"type":["string","null"],"enum":["a"]}`, `{"type":"string","enum":["a"],"nullable":true}`},
	{
		`{"enum":["a",1],"description":"D"}`,
		`{"anyOf":[{"type":"string","enum":["a"]},{"type":"integer","format":"enum","enum":["1"]}],"description":"D"}`,
	},
	{
		`{"anyOf":[{"$ref":"#/$defs/Speed"},{"type":"null"}],"default":null,"description":"D"}`,
		`{"type":"integer","format":"enum","enum":["33"],"description":"D","nullable":true}`,
	},
	{
		`{"allOf":[{"$ref":"#/$defs/Speed"}],"description":"D"}`,
		`{"type":"integer","format":"enum","enum":["33"],"description":"D"}`,
	},
	{
		`{"type":"string","oneOf":[{"const":"a","description":"A"},{"const":"b"}]}`,
		`{"anyOf":[{"type":"string","enum":["a"],"description":"A"},{"type":"string","enum":["b"]}]}`,
	},
	{
		`{"type":"array","prefixItems":[{"type":"number"},{"type":"number"}],"minItems":2,"maxItems":2}`,
		`{"type":"array","items":{"type":"number"},"minItems":2,"maxItems":2}`,
	},
	{
		`{"type":"array","prefixItems":[{"type":"string"},{"$ref":"#/$defs/Speed"}],"items":false}`,
		`{"type":"array","maxItems":2,
			"items":{"anyOf":[{"type":"string"},{"type":"integer","format":"enum","enum":["33"]}]}}`,
	},
	{`{"type":"array","items":[{"type":"string"}]}`, `{"type":"array","items":{"type":"string"}}`},
	{`{"type":"array","uniqueItems":true}`, `{"type":"array","items":{}}`},
	{
		`{"type":["string","array"],"items":{"type":"string"},"maxLength":3}`,
		`{"anyOf":[{"type":"string","maxLength":3},{"type":"array","items":{"type":"string"}}]}`,
	},
	{`{"type":"integer","exclusiveMinimum":0,"exclusiveMaximum":10}`, `{"type":"integer","minimum":1,"maximum":9}`},
	{
		`{"type":"number","exclusiveMinimum":0,"minimum":2,"exclusiveMaximum":2.5}`,
		`{"type":"number","minimum":2,"maximum":2.5}`,
	},
	{`{"anyOf":[{"type":"integer"},{"type":"null"}],"minimum":1}`, `{"type":"integer","minimum":1,"nullable":true}`},
	{`{"type":"string","examples":["Dover"]}`, `{"type":"string","example":"Dover"}`},
	{
		`{"$ref":"#/$defs/Node"}`,
		`{"type":"object","properties":{"next":{"type":"object"},"name":{"type":"string"}},"required":["name"]}`,
	},
	{
		`{"type":"object","properties":{"a":{"type":"string"}},"anyOf":[{"required":["a"]}],"additionalProperties":false}`,
		`{"type":"object","properties":{"a":{"type":"string"}}}`,
	},
}

func declareForGemini(t *testing.T, parameter string) spec.Object {
	t.Helper()
	schema, ok := jsondata.Decode([]byte(`{"type":"object","properties":{"p":` + parameter + `},"$defs":{
		"Speed":{"type":"integer","enum":[33]},
		"Node":{"type":"object",
			"properties":{"next":{"$ref":"#/$defs/Node"},"name":{"type":"string"}},"required":["name"]}}}`))
	if !ok {
		t.Fatalf("%s is not JSON", parameter)
	}
	return Gemini.Format(Definition{Name: "f", Schema: schema.(spec.Object)})
}

func TestGeminiKeepsWhatItsSubsetCanSay(t *testing.T) {
	for _, form := range geminiForms {
		written := jsondata.Encode(declareForGemini(t, form[0]))
		got, _ := jsondata.Decode(written)
		want, _ := jsondata.Decode([]byte(`{"name":"f","parameters":{"type":"object","properties":{"p":` + form[1] + `}}}`))
		if !jsondata.Equal(got, want) {
			t.Errorf("%s became %s", form[0], written)
		}
	}
}

func TestGoogleGenAITakesEachDeclaration(t *testing.T) {
	testenv.Slow(t)
	var declarations []any
	for _, form := range geminiForms {
		declarations = append(declarations, declareForGemini(t, form[0]))
	}
	command := exec.Command(testenv.PythonWith(t, "google-genai==3.12.0"), "-W", "error::UserWarning", "-c",
		"import json, sys; from google.genai import types\n"+
			"for declaration in json.load(sys.stdin): types.FunctionDeclaration.model_validate(declaration)")
	command.Stdin = bytes.NewReader(jsondata.Encode(declarations))
	if out, err := command.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
