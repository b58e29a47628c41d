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

// Line is one line of a document. Its Gutter starts each row that it wraps to, and its Bullet only the first.
type Line struct{ Gutter, Bullet, Text paint.Line }

// maxPiece limits the work of showing one line, in bytes. A longer line is split into pieces.
const maxPiece = 4 << 10

// Len counts the lines.
func (d Document) Len() int { return d.count }

// Lines makes a document of short lines.
func Lines(lines ...paint.Line) Document {
	return Document{len(lines), func(i int) Line { return Line{Text: lines[i]} }}
}

// Item makes a document of one line with a bullet and a hanging indent.
func Item(bullet, text paint.Line) Document {
	return Document{1, func(int) Line { return Line{Bullet: bullet, Text: text} }}
}

// Text makes a document of a text in one style.
func Text(text string, style paint.Style) Document {
	var lines []string
	for line := range strings.Lines(text) {
		lines = appendPieces(lines, strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
	}
	return Document{len(lines), func(i int) Line { return Line{Text: style.Of(lines[i])} }}
}

// appendPieces splits a line that is longer than maxPiece, after a space if one is near.
func appendPieces(pieces []string, line string) []string {
	for len(line) > maxPiece {
		end := maxPiece
		for end > maxPiece-utf8.UTFMax && !utf8.RuneStart(line[end]) {
			end--
		}
		if space := strings.LastIndexByte(line[:maxPiece], ' '); space > maxPiece/2 {
			end = space + 1
		}
		pieces = append(pieces, line[:end])
		line = line[end:]
	}
	return append(pieces, line)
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

// Indent moves every row two columns to the right.
func (d Document) Indent() Document {
	return d.mapLines(func(line Line) Line {
		return Line{paint.Join(paint.Spaces(2), line.Gutter), line.Bullet, line.Text}
	})
}

// With adds a style to every line.
func (d Document) With(style paint.Style) Document {
	return d.mapLines(func(line Line) Line { return Line{line.Gutter, line.Bullet, line.Text.With(style)} })
}

func (d Document) mapLines(change func(Line) Line) Document {
	return Document{d.count, func(i int) Line { return change(d.line(i)) }}
}

func (d Document) slice(start, end int) Document {
	return Document{end - start, func(i int) Line { return d.line(start + i) }}
}

func (d Document) rows(i, width int) []paint.Line {
	line := d.line(i)
	rows := line.Text.Wrap(max(width-line.Gutter.Width()-line.Bullet.Width(), 2))
	for j, row := range rows {
		rows[j] = paint.Join(line.Gutter, line.Bullet, row)
		line.Bullet = paint.Spaces(line.Bullet.Width())
	}
	return rows
}
