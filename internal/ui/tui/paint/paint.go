// Package paint lays out styled text in terminal cells. Whatever text it is given, that cannot control the terminal.
package paint

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"toolkit/internal/base/console"
)

// Style is any of the attributes, with at most one colour.
type Style uint16

// Nothing is said by colour alone.
const (
	Plain Style = iota
	Red
	Green
	Yellow
	Blue
	Magenta
	Cyan

	colours Style = 7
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

var visible = strings.NewReplacer("\t", "    ", "\n", "↵", "\u2028", `\u2028`, "\u2029", `\u2029`)

// Of styles a text, and spells out what a terminal would obey.
func (s Style) Of(text string) Line {
	if text == "" {
		return nil
	}
	return Line{{visible.Replace(console.Escape(text)), s}}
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
func Spaces(width int) Line { return Plain.Of(strings.Repeat(" ", max(width, 0))) }

// Join puts lines end to end.
func Join(lines ...Line) Line { return slices.Concat(lines...) }

// With adds attributes, and replaces the colour if the style has one.
func (l Line) With(style Style) Line {
	l = slices.Clone(l)
	for i := range l {
		if style&colours != 0 {
			l[i].style &^= colours
		}
		l[i].style |= style
	}
	return l
}

// Has reports whether any part has an attribute.
func (l Line) Has(attribute Style) bool {
	return slices.ContainsFunc(l, func(s span) bool { return s.style&attribute != 0 })
}

func (l Line) String() string {
	var text strings.Builder
	for _, s := range l {
		text.WriteString(s.text)
	}
	return text.String()
}

// cell is what a reader takes for one character.
type cell struct {
	span
	width int
}

func (l Line) cells() iter.Seq[cell] {
	return func(yield func(cell) bool) {
		for _, s := range l {
			for rest := s.text; rest != ""; {
				c := cell{span{rest[:1], s.style}, 1}
				if rest[0] >= 0x80 || len(rest) > 1 && rest[1] >= 0x80 {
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

// Cut shortens a line that is wider than the width, and ends it in an ellipsis.
func (l Line) Cut(width int) Line {
	var kept []cell
	used, fitting := 0, 0
	for c := range l.cells() {
		used += c.width
		if used > width && width < 1 {
			return nil
		} else if used > width {
			return lineOf(append(kept[:fitting], cell{span{"…", c.style}, 1}))
		}
		kept = append(kept, c)
		if used < width {
			fitting = len(kept)
		}
	}
	return l
}

// Fit cuts or pads a line to the width.
func (l Line) Fit(width int) Line {
	l = l.Cut(width)
	return Join(l, Spaces(width-l.Width()))
}

// Apart puts one line at each end of the width. The left one gives way.
func Apart(left, right Line, width int) Line {
	if right = right.Cut(width); len(right) == 0 {
		return left.Fit(width)
	}
	room := width - right.Width()
	return Join(left.Cut(room-1).Fit(room), right)
}
