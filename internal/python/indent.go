package python

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// isSpace is str.isspace.
func isSpace(r rune) bool { return unicode.IsSpace(r) || r >= 0x1c && r <= 0x1f }

// Dedent is textwrap.dedent.
func Dedent(text string) string {
	lines := strings.Split(text, "\n")
	margin, seen := "", false
	for i, line := range lines {
		content := strings.TrimLeft(line, " \t")
		switch {
		case content == "":
			lines[i] = ""
		case !seen:
			margin, seen = line[:len(line)-len(content)], true
		default:
			for !strings.HasPrefix(line, margin) {
				margin = margin[:len(margin)-1]
			}
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimPrefix(line, margin)
	}
	return strings.Join(lines, "\n")
}

// GetDoc is inspect.cleandoc.
func GetDoc(doc string) string {
	lines := strings.Split(expandTabs(doc), "\n")
	margin := -1
	for _, line := range lines[1:] {
		if content := strings.TrimLeft(line, " "); content != "" && (margin < 0 || len(line)-len(content) < margin) {
			margin = len(line) - len(content)
		}
	}
	lines[0] = strings.TrimLeftFunc(lines[0], isSpace)
	for i := 1; i < len(lines) && margin > 0; i++ {
		lines[i] = lines[i][min(margin, len(lines[i])):]
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n")
}

// CleanDoc is GetDoc, except that lines of only spaces become empty.
func CleanDoc(doc string) string {
	first, rest, _ := strings.Cut(expandTabs(doc), "\n")
	return strings.Trim(strings.TrimLeft(first, " ")+"\n"+Dedent(rest), "\n")
}

func expandTabs(text string) string {
	if !strings.Contains(text, "\t") && utf8.ValidString(text) {
		return text
	}
	var out strings.Builder
	column := 0
	for _, r := range text {
		switch r {
		case '\t':
			out.WriteString(strings.Repeat(" ", 8-column%8))
			column = 0
		case '\n':
			out.WriteRune(r)
			column = 0
		default:
			out.WriteRune(r)
			column++
		}
	}
	return out.String()
}
