package tui

import (
	"slices"

	"toolkit/internal/ui/tui/pager"
	"toolkit/internal/ui/tui/paint"
)

const (
	minWidth, minHeight = 40, 12
	// From this width, the list and the history stay beside the tool.
	twoColumnWidth = 110
	// From this size, the config, lint, logs and HTTP are in view too.
	threeColumnWidth, threeColumnHeight = 160, 36
)

type size struct{ width, height int }

// inner is the room inside a frame of this size.
func (s size) inner() size { return size{s.width - paint.Inset, s.height - 2} }

// view puts a document inside a frame of this size.
func (s size) view(document pager.Document) pager.View {
	return pager.View{Document: document, Width: max(s.inner().width, 1), Height: max(s.inner().height, 1)}
}

// layout has the size of each pane, which is zero for one that is not shown.
type layout struct {
	body, list, form, result, config, history, lint, logs, http size
}

func (m *model) layout() (l layout) {
	l.body = size{m.width, m.height - len(m.topRows()) - len(m.bottomRows())}
	width, height := l.body.width, l.body.height
	if width >= twoColumnWidth {
		l.list = size{min(max(width*22/100, 36), 50), min(max(len(m.list.all)+3, height/3), height*2/3)}
		l.history = size{l.list.width, height - l.list.height}
		width -= l.list.width
	}
	if m.width >= threeColumnWidth && m.height >= threeColumnHeight {
		middle := min(m.width/3, 80)
		right := width - middle
		l.config = size{middle, min(len(m.config.Keys)+7, height/4)}
		l.form = size{middle, min(max(m.wholeFormHeight(middle, 12), height/3), height-l.config.height-8)}
		l.lint = size{middle, height - l.form.height - l.config.height}
		l.logs = size{right * 2 / 5, height / 3}
		l.http = size{right - l.logs.width, l.logs.height}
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
		// A narrow screen has room for one pane under the list.
		if m.tool() == nil || m.tab != outputTab || m.page().result != nil {
			l.result = size{width, height - l.list.height}
		} else {
			l.form = size{width, height - l.list.height}
		}
	default:
		l.form = size{width, m.formHeight(width, height)}
		l.result = size{width, height - l.form.height}
	}
	return l
}

// formHeight gives the form up to half: less while the result has the focus, and more while there is no result.
func (m *model) formHeight(width, height int) int {
	most := height / 2
	if m.focus == resultPane {
		most = height / 4
	} else if m.tool() != nil && m.page().result == nil && m.tab == outputTab && m.job == nil {
		most = height * 3 / 4
	}
	return max(min(m.wholeFormHeight(width, 1+height/15), most), 3)
}

// wholeFormHeight is the height at which the form would not scroll, frame included.
func (m *model) wholeFormHeight(width, descriptionRows int) int {
	if m.tool() == nil {
		return 0
	}
	width -= paint.Inset
	return len(m.page().formHeader(width, descriptionRows)) + m.page().form.Height(width, m.focus == formPane) + 2
}

// noPane is for the frame of a tab that is shown on its own, and never has the focus.
const noPane pane = -1

// frame is a pane's border, which is heavy while it has the focus and red in live mode.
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
		side := func(t tab, s size) []paint.Line { return m.tabView(t, m.frame(noPane, tabNames[t]), s) }
		body = paint.SideBySide(slices.Concat(list, history), slices.Concat(form, config, side(lintTab, l.lint)),
			slices.Concat(result, paint.SideBySide(side(logsTab, l.logs), side(httpTab, l.http))))
	case m.width >= twoColumnWidth:
		body = paint.SideBySide(slices.Concat(list, history), slices.Concat(form, result, config))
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
