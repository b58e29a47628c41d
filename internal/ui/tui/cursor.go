package tui

import (
	tea "github.com/charmbracelet/bubbletea"

	"toolkit/internal/ui/tui/paint"
)

// cursor is a place in a list, and the first row shown.
type cursor struct{ at, top int }

// step reads the keys that move in any list or document. An end is a step of the whole length.
func step(pressed tea.KeyMsg, page, length int) int {
	switch pressed.String() {
	case "up", "k", "ctrl+p":
		return -1
	case "down", "j", "ctrl+n":
		return 1
	case "pgup", "b":
		return -page
	case "pgdown", " ":
		return page
	case "home", "g":
		return -length
	case "end", "G":
		return length
	}
	return 0
}

func (c *cursor) move(by, count int) { c.at = max(min(c.at+by, count-1), 0) }

// rows makes only those of count rows that are in view, and marks the cursor's.
func (c *cursor) rows(count, width, height int, hasFocus bool, row func(i, width int) paint.Line) (rows []paint.Line) {
	c.move(0, count)
	c.top = paint.Window(c.top, c.at, c.at, count, height)
	for i := c.top; i < min(c.top+height, count); i++ {
		mark := paint.Spaces(2)
		line := row(i, width-2)
		if i == c.at && hasFocus {
			mark, line = (paint.Cyan | paint.Bold).Of("› "), line.With(paint.Bold)
		}
		rows = append(rows, paint.Join(mark, line))
	}
	return rows
}
