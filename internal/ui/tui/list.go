package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"toolkit/internal/app/tuibackend"
	"toolkit/internal/base/words"
	"toolkit/internal/ui/tui/editor"
	"toolkit/internal/ui/tui/paint"
	"toolkit/spec"
)

// toolList is the pane that lists the tools. shown has those that pass the filter.
type toolList struct {
	cursor
	all, shown  []*tuibackend.Tool
	filter      editor.Editor
	isFiltering bool
}

// tool returns the one that is chosen in the list, or nil.
func (m *model) tool() *tuibackend.Tool {
	if len(m.list.shown) == 0 {
		return nil
	}
	return m.list.shown[m.list.index]
}

// choose moves the cursor to a tool, and clears a filter that hides it.
func (l *toolList) choose(tool *tuibackend.Tool) {
	if !slices.Contains(l.shown, tool) {
		l.filter.SetText("")
		l.setTools(l.all)
	}
	l.index = max(slices.Index(l.shown, tool), 0)
}

// setTools applies the filter. Tools that match by name come before those that match by file or description.
func (l *toolList) setTools(all []*tuibackend.Tool) {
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

func (m *model) handleListKey(pressed tea.KeyMsg) {
	l := &m.list
	oldTool, oldFilter := m.tool(), l.filter.Text()
	switch {
	case key.Matches(pressed, keyEnter, keyNext) || pressed.Type == tea.KeyRight && !l.isFiltering:
		m.openForm()
	case key.Matches(pressed, keyBack):
		l.filter.SetText("")
		l.isFiltering = false
		l.setTools(l.all)
		l.choose(oldTool)
	case l.isFiltering && pressed.Type != tea.KeyCtrlN && l.filter.HandleKey(pressed):
		if l.filter.Text() != oldFilter {
			l.index = 0
			l.setTools(l.all)
		}
	case key.Matches(pressed, keyFilter):
		l.isFiltering = true
		l.filter.SetText(oldFilter)
	default:
		l.move(rowsMoved(pressed, m.layout().list.inner().height), len(l.shown))
	}
	if m.tool() != oldTool {
		m.readSettings()
	}
}

func (m *model) listView(size size) (rows []paint.Line) {
	l, inner := &m.list, size.inner()
	if l.isFiltering || l.filter.Text() != "" {
		rows = append(rows, paint.Join(paint.Cyan.Of("/ "), l.filter.Rows(inner.width-2, 1, l.isFiltering)[0]))
		inner.height--
	}
	nameWidth := 0
	for _, tool := range l.shown {
		nameWidth = max(nameWidth, min(len(tool.Name), 40))
	}
	toolRow := func(i, width int) paint.Line {
		row := paint.Join(m.lintMark(l.shown[i]).Fit(4), paint.Plain.Of(l.shown[i].Name))
		if room := width - nameWidth - 6; room >= 16 && row.Width() <= nameWidth+4 {
			row = paint.Join(row.Fit(nameWidth+6), about(l.shown[i]).Truncate(room))
		}
		return row
	}
	rows = append(rows, l.rows(len(l.shown), inner, true, toolRow)...)
	if len(l.all) == 0 {
		rows = append(rows, paint.Dim.Paragraphs("No tools yet. They appear here when you save one.", inner.width)...)
	} else if len(l.shown) == 0 {
		rows = append(rows, paint.Dim.Paragraphs("No tool matches. Esc clears the filter.", inner.width)...)
	}
	frame := m.frame(listPane, "Tools")
	frame.Corner = paint.Dim.Sprintf("%d", len(l.all))
	if len(l.shown) < len(l.all) {
		frame.Corner = paint.Dim.Sprintf("%d of %d", len(l.shown), len(l.all))
	}
	if len(l.shown) > inner.height {
		frame.Footer = paint.Dim.Sprintf("%d/%d", l.index+1, len(l.shown))
	}
	return frame.Draw(rows, size.width, size.height)
}

// about follows a tool's name in the list.
func about(tool *tuibackend.Tool) paint.Line {
	if tool.Effect == "" {
		return paint.Dim.Of(summary(tool))
	}
	return paint.Join(effectStyle(tool.Effect).Of("["+tool.Effect+"] "), paint.Dim.Of(summary(tool)))
}

func effectStyle(effect string) paint.Style {
	switch effect {
	case spec.EffectDestructive:
		return paint.Red
	case spec.EffectWrite:
		return paint.Yellow
	}
	return paint.Dim
}

// summary is the first paragraph of a description, on one line.
func summary(tool *tuibackend.Tool) string {
	first, _, _ := strings.Cut(strings.TrimSpace(fmt.Sprintf("%.1000s", tool.Description)), "\n\n")
	return words.OneLine(first)
}
