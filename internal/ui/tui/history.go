package tui

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"toolkit/internal/app/tuibackend"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/ui/tui/form"
	"toolkit/internal/ui/tui/paint"
	"toolkit/spec"
)

type historyPanel struct {
	cursor cursor
	// calls are newest first, and made are those of this run.
	calls, made []tuibackend.Call
	// failure stays in view in the panel.
	failure error
}

func idOf(call tuibackend.Call) tuibackend.ID {
	return tuibackend.ID{Name: call.Tool, File: call.File, Symbol: call.Symbol}
}

// recall opens on the tool that was called last.
func (m *model) recall() {
	var err error
	if m.history.calls, err = tuibackend.Read(m.Root); err != nil {
		unremembered{err}.apply(m)
	} else if len(m.history.calls) > 0 {
		m.list.choose(m.Snapshot.Find(idOf(m.history.calls[0])))
	}
}

func (m *model) lastArguments(tool *tuibackend.Tool) spec.Object {
	for _, call := range m.history.calls {
		if (call.Tool == tool.Name || call.Symbol == tool.Symbol) && m.Snapshot.Find(idOf(call)) == tool {
			return call.Values()
		}
	}
	return nil
}

// remember enters a call as it starts, so that its inputs outlive a Ctrl-C.
func (m *model) remember(r *request) {
	r.remembered = tuibackend.NewEntry(r.page.schema(), r.arguments, m.config.Mask)
	r.remembered.Time, r.remembered.Live, r.remembered.Status = m.now(), r.live, cancelled
	m.history.add(r.remembered)
}

func (h *historyPanel) add(call tuibackend.Call) {
	h.calls = tuibackend.Merged([]tuibackend.Call{call}, h.calls)
	h.made = tuibackend.Merged([]tuibackend.Call{call}, h.made)
}

func (m *model) rememberOutcome(r *result) tea.Cmd {
	root, call := m.Root, r.request.remembered
	call.Status, call.DurationMS = r.status(), r.DurationMS
	m.history.add(call)
	return func() tea.Msg { return unremembered{tuibackend.Add(root, call)} }
}

type unremembered struct{ err error }

func (u unremembered) apply(m *model) {
	if u.err != nil && m.history.failure == nil {
		m.history.failure = u.err
		m.tell(paint.Red, "%v", u.err)
	}
}

func (m *model) pressInHistory(pressed tea.KeyMsg) tea.Cmd {
	h := &m.history
	if !key.Matches(pressed, keyEnter) || len(h.calls) == 0 {
		h.cursor.move(step(pressed, 10, len(h.calls)), len(h.calls))
		return nil
	}
	call := h.calls[h.cursor.at]
	tool := m.Snapshot.Find(idOf(call))
	if tool == nil {
		m.tell(paint.Plain, "%s is no longer in the toolkit.", call.Tool)
		return nil
	}
	m.list.choose(tool)
	m.readSettings()
	m.page().form = form.New(m.page().schema(), call.Values())
	if len(call.LeftOut) > 0 {
		m.tell(paint.Plain, "Not remembered, as secret or too long: %s.", strings.Join(call.LeftOut, ", "))
	}
	return m.openForm()
}

func (m *model) historyView(size size) []paint.Line {
	h, frame := &m.history, m.frame(historyPane, "History")
	frame.Corner = paint.Dim.Of("ctrl+r")
	rows := h.cursor.rows(len(h.calls), size.width-paint.Inset, size.height-2, m.focus == historyPane,
		func(i, width int) paint.Line {
			call := h.calls[i]
			mark, when := statusMark(call.Status), paint.Dim.Of(m.when(call))
			if m.job != nil && m.job.request != nil && m.job.request.remembered.Time.Equal(call.Time) {
				mark = m.spinner()
			}
			if call.Live {
				when = paint.Join((paint.Red | paint.Bold).Of("LIVE "), when)
			}
			return paint.Apart(paint.Join(mark, paint.Plain.Of(" "+call.Tool), paint.Dim.Of(" "+argumentSummary(call))),
				when, width)
		})
	if h.failure != nil {
		rows = append(rows, paint.Red.Paragraphs(h.failure.Error(), size.width-paint.Inset)...)
	} else if len(rows) == 0 {
		rows = paint.Dim.Paragraphs("Calls are remembered here, without their secrets.", size.width-paint.Inset)
	}
	return frame.Around(rows, size.width, size.height)
}

func (m *model) when(call tuibackend.Call) string {
	const day = "2006-01-02"
	at := call.Time.In(m.now().Location())
	if at.Format(day) == m.now().Format(day) {
		return at.Format("15:04")
	}
	return at.Format("2 Jan")
}

func argumentSummary(call tuibackend.Call) string {
	var parts []string
	for _, argument := range call.Values() {
		parts = append(parts, fmt.Sprintf("%s=%.200s", argument.Key, jsondata.Encode(argument.Value)))
	}
	for _, name := range call.LeftOut {
		parts = append(parts, name+"=***")
	}
	return strings.Join(parts, " ")
}
