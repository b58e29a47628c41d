package syntax

import "testing"

func TestEachKeywordHasItsOwnSlot(t *testing.T) {
	for word, want := range keywords {
		if got := wordKind(word); got != want {
			t.Errorf("%s is read as kind %d, not %d", word, got, want)
		}
	}
}
