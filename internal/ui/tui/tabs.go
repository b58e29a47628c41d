package tui

import (
	"fmt"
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

func (m *model) turnTab(by tab) { m.tab = (m.tab + by + tabCount) % tabCount }

func (m *model) pressInResult(pressed tea.KeyMsg) tea.Cmd {
	switch name := pressed.String(); {
	case key.Matches(pressed, keyEnter):
		return m.runForm()
	case key.Matches(pressed, keyBack):
		m.focus = formPane
	case key.Matches(pressed, keyPrior):
		m.focus = formPane
		m.page().form.Enter(false)
	case key.Matches(pressed, keyNext):
		m.focus = listPane
	case name == "right" || name == "l":
		m.turnTab(1)
	case name == "left" || name == "h":
		m.turnTab(-1)
	case len(name) == 1 && name[0] >= '1' && name[0] < '1'+byte(tabCount):
		m.tab = tab(name[0] - '1')
	default:
		m.scrollResult(pressed)
	}
	return nil
}

func (m *model) scrollResult(pressed tea.KeyMsg) {
	scroll(m.layout().result.view(m.document(m.tab)), &m.page().positions[m.tab], pressed)
}

func scroll(view pager.View, position *pager.Position, pressed tea.KeyMsg) {
	const end = 1 << 30
	switch rows := step(pressed, max(view.Height-1, 1), end); rows {
	case end:
		*position = view.End()
	case -end:
		*position = pager.Position{}
	default:
		*position = view.Scroll(*position, rows)
	}
}

func hint(text string) pager.Document { return pager.Text(text, paint.Dim) }

// runningCall gives the job that is a call of the chosen tool, or nil.
func (m *model) runningCall() *job {
	if m.job != nil && m.job.request != nil && m.job.page.tool == m.tool() {
		return m.job
	}
	return nil
}

func (m *model) document(t tab) pager.Document {
	if m.tool() == nil {
		return pager.Text(strings.Join(m.problems(), "\n"), paint.Red)
	}
	p := m.page()
	r, running := p.result, m.runningCall()
	switch {
	case t == lintTab:
		return m.lintDocument()
	case t == drillsTab:
		return m.drillsDocument(p)
	case t == modelTab:
		return m.modelDocument(p)
	case running != nil && (t == logsTab || t == outputTab && r == nil):
		text := running.feed.text()
		return pager.Join(pager.Text(text[max(len(text)-liveLogs, 0):], paint.Plain), hint("Running…"))
	case r == nil && t != outputTab:
		return hint("No call has been made.")
	case r == nil && m.focus == listPane:
		return hint("Enter opens the tool's form.")
	case r == nil:
		return hint("Enter runs the tool.")
	case t == outputTab && running != nil:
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

// liveLogs is how much of the end of its prints a running call shows, in bytes.
const liveLogs = 32 << 10

func heading(title, detail string) pager.Document {
	return pager.Lines(paint.Join(paint.Bold.Of(title), paint.Dim.Of("  "+detail)))
}

func (m *model) tabTitle(t tab) paint.Line {
	var detail paint.Line
	count := func(n int) {
		if n > 0 {
			detail = paint.Plain.Of(fmt.Sprint(n))
		}
	}
	if m.tool() != nil {
		switch p := m.page(); {
		case t == lintTab:
			detail = m.lintMark(p.tool)
		case t == drillsTab && p.drills != nil:
			detail = p.drills.mark()
		case t == logsTab && p.result != nil:
			count(p.result.logs.Len())
		case t == httpTab && p.result != nil:
			count(len(p.result.HTTP))
		}
	}
	title := paint.Join(paint.Plain.Of(tabNames[t]), paint.Spaces(min(len(detail), 1)), detail)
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
	view, position := size.view(m.document(t)), pager.Position{}
	if m.runningCall() != nil && (t == logsTab || t == outputTab && m.page().result == nil) {
		position = view.End()
	} else if m.tool() != nil {
		position = m.page().positions[t]
	}
	rows, reach := view.Show(position)
	frame.Footer = paint.Dim.Of(reach)
	return frame.Around(rows, size.width, size.height)
}
