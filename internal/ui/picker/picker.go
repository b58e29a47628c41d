// Package picker has fields of a form: lists that are searched by typing. The form library's own lists search only
// after a slash, and then hide their question.
package picker

import (
	"slices"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/huh"

	"toolkit/internal/ui/tui/paint"
)

// Enter arrives as a line feed if it was typed before the terminal was in raw mode.
var keyChoose = key.NewBinding(key.WithKeys("enter", "ctrl+j", "tab"), key.WithHelp("enter", "choose"))

// Field asks for one of some choices.
type Field struct {
	list
	answer *string
}

// New makes a field that stores the chosen name in answer. It starts on the name that is there.
func New(question string, choices []Choice, answer *string, colour bool) *Field {
	f := &Field{newList(question, choices, colour), answer}
	f.cursor = max(slices.IndexFunc(choices, func(choice Choice) bool { return choice.Name == *answer }), 0)
	return f
}

// Update handles a key.
func (f *Field) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	pressed, isKey := message.(tea.KeyMsg)
	switch {
	case !isKey:
	case key.Matches(pressed, keyBack):
		return f, huh.PrevField
	case key.Matches(pressed, keyChoose) && len(f.shown) > 0:
		*f.answer = f.shown[f.cursor].Name
		return f, huh.NextField
	default:
		f.handle(pressed)
	}
	return f, nil
}

// View draws the field.
func (f *Field) View() string {
	return f.view(func(choice Choice, marked bool, _ int) paint.Line {
		return paint.Join(label(choice.Name, marked).Fit(f.nameWidth+4), paint.Dim.Of(choice.About))
	})
}

// KeyBinds lists the keys for the form's line of help.
func (f *Field) KeyBinds() []key.Binding { return []key.Binding{keyUp, keyChoose, keyCancel} }

// WithWidth is how the form gives the terminal's width.
func (f *Field) WithWidth(width int) huh.Field {
	f.width = width
	return f
}

// WithHeight is called by the form if the whole list does not fit.
func (f *Field) WithHeight(height int) huh.Field {
	f.height = height
	return f
}
