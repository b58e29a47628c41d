package bounded

import (
	"io"
	"strings"
)

// WriteIndented writes compact JSON as json.Indent does with two spaces. It writes some whole lines at a time, since
// the margins of a deeply nested text can be hundreds of times its size.
func WriteIndented(out io.Writer, compact []byte) error {
	const batch = 64 << 10
	var lines []byte
	depth := 0
	for i := 0; i < len(compact); {
		end := i + 1
		if compact[i] == '"' {
			end = stringEnd(compact, i)
		}
		lines = append(lines, compact[i:end]...)
		mark := compact[i]
		opens := mark == '[' || mark == '{'
		closes := end < len(compact) && (compact[end] == ']' || compact[end] == '}')
		i = end
		switch {
		case mark == ':':
			lines = append(lines, ' ')
			continue
		case opens && !closes:
			depth++
		case closes && !opens:
			depth--
		case mark != ',':
			continue
		}
		if len(lines) >= batch {
			if _, err := out.Write(lines); err != nil {
				return err
			}
			lines = lines[:0]
		}
		lines = append(append(lines, '\n'), strings.Repeat(" ", 2*depth)...)
	}
	_, err := out.Write(lines)
	return err
}
