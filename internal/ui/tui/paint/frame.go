package paint

import "strings"

// Frame is a border with text in its edges.
type Frame struct {
	// Title is at the top left, Corner at the top right, and Footer at the bottom right.
	Title, Corner, Footer Line
	Style                 Style
	// Heavy marks the frame that has the focus.
	Heavy bool
}

// Inset is the width that a frame and its padding take.
const Inset = 4

// Draw draws the frame around rows, which it cuts or pads so that the whole has exactly the width and height.
func (f Frame) Draw(rows []Line, width, height int) []Line {
	corners, across, down := []string{"╭", "╮", "╰", "╯"}, "─", "│"
	if f.Heavy {
		corners, across, down = []string{"┏", "┓", "┗", "┛"}, "━", "┃"
	}
	edge := func(leftCorner, rightCorner string, left, right Line) Line {
		left = padded(left.Truncate(width - 6))
		right = padded(right.Truncate(width - 6 - left.Width()))
		rule := strings.Repeat(across, max(width-4-left.Width()-right.Width(), 0))
		return Join(f.Style.Of(leftCorner+across), left, f.Style.Of(rule), right, f.Style.Of(across+rightCorner))
	}
	framed := []Line{edge(corners[0], corners[1], f.Title, f.Corner)}
	left, right := f.Style.Of(down+" "), f.Style.Of(" "+down)
	for _, row := range Fill(rows, width-Inset, height-2) {
		framed = append(framed, Join(left, row, right))
	}
	return append(framed, edge(corners[2], corners[3], nil, f.Footer))
}

func padded(l Line) Line {
	if len(l) == 0 {
		return nil
	}
	return Join(Spaces(1), l, Spaces(1))
}

// Fill cuts or pads rows to a rectangle.
func Fill(rows []Line, width, height int) []Line {
	filled := make([]Line, max(height, 0))
	copy(filled, rows)
	for i, row := range filled {
		filled[i] = row.Fit(width)
	}
	return filled
}

// SideBySide puts rectangles of one height side by side.
func SideBySide(columns ...[]Line) []Line {
	rows := make([]Line, len(columns[0]))
	for _, column := range columns {
		for i := range min(len(rows), len(column)) {
			rows[i] = Join(rows[i], column[i])
		}
	}
	return rows
}

// ScrollTop returns the first of count rows to show. It moves from top only as far as it must to bring the rows from
// first to last into view.
func ScrollTop(top, first, last, count, height int) int {
	top = min(max(top, last+1-height), first)
	return max(min(top, count-height), 0)
}
