package paint

import "strings"

// Frame is a border with a title in its top edge.
type Frame struct {
	Title, Corner Line
	// Footer is at the right of the bottom edge.
	Footer Line
	Style  Style
	// Heavy marks the frame that has the focus.
	Heavy bool
}

// Inset is the width that a frame and its padding take.
const Inset = 4

// Around gives exactly the width and height, whatever the rows'.
func (f Frame) Around(rows []Line, width, height int) []Line {
	parts := strings.Split("╭╮╰╯─│", "")
	if f.Heavy {
		parts = strings.Split("┏┓┗┛━┃", "")
	}
	edge := func(open, shut string, left, right Line) Line {
		left = padded(left.Cut(width - 6))
		right = padded(right.Cut(width - 6 - left.Width()))
		rule := strings.Repeat(parts[4], max(width-4-left.Width()-right.Width(), 0))
		return Join(f.Style.Of(open+parts[4]), left, f.Style.Of(rule), right, f.Style.Of(parts[4]+shut))
	}
	framed := []Line{edge(parts[0], parts[1], f.Title, f.Corner)}
	for _, row := range Fill(rows, width-Inset, height-2) {
		framed = append(framed, Join(f.Style.Of(parts[5]+" "), row, f.Style.Of(" "+parts[5])))
	}
	return append(framed, edge(parts[2], parts[3], nil, f.Footer))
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
	for i := range filled {
		if i < len(rows) {
			filled[i] = rows[i]
		}
		filled[i] = filled[i].Fit(width)
	}
	return filled
}

// Beside joins rectangles of one height.
func Beside(columns ...[]Line) []Line {
	rows := make([]Line, len(columns[0]))
	for _, column := range columns {
		for i := range min(len(rows), len(column)) {
			rows[i] = Join(rows[i], column[i])
		}
	}
	return rows
}

// Window gives the first of count rows to show, moving from top no further than it takes to show those from first to
// last.
func Window(top, first, last, count, height int) int {
	top = min(max(top, last+1-height), first)
	return max(min(top, count-height), 0)
}
