package paint

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Render writes a screen for the terminal.
func Render(rows []Line, colour bool) string {
	var out strings.Builder
	for i, row := range rows {
		if i > 0 {
			out.WriteByte('\n')
		}
		renderRow(&out, row, colour)
	}
	return out.String()
}

func renderRow(out *strings.Builder, row Line, colour bool) {
	column, current, isPinned := 0, Plain, false
	for c := range row.cells() {
		if !colour {
			c.style &^= colours
		}
		if c.style != current {
			current = c.style
			out.WriteString(current.sequence())
		}
		column += c.width
		if !isDisputed(c) {
			out.WriteString(c.text)
			continue
		}
		if !isPinned {
			out.WriteString(ansi.ResetAutoWrapMode)
		}
		isPinned = true
		fmt.Fprint(out, ansi.EraseLineRight, c.text, ansi.CursorHorizontalAbsolute(column+1))
	}
	if current != Plain {
		out.WriteString(ansi.ResetStyle)
	}
	if isPinned {
		out.WriteString(ansi.SetAutoWrapMode)
	}
}

// isDisputed finds emoji and other clusters whose width terminals disagree on. After one, the cursor is put where we
// expect it.
func isDisputed(c cell) bool {
	first, size := utf8.DecodeRuneInString(c.text)
	return size < len(c.text) || first >= 0x1f000 && first < 0x20000
}

// shades are mid-tones of the 256-colour cube, which read on white and on black. A terminal's own
// cyan and yellow often do not, and asking it for its background can stall.
var shades = [...]int{Red: 196, Green: 28, Yellow: 166, Blue: 33, Magenta: 134, Cyan: 31}

func (s Style) sequence() string {
	codes := []string{"0"}
	for _, attribute := range []struct {
		Style
		code string
	}{{Bold, "1"}, {Dim, "2"}, {Underline, "4"}, {Reverse | Cursor, "7"}} {
		if s&attribute.Style != 0 {
			codes = append(codes, attribute.code)
		}
	}
	if s&colours != 0 {
		codes = append(codes, fmt.Sprint("38;5;", shades[s&colours]))
	}
	return "\x1b[" + strings.Join(codes, ";") + "m"
}
