package yamledit

import (
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/testing/testenv/property"
	"toolkit/spec"
)

func anyValue(t *rapid.T, depth int) any {
	text := rapid.OneOf(rapid.String(), rapid.StringMatching(`[-a:#'"\\ \n\t|>!&*{}\[\],?0.~]{0,12}`),
		rapid.SampledFrom([]string{
			"null", "<<", "2024-01-02", "1e3", "true", "a\nb\n", "a\n\n b", strings.Repeat("long ", 30) + "text",
		}))
	switch rapid.IntRange(0, min(depth, 2)).Draw(t, "kind") {
	case 1:
		items := []any{}
		for range rapid.IntRange(0, 3).Draw(t, "items") {
			items = append(items, anyValue(t, depth-1))
		}
		return items
	case 2:
		object := spec.Object{}
		for range rapid.IntRange(0, 3).Draw(t, "members") {
			object = object.With(text.Draw(t, "key"), anyValue(t, depth-1))
		}
		return object
	}
	return text.Draw(t, "text")
}

func TestAnyValueReadsBackWhereverItIsSet(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		file := []byte(rapid.SampledFrom([]string{
			"- tool: a\n  expect:\n    equals: x # note\n    ok: true\n",
			"\uFEFF  - tool: é\r\n    expect: {equals: 'it''s', ok: true}\r\n",
			"[{\"tool\": \"a\", \"expect\": {\"equals\": [1, {}] }}]",
			"---\n-\n  tool: a\n  expect:\n    equals: >\n      folded # text\n\n      more\n\n# end\n",
			"- tool: a\n  expect:\n    equals:\n    - one\n    - two\n      words\n",
			"- tool: a\n  expect:\n    equals: old\n        # deep\n \n...\n# tail",
			"- tool: a\n  expect:\n    equals: old",
			"- tool: a\n  expect:\n    equals: old\n  name: |\n    last",
			"- tool: a\r  expect:\r    equals:",
		}).Draw(t, "file"))
		// The second round replaces what the first wrote.
		for round := range 2 {
			value := anyValue(t, 3)
			list, err := OpenList(file)
			if err == nil {
				err = list.Set(0, []any{"expect", "equals"}, "equals", value)
			}
			if err != nil {
				t.Fatalf("%v in\n%s", err, file)
			}
			list.Append(Expanded{{Key: "tool", Value: "b"}, {Key: "expect", Value: spec.Object{{Key: "equals", Value: value}}}})
			if file, err = list.Bytes(); err != nil {
				t.Fatalf("%v in round %d: %+v", err, round, list.edits)
			}
			cases, err := spec.ReadCases(fstest.MapFS{"tests/a.cases.yaml": {Data: file}})
			want := string(jsondata.Encode(value))
			if err != nil || string(cases[0].Expect.Equals) != want || string(cases[round+1].Expect.Equals) != want {
				t.Fatalf("%v: want %s in\n%s", err, want, file)
			}
		}
	})
}

func TestASharedValueIsNotSet(t *testing.T) {
	list, err := OpenList([]byte("- {expect: &same {equals: a}}\n- {expect: *same}\n- {expect: {<<: *same}}\n"))
	for i := range 3 {
		if err != nil || !errors.Is(list.Set(i, []any{"expect", "equals"}, "equals", "b"), ErrShared) {
			t.Errorf("item %d was set: %v", i, err)
		}
	}
}

func TestAnItemThatWasDeletedMeanwhileLosesNoEdit(t *testing.T) {
	list, err := OpenList([]byte("- a: 1\n"))
	if err != nil || list.Set(3, []any{"a"}, "a", 2) == nil {
		t.Fatal("an item that is not there was set", err)
	}
	list.Insert(3, "new")
	if got, err := list.Bytes(); string(got) != "- a: 1\n\n- new\n" {
		t.Errorf("%q, %v", got, err)
	}
}
