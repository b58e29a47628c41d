package tui

import (
	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"toolkit/internal/ui/tui/editor"
	"toolkit/internal/ui/tui/paint"
)

// dialog covers the bottom of the screen, and gets all keys while it is open.
type dialog interface {
	handleKey(m *model, pressed tea.KeyMsg)
	// view may take fewer rows than the room has.
	view(room size) []paint.Line
	keys() []key.Binding
}

// prompt is a dialog that asks for one text.
type prompt struct {
	title, about, problem string
	editor                editor.Editor
	// accept keeps the prompt open by returning a problem.
	accept func(text string) (problem string)
}

func (m *model) ask(title, about, suggested string, accept func(string) string) *prompt {
	p := &prompt{title: title, about: about, accept: accept}
	p.editor.SetText(suggested)
	m.dialog = p
	return p
}

func (p *prompt) handleKey(m *model, pressed tea.KeyMsg) {
	switch {
	case key.Matches(pressed, keyBack):
		m.dialog = nil
	case key.Matches(pressed, keyEnter):
		m.dialog = nil // Accepting may open another.
		p.problem = p.accept(p.editor.Text())
		if p.problem != "" {
			m.dialog = p
		}
	default:
		p.editor.HandleKey(pressed)
	}
}

func (p *prompt) view(room size) []paint.Line {
	width := room.inner().width
	rows := append(p.editor.Rows(width, 3, true), paint.Dim.Paragraphs(p.about, width)...)
	rows = append(rows, paint.Red.Paragraphs(p.problem, width)...)
	frame := paint.Frame{Title: paint.Bold.Of(p.title), Style: paint.Cyan, Heavy: true}
	return frame.Draw(rows, room.width, min(len(rows)+2, room.height))
}

func (*prompt) keys() []key.Binding {
	return []key.Binding{relabel(keyEnter, "accept"), relabel(keyBack, "cancel")}
}

// liveDialog asks before leaving mock mode. Any key but its own, Enter too, is a no.
type liveDialog struct{}

func (liveDialog) handleKey(m *model, pressed tea.KeyMsg) {
	m.dialog = nil
	switch {
	case key.Matches(pressed, keyRecord) && m.Tester.IsInstalled:
		m.notify("An installed toolkit takes no recordings. Still in mock mode.")
	case key.Matches(pressed, keyYes, keyRecord):
		m.setMode(true, key.Matches(pressed, keyRecord))
	default:
		m.notify("Still in mock mode.")
	}
}

func (liveDialog) view(room size) []paint.Line {
	rows := paint.Plain.Paragraphs("Tools will get your real environment and .env, and reach the real network. "+
		"Nothing is called until you press enter.", room.inner().width)
	frame := paint.Frame{Title: alert.Of("Go live? y/N"), Style: paint.Red, Heavy: true}
	return frame.Draw(rows, room.width, min(len(rows)+2, room.height))
}

func (liveDialog) keys() []key.Binding {
	return []key.Binding{keyYes, keyRecord, bind("n", "stay mocked")}
}

func (m *model) setMode(live, record bool) {
	m.Live, m.Record = live, record
	m.readSettings()
	m.warm()
}
