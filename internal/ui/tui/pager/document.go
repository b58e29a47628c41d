// Package pager shows documents of any size, by styling and wrapping only the lines that are on the screen.
package pager

import (
	"sort"
	"strings"
	"unicode/utf8"

	"toolkit/internal/ui/tui/paint"
)

// Document is a list of lines that are made when they are needed. The zero Document is empty.
type Document struct {
	count int
	line  func(i int) Line
}

// Line is one line of a document. Its Gutter opens each row that it wraps to, and its Bullet only the first.
type Line struct{ Gutter, Bullet, Text paint.Line }

// maxPiece bounds the work of showing one line: a longer one becomes several.
const maxPiece = 4 << 10

// Len counts the lines.
func (d Document) Len() int { return d.count }

// Lines makes a document of short lines.
func Lines(lines ...paint.Line) Document {
	return Document{len(lines), func(i int) Line { return Line{Text: lines[i]} }}
}

// Item makes a document of one line that wraps clear of its bullet.
func Item(bullet, text paint.Line) Document {
	return Document{1, func(int) Line { return Line{Bullet: bullet, Text: text} }}
}

// Text makes a document of a text in one style.
func Text(text string, style paint.Style) Document {
	var pieces []string
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		for len(line) > maxPiece {
			end := pieceEnd(line)
			pieces, line = append(pieces, line[:end]), line[end:]
		}
		pieces = append(pieces, line)
	}
	return Document{len(pieces), func(i int) Line { return Line{Text: style.Of(pieces[i])} }}
}

// pieceEnd cuts a text that is longer than maxPiece, after a space if one is near.
func pieceEnd(text string) int {
	if space := strings.LastIndexByte(text[:maxPiece], ' '); space > maxPiece/2 {
		return space + 1
	}
	end := maxPiece
	for end > maxPiece-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return end
}

// Join puts documents one after another.
func Join(parts ...Document) Document {
	ends, count := make([]int, len(parts)), 0
	for i, part := range parts {
		count += part.count
		ends[i] = count
	}
	return Document{count, func(i int) Line {
		part := sort.SearchInts(ends, i+1)
		return parts[part].line(i - ends[part] + parts[part].count)
	}}
}

// Behind puts a gutter before each row.
func (d Document) Behind(gutter paint.Line) Document {
	return d.changed(func(line Line) Line { return Line{paint.Join(gutter, line.Gutter), line.Bullet, line.Text} })
}

// With restyles every line.
func (d Document) With(style paint.Style) Document {
	return d.changed(func(line Line) Line { return Line{line.Gutter, line.Bullet, line.Text.With(style)} })
}

func (d Document) changed(change func(Line) Line) Document {
	return Document{d.count, func(i int) Line { return change(d.line(i)) }}
}

// Slice gives the lines from start up to end, or as many as there are.
func (d Document) Slice(start, end int) Document {
	return Document{max(min(end, d.count)-start, 0), func(i int) Line { return d.line(start + i) }}
}

func (d Document) rows(i, width int) []paint.Line {
	line := d.line(i)
	rows := line.Text.Wrap(max(width-line.Gutter.Width()-line.Bullet.Width(), 2))
	for j, row := range rows {
		rows[j], line.Bullet = paint.Join(line.Gutter, line.Bullet, row), paint.Spaces(line.Bullet.Width())
	}
	return rows
}
