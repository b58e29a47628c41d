// Package editor is a text field that keeps its text exactly. The fields of Bubbles rewrite tabs and line breaks, which
// would change a tool's argument.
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

// maxContext is how many bytes on each side of the cursor are looked at, so that a huge paste does not slow each key.
const maxContext = 2 << 10

// Text is what has been typed.
func (e *Editor) Text() string { return e.text }

// SetText sets the text and selects it, so that typing replaces it and any other key keeps it.
func (e *Editor) SetText(text string) { e.text, e.cursor, e.selected = text, len(text), text != "" }

// HandleKey edits the text, and reports whether it used the key.
func (e *Editor) HandleKey(key tea.KeyMsg) bool {
	if key.Type == tea.KeyRunes && !key.Alt || key.Type == tea.KeySpace {
		if e.selected {
			e.SetText("")
		}
		// A terminal pastes each line break as a carriage return.
		e.replace(e.cursor, strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(key.Runes)))
		return true
	}
	switch key.String() {
	case "alt+enter", "ctrl+n":
		e.replace(e.cursor, "\n")
	case "left", "ctrl+b":
		e.cursor = e.previousCharacter()
	case "right", "ctrl+f":
		e.cursor = e.nextCharacter()
	case "ctrl+left", "alt+left", "alt+b":
		e.cursor = e.wordBefore()
	case "ctrl+right", "alt+right", "alt+f":
		afterSpace := strings.TrimLeftFunc(e.text[e.cursor:], unicode.IsSpace)
		e.cursor = len(e.text) - len(strings.TrimLeftFunc(afterSpace, isInWord))
	case "home", "ctrl+a":
		e.cursor = e.lineStart(e.cursor)
	case "end", "ctrl+e":
		e.cursor = e.lineEnd(e.cursor)
	case "backspace", "ctrl+h":
		e.replace(e.previousCharacter(), "")
	case "delete", "ctrl+d":
		e.replace(e.nextCharacter(), "")
	case "ctrl+w", "alt+backspace":
		e.replace(e.wordBefore(), "")
	case "ctrl+u":
		e.SetText("")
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

// IsAltKey reports whether a key is one of the editor's Alt combinations.
func IsAltKey(key tea.KeyMsg) bool {
	return slices.Contains([]string{"alt+enter", "alt+left", "alt+right", "alt+b", "alt+f", "alt+backspace"}, key.String())
}

func isInWord(r rune) bool { return !unicode.IsSpace(r) }

// replace puts a text in the place of what lies between the cursor and another offset.
func (e *Editor) replace(other int, text string) {
	start, end := min(e.cursor, other), max(e.cursor, other)
	e.text = e.text[:start] + text + e.text[end:]
	e.cursor = start + len(text)
}

func (e *Editor) lineStart(at int) int { return strings.LastIndexByte(e.text[:at], '\n') + 1 }

func (e *Editor) lineEnd(at int) int {
	rest, _, _ := strings.Cut(e.text[at:], "\n")
	return at + len(rest)
}

func (e *Editor) wordBefore() int {
	return len(strings.TrimRightFunc(strings.TrimRightFunc(e.text[:e.cursor], unicode.IsSpace), isInWord))
}

// runeStart clamps an offset to the text, and moves it back to the start of a rune.
func (e *Editor) runeStart(at int) int {
	at = min(max(at, 0), len(e.text))
	for at > 0 && at < len(e.text) && !utf8.RuneStart(e.text[at]) {
		at--
	}
	return at
}

// previousCharacter is the offset of the grapheme cluster before the cursor.
func (e *Editor) previousCharacter() int {
	start := e.runeStart(e.cursor - maxContext)
	for {
		cluster, rest, _, _ := uniseg.FirstGraphemeClusterInString(e.text[start:e.cursor], -1)
		if rest == "" {
			return start
		}
		start += len(cluster)
	}
}

func (e *Editor) nextCharacter() int {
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
		e.cursor = e.nextCharacter()
	}
	return true
}

// lines styles the text near the cursor, or its start if the field does not have the focus.
func (e *Editor) lines(focused bool) []paint.Line {
	lines := []paint.Line{nil}
	add := func(text string, style paint.Style) {
		for i, part := range strings.Split(text, "\n") {
			if i > 0 {
				lines = append(lines, nil)
			}
			if e.Hidden && (style != paint.Cursor || part != " ") {
				part = strings.Repeat("•", utf8.RuneCountInString(part))
			}
			lines[len(lines)-1] = paint.Join(lines[len(lines)-1], style.Of(part))
		}
	}
	if !focused {
		add(e.text[:e.runeStart(maxContext)], paint.Plain)
		return lines
	}
	style := paint.Plain
	if e.selected {
		style = paint.Underline
	}
	next := e.nextCharacter()
	underCursor := e.text[e.cursor:next]
	if underCursor == "" || strings.HasSuffix(underCursor, "\n") {
		underCursor = " " + underCursor
	}
	add(e.text[e.runeStart(e.cursor-maxContext):e.cursor], style)
	add(underCursor, paint.Cursor)
	add(e.text[next:max(e.runeStart(e.cursor+maxContext), next)], style)
	return lines
}

// Rows wraps the text. If there are more rows than the height, it keeps those around the cursor, or else the first.
func (e *Editor) Rows(width, height int, focused bool) (rows []paint.Line) {
	for _, line := range e.lines(focused) {
		rows = append(rows, line.Wrap(width)...)
	}
	cursor := max(slices.IndexFunc(rows, paint.Line.HasCursor), 0)
	top := paint.ScrollTop(0, cursor, cursor, len(rows), height)
	if last := top + height - 1; last < len(rows)-1 && !rows[last].HasCursor() {
		rows[last] = paint.Join(rows[last].Truncate(width-2), paint.Dim.Of(" …"))
	}
	return rows[top:min(top+height, len(rows))]
}
