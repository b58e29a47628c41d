package llm

import (
	"strings"
	"testing"
	"testing/fstest"
)

// Resolve sends nothing, so no address here is reached.
func TestAKeyGoesOnlyToAnAddressThatItBelongsTo(t *testing.T) {
	const (
		given      = "https://given.test/v1"
		fromFile   = "https://file.test/v1"
		withURL    = "llm: {model: m, base_url: '" + fromFile + "/'"
		withURLKey = withURL + ", api_key: file-key}"
	)
	for _, c := range []struct{ flagURL, envKey, config, want string }{
		{given + "/chat/completions", "env-key", withURLKey, given + " env-key"},
		{given, "", withURLKey, given + " "},
		{fromFile, "", withURLKey, fromFile + " file-key"},
		{"", "env-key", withURLKey, fromFile + " file-key"},
		{"", "env-key", withURL + "}", fromFile + "  OPENAI_API_KEY is not sent"},
		{"", "", withURL + ", api_key: $HOME}", fromFile + " "},
		{"", "env-key", "llm: {model: m}", defaultURL + " env-key"},
		{"", "", "llm: {model: m, api_key: your-key}", "there is neither a key nor an address for the model m"},
		{"", "env-key", "llm: {model: m, type: azure}", `the llm in config.yaml has the type "azure" and no base_url`},
		{given, "", "", "no model is set up"},
		{"given.test", "", withURLKey, "the model's address"},
		{given, "two words", withURLKey, "the model's key has a space or a control character in it\nCopy it again."},
		{"", "", "llm: file-key", "cannot read the model's settings in config.yaml: llm: must be a mapping"},
	} {
		for _, name := range []string{"OPENAI_MODEL", "OPENAI_MODEL_NAME", "OPENAI_BASE_URL", "OPENAI_API_BASE"} {
			t.Setenv(name, "")
		}
		t.Setenv(KeyVariable, c.envKey)
		e, err := Resolve(Endpoint{URL: c.flagURL}, fstest.MapFS{configFile: {Data: []byte(c.config)}})
		got := strings.Join(append([]string{e.URL, e.Key}, e.Notes...), " ")
		if err != nil {
			got = err.Error()
		}
		got, _, _ = strings.Cut(got, ",")
		if got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
