package picker

import (
	"slices"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/huh"

	"toolkit/internal/base/words"
	"toolkit/internal/ui/tui/paint"
)

var (
	keyToggle    = key.NewBinding(key.WithKeys("tab"), key.WithHelp("tab", "toggle"))
	keyToggleAll = key.NewBinding(key.WithKeys("ctrl+a"), key.WithHelp("ctrl+a", "toggle all shown"))
	keyFinish    = key.NewBinding(key.WithKeys("enter", "ctrl+j"), key.WithHelp("enter", "done"))
)

// Multi asks for one or more of some choices, whose names must differ.
type Multi struct {
	list
	answer *[]string
	chosen map[string]bool
	// typing is set after a key for the search. A space then parts words, and otherwise toggles a row.
	typing bool
	// refused is set after Enter with nothing chosen.
	refused bool
}

// NewMulti makes a field that stores the chosen names in answer, in the order of the choices. The names that are there
// start out chosen.
func NewMulti(question string, choices []Choice, answer *[]string, colour bool) *Multi {
	m := &Multi{list: newList(question, choices, colour), answer: answer, chosen: map[string]bool{}}
	m.height++ // For the total.
	for _, name := range *answer {
		m.chosen[name] = true
	}
	return m
}

// Update handles a key.
func (m *Multi) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	pressed, isKey := message.(tea.KeyMsg)
	if !isKey {
		return m, nil
	}
	isToggle := key.Matches(pressed, keyToggle) || pressed.Type == tea.KeySpace && !m.typing
	m.typing, m.refused = false, false
	switch {
	case key.Matches(pressed, keyBack):
		return m, huh.PrevField
	case key.Matches(pressed, keyFinish):
		return m, m.finish()
	case key.Matches(pressed, keyToggleAll):
		m.toggle(m.shown)
	case isToggle && len(m.shown) > 0:
		m.toggle(m.shown[m.cursor : m.cursor+1])
	default:
		m.typing = m.handle(pressed) && m.search.Text() != ""
	}
	return m, nil
}

// toggle chooses all of some rows, or none if all are chosen already.
func (m *Multi) toggle(rows []Choice) {
	choose := slices.ContainsFunc(rows, func(row Choice) bool { return !m.chosen[row.Name] })
	for _, row := range rows {
		m.chosen[row.Name] = choose
	}
}

func (m *Multi) finish() tea.Cmd {
	names, _ := m.total()
	if len(names) == 0 {
		m.refused = true
		return nil
	}
	*m.answer = names
	return huh.NextField
}

func (m *Multi) total() (names []string, tokens int) {
	for _, choice := range m.all {
		if m.chosen[choice.Name] {
			names, tokens = append(names, choice.Name), tokens+choice.Tokens
		}
	}
	return names, tokens
}

// View draws the field.
func (m *Multi) View() string {
	if m.refused {
		return m.view(m.row, paint.Red.Of("Choose at least one. Tab toggles the marked row."))
	}
	names, tokens := m.total()
	total := paint.Bold.Sprintf("%d of %d chosen, %s", len(names), len(m.all), words.Count(tokens, "token"))
	return m.view(m.row, total)
}

func (m *Multi) row(choice Choice, marked bool, width int) paint.Line {
	box := "[ ] "
	if m.chosen[choice.Name] {
		box = "[x] "
	}
	// One long name must not push the rest out of every row.
	name := label(box+choice.Name, marked).Fit(min(m.nameWidth+len("> [x] "), width*2/5))
	tokens := paint.Plain.Sprintf(" %6d tokens  ", choice.Tokens)
	return paint.Join(name, tokens, paint.Dim.Of(choice.About))
}

// KeyBinds lists the keys for the form's line of help.
func (m *Multi) KeyBinds() []key.Binding {
	return []key.Binding{keyUp, keyToggle, keyToggleAll, keyFinish, keyCancel}
}

// WithWidth is how the form gives the terminal's width.
func (m *Multi) WithWidth(width int) huh.Field {
	m.width = width
	return m
}

// WithHeight is called by the form if the whole list does not fit.
func (m *Multi) WithHeight(height int) huh.Field {
	m.height = height
	return m
}
