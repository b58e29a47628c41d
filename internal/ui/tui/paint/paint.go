// Package paint lays out styled text in terminal cells. It escapes control characters, so any text is safe to show.
package paint

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"toolkit/internal/base/console"
)

// Style is any of the attributes, with at most one colour.
type Style uint16

// The colourBits, which take the low three bits.
const (
	Plain Style = iota
	Red
	Green
	Yellow
	Blue
	Magenta
	Cyan

	colourBits Style = 7
)

// The attributes. Cursor looks like Reverse, and can be found again after wrapping.
const (
	Bold Style = 8 << iota
	Dim
	Underline
	Reverse
	Cursor
)

type span struct {
	text  string
	style Style
}

// Line is text on one row.
type Line []span

var whiteSpaceEscaper = strings.NewReplacer("\t", "    ", "\n", "↵", "\u2028", `\u2028`, "\u2029", `\u2029`)

// Of makes a line of a text in this style, with its control characters escaped.
func (s Style) Of(text string) Line {
	if text == "" {
		return nil
	}
	return Line{{whiteSpaceEscaper.Replace(console.Escape(text)), s}}
}

// Sprintf is Of for a format.
func (s Style) Sprintf(format string, args ...any) Line { return s.Of(fmt.Sprintf(format, args...)) }

// Paragraphs styles a text of several lines, and wraps each.
func (s Style) Paragraphs(text string, width int) (rows []Line) {
	for line := range strings.Lines(text) {
		rows = append(rows, s.Of(strings.TrimRight(line, "\r\n")).Wrap(width)...)
	}
	return rows
}

// Spaces is a blank line of a width.
func Spaces(width int) Line {
	if width <= 0 {
		return nil
	}
	return Line{{strings.Repeat(" ", width), Plain}}
}

// Join puts lines end to end.
func Join(lines ...Line) Line { return slices.Concat(lines...) }

// With adds attributes, and replaces the colour if the style has one.
func (l Line) With(style Style) Line {
	l = slices.Clone(l)
	for i := range l {
		if style&colourBits != 0 {
			l[i].style &^= colourBits
		}
		l[i].style |= style
	}
	return l
}

// HasCursor reports whether any part has the Cursor attribute.
func (l Line) HasCursor() bool {
	return slices.ContainsFunc(l, func(s span) bool { return s.style&Cursor != 0 })
}

func (l Line) String() string {
	var text strings.Builder
	for _, s := range l {
		text.WriteString(s.text)
	}
	return text.String()
}

// cell is one grapheme cluster, and the columns that it takes.
type cell struct {
	span
	width int
}

func (l Line) cells() iter.Seq[cell] {
	return func(yield func(cell) bool) {
		for _, s := range l {
			for rest := s.text; rest != ""; {
				c := cell{span{rest[:1], s.style}, 1}
				// ASCII that is followed by ASCII needs no look-up.
				if rest[0] >= utf8.RuneSelf || len(rest) > 1 && rest[1] >= utf8.RuneSelf {
					c.text, _, c.width, _ = uniseg.FirstGraphemeClusterInString(rest, -1)
				}
				rest = rest[len(c.text):]
				if !yield(c) {
					return
				}
			}
		}
	}
}

func lineOf(cells []cell) (l Line) {
	var text strings.Builder
	for i, c := range cells {
		text.WriteString(c.text)
		if i+1 == len(cells) || cells[i+1].style != c.style {
			l = append(l, span{text.String(), c.style})
			text.Reset()
		}
	}
	return l
}

// Width counts terminal columns.
func (l Line) Width() (width int) {
	for c := range l.cells() {
		width += c.width
	}
	return width
}

// Truncate shortens a line that is wider than the width, and ends it in an ellipsis.
func (l Line) Truncate(width int) Line {
	used, keptBytes := 0, 0
	for c := range l.cells() {
		used += c.width
		switch {
		case used < width:
			keptBytes += len(c.text)
		case used > width && width < 1:
			return nil
		case used > width:
			return append(l.prefix(keptBytes), span{"…", c.style})
		}
	}
	return l
}

// prefix copies the first bytes of a line, which must have that many.
func (l Line) prefix(size int) (kept Line) {
	for i := 0; size > 0; i++ {
		kept = append(kept, span{l[i].text[:min(size, len(l[i].text))], l[i].style})
		size -= len(l[i].text)
	}
	return kept
}

// Fit cuts or pads a line to the width.
func (l Line) Fit(width int) Line {
	l = l.Truncate(width)
	return Join(l, Spaces(width-l.Width()))
}

// Justify aligns one line to the left and one to the right. If both do not fit, the left one is cut.
func Justify(left, right Line, width int) Line {
	right = right.Truncate(width)
	if len(right) == 0 {
		return left.Fit(width)
	}
	room := width - right.Width()
	return Join(left.Truncate(room-1).Fit(room), right)
}
