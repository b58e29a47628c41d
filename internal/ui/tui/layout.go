package tui

import (
	"slices"

	"toolkit/internal/ui/tui/pager"
	"toolkit/internal/ui/tui/paint"
)

const (
	minWidth, minHeight = 40, 12
	// From these widths the list and history stay beside the tool, and then the config, lint, logs and HTTP are all in
	// view.
	twoColumns, threeColumns = 110, 160
	// tall is the height that the third column's extra panes need.
	tall = 36
)

type size struct{ width, height int }

// view is a document inside a frame of this size.
func (s size) view(document pager.Document) pager.View {
	return pager.View{Document: document, Width: max(s.width-paint.Inset, 1), Height: max(s.height-2, 1)}
}

// layout has the zero size for a pane that is not shown.
type layout struct {
	body, list, form, result, config, history, lint, logs, http size
}

func (m *model) layout() (l layout) {
	l.body = size{m.width, m.height - len(m.topRows()) - len(m.bottomRows())}
	width, height := l.body.width, l.body.height
	if width >= twoColumns {
		l.list = size{min(max(width*22/100, 36), 50), min(max(len(m.list.all)+3, height/3), height*2/3)}
		l.history = size{l.list.width, height - l.list.height}
		width -= l.list.width
	}
	if m.width >= threeColumns && m.height >= tall {
		middle := min(m.width/3, 80)
		right := width - middle
		l.config = size{middle, min(len(m.config.Keys)+7, height/4)}
		l.form = size{middle, min(max(m.wholeFormHeight(middle, 12), height/3), height-l.config.height-8)}
		l.lint = size{middle, height - l.form.height - l.config.height}
		l.logs, l.http = size{right * 2 / 5, height / 3}, size{right - right*2/5, height / 3}
		l.result = size{right, height - l.logs.height}
		return l
	}
	switch {
	case m.focus == configPane:
		l.config = size{width, height}
	case l.list.width == 0 && m.focus == historyPane:
		l.history = size{width, height}
	case l.list.width == 0 && m.focus == listPane:
		l.list = size{width, min(max(len(m.list.all), 2)+3, height*3/5)}
		l.form = (size{width, height - l.list.height})
		if m.showsResultInList() {
			l.form, l.result = size{}, l.form
		}
	default:
		l.form = size{width, m.formHeight(width, height)}
		l.result = size{width, height - l.form.height}
	}
	return l
}

// showsResultInList is for a narrow screen, which has room for one pane under the list.
func (m *model) showsResultInList() bool {
	return m.tool() == nil || m.tab != outputTab || m.page().result != nil
}

// formHeight leaves the result at least half, and more while it is being read.
func (m *model) formHeight(width, height int) int {
	if m.tool() == nil {
		return 3
	}
	p, most := m.page(), height/2
	if m.focus == resultPane {
		most = height / 4
	} else if p.result == nil && m.tab == outputTab && m.job == nil {
		most = height * 3 / 4
	}
	return max(min(m.wholeFormHeight(width, 1+height/15), most), 3)
}

func (m *model) wholeFormHeight(width, descriptionRows int) int {
	if m.tool() == nil {
		return 0
	}
	p := m.page()
	return len(p.formHead(width-paint.Inset, descriptionRows)) + p.form.Height(width-paint.Inset, m.focus == formPane) + 2
}

func (m *model) frame(of pane, title string) paint.Frame {
	frame := paint.Frame{Title: paint.Bold.Of(title), Style: paint.Dim, Heavy: m.focus == of && m.dialog == nil}
	if frame.Heavy {
		frame.Style = paint.Cyan
	}
	if m.Live {
		frame.Style = frame.Style&paint.Dim | paint.Red
	}
	return frame
}

func (m *model) View() string { return paint.Render(m.screen(), m.Colour) }

func (m *model) screen() []paint.Line {
	if m.width < minWidth || m.height < minHeight {
		rows := paint.Plain.Sprintf("The tester needs %dx%d. Ctrl-C quits.", minWidth, minHeight).Wrap(max(m.width, 1))
		return paint.Fill(append([]paint.Line{m.modeBadge()}, rows...), m.width, m.height)
	}
	l := m.layout()
	show := func(s size, view func(size) []paint.Line) []paint.Line {
		if s.width == 0 {
			return nil
		}
		return view(s)
	}
	list, form, result := show(l.list, m.listView), show(l.form, m.formView), show(l.result, m.resultView)
	config, history := show(l.config, m.configView), show(l.history, m.historyView)
	var body []paint.Line
	switch {
	case l.logs.width > 0:
		side := func(t tab, s size) []paint.Line { return m.tabView(t, m.frame(-1, tabNames[t]), s) }
		body = paint.Beside(slices.Concat(list, history), slices.Concat(form, config, side(lintTab, l.lint)),
			slices.Concat(result, paint.Beside(side(logsTab, l.logs), side(httpTab, l.http))))
	case m.width >= twoColumns:
		body = paint.Beside(slices.Concat(list, history), slices.Concat(form, result, config))
	default:
		body = slices.Concat(list, form, result, config, history)
	}
	body = paint.Fill(body, m.width, l.body.height)
	if m.dialog != nil {
		over := m.dialog.view(l.body)
		copy(body[max(len(body)-len(over), 0):], over)
	}
	return slices.Concat(m.topRows(), body, m.bottomRows())
}
