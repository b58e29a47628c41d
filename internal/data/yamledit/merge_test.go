package yamledit

import "testing"

func TestMergeAddsOnlyWhatIsMissing(t *testing.T) {
	additions := Expanded{
		{Key: "test", Value: Expanded{{Key: "errors", Value: []any{"A"}}}},
		{Key: "effects", Value: Expanded{{Key: "get", Value: "read"}, {Key: "put", Value: "write"}}},
	}
	const effects = "effects:\n  get: read\n  put: write\n"
	for before, want := range map[string]string{
		"a: 1":                          "a: 1\ntest:\n  errors: [A]\n" + effects,
		"test: # mine\n\neffects:\n":    "test: # mine\n  errors: [A]\n\n" + effects,
		"test: {errors: [B]}\n":         "test: {errors: [B, A]}\n" + effects,
		"test: {}\n":                    "test: {errors: [A]}\n" + effects,
		"test:\n  errors:\n  - B # b\n": "test:\n  errors:\n  - B # b\n  - A\n" + effects,
		"test:\n  note: |\n    x\n":     "test:\n  note: |\n    x\n  errors: [A]\n" + effects,
		"\uFEFFeffects:\r\n    get: write # mine\r\n\r\n# t\r\ntest: {errors: [A]}\r\n": "" +
			"\uFEFFeffects:\r\n    get: write # mine\r\n    put: write\r\n\r\n# t\r\ntest: {errors: [A]}\r\n",
		"effects: {get: read}\n":           "effects: {get: read, put: write}\ntest:\n  errors: [A]\n",
		"x: &x {get: read}\neffects: *x\n": "",
	} {
		if got, err := Merge([]byte(before), additions); string(got) != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v; want %q", before, got, err, want)
		}
	}
}
