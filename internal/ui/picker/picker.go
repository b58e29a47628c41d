// Package picker is a field of a form: a list that is searched by typing. The form library's own list searches only
// after a slash, and then hides its question.
package picker

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/huh"

	"toolkit/internal/ui/tui/editor"
	"toolkit/internal/ui/tui/paint"
)

// Choice is one row of the list.
type Choice struct {
	Name, About string
	// Keywords are searched but not shown.
	Keywords []string
}

var (
	keyUp   = key.NewBinding(key.WithKeys("up", "ctrl+p"), key.WithHelp("↑↓", "move"))
	keyDown = key.NewBinding(key.WithKeys("down", "ctrl+n"))
	// Enter arrives as a line feed if it was typed before the terminal was in raw mode.
	keyChoose = key.NewBinding(key.WithKeys("enter", "ctrl+j", "tab"), key.WithHelp("enter", "choose"))
	keyBack   = key.NewBinding(key.WithKeys("shift+tab"))
	// keyCancel is here for its help. The form handles it.
	keyCancel = key.NewBinding(key.WithKeys("esc"), key.WithHelp("esc", "cancel"))
)

// headRows are the question and the search text.
const headRows = 2

// Field asks for one of some choices.
type Field struct {
	// The embedded field supplies the methods that this one has no use for.
	huh.Field
	question   string
	all, shown []Choice
	answer     *string
	search     editor.Editor
	// cursor and top index shown: the marked row, and the first in view.
	cursor, top     int
	width, height   int
	colour, focused bool
}

// New makes a field that stores the chosen name in answer. It starts on the name that is there.
func New(question string, choices []Choice, answer *string, colour bool) *Field {
	start := slices.IndexFunc(choices, func(choice Choice) bool { return choice.Name == *answer })
	return &Field{
		Field: huh.NewInput(), question: question, all: choices, shown: choices, answer: answer,
		cursor: max(start, 0), width: 80, height: headRows + len(choices), colour: colour,
	}
}

// Update handles a key.
func (f *Field) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	pressed, isKey := message.(tea.KeyMsg)
	before := f.search.Text()
	switch {
	case !isKey:
	case key.Matches(pressed, keyBack):
		return f, huh.PrevField
	case key.Matches(pressed, keyChoose) && len(f.shown) > 0:
		*f.answer = f.shown[f.cursor].Name
		return f, huh.NextField
	case key.Matches(pressed, keyUp):
		f.move(-1)
	case key.Matches(pressed, keyDown):
		f.move(1)
	case f.search.HandleKey(pressed) && f.search.Text() != before:
		f.shown, f.cursor = matching(f.all, f.search.Text()), 0
	}
	return f, nil
}

func (f *Field) move(by int) {
	if count := len(f.shown); count > 0 {
		f.cursor = (f.cursor + by + count) % count
	}
}

// matching lists the choices whose name starts with a text, then those that have all its words anywhere.
func matching(choices []Choice, text string) []Choice {
	var starting, others []Choice
	for _, choice := range choices {
		searched := fold(strings.Join(append([]string{choice.Name, choice.About}, choice.Keywords...), "\n"))
		isMissing := func(word string) bool { return !strings.Contains(searched, fold(word)) }
		if strings.HasPrefix(searched, fold(text)) {
			starting = append(starting, choice)
		} else if !slices.ContainsFunc(strings.Fields(text), isMissing) {
			others = append(others, choice)
		}
	}
	return slices.Concat(starting, others)
}

// fold drops case and separators, so that llama_index finds llamaindex.
func fold(text string) string {
	return strings.NewReplacer(" ", "", "-", "", "_", "", ".", "").Replace(strings.ToLower(text))
}

// View keeps one height whatever is typed, since the form measures it only once.
func (f *Field) View() string {
	width, room := max(f.width-2, 4), max(f.height-headRows, 1)
	rows := []paint.Line{paint.Bold.Of(f.question), f.searchRow(width, room)}
	nameWidth := 0
	for _, choice := range f.all {
		nameWidth = max(nameWidth, len(choice.Name))
	}
	f.top = paint.ScrollTop(f.top, f.cursor, f.cursor, len(f.shown), room)
	for i := f.top; i < min(f.top+room, len(f.shown)); i++ {
		name := paint.Plain.Of("  " + f.shown[i].Name)
		if i == f.cursor {
			name = (paint.Cyan | paint.Bold).Of("> " + f.shown[i].Name)
		}
		rows = append(rows, paint.Join(name.Fit(nameWidth+4), paint.Dim.Of(f.shown[i].About)))
	}
	if len(f.shown) == 0 {
		rows = append(rows, paint.Plain.Of("Nothing matches. Ctrl-U clears the search."))
	}
	rows = append(rows, make([]paint.Line, headRows+room-len(rows))...)
	margin := paint.Spaces(2)
	if f.focused {
		margin = paint.Dim.Of("┃ ")
	}
	for i, row := range rows {
		rows[i] = paint.Join(margin, row.Truncate(width))
	}
	return paint.Render(rows, f.colour)
}

// searchRow shows what was typed, and the cursor's position if some rows are out of view.
func (f *Field) searchRow(width, room int) paint.Line {
	row := paint.Dim.Of("Type to search.")
	if f.search.Text() != "" {
		row = paint.Join(paint.Dim.Of("Search: "), f.search.Rows(max(width-8, 4), 1, f.focused)[0])
	}
	if len(f.shown) > room {
		row = paint.Join(row, paint.Dim.Sprintf("  %d/%d", f.cursor+1, len(f.shown)))
	}
	return row
}

// Focus gives the field the keys.
func (f *Field) Focus() tea.Cmd {
	f.focused = true
	return nil
}

// Blur takes them away.
func (f *Field) Blur() tea.Cmd {
	f.focused = false
	return nil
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
