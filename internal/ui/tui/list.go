package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"toolkit/internal/app/tuibackend"
	"toolkit/internal/ui/tui/editor"
	"toolkit/internal/ui/tui/paint"
	"toolkit/validate"
)

// toolList is the tools that pass the filter.
type toolList struct {
	cursor
	all, shown  []*tuibackend.Tool
	filter      editor.Editor
	isFiltering bool
}

func (l *toolList) chosen() *tuibackend.Tool {
	if len(l.shown) == 0 {
		return nil
	}
	return l.shown[l.at]
}

// choose drops a filter that hides the tool.
func (l *toolList) choose(tool *tuibackend.Tool) {
	if !slices.Contains(l.shown, tool) {
		l.filter.Offer("")
		l.show(l.all)
	}
	l.at = max(slices.Index(l.shown, tool), 0)
}

// show puts the tools whose name has all the filter's words before those that have them elsewhere.
func (l *toolList) show(all []*tuibackend.Tool) {
	filter := strings.ToLower(strings.TrimSpace(l.filter.Text()))
	hasAll := func(text string) bool {
		text = strings.ToLower(text)
		return !slices.ContainsFunc(strings.Fields(filter), func(word string) bool { return !strings.Contains(text, word) })
	}
	var exact, named, described []*tuibackend.Tool
	for _, tool := range all {
		switch {
		case strings.ToLower(tool.Name) == filter:
			exact = append(exact, tool)
		case hasAll(tool.Name):
			named = append(named, tool)
		case hasAll(tool.Name + " " + tool.File + " " + tool.Symbol + " " + tool.Description):
			described = append(described, tool)
		}
	}
	l.all, l.shown = all, slices.Concat(exact, named, described)
	l.move(0, len(l.shown))
}

func (m *model) pressInList(pressed tea.KeyMsg) tea.Cmd {
	l, before := &m.list, m.tool()
	filter := l.filter.Text()
	switch {
	case key.Matches(pressed, keyEnter, keyNext) || pressed.Type == tea.KeyRight && !l.isFiltering:
		return m.openForm()
	case key.Matches(pressed, keyBack):
		l.filter.Offer("")
		l.isFiltering = false
		l.show(l.all)
		l.choose(before)
	case l.isFiltering && pressed.Type != tea.KeyCtrlN && l.filter.Press(pressed):
		if l.filter.Text() != filter {
			l.at = 0
			l.show(l.all)
		}
	case key.Matches(pressed, keyFilter):
		l.isFiltering = true
		l.filter.Offer(filter)
	default:
		l.move(step(pressed, m.layout().list.height-2, len(l.shown)), len(l.shown))
	}
	if m.tool() != before {
		m.readSettings()
	}
	return nil
}

func (m *model) listView(size size) []paint.Line {
	l, width, height := &m.list, size.width-paint.Inset, size.height-2
	var rows []paint.Line
	if l.isFiltering || l.filter.Text() != "" {
		rows, height = append(rows, paint.Join(paint.Cyan.Of("/ "), l.filter.Rows(width-2, 1, l.isFiltering)[0])), height-1
	}
	names := 0
	for _, tool := range l.shown {
		names = max(names, min(len(tool.Name), 40))
	}
	rows = append(rows, l.rows(len(l.shown), width, height, true,
		func(i, width int) paint.Line { return m.toolRow(l.shown[i], names, width) })...)
	if len(l.all) == 0 {
		rows = append(rows, paint.Dim.Paragraphs("No tools yet. They appear here when you save one.", width)...)
	} else if len(l.shown) == 0 {
		rows = append(rows, paint.Dim.Paragraphs("No tool matches. Esc clears the filter.", width)...)
	}
	count := fmt.Sprint(len(l.all))
	if len(l.shown) < len(l.all) {
		count = fmt.Sprintf("%d of %d", len(l.shown), len(l.all))
	}
	frame := m.frame(listPane, "Tools")
	frame.Corner = paint.Dim.Of(count)
	if len(l.shown) > height {
		frame.Footer = paint.Dim.Sprintf("%d/%d", l.at+1, len(l.shown))
	}
	return frame.Around(rows, size.width, size.height)
}

func (m *model) toolRow(tool *tuibackend.Tool, names, width int) paint.Line {
	row := paint.Join(m.lintMark(tool).Fit(4), paint.Plain.Of(tool.Name))
	if room := width - names - 6; room >= 16 && row.Width() <= names+4 {
		row = paint.Join(row.Fit(names+6), paint.Dim.Of(summary(tool)).Cut(room))
	}
	return row
}

// summary is the first paragraph of a description, on one line.
func summary(tool *tuibackend.Tool) string {
	first, _, _ := strings.Cut(strings.TrimSpace(fmt.Sprintf("%.1000s", tool.Description)), "\n\n")
	return strings.Join(strings.Fields(first), " ")
}

// lintMark counts a tool's errors, or else its warnings.
func (m *model) lintMark(tool *tuibackend.Tool) paint.Line {
	if tool.Stale {
		return (paint.Red | paint.Bold).Of("✗")
	} else if m.review == nil {
		return paint.Dim.Of("·")
	} else if _, isChecked := m.review.Scores[tool.ID()]; !isChecked {
		return paint.Dim.Of("·")
	}
	counts := map[validate.Severity]int{}
	for _, finding := range m.review.About(tool) {
		counts[finding.Severity]++
	}
	worst := validate.Error
	if counts[worst] == 0 {
		worst = validate.Warning
	}
	if counts[worst] == 0 {
		return paint.Green.Of("✓")
	}
	return paint.Join(severityMarks[worst], paint.Plain.Sprintf("%d", min(counts[worst], 99)))
}

var severityMarks = map[validate.Severity]paint.Line{
	validate.Error: (paint.Red | paint.Bold).Of("✗"), validate.Warning: (paint.Yellow | paint.Bold).Of("!"),
	validate.Info: paint.Cyan.Of("i"),
}
