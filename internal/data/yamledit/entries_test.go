package yamledit

import "testing"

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
