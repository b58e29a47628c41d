// Package editor is a text field. Those of Bubbles rewrite tabs and line breaks, and an argument must reach its tool as
// it was given.
package editor

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/rivo/uniseg"

	"toolkit/internal/ui/tui/paint"
)

// Editor is a text and a cursor. The zero Editor is empty.
type Editor struct {
	// Hidden shows dots in place of the text.
	Hidden bool
	text   string
	cursor int
	// selected is set while typing would replace the whole text.
	selected bool
}

// reach bounds, in bytes, the text that is looked at on each side of the cursor.
const reach = 2 << 10

// Text is what has been typed.
func (e *Editor) Text() string { return e.text }

// Offer sets a text that typing replaces, and any other key keeps.
func (e *Editor) Offer(text string) { e.text, e.cursor, e.selected = text, len(text), text != "" }

// Press reports whether the key meant anything here.
func (e *Editor) Press(key tea.KeyMsg) bool {
	if key.Type == tea.KeyRunes && !key.Alt || key.Type == tea.KeySpace {
		if e.selected {
			e.text, e.cursor, e.selected = "", 0, false
		}
		// A terminal pastes each line break as a carriage return.
		e.replace(e.cursor, strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(key.Runes)))
		return true
	}
	switch key.String() {
	case "alt+enter", "ctrl+n":
		e.replace(e.cursor, "\n")
	case "left", "ctrl+b":
		e.cursor = e.before()
	case "right", "ctrl+f":
		e.cursor = e.after()
	case "ctrl+left", "alt+left", "alt+b":
		e.cursor = e.wordBefore()
	case "ctrl+right", "alt+right", "alt+f":
		e.cursor = len(e.text) - len(strings.TrimLeftFunc(strings.TrimLeftFunc(e.text[e.cursor:], unicode.IsSpace), isInWord))
	case "home", "ctrl+a":
		e.cursor = e.lineStart(e.cursor)
	case "end", "ctrl+e":
		e.cursor = e.lineEnd(e.cursor)
	case "backspace", "ctrl+h":
		e.replace(e.before(), "")
	case "delete", "ctrl+d":
		e.replace(e.after(), "")
	case "ctrl+w", "alt+backspace":
		e.replace(e.wordBefore(), "")
	case "ctrl+u":
		e.text, e.cursor = "", 0
	case "ctrl+k":
		e.replace(e.lineEnd(e.cursor), "")
	case "up":
		return !e.selected && e.moveToLineAt(e.lineStart(e.cursor)-1)
	case "down":
		return !e.selected && e.moveToLineAt(e.lineEnd(e.cursor)+1)
	default:
		return false
	}
	e.selected = false
	return true
}

// TakesAlt tells the editor's own keys from an Esc that arrived with the next key, which looks the same.
func TakesAlt(key tea.KeyMsg) bool {
	return slices.Contains([]string{"alt+enter", "alt+left", "alt+right", "alt+b", "alt+f", "alt+backspace"}, key.String())
}

func isInWord(r rune) bool { return !unicode.IsSpace(r) }

// replace swaps what is between the cursor and another offset.
func (e *Editor) replace(other int, text string) {
	start, end := min(e.cursor, other), max(e.cursor, other)
	e.text, e.cursor = e.text[:start]+text+e.text[end:], start+len(text)
}

func (e *Editor) lineStart(at int) int { return strings.LastIndexByte(e.text[:at], '\n') + 1 }

func (e *Editor) lineEnd(at int) int {
	rest, _, _ := strings.Cut(e.text[at:], "\n")
	return at + len(rest)
}

func (e *Editor) wordBefore() int {
	return len(strings.TrimRightFunc(strings.TrimRightFunc(e.text[:e.cursor], unicode.IsSpace), isInWord))
}

// near gives the start of a character, at or before an offset that may be out of range.
func (e *Editor) near(at int) int {
	for at = min(max(at, 0), len(e.text)); at > 0 && at < len(e.text) && !utf8.RuneStart(e.text[at]); {
		at--
	}
	return at
}

func (e *Editor) before() int {
	start := e.near(e.cursor - reach)
	for {
		cluster, rest, _, _ := uniseg.FirstGraphemeClusterInString(e.text[start:e.cursor], -1)
		if rest == "" {
			return start
		}
		start += len(cluster)
	}
}

func (e *Editor) after() int {
	cluster, _, _, _ := uniseg.FirstGraphemeClusterInString(e.text[e.cursor:], -1)
	return e.cursor + len(cluster)
}

// moveToLineAt keeps the cursor's column if the line is long enough.
func (e *Editor) moveToLineAt(at int) bool {
	if at < 0 || at > len(e.text) {
		return false
	}
	column := uniseg.GraphemeClusterCount(e.text[e.lineStart(e.cursor):e.cursor])
	end := e.lineEnd(at)
	for e.cursor = e.lineStart(at); column > 0 && e.cursor < end; column-- {
		e.cursor = e.after()
	}
	return true
}

// Rows wraps the text, and gives no more rows than the height: those around the cursor if it has the focus, else the
// first.
func (e *Editor) Rows(width, height int, focused bool) []paint.Line {
	type part struct {
		text  string
		style paint.Style
	}
	parts := []part{{e.text[:e.near(reach)], paint.Plain}}
	if focused {
		style, under := paint.Plain, e.text[e.cursor:e.after()]
		if e.selected {
			style = paint.Underline
		}
		parts = []part{{
			e.text[e.near(e.cursor-reach):e.cursor], style,
		}, {under, paint.Cursor}, {e.text[e.after():max(e.near(e.cursor+reach), e.after())], style}}
		if under == "" || strings.HasSuffix(under, "\n") {
			parts[1].text = " " + under
		}
	}
	lines := []paint.Line{nil}
	for _, p := range parts {
		for i, text := range strings.Split(p.text, "\n") {
			if i > 0 {
				lines = append(lines, nil)
			}
			if e.Hidden && (p.style != paint.Cursor || text != " ") {
				text = strings.Repeat("•", utf8.RuneCountInString(text))
			}
			lines[len(lines)-1] = paint.Join(lines[len(lines)-1], p.style.Of(text))
		}
	}
	var rows []paint.Line
	cursor := 0
	for _, line := range lines {
		for _, row := range line.Wrap(width) {
			rows = append(rows, row)
			if row.Has(paint.Cursor) {
				cursor = len(rows) - 1
			}
		}
	}
	top := paint.Window(0, cursor, cursor, len(rows), height)
	if last := top + height - 1; last < len(rows)-1 && !rows[last].Has(paint.Cursor) {
		rows[last] = paint.Join(rows[last].Cut(width-2), paint.Dim.Of(" …"))
	}
	return rows[top:min(top+height, len(rows))]
}
