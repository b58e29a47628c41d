package secrets

import (
	"encoding/base64"
	"encoding/json"
	"html"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"toolkit/internal/testing/testenv/property"
)

func TestEverySpellingOfASecretIsSwapped(t *testing.T) {
	inner := func(literal string) string { return literal[1 : len(literal)-1] }
	asJSON := func(text string) string {
		quoted, _ := json.Marshal(text)
		return inner(string(quoted))
	}
	spellings := map[string]func(string) string{
		"plain": func(text string) string { return text }, "query": url.QueryEscape, "path": url.PathEscape,
		"html": html.EscapeString, "json": asJSON,
		"query twice":   func(text string) string { return url.QueryEscape(url.PathEscape(text)) },
		"json twice":    func(text string) string { return asJSON(asJSON(text)) },
		"query in json": func(text string) string { return asJSON(url.PathEscape(text)) },
		"php":           func(text string) string { return strings.ReplaceAll(asJSON(text), "/", `\/`) },
		"ascii":         func(text string) string { return inner(strconv.QuoteToASCII(text)) },
	}
	property.Check(t, func(t *rapid.T) {
		secret := rapid.StringMatching(`s[a-z0-9/+=&<"' é伦:@\\-]{8,20}\\{0,3}["&é]?z`).Draw(t, "secret")
		swaps := Swaps{}.With(Swap{Key: "KEY", Real: secret, Mock: "mock"})
		for name, spell := range spellings {
			if got := swaps.Text("(" + spell(secret) + ")"); got != "(mock)" {
				t.Errorf("%s: %q became %q", name, spell(secret), got)
			}
		}
		basic := func(password string) string {
			return "Basic " + base64.StdEncoding.EncodeToString([]byte("user:"+password))
		}
		if got := swaps.Text(basic(secret)); strings.TrimRight(got, "=") != strings.TrimRight(basic("mock"), "=") {
			t.Errorf("%q became %q", basic(secret), got)
		}
	})
}

func TestSwapsLeaveOtherTextAlone(t *testing.T) {
	swaps := Swaps{}.With(
		Swap{Real: "https://real.test", Mock: "https://mock.test", Plain: true}, Swap{Real: "7", Mock: "1", Plain: true},
		Swap{Real: "hunter2", Mock: "mock"}, Swap{Real: `back\slash-key`, Mock: "mock"})
	for text, want := range map[string]string{
		"See https://real.test/a, or https://real.test.":          "See https://mock.test/a, or https://mock.test.",
		"https://real.test:8443 https://real.testing/ n=7":        "https://real.test:8443 https://real.testing/ n=7",
		"Basic dXNlcjpodW50ZXIy hunter2s":                         "Basic dXNlcjptb2Nr hunter2s",
		`back\\slash-key back\\\\slash-key back%5cslash-key \u12`: `mock mock mock \u12`,
	} {
		if got := swaps.Text(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}
