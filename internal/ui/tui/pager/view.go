package pager

import (
	"cmp"
	"fmt"

	"toolkit/internal/ui/tui/paint"
)

// Position is the first row on the screen: a line, and a row of those that it wraps to.
type Position struct{ Line, row int }

// View is a document in a rectangle.
type View struct {
	Document
	Width, Height int
}

// End is the position that shows the last row at the bottom.
func (v View) End() Position { return v.scrollUp(Position{Line: v.count}, v.Height) }

func (v View) scrollUp(p Position, rows int) Position {
	for rows > p.row && p.Line > 0 {
		rows -= p.row
		p = Position{p.Line - 1, len(v.rows(p.Line-1, v.Width))}
	}
	return Position{p.Line, max(p.row-rows, 0)}
}

// Scroll moves by rows, and stays within the document, which may have changed or been wrapped anew.
func (v View) Scroll(p Position, rows int) Position {
	p = v.clamp(p)
	if rows < 0 {
		return v.scrollUp(p, -rows)
	}
	for p.row += rows; p.Line < v.count; p.Line++ {
		count := len(v.rows(p.Line, v.Width))
		if p.row < count {
			break
		}
		p.row -= count
	}
	return v.clamp(p)
}

// clamp moves a position back into the document, so that the screen is as full as it can be.
func (v View) clamp(p Position) Position {
	if p == (Position{}) {
		return p
	}
	if end := v.End(); cmp.Or(p.Line-end.Line, p.row-end.row) > 0 {
		return end
	}
	return Position{p.Line, min(p.row, len(v.rows(p.Line, v.Width))-1)}
}

// Show returns the rows on the screen, and a label for how far it is scrolled. That is "" if all the rows fit.
func (v View) Show(p Position) (rows []paint.Line, scrolled string) {
	p = v.clamp(p)
	line := p.Line
	for ; line < v.count && len(rows) <= p.row+v.Height; line++ {
		rows = append(rows, v.rows(line, v.Width)...)
	}
	rows = rows[p.row:]
	switch {
	case len(rows) > v.Height && p == Position{}:
		return rows[:v.Height], "more ↓"
	case len(rows) > v.Height:
		return rows[:v.Height], fmt.Sprintf("↑ %d%% ↓", 100*(line-1)/v.count)
	case p != Position{}:
		return rows, "↑ end"
	}
	return rows, ""
}
