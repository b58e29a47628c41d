package tui

import (
	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"toolkit/internal/ui/tui/editor"
	"toolkit/internal/ui/tui/paint"
)

// dialog takes all keys while it is open, and the bottom of the screen.
type dialog interface {
	press(m *model, pressed tea.KeyMsg) tea.Cmd
	// view may take less than the room.
	view(room size) []paint.Line
	keys() []key.Binding
}

// prompt asks for one text.
type prompt struct {
	title, about, problem string
	editor                editor.Editor
	// accept returns a problem to keep the prompt open.
	accept func(text string) (tea.Cmd, string)
}

func (m *model) ask(title, about, offered string, isHidden bool, accept func(string) (tea.Cmd, string)) {
	p := &prompt{title: title, about: about, editor: editor.Editor{Hidden: isHidden}, accept: accept}
	p.editor.Offer(offered)
	m.dialog = p
}

func (p *prompt) press(m *model, pressed tea.KeyMsg) (command tea.Cmd) {
	switch {
	case key.Matches(pressed, keyBack):
		m.dialog = nil
	case key.Matches(pressed, keyEnter):
		command, p.problem = p.accept(p.editor.Text())
		if p.problem == "" && m.dialog == p {
			m.dialog = nil
		}
	default:
		p.editor.Press(pressed)
	}
	return command
}

func (p *prompt) view(room size) []paint.Line {
	width := room.width - paint.Inset
	rows := append(p.editor.Rows(width, 3, true), paint.Dim.Paragraphs(p.about, width)...)
	rows = append(rows, paint.Red.Paragraphs(p.problem, width)...)
	return paint.Frame{Title: paint.Bold.Of(p.title), Style: paint.Cyan, Heavy: true}.Around(rows, room.width,
		min(len(rows)+2, room.height))
}

func (*prompt) keys() []key.Binding {
	return []key.Binding{relabel(keyEnter, "accept"), relabel(keyBack, "cancel")}
}

func relabel(binding key.Binding, help string) key.Binding {
	binding.SetHelp(binding.Help().Key, help)
	return binding
}

// switchMode goes back to mock mode at once, and asks before it goes live.
func (m *model) switchMode() tea.Cmd {
	if !m.Live {
		m.dialog = goLive{}
		return nil
	}
	return m.setMode(false, false)
}

func (m *model) setMode(live, record bool) tea.Cmd {
	m.Live, m.Record = live, record
	m.readSettings()
	return m.warm()
}

type goLive struct{}

var (
	keyYes    = bind("y", "go live", "y", "Y")
	keyRecord = bind("r", "go live and record mocks", "r", "R")
)

// press takes any other key, Enter too, for a no.
func (goLive) press(m *model, pressed tea.KeyMsg) tea.Cmd {
	m.dialog = nil
	if key.Matches(pressed, keyRecord) && m.Tester.InstalledAs != "" {
		m.tell(paint.Plain, "An installed toolkit takes no recordings. Still in mock mode.")
		return nil
	} else if key.Matches(pressed, keyYes, keyRecord) {
		return m.setMode(true, key.Matches(pressed, keyRecord))
	}
	m.tell(paint.Plain, "Still in mock mode.")
	return nil
}

func (goLive) view(room size) []paint.Line {
	rows := paint.Plain.Paragraphs("Tools will get your real environment and .env, and reach the real network. "+
		"Nothing is called until you press enter.", room.width-paint.Inset)
	return paint.Frame{Title: (paint.Red | paint.Bold).Of("Go live? y/N"), Style: paint.Red, Heavy: true}.Around(rows,
		room.width, min(len(rows)+2, room.height))
}

func (goLive) keys() []key.Binding {
	return []key.Binding{keyYes, keyRecord, bind("n", "stay mocked")}
}
