package yamledit

import "testing"

func TestAppendKeepsTheRest(t *testing.T) {
	for before, want := range map[string]string{
		"a: 1":                   "a: 1\ntools:\n  - n.py\n",
		"tools: # mine\nb: 2\n":  "tools: # mine\n  - n.py\nb: 2\n",
		"tools: []  # none\n":    "tools:  # none\n  - n.py\n",
		"tools: null\n":          "tools:\n  - n.py\n",
		"tools: [天.py] # [x]\n":  "tools: [天.py, n.py] # [x]\n",
		"tools: [\n  a.py,\n]\n": "tools: [\n  a.py,\nn.py]\n",
		"\uFEFFtools:\r\n- a.py # one\r\n\r\n# b\r\n": "\uFEFFtools:\r\n- a.py # one\r\n- n.py\r\n\r\n# b\r\n",
		"tools:\n    - use: a.py\n      init: {x: 1}": "tools:\n    - use: a.py\n      init: {x: 1}\n    - n.py\n",
	} {
		if got, err := Append([]byte(before), "tools", "n.py"); string(got) != want {
			t.Errorf("%q: got %q, %v; want %q", before, got, err, want)
		}
	}
}

func TestAnUnsafeEditIsRefused(t *testing.T) {
	for _, before := range []string{"x: &all [a.py]\ntools: *all\n", "{a: 1}", "\xff\xfea\x00:\x00 \x001\x00"} {
		if got, err := Append([]byte(before), "tools", "n.py"); err == nil {
			t.Errorf("%q became %q", before, got)
		}
	}
}

func TestReplaceKeepsQuotesAndComments(t *testing.T) {
	got, err := Replace([]byte("# 1.0\r\nversion:  '1.0' # was 1.0\r\n"), "version", "1.1.0")
	if want := "# 1.0\r\nversion:  '1.1.0' # was 1.0\r\n"; string(got) != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestReplaceCanRestoreAShortVersion(t *testing.T) {
	if got, err := Replace([]byte("version: 1.0.1\n"), "version", "1.0"); string(got) != "version: 1.0\n" {
		t.Errorf("got %q, %v", got, err)
	}
}
