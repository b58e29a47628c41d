package paint

import (
	"fmt"
	"strconv"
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
	var current Style
	var wrapIsOff bool
	column := 0
	for c := range row.cells() {
		if !colour {
			c.style &^= colourBits
		}
		if c.style != current {
			current = c.style
			out.WriteString(current.sequence())
		}
		column += c.width
		if !hasUncertainWidth(c) {
			out.WriteString(c.text)
			continue
		}
		if !wrapIsOff {
			out.WriteString(ansi.ResetAutoWrapMode)
		}
		wrapIsOff = true
		fmt.Fprint(out, ansi.EraseLineRight, c.text, ansi.CursorHorizontalAbsolute(column+1))
	}
	if current != Plain {
		out.WriteString(ansi.ResetStyle)
	}
	if wrapIsOff {
		out.WriteString(ansi.SetAutoWrapMode)
	}
}

// hasUncertainWidth finds emoji and other clusters whose width terminals disagree on. After one, renderRow moves the
// cursor to the column that it expects, and turns wrapping off in case the terminal drew it wider.
func hasUncertainWidth(c cell) bool {
	first, size := utf8.DecodeRuneInString(c.text)
	return size < len(c.text) || first >= 0x1f000 && first < 0x20000
}

// shades are mid-tones of the 256-colour cube, which read on white and on black. A terminal's own
// cyan and yellow often do not, and asking it for its background can stall.
var shades = [...]int{Red: 196, Green: 28, Yellow: 166, Blue: 33, Magenta: 134, Cyan: 31}

// sequence is the escape sequence that switches to a style.
func (s Style) sequence() string {
	codes := []string{"0"}
	for i, attribute := range []Style{Bold, Dim, Underline, Reverse | Cursor} {
		if s&attribute != 0 {
			codes = append(codes, []string{"1", "2", "4", "7"}[i])
		}
	}
	if s&colourBits != 0 {
		codes = append(codes, "38;5;"+strconv.Itoa(shades[s&colourBits]))
	}
	return "\x1b[" + strings.Join(codes, ";") + "m"
}
