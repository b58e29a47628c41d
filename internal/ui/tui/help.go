package tui

import (
	"slices"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"toolkit/internal/exec"
	"toolkit/internal/ui/tui/pager"
	"toolkit/internal/ui/tui/paint"
)

// helpLine shows as many of the current keys as fit beside the key for help.
func (m *model) helpLine() paint.Line {
	show := func(binding key.Binding) paint.Line {
		return paint.Join(paint.Bold.Of(" "+binding.Help().Key), paint.Dim.Of(" "+binding.Help().Desc+" "))
	}
	help := show(keyHelp)
	if m.dialog != nil {
		help = nil
	} else if m.isTyping() {
		help = show(bind("f1", "help"))
	}
	var line paint.Line
	for _, binding := range m.currentKeys() {
		isSame := func(other key.Binding) bool { return other.Help().Key == binding.Help().Key }
		if m.Tester.Remote != nil && slices.ContainsFunc(keysNeedingSource, isSame) {
			continue
		}
		if line.Width()+show(binding).Width()+help.Width() >= m.width {
			break
		}
		line = paint.Join(line, show(binding))
	}
	return paint.Justify(line, help, m.width)
}

// currentKeys lists the keys of what has the focus, the most useful first.
func (m *model) currentKeys() []key.Binding {
	mode, back := keyMode, keyBack
	if m.Live {
		mode = relabel(keyMode, "mock")
	}
	if m.job != nil {
		back = relabel(keyBack, "cancel")
	}
	actions := []key.Binding{keySave, keyCopy, keyDrill, keyConfig, mode, keyHistory}
	if m.tool() == nil || m.page().result == nil || !exec.WasAnswered(m.page().result.Result) {
		actions = actions[1:] // There is no call to save.
	}
	switch {
	case m.dialog != nil:
		return m.dialog.keys()
	case m.focus == listPane && m.list.isFiltering:
		return []key.Binding{relabel(keyEnter, "open"), bind("↑↓", "choose"), relabel(keyBack, "clear"), keyInterrupt}
	case m.focus == listPane:
		return []key.Binding{relabel(keyEnter, "open"), keyFilter, keyConfig, keyHistory, mode, keyQuit, keyNextTab}
	case m.focus == configPane:
		return []key.Binding{relabel(keyEnter, "override"), keyDrop, keyBack, mode}
	case m.focus == historyPane:
		return []key.Binding{relabel(keyEnter, "fill the form"), bind("↑↓", "choose"), keyBack}
	case m.focus == resultPane:
		return append(append([]key.Binding{bind("←→", "tabs"), bind("↑↓", "scroll"), back}, actions...), keyEnter, keyQuit)
	case m.page().result == nil:
		return []key.Binding{
			keyEnter, keyNext, back, keyConfig, mode, keyHistory, keyNextTab, keyDrill, keyCopy, keyInterrupt,
		}
	}
	return append(append([]key.Binding{keyEnter, back, keyNextTab}, actions...), keyNext, keyInterrupt)
}

// helpDialog lists all keys. Any key that does not scroll closes it.
type helpDialog struct {
	position pager.Position
	shown    pager.View
}

var helpSections = []struct {
	title string
	keys  [][2]string
}{
	{"Anywhere", [][2]string{
		{"enter", "open the tool, or run it"},
		{"esc", "cancel the call, or go back"},
		{"tab, shift+tab", "next or previous field, then pane"},
		{"shift+← →", "the result's tabs"},
		{"ctrl+s", "save the call and its result as a test case"},
		{"ctrl+y", "copy the form as a toolkit run command"},
		{"ctrl+t", "run the fault drills on the form's call"},
		{"ctrl+o", "config, and overrides until you quit"},
		{"ctrl+r", "history"},
		{"ctrl+l", "go live or record, or go back to mock mode"},
		{"?, f1", "this help; in a text field only f1"},
		{"ctrl+c, q", "quit; in the form only ctrl+c"},
	}},
	{"The list and the result", [][2]string{
		{"/", "filter tools by name, file or description"},
		{"↑ ↓ j k g G", "move or scroll; pgup and pgdn also work from the form"},
		{"← →, 1 to 6", "the result's tabs"},
	}},
	{"The form", [][2]string{
		{"space, ← →", "toggle or choose; typing picks too, and backspace unsets"},
		{"ctrl+x", `send "", [] or null; an empty field is left out`},
		{"ctrl+n", "new line, as is alt+enter; a paste keeps its tabs and lines"},
		{"ctrl+u, ctrl+w", "clear the field, or a word; typing replaces underlined text"},
	}},
	{"Saving a source file, a mock or the manifest", [][2]string{
		{"", "reloads the tools and, in mock mode, repeats the last call"},
	}},
}

func (h *helpDialog) handleKey(m *model, pressed tea.KeyMsg) {
	if rowsMoved(pressed, 1) == 0 {
		m.dialog = nil
	}
	scroll(h.shown, &h.position, pressed)
}

func (h *helpDialog) view(room size) []paint.Line {
	var parts []pager.Document
	for _, section := range helpSections {
		parts = append(parts, pager.Lines((paint.Cyan | paint.Bold).Of(section.title)))
		for _, row := range section.keys {
			parts = append(parts, pager.Item(paint.Bold.Of("  "+row[0]).Fit(17), paint.Plain.Of(row[1])))
		}
	}
	h.shown = room.view(pager.Join(parts...))
	rows, scrolled := h.shown.Show(h.position)
	frame := paint.Frame{Title: paint.Bold.Of("Keys"), Footer: paint.Dim.Of(scrolled), Style: paint.Cyan, Heavy: true}
	return frame.Draw(rows, room.width, len(rows)+2)
}

func (*helpDialog) keys() []key.Binding {
	return []key.Binding{bind("↑↓", "scroll"), relabel(keyBack, "close")}
}
