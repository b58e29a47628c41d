package contract

import (
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

func collapseSpaces(text string) string { return strings.Join(strings.Fields(text), " ") }

// textDiff gives the lines that differ, each after a line break. It is "" if the texts differ only in their spacing.
func textDiff(before, after string) string {
	if collapseSpaces(before) == collapseSpaces(after) {
		return ""
	}
	lines := func(text string) (kept []byte) {
		for line := range strings.Lines(text) {
			if collapseSpaces(line) != "" {
				kept = append(kept, collapseSpaces(line)+"\n"...)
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
