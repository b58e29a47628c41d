package syntax

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMentionsAgreesWithTheText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[a-c_ .é\n]{0,300}`).Draw(t, "text")
		file, _ := Parse([]byte(text))
		start := rapid.IntRange(0, len(text)).Draw(t, "start")
		present := text[start:rapid.IntRange(start, len(text)).Draw(t, "end")]
		for _, word := range []string{present, rapid.StringMatching(`[a-c.]{0,7}`).Draw(t, "other")} {
			if got := file.Mentions(word); got != strings.Contains(text, word) {
				t.Fatalf("Mentions(%q) = %v", word, got)
			}
		}
	})
}

func TestWordOffsetsLeavesOutLongerWords(t *testing.T) {
	file, _ := Parse([]byte("tool(a.tool, a.tools, my_tool, tool2, 'tool')"))
	for word, want := range map[string][]int{"tool": {0, 7, 39}, ".tool": {6}, "ool": nil} {
		if got := file.WordOffsets(word); !slices.Equal(got, want) {
			t.Errorf("%s is at %v, want %v", word, got, want)
		}
	}
}

func TestWalkAroundVisitsWhatAFullWalkWould(t *testing.T) {
	file, err := Parse([]byte(`
import a; x = 1
@d(1)
class C(B, k=2):
    @e
    def f(self, p: int = 3) -> str:
        if p:
            def g(): return [p, f"{x}"]
        else:
            pass
    y = 4
    @e(y)
    def h(): ...
z = 5
`))
	if err != nil {
		t.Fatal(err)
	}
	for start := range len(file.Text) {
		for _, at := range []Span{{start, start + 1}, {start, start + 9}} {
			var got, want []Node
			WalkAround(file.Body, at, func(node Node) bool {
				got = append(got, node)
				return true
			})
			WalkAll(file.Body, func(node Node) bool {
				if node.Range().Contains(at) {
					want = append(want, node)
				}
				return node.Range().Contains(at)
			})
			if !slices.Equal(got, want) {
				t.Errorf("at %v: got %v, want %v", at, got, want)
			}
		}
	}
}
