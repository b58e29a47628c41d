package tui

import (
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"toolkit/internal/app/tuibackend"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/ui/tui/form"
	"toolkit/internal/ui/tui/paint"
	"toolkit/spec"
)

type historyPanel struct {
	cursor
	// calls are newest first, and thisRun are those made since the program started.
	calls, thisRun []tuibackend.HistoryEntry
	// err is the first failure to read or save the history.
	err error
}

func idOf(call tuibackend.HistoryEntry) tuibackend.ID {
	return tuibackend.ID{Name: call.Tool, File: call.File, Symbol: call.Symbol}
}

// loadHistory also chooses the tool that was called last.
func (m *model) loadHistory() {
	calls, err := tuibackend.ReadHistory(m.Root)
	m.history.calls = calls
	m.reportHistoryError(err)
	if len(calls) > 0 {
		m.list.choose(m.Snapshot.Find(idOf(calls[0])))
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

// addToHistory enters a call as it starts, as cancelled, so that its inputs survive a Ctrl-C.
func (m *model) addToHistory(r *request) {
	entry := tuibackend.NewHistoryEntry(r.page.schema(), r.arguments, m.config.Mask, m.Snapshot.Manifest)
	entry.Time = m.now()
	entry.Live = r.live
	entry.Status = cancelled
	r.historyEntry = entry
	m.history.add(entry)
}

func (h *historyPanel) add(call tuibackend.HistoryEntry) {
	h.calls = tuibackend.MergeHistory([]tuibackend.HistoryEntry{call}, h.calls)
	h.thisRun = tuibackend.MergeHistory([]tuibackend.HistoryEntry{call}, h.thisRun)
}

// saveToHistory completes a call's entry, and writes it to the file.
func (m *model) saveToHistory(r *result) {
	entry := r.request.historyEntry
	entry.Status, entry.DurationMS = r.status(), r.DurationMS
	m.history.add(entry)
	root := m.Root
	m.background(func() callback {
		err := tuibackend.AddToHistory(root, entry)
		return func() { m.reportHistoryError(err) }
	})
}

func (m *model) reportHistoryError(err error) {
	if err != nil && m.history.err == nil {
		m.history.err = err
		m.notice = paint.Red.Of(err.Error())
	}
}

func (m *model) handleHistoryKey(pressed tea.KeyMsg) {
	h := &m.history
	if !key.Matches(pressed, keyEnter) || len(h.calls) == 0 {
		h.move(rowsMoved(pressed, 10), len(h.calls))
		return
	}
	call := h.calls[h.index]
	tool := m.Snapshot.Find(idOf(call))
	if tool == nil {
		m.notify("%s is no longer in the toolkit.", call.Tool)
		return
	}
	m.list.choose(tool)
	m.readSettings()
	m.page().form = form.New(m.page().schema(), call.Values())
	if len(call.LeftOut) > 0 {
		m.notify("Not remembered, as secret or too long: %s.", strings.Join(call.LeftOut, ", "))
	}
	m.openForm()
}

func (m *model) historyView(size size) []paint.Line {
	h := &m.history
	rows := h.rows(len(h.calls), size.inner(), m.focus == historyPane, m.historyRow)
	if h.err != nil {
		rows = append(rows, paint.Red.Paragraphs(h.err.Error(), size.inner().width)...)
	} else if len(rows) == 0 {
		rows = paint.Dim.Paragraphs("Calls are remembered here, without their secrets.", size.inner().width)
	}
	frame := m.frame(historyPane, "History")
	frame.Corner = paint.Dim.Of("ctrl+r")
	return frame.Draw(rows, size.width, size.height)
}

func (m *model) historyRow(i, width int) paint.Line {
	call := m.history.calls[i]
	mark := statusMark(call.Status)
	if running := m.runningRequest(); running != nil && running.historyEntry.Time.Equal(call.Time) {
		mark = m.spinner()
	}
	at := call.Time.In(m.now().Location())
	when := paint.Dim.Of(at.Format("2 Jan"))
	if at.Format(time.DateOnly) == m.now().Format(time.DateOnly) {
		when = paint.Dim.Of(at.Format("15:04"))
	}
	if call.Live {
		when = paint.Join(alert.Of("LIVE "), when)
	}
	what := paint.Join(mark, paint.Plain.Of(" "+call.Tool), paint.Dim.Of(" "+argumentSummary(call)))
	return paint.Justify(what, when, width)
}

func argumentSummary(call tuibackend.HistoryEntry) string {
	var parts []string
	for _, argument := range call.Values() {
		parts = append(parts, fmt.Sprintf("%s=%.200s", argument.Key, jsondata.Encode(argument.Value)))
	}
	for _, name := range call.LeftOut {
		parts = append(parts, name+"=***")
	}
	return strings.Join(parts, " ")
}
