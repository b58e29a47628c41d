package apitools

import (
	"strconv"
	"strings"
)

// pyString writes text as a Python string, with the quotes that ruff format would choose.
func pyString(text string) string {
	mark := '"'
	if strings.Count(text, `"`) > strings.Count(text, "'") {
		mark = '\''
	}
	var out strings.Builder
	out.WriteRune(mark)
	for _, r := range text {
		switch {
		case r == mark || r == '\\':
			out.WriteString(`\` + string(r))
		case strconv.IsPrint(r):
			out.WriteRune(r)
		default:
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'")) // Python has each of Go's escapes.
		}
	}
	out.WriteRune(mark)
	return out.String()
}
