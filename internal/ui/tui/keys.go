package tui

import (
	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"toolkit/internal/ui/tui/paint"

	"toolkit/internal/ui/tui/editor"
)

func bind(label, help string, keys ...string) key.Binding {
	return key.NewBinding(key.WithKeys(keys...), key.WithHelp(label, help))
}

// The actions are on control keys, so that they work while a field takes text.
var (
	// Enter arrives as a line feed when it was typed before the terminal was ours.
	keyEnter   = bind("enter", "run", "enter", "ctrl+j")
	keyBack    = bind("esc", "back", "esc")
	keyNext    = bind("tab", "next", "tab")
	keyPrior   = bind("shift+tab", "previous", "shift+tab")
	keyNextTab = bind("shift+←→", "tabs", "shift+right")
	keyLastTab = bind("", "", "shift+left")
	keySave    = bind("^s", "save case", "ctrl+s")
	keyCopy    = bind("^y", "copy", "ctrl+y")
	keyDrill   = bind("^t", "drills", "ctrl+t")
	keyConfig  = bind("^o", "config", "ctrl+o")
	keyHistory = bind("^r", "history", "ctrl+r")
	keyMode    = bind("^l", "live", "ctrl+l")
	keyFilter  = bind("/", "filter", "/")
	keyHelp    = bind("?", "help", "?", "f1")
	keyQuit    = bind("q", "quit", "q")
)

// pressAll parts the keys that arrived together, as when they are typed quickly or over a slow link.
func (m *model) pressAll(message tea.KeyMsg) tea.Cmd {
	isEditing := m.isTyping() && editor.TakesAlt(message) &&
		(message.Type != tea.KeyEnter || m.focus == formPane && m.dialog == nil)
	switch {
	case message.Type == tea.KeyCtrlC:
		return tea.Quit
	case message.Paste:
	case message.Alt && !isEditing:
		message.Alt = false
		return tea.Batch(m.press(tea.KeyMsg{Type: tea.KeyEsc}), m.pressAll(message))
	case message.Type == tea.KeyRunes && !m.isTyping() && len(message.Runes) > 1:
		first := m.press(tea.KeyMsg{Type: tea.KeyRunes, Runes: message.Runes[:1]})
		return tea.Batch(first, m.pressAll(tea.KeyMsg{Type: tea.KeyRunes, Runes: message.Runes[1:]}))
	}
	return m.press(message)
}

func (m *model) isTyping() bool {
	if m.dialog != nil {
		_, asksText := m.dialog.(*prompt)
		return asksText
	}
	return m.focus == listPane && m.list.isFiltering || m.focus == formPane && m.page().form.IsTyping()
}

func (m *model) press(pressed tea.KeyMsg) tea.Cmd {
	m.notice, m.lost = nil, nil
	isText := m.isTyping() && pressed.Type == tea.KeyRunes
	switch {
	case pressed.Type == tea.KeyCtrlZ:
		return tea.Suspend
	case m.dialog != nil:
		return m.dialog.press(m, pressed)
	case key.Matches(pressed, keyHelp) && !isText:
		m.dialog = &helpPage{}
	case key.Matches(pressed, keyQuit) && !isText && m.focus != formPane:
		return tea.Quit
	case key.Matches(pressed, keyBack) && m.job != nil && !m.list.isFiltering && m.focus <= resultPane:
		m.cancelJob()
	case key.Matches(pressed, keyNextTab):
		m.turnTab(1)
	case key.Matches(pressed, keyLastTab):
		m.turnTab(-1)
	case m.Tester.Remote != nil && key.Matches(pressed, keysForSource...):
		m.tell(paint.Plain, "Mocks, config, drills and cases need a toolkit's source, and this is an MCP server.")
	case key.Matches(pressed, keyMode):
		return m.switchMode()
	case m.tool() == nil:
		return m.pressInList(pressed)
	default:
		return m.pressOnTool(pressed)
	}
	return nil
}

func (m *model) pressOnTool(pressed tea.KeyMsg) tea.Cmd {
	switch {
	case key.Matches(pressed, keySave):
		m.askCaseName()
	case key.Matches(pressed, keyCopy):
		return m.copyCommand()
	case key.Matches(pressed, keyDrill):
		return m.drill()
	case key.Matches(pressed, keyConfig):
		m.togglePanel(configPane)
	case key.Matches(pressed, keyHistory):
		m.togglePanel(historyPane)
	case m.focus == listPane:
		return m.pressInList(pressed)
	case m.focus == formPane:
		return m.pressInForm(pressed)
	case m.focus == resultPane:
		return m.pressInResult(pressed)
	case key.Matches(pressed, keyBack, keyNext, keyPrior):
		m.focus = m.behindPanel
	case m.focus == configPane:
		m.pressInConfig(pressed)
	default:
		return m.pressInHistory(pressed)
	}
	return nil
}

func (m *model) togglePanel(panel pane) {
	m.list.isFiltering = false
	if m.focus == panel {
		m.focus = m.behindPanel
		return
	} else if m.focus <= resultPane {
		m.behindPanel = m.focus
	}
	m.focus, m.history.cursor.at = panel, 0
}

func (m *model) pressInForm(pressed tea.KeyMsg) tea.Cmd {
	form := m.page().form
	switch {
	case key.Matches(pressed, keyEnter):
		return m.runForm()
	case key.Matches(pressed, keyBack):
		m.focus = listPane
	case key.Matches(pressed, keyNext):
		if !form.Move(1) {
			m.focus = resultPane
		}
	case key.Matches(pressed, keyPrior):
		if !form.Move(-1) {
			m.focus = listPane
		}
	case form.Press(pressed):
	case pressed.Type == tea.KeyUp:
		form.Move(-1)
	case pressed.Type == tea.KeyDown:
		form.Move(1)
	case pressed.Type == tea.KeyPgUp, pressed.Type == tea.KeyPgDown:
		m.scrollResult(pressed)
	}
	return nil
}

// keysForSource do nothing for the tools of an MCP server.
var keysForSource = []key.Binding{keyMode, keySave, keyDrill, keyConfig}
