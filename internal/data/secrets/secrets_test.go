package secrets

import "testing"

func TestShortSecretsAreHiddenOnlyAsWholeValues(t *testing.T) {
	mask := NewMask("test")
	for text, want := range map[string]string{
		"test":                    "***",
		"?key=test&q=testing":     "?key=***&q=testing",
		"{'k': 'test'}":           "{'k': '***'}",
		"the latest test passed":  "the latest test passed",
		"test of https://a.test/": "test of https://a.test/",
	} {
		if got := mask.Text(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestMaskedJSONStaysValid(t *testing.T) {
	got := NewMask("123456789", `a"b\cdefgh`).JSON(
		[]byte(`{"n": 123456789, "m": 1.5e3, "s": "x a\"b\\cdefgh", "ok": true}`))
	if want := `{"n": "***", "m": 1.5e3, "s": "x ***", "ok": true}`; string(got) != want {
		t.Errorf("got %s", got)
	}
}
