package contract

import (
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"toolkit/internal/base/words"
)

// textDiff gives the lines that differ, each after a line break. It is "" if the texts differ only in their spacing.
func textDiff(before, after string) string {
	if words.OneLine(before) == words.OneLine(after) {
		return ""
	}
	lines := func(text string) (kept []byte) {
		for line := range strings.Lines(text) {
			if words.OneLine(line) != "" {
				kept = append(kept, words.OneLine(line)+"\n"...)
			}
		}
		return kept
	}
	var text strings.Builder
	_, hunks, _ := strings.Cut(string(diff.Diff("", lines(before), "", lines(after))), "\n@@")
	for line := range strings.Lines(hunks) {
		if line[0] == '-' || line[0] == '+' {
			text.WriteString("\n" + line[:1] + " " + strings.TrimSpace(line[1:]))
		}
	}
	return text.String()
}
