package python

import (
	"strconv"
	"strings"
)

// Quote writes text as a string literal. As ruff format does, it prefers double quotes unless they need more escapes.
func Quote(text string) string {
	quoted := strconv.Quote(strings.ToValidUTF8(text, "\uFFFD")) // Python has each of Go's escapes.
	if strings.Count(text, `"`) <= strings.Count(text, "'") {
		return quoted
	}
	return "'" + strings.NewReplacer(`\\`, `\\`, `\"`, `"`, "'", `\'`).Replace(quoted[1:len(quoted)-1]) + "'"
}
