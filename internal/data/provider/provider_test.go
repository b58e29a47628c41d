package provider

import (
	"strings"
	"testing"

	"toolkit/internal/data/jsondata"
	"toolkit/spec"
)

func TestFormats(t *testing.T) {
	const schema = `{"type":"object","properties":{"a":{"anyOf":[{"type":"string","const":"x"},{"type":"null"}]}}}`
	decoded, ok := jsondata.Decode([]byte(schema))
	if !ok {
		t.Fatal("the schema is not JSON")
	}
	want := map[string]string{
		"openai":    `{"type":"function","function":{"name":"f","parameters":` + schema + `,"strict":true}}`,
		"anthropic": `{"name":"f","input_schema":` + schema + `}`,
		"mcp":       `{"name":"f","inputSchema":` + schema + `}`,
		"gemini": `{"name":"f","parameters":{"type":"object","properties":` +
			`{"a":{"type":"string","enum":["x"],"nullable":true}}}}`,
	}
	for _, name := range FormatNames() {
		written := Find(strings.ToUpper(name)).Format(Definition{Name: "f", Schema: decoded.(spec.Object), Strict: true})
		if got := strings.ReplaceAll(string(jsondata.Encode(written)), "\n", ""); got != want[name] {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestNameLimits(t *testing.T) {
	for name, want := range map[string]string{
		"a-b": "openai azure anthropic gemini bedrock mcp", "a.b": "gemini mcp", "é": "", "": "",
		"1a": "openai azure anthropic bedrock mcp", strings.Repeat("a", MaxName+1): "anthropic gemini mcp",
	} {
		var allowing []string
		for _, p := range All {
			if p.ToolName.Allows(name) {
				allowing = append(allowing, p.Name)
			}
		}
		if got := strings.Join(allowing, " "); got != want {
			t.Errorf("%q is allowed by %q", name, got)
		}
	}
}
