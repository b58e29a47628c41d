package paint

import (
	"slices"
	"strings"
)

// Wrap breaks a line after spaces or beside wide characters, and keeps its indentation. It gives at least one row.
func (l Line) Wrap(width int) (rows []Line) {
	cells := slices.Collect(l.cells())
	indent := min(max(slices.IndexFunc(cells, func(c cell) bool { return c.text != " " }), 0), width/2)
	for hanging := 0; ; hanging = indent {
		end, used, lastBreak := 0, hanging, 0
		for ; end < len(cells) && (end == 0 || used+cells[end].width <= width); end++ {
			used += cells[end].width
			if used > indent && end+1 < len(cells) && mayBreak(cells[end], cells[end+1]) {
				lastBreak = end + 1
			}
		}
		// A space at the break is dropped. Otherwise the last word moves down, if it fits there.
		next := end
		if end < len(cells) && cells[end].text == " " && cells[end].style&Cursor == 0 {
			next++
		} else if end < len(cells) && lastBreak > 0 && fitsOnOwnRow(cells[lastBreak:], width-indent) {
			end, next = lastBreak, lastBreak
		}
		rows = append(rows, Join(Spaces(hanging), lineOf(cells[:end])))
		cells = cells[next:]
		if len(cells) == 0 {
			return rows
		}
	}
}

// Clip is Wrap for no more rows than the height.
func (l Line) Clip(width, height int) []Line {
	rows := l.Truncate(width * (height + 1)).Wrap(width)
	if len(rows) > height {
		rows[height-1] = Join(rows[height-1], Dim.Of("…")).Truncate(width)
	}
	return rows[:min(len(rows), height)]
}

// mayBreak allows a break after a space or beside a wide character, but not before CJK closing punctuation.
func mayBreak(before, after cell) bool {
	return before.text == " " || (before.width > 1 || after.width > 1) && !strings.Contains("，。、；：！？）」』", after.text)
}

// fitsOnOwnRow is false for a word that must be broken anyway, such as a long URL.
func fitsOnOwnRow(cells []cell, width int) bool {
	for i, c := range cells {
		width -= c.width
		if width < 0 {
			return false
		}
		if i+1 < len(cells) && (cells[i+1].text == " " || mayBreak(c, cells[i+1])) {
			break
		}
	}
	return true
}
