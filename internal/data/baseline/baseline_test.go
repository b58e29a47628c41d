package baseline

import (
	"maps"
	"strings"
	"testing"
	"testing/fstest"

	"toolkit/spec"
)

func TestWhatAKeyDependsOn(t *testing.T) {
	tool := &spec.Tool{Name: "tide", Location: spec.Location{File: "a.py"}}
	for name, c := range map[string]struct {
		a, b Key
		same bool
	}{
		"indentation":     {KeyOf("a.py", "r", nil, "  x  = 1"), KeyOf("a.py", "r", nil, "x = 1"), true},
		"the line":        {KeyOf("a.py", "r", nil, "x = 1"), KeyOf("a.py", "r", nil, "x = 2"), false},
		"a line of JSON":  {KeyOf("a.jsonl", "r", nil, "[1]"), KeyOf("a.jsonl", "r", nil, "[2]"), true},
		"the tool":        {KeyOf("a.py", "r", tool, ""), KeyOf("a.py", "r", nil, ""), false},
		"a calling tool":  {KeyOf("b.py", "r", tool, ""), KeyOf("b.py", "r", nil, ""), true},
		"a tool for code": {KeyOf("a.py", "code-exit", tool, ""), KeyOf("a.py", "code-exit", nil, ""), true},
	} {
		if (c.a == c.b) != c.same {
			t.Errorf("%s: got %v and %v", name, c.a, c.b)
		}
	}
}

func TestCountsAreSavedAndUsedUp(t *testing.T) {
	key := KeyOf("a.py", "r", nil, `key = "hunter2"`)
	saved := Counts{key: 2, KeyOf("b.py", "r", nil, ""): 1}
	if strings.Contains(string(saved.Text()), "hunter2") {
		t.Error("the file has a line of source")
	}
	read, err := Read(fstest.MapFS{File: {Data: saved.Text()}})
	if err != nil || !maps.Equal(read, saved) || read.Total() != 3 {
		t.Fatalf("read %v, %v", read, err)
	}
	for i, want := range []bool{true, true, false} {
		if read.Take(key) != want {
			t.Errorf("take %d is not %v", i+1, want)
		}
	}
}

func TestReadErrors(t *testing.T) {
	if counts, err := Read(fstest.MapFS{}); err != nil || len(counts) != 0 {
		t.Errorf("with no file: %v, %v", counts, err)
	}
	for text, want := range map[string]string{
		"<<<<<<<": "--update-baseline", "{}": "it has no format", `{"format": 2}`: "upgrade toolkit",
	} {
		if _, err := Read(fstest.MapFS{File: {Data: []byte(text)}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
