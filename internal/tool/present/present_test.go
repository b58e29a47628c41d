package present

import (
	"strings"
	"testing"

	"toolkit/internal/framework"
)

func TestTokens(t *testing.T) {
	for text, want := range map[string]int{"hello world": 2, "hello" + strings.Repeat(" world", 50_000): 50_001} {
		if got, err := Tokens(framework.Sent{Prompt: text}); got != want || err != nil {
			t.Errorf("%.20s: got %d, %v", text, got, err)
		}
	}
	// One word of the largest size that is read must still be counted.
	if got, err := Tokens(framework.Sent{Prompt: strings.Repeat("a", 1<<20)}); got < 1<<16 || err != nil {
		t.Errorf("got %d, %v", got, err)
	}
}
