package tui

import (
	"strings"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"toolkit/internal/ui/tui/pager"
	"toolkit/internal/ui/tui/paint"
)

type tab int

const (
	outputTab tab = iota
	modelTab
	logsTab
	httpTab
	lintTab
	drillsTab
	tabCount
)

var tabNames = [tabCount]string{"Output", "Model", "Logs", "HTTP", "Lint", "Drills"}

func (m *model) switchTab(by tab) { m.tab = (m.tab + by + tabCount) % tabCount }

func (m *model) handleResultKey(pressed tea.KeyMsg) {
	switch name := pressed.String(); {
	case key.Matches(pressed, keyEnter):
		m.submitForm()
	case key.Matches(pressed, keyBack):
		m.focus = formPane
	case key.Matches(pressed, keyPrevious):
		m.focus = formPane
		m.page().form.FocusLast()
	case key.Matches(pressed, keyNext):
		m.focus = listPane
	case name == "right" || name == "l":
		m.switchTab(1)
	case name == "left" || name == "h":
		m.switchTab(-1)
	case len(name) == 1 && name[0] >= '1' && name[0] < '1'+byte(tabCount):
		m.tab = tab(name[0] - '1')
	default:
		m.scrollResult(pressed)
	}
}

func (m *model) scrollResult(pressed tea.KeyMsg) {
	scroll(m.layout().result.view(m.document(m.tab)), &m.page().positions[m.tab], pressed)
}

var blankLine = pager.Lines(nil)

func hint(text string) pager.Document { return pager.Text(text, paint.Dim) }

// isRunning reports whether the chosen tool is being called.
func (m *model) isRunning() bool { return m.runningRequest() != nil && m.job.page.tool == m.tool() }

// followsLog reports whether a tab shows the end of what the running call prints.
func (m *model) followsLog(t tab) bool {
	return m.isRunning() && (t == logsTab || t == outputTab && m.page().result == nil)
}

func (m *model) document(t tab) pager.Document {
	if m.tool() == nil {
		return pager.Text(strings.Join(m.loadProblems(), "\n"), paint.Red)
	}
	p := m.page()
	r := p.result
	switch {
	case t == lintTab:
		return m.lintDocument()
	case t == drillsTab:
		return m.drillsDocument(p)
	case t == modelTab:
		return m.modelDocument(p)
	case m.followsLog(t):
		text := m.job.log.text()
		return pager.Join(pager.Text(text[max(len(text)-runningLogSize, 0):], paint.Plain), hint("Running…"))
	case r == nil && t != outputTab:
		return hint("No call has been made.")
	case r == nil && m.focus == listPane:
		return hint("Enter opens the tool's form.")
	case r == nil:
		return hint("Enter runs the tool.")
	case t == outputTab && m.isRunning():
		return r.output.With(paint.Dim)
	case t == outputTab:
		return r.output
	case t == logsTab && r.Logs == "":
		return hint("It printed nothing.")
	case t == logsTab:
		return r.logs
	case len(r.HTTP) == 0:
		return hint("It made no HTTP request.")
	}
	return r.http
}

// runningLogSize is how many bytes of the end of its log a running call shows.
const runningLogSize = 32 << 10

func heading(title, detail string) pager.Document {
	return pager.Lines(paint.Join(paint.Bold.Of(title), paint.Dim.Of("  "+detail)))
}

// tabBadge is the count or mark that follows a tab's name, or nil.
func (m *model) tabBadge(t tab) paint.Line {
	if m.tool() == nil {
		return nil
	}
	switch p := m.page(); {
	case t == lintTab:
		return m.lintMark(p.tool)
	case t == drillsTab && p.drills != nil:
		return p.drills.mark()
	case t == logsTab && p.result != nil && p.result.logs.Len() > 0:
		return paint.Plain.Sprintf("%d", p.result.logs.Len())
	case t == httpTab && p.result != nil && len(p.result.HTTP) > 0:
		return paint.Plain.Sprintf("%d", len(p.result.HTTP))
	}
	return nil
}

func (m *model) tabTitle(t tab) paint.Line {
	title := paint.Plain.Of(tabNames[t])
	if badge := m.tabBadge(t); badge != nil {
		title = paint.Join(title, paint.Spaces(1), badge)
	}
	if t == m.tab {
		return (paint.Reverse | paint.Bold).Of("[" + title.String() + "]")
	}
	return paint.Join(paint.Spaces(1), title, paint.Spaces(1))
}

func (m *model) resultView(size size) []paint.Line {
	frame := m.frame(resultPane, "")
	for t := range tabCount {
		frame.Title = paint.Join(frame.Title, m.tabTitle(t))
	}
	if frame.Title.Width() > size.width-6 {
		frame.Title = paint.Join(m.tabTitle(m.tab), paint.Dim.Sprintf(" %d of %d", m.tab+1, tabCount))
	}
	return m.tabView(m.tab, frame, size)
}

func (m *model) tabView(t tab, frame paint.Frame, size size) []paint.Line {
	view := size.view(m.document(t))
	var position pager.Position
	if m.followsLog(t) {
		position = view.End()
	} else if m.tool() != nil {
		position = m.page().positions[t]
	}
	rows, scrolled := view.Show(position)
	frame.Footer = paint.Dim.Of(scrolled)
	return frame.Draw(rows, size.width, size.height)
}
