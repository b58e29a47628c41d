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
	// Tokens is shown, and added up, where several rows can be chosen.
	Tokens int
}

var (
	keyUp       = key.NewBinding(key.WithKeys("up", "ctrl+p"), key.WithHelp("↑↓", "move"))
	keyDown     = key.NewBinding(key.WithKeys("down", "ctrl+n"))
	keyPageUp   = key.NewBinding(key.WithKeys("pgup"))
	keyPageDown = key.NewBinding(key.WithKeys("pgdown"))
	keyBack     = key.NewBinding(key.WithKeys("shift+tab"))
	// keyCancel is here for its help. The form handles it.
	keyCancel = key.NewBinding(key.WithKeys("esc"), key.WithHelp("esc", "cancel"))
)

const (
	// headRows are the question and the search text.
	headRows = 2
	// maxRows is the most choices in view at once.
	maxRows = 20
)

// list is what the fields share: the search, the cursor and the scrolling.
type list struct {
	// The embedded field supplies the methods that these have no use for.
	huh.Field
	question   string
	all, shown []Choice
	search     editor.Editor
	// cursor and top index shown: the marked row, and the first in view. page is the number in view.
	cursor, top, page int
	width, height     int
	nameWidth         int
	colour, focused   bool
}

func newList(question string, choices []Choice, colour bool) list {
	l := list{
		Field: huh.NewInput(), question: question, all: choices, shown: choices,
		width: 80, height: headRows + min(len(choices), maxRows), colour: colour,
	}
	for _, choice := range choices {
		l.nameWidth = max(l.nameWidth, paint.Plain.Of(choice.Name).Width())
	}
	return l
}

// handle moves the cursor or edits the search. It reports whether the key was for the search.
func (l *list) handle(pressed tea.KeyMsg) (typed bool) {
	before, count := l.search.Text(), max(len(l.shown), 1)
	switch {
	case key.Matches(pressed, keyUp):
		l.cursor = (l.cursor + count - 1) % count
	case key.Matches(pressed, keyDown):
		l.cursor = (l.cursor + 1) % count
	case key.Matches(pressed, keyPageUp):
		l.cursor = max(l.cursor-l.page, 0)
	case key.Matches(pressed, keyPageDown):
		l.cursor = min(l.cursor+l.page, count-1)
	default:
		typed = l.search.HandleKey(pressed)
	}
	if l.search.Text() != before {
		l.shown, l.cursor = matching(l.all, l.search.Text()), 0
	}
	return typed
}

// matching lists the choices whose name starts with a text, then those that have all its words anywhere.
func matching(choices []Choice, text string) []Choice {
	var starting, others []Choice
	start, words := fold(text), strings.Fields(text)
	for _, choice := range choices {
		searched := fold(strings.Join(append([]string{choice.Name, choice.About}, choice.Keywords...), "\n"))
		isMissing := func(word string) bool { return !strings.Contains(searched, fold(word)) }
		if strings.HasPrefix(searched, start) {
			starting = append(starting, choice)
		} else if !slices.ContainsFunc(words, isMissing) {
			others = append(others, choice)
		}
	}
	return slices.Concat(starting, others)
}

// fold drops case and separators, so that llama_index finds llamaindex.
func fold(text string) string {
	return strings.Map(func(c rune) rune {
		if strings.ContainsRune(" -_.", c) {
			return -1
		}
		return c
	}, strings.ToLower(text))
}

// view keeps one height whatever is typed, since the form measures it only once. The footer goes under the choices.
func (l *list) view(row func(choice Choice, marked bool, width int) paint.Line, footer ...paint.Line) string {
	width := max(l.width-2, 4)
	l.page = max(l.height-headRows-len(footer), 1)
	rows := []paint.Line{paint.Bold.Of(l.question), l.searchRow(width)}
	l.top = paint.ScrollTop(l.top, l.cursor, l.cursor, len(l.shown), l.page)
	for i := l.top; i < min(l.top+l.page, len(l.shown)); i++ {
		rows = append(rows, row(l.shown[i], i == l.cursor, width))
	}
	if len(l.shown) == 0 {
		rows = append(rows, paint.Plain.Of("Nothing matches. Ctrl-U clears the search."))
	}
	rows = slices.Concat(rows, make([]paint.Line, headRows+l.page-len(rows)), footer)
	margin := paint.Spaces(2)
	if l.focused {
		margin = paint.Dim.Of("┃ ")
	}
	for i, row := range rows {
		rows[i] = paint.Join(margin, row.Truncate(width))
	}
	return paint.Render(rows, l.colour)
}

// label starts a row, with an arrow if the cursor is on it.
func label(text string, marked bool) paint.Line {
	if marked {
		return (paint.Cyan | paint.Bold).Of("> " + text)
	}
	return paint.Plain.Of("  " + text)
}

// searchRow shows what was typed, and the cursor's position if some rows are out of view.
func (l *list) searchRow(width int) paint.Line {
	row := paint.Dim.Of("Type to search.")
	if l.search.Text() != "" {
		row = paint.Join(paint.Dim.Of("Search: "), l.search.Rows(max(width-8, 4), 1, l.focused)[0])
	}
	if len(l.shown) > l.page {
		row = paint.Join(row, paint.Dim.Sprintf("  %d/%d", l.cursor+1, len(l.shown)))
	}
	return row
}

// Focus gives the field the keys.
func (l *list) Focus() tea.Cmd {
	l.focused = true
	return nil
}

// Blur takes them away.
func (l *list) Blur() tea.Cmd {
	l.focused = false
	return nil
}
