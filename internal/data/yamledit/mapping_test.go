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
	for _, before := range []string{
		"x: &all [a.py]\ntools: *all\n", "{a: 1}", "\xff\xfea\x00:\x00 \x001\x00", "tools: mine.py\n", "tools: {a: 1}\n",
	} {
		if got, err := Append([]byte(before), "tools", "n.py"); err == nil {
			t.Errorf("%q became %q", before, got)
		}
	}
}

func TestPutKeepsQuotesAndComments(t *testing.T) {
	got, err := Put([]byte("# 1.0\r\nversion:  '1.0' # was 1.0\r\n"), "version", "1.1.0", "name")
	if want := "# 1.0\r\nversion:  '1.1.0' # was 1.0\r\n"; string(got) != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestPutCanRestoreAShortVersion(t *testing.T) {
	if got, err := Put([]byte("version: 1.0.1\n"), "version", "1.0", "name"); string(got) != "version: 1.0\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestPut(t *testing.T) {
	for before, want := range map[string]string{
		"name: a\r\nformat: 1":          "name: a\r\nversion: 1.0.0\r\nformat: 1",
		"name: a":                       "name: a\nversion: 1.0.0\n",
		"version:  # later\nname: a\n":  "version: 1.0.0 # later\nname: a\n",
		"name: a\nversion: '0.1' # x\n": "name: a\nversion: '1.0.0' # x\n",
	} {
		if got, err := Put([]byte(before), "version", "1.0.0", "name"); err != nil || string(got) != want {
			t.Errorf("%q: got %q, %v", before, got, err)
		}
	}
}

func TestAnEntryIsAddedAndRemoved(t *testing.T) {
	for before, want := range map[string][2]string{
		"a: 1":                         {"a: 1\ntools:\n  - name: \"x: y\"\n", "a: 1\ntools:\n"},
		"tools: [] # none\r\na: 1\r\n": {"tools: # none\r\n  - name: \"x: y\"\r\na: 1\r\n", "tools: # none\r\na: 1\r\n"},
		"tools:\n- note: |\n    one\n\n    two\n# mine\na: 1\n": {
			"tools:\n- note: |\n    one\n\n    two\n- name: \"x: y\"\n# mine\na: 1\n",
			"tools:\n- name: \"x: y\"\n# mine\na: 1\n",
		},
	} {
		added, err := AddEntry([]byte(before), "tools", Expanded{{Key: "name", Value: "x: y"}})
		removed, removeErr := RemoveEntry(added, "tools", 0)
		if got := [2]string{string(added), string(removed)}; got != want {
			t.Errorf("%q: got %q, %v, %v", before, got, err, removeErr)
		}
	}
}

func TestPutMapping(t *testing.T) {
	const want = "server:\n  entry: a.py\n"
	for before, after := range map[string]string{
		"name: a":                                 "name: a\n" + want,
		"server: {args: [x]}\nname: a\n":          want + "name: a\n",
		"server:\n  args:\n    - x\n# b\nname: a": want + "# b\nname: a",
		"server:\nname: a\n":                      want + "name: a\n",
	} {
		got, err := PutMapping([]byte(before), "server", Expanded{{Key: "entry", Value: "a.py"}})
		if string(got) != after || err != nil {
			t.Errorf("%q became %q, %v", before, got, err)
		}
	}
}
