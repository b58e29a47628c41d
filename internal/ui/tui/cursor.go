package tui

import (
	tea "github.com/charmbracelet/bubbletea"

	"toolkit/internal/ui/tui/pager"
	"toolkit/internal/ui/tui/paint"
)

// cursor is the chosen row of a list, and the first row that is in view.
type cursor struct{ index, top int }

// allRows is a move that reaches the end of any list or document.
const allRows = 1 << 30

// rowsMoved returns how far a key moves in a list or a document, or 0.
func rowsMoved(pressed tea.KeyMsg, pageHeight int) int {
	return map[string]int{
		"up": -1, "k": -1, "ctrl+p": -1, "pgup": -pageHeight, "b": -pageHeight, "home": -allRows, "g": -allRows,
		"down": 1, "j": 1, "ctrl+n": 1, "pgdown": pageHeight, " ": pageHeight, "end": allRows, "G": allRows,
	}[pressed.String()]
}

// scroll moves a position in a document as a key says.
func scroll(view pager.View, position *pager.Position, pressed tea.KeyMsg) {
	switch rows := rowsMoved(pressed, max(view.Height-1, 1)); rows {
	case allRows:
		*position = view.End()
	case -allRows:
		*position = pager.Position{}
	default:
		*position = view.Scroll(*position, rows)
	}
}

func (c *cursor) move(by, count int) { c.index = max(min(c.index+by, count-1), 0) }

// rows renders the rows of a list that are in view, and marks the cursor's if asked to.
func (c *cursor) rows(count int, room size, marks bool, render func(i, width int) paint.Line) (rows []paint.Line) {
	c.move(0, count)
	c.top = paint.ScrollTop(c.top, c.index, c.index, count, room.height)
	for i := c.top; i < min(c.top+room.height, count); i++ {
		row := render(i, room.width-2)
		if i == c.index && marks {
			rows = append(rows, paint.Join(paint.Cyan.Of("› "), row).With(paint.Bold))
		} else {
			rows = append(rows, paint.Join(paint.Spaces(2), row))
		}
	}
	return rows
}
