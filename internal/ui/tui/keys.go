package tui

import (
	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"toolkit/internal/ui/tui/editor"
)

func bind(label, help string, keys ...string) key.Binding {
	return key.NewBinding(key.WithKeys(keys...), key.WithHelp(label, help))
}

func relabel(binding key.Binding, help string) key.Binding {
	binding.SetHelp(binding.Help().Key, help)
	return binding
}

// The actions are on control keys, so that they work while a field takes text.
var (
	// Enter arrives as a line feed if it was typed before the terminal was in raw mode.
	keyEnter       = bind("enter", "run", "enter", "ctrl+j")
	keyBack        = bind("esc", "back", "esc")
	keyNext        = bind("tab", "next", "tab")
	keyPrevious    = bind("shift+tab", "previous", "shift+tab")
	keyNextTab     = bind("shift+←→", "tabs", "shift+right")
	keyPreviousTab = bind("", "", "shift+left")
	keySave        = bind("^s", "save case", "ctrl+s")
	keyCopy        = bind("^y", "copy", "ctrl+y")
	keyDrill       = bind("^t", "drills", "ctrl+t")
	keyConfig      = bind("^o", "config", "ctrl+o")
	keyHistory     = bind("^r", "history", "ctrl+r")
	keyMode        = bind("^l", "live", "ctrl+l")
	keyFilter      = bind("/", "filter", "/")
	keyDrop        = bind("x", "drop override", "x", "backspace", "delete")
	keyYes         = bind("y", "go live", "y", "Y")
	keyRecord      = bind("r", "go live and record mocks", "r", "R")
	keyHelp        = bind("?", "help", "?", "f1")
	keyQuit        = bind("q", "quit", "q")
	keyInterrupt   = bind("^c", "quit", "ctrl+c")

	// keysNeedingSource do not work on the tools of an MCP server.
	keysNeedingSource = []key.Binding{keyMode, keySave, keyDrill, keyConfig}
)

// handleInput splits keys that arrived as one message, as when they are typed quickly or over a slow link.
// Esc followed by another key looks like Alt with that key.
func (m *model) handleInput(message tea.KeyMsg) {
	isInForm := m.focus == formPane && m.dialog == nil
	isEditorKey := m.isTyping() && editor.IsAltKey(message) && (message.Type != tea.KeyEnter || isInForm)
	switch {
	case message.Type == tea.KeyCtrlC:
		m.commands = append(m.commands, tea.Quit)
	case !message.Paste && message.Alt && !isEditorKey:
		m.handleKey(tea.KeyMsg{Type: tea.KeyEsc})
		message.Alt = false
		m.handleInput(message)
	case !message.Paste && message.Type == tea.KeyRunes && !m.isTyping() && len(message.Runes) > 1:
		m.handleKey(tea.KeyMsg{Type: tea.KeyRunes, Runes: message.Runes[:1]})
		m.handleInput(tea.KeyMsg{Type: tea.KeyRunes, Runes: message.Runes[1:]})
	default:
		m.handleKey(message)
	}
}

// isTyping reports whether a text field has the focus.
func (m *model) isTyping() bool {
	if m.dialog != nil {
		_, isPrompt := m.dialog.(*prompt)
		return isPrompt
	}
	return m.focus == listPane && m.list.isFiltering || m.focus == formPane && m.page().form.IsTyping()
}

// handleKey handles the keys that work with no tool chosen, and passes on the rest.
func (m *model) handleKey(pressed tea.KeyMsg) {
	m.notice = nil
	m.lost = nil
	isText := m.isTyping() && pressed.Type == tea.KeyRunes
	switch {
	case pressed.Type == tea.KeyCtrlZ:
		m.commands = append(m.commands, tea.Suspend)
	case m.dialog != nil:
		m.dialog.handleKey(m, pressed)
	case key.Matches(pressed, keyHelp) && !isText:
		m.dialog = &helpDialog{}
	case key.Matches(pressed, keyQuit) && !isText && m.focus != formPane:
		m.commands = append(m.commands, tea.Quit)
	case key.Matches(pressed, keyBack) && m.job != nil && !m.list.isFiltering && !m.focus.isPanel():
		m.cancelJob()
	case key.Matches(pressed, keyNextTab):
		m.switchTab(1)
	case key.Matches(pressed, keyPreviousTab):
		m.switchTab(-1)
	case key.Matches(pressed, keysNeedingSource...) && m.Tester.Remote != nil:
		m.notify("Mocks, config, drills and cases need a toolkit's source, and this is an MCP server.")
	case key.Matches(pressed, keyMode) && m.Live:
		m.setMode(false, false)
	case key.Matches(pressed, keyMode):
		m.dialog = liveDialog{}
	case m.tool() == nil:
		m.handleListKey(pressed)
	default:
		m.handleToolKey(pressed)
	}
}

// handleToolKey handles the actions on the chosen tool, and passes other keys to the pane that has the focus.
func (m *model) handleToolKey(pressed tea.KeyMsg) {
	switch {
	case key.Matches(pressed, keySave):
		m.askCaseName()
	case key.Matches(pressed, keyCopy):
		m.copyCommand()
	case key.Matches(pressed, keyDrill):
		m.runDrills()
	case key.Matches(pressed, keyConfig):
		m.togglePanel(configPane)
	case key.Matches(pressed, keyHistory):
		m.togglePanel(historyPane)
	case key.Matches(pressed, keyBack, keyNext, keyPrevious) && m.focus.isPanel():
		m.focusOn(m.focusBeforePanel)
	case m.focus == listPane:
		m.handleListKey(pressed)
	case m.focus == formPane:
		m.handleFormKey(pressed)
	case m.focus == resultPane:
		m.handleResultKey(pressed)
	case m.focus == configPane:
		m.handleConfigKey(pressed)
	case m.focus == historyPane:
		m.handleHistoryKey(pressed)
	}
}

func (m *model) focusOn(p pane) {
	m.focus = p
	m.list.isFiltering = false
}

func (m *model) togglePanel(panel pane) {
	if m.focus == panel {
		m.focusOn(m.focusBeforePanel)
		return
	}
	if !m.focus.isPanel() {
		m.focusBeforePanel = m.focus
	}
	m.focusOn(panel)
	m.history.index = 0
}
