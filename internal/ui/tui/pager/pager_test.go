package pager

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"toolkit/internal/testing/testenv/property"
	"toolkit/internal/ui/tui/paint"
)

func shown(view View, p Position) (texts []string) {
	rows, _ := view.Show(p)
	for _, row := range rows {
		texts = append(texts, row.String())
	}
	return texts
}

func whole(d Document) []string { return shown(View{d, 1 << 20, 1 << 20}, Position{}) }

func TestFormatted(t *testing.T) {
	for text, want := range map[string]string{
		` {"a": [1.50, {}, []], "\u57ce": "x\",:{<\u5e02"}`: "{\n  \"a\": [\n    1.50,\n    {},\n    []\n  ],\n" +
			"  \"城\": \"x\\\",:{<市\"\n}",
		"[]":              "[]",
		"[not json]\r\nb": "[not json]\nb",
		`"quoted"`:        `"quoted"`,
	} {
		if got := strings.Join(whole(Formatted(text)), "\n"); got != want {
			t.Errorf("%q:\n%s", text, got)
		}
	}
}

func TestLongLinesAreWhole(t *testing.T) {
	long := strings.Repeat("宽x", 3*maxPiece)
	for _, text := range []string{long, `["` + long + `"]`} {
		if got := strings.ReplaceAll(strings.Join(whole(Formatted(text)), ""), " ", ""); got != text {
			t.Errorf("%d bytes became %d", len(text), len(got))
		}
	}
}

var lines = rapid.SliceOf(
	rapid.SampledFrom([]string{"a", "b", "c d", "c e", "", "@@", "-x", "+x", "a line that is long enough to wrap"}))

func document(texts []string) Document {
	return Text(strings.Join(append(slices.Clone(texts), ""), "\n"), paint.Plain)
}

func TestScrollingIsAWindowOnTheWrappedRows(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		view := View{document(lines.Draw(t, "lines")), 12, rapid.IntRange(1, 6).Draw(t, "height")}
		all := shown(View{view.Document, view.Width, 1 << 20}, Position{})
		position, top := Position{}, 0
		for _, rows := range rapid.SliceOf(rapid.IntRange(-7, 7)).Draw(t, "moves") {
			position, top = view.Scroll(position, rows), max(min(top+rows, len(all)-view.Height), 0)
			if got, want := shown(view, position), all[top:min(top+view.Height, len(all))]; !slices.Equal(got, want) {
				t.Fatalf("got %q, want %q", got, want)
			}
		}
	})
}

func TestAComparisonHoldsBothDocuments(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		before, after := lines.Draw(t, "before"), lines.Draw(t, "after")
		c := Compare(document(before), document(after))
		if slices.Equal(before, after) {
			if c.Added+c.Removed > 0 || !slices.Equal(whole(c.Document), after) {
				t.Fatalf("%q", whole(c.Document))
			}
			return
		}
		var old, now []string
		for _, line := range whole(c.Document) {
			if line[0] != '+' {
				old = append(old, line[2:])
			}
			if line[0] != '-' {
				now = append(now, line[2:])
			}
		}
		first := slices.IndexFunc(whole(c.Document), func(line string) bool { return line[0] != ' ' })
		if !slices.Equal(old, before) || !slices.Equal(now, after) || c.Added-c.Removed != len(after)-len(before) ||
			c.First != first {
			t.Fatalf("%q, first %d", whole(c.Document), c.First)
		}
	})
}

func TestTheWordsThatDifferArePickedOut(t *testing.T) {
	for _, c := range [][3]string{
		{"leaves at 7 today", "leaves at 9 today", "7"},
		{"a b c d", "a d", "b c"},
		{"a d", "a b c d", ""},
		{"  one", "  two", ""},
	} {
		if start, end := differingWords(c[0], c[1]); c[0][start:end] != c[2] {
			t.Errorf("%q: got %q", c, c[0][start:end])
		}
	}
}
