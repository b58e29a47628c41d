package picker

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

var operations = []Choice{
	{Name: "list_pets", About: "GET /pets · pets", Tokens: 40},
	{Name: "add_pet", About: "POST /pets · pets", Tokens: 120},
	{Name: "get_order", About: "GET /orders/{id} · store", Keywords: []string{"purchase"}, Tokens: 1},
}

// press sends keys, and each text a character at a time. It reports whether the last one finished the field.
func press(field *Multi, keys ...any) (finished bool) {
	for _, pressed := range keys {
		switch pressed := pressed.(type) {
		case tea.KeyType:
			_, next := field.Update(tea.KeyMsg{Type: pressed})
			finished = next != nil
		case string:
			for _, c := range pressed {
				message := tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{c}}
				if c == ' ' {
					message.Type = tea.KeySpace
				}
				field.Update(message)
			}
		}
		field.View()
	}
	return finished
}

func TestChoosingSeveral(t *testing.T) {
	for name, test := range map[string]struct {
		keys []any
		want string
	}{
		"in the list's order":     {[]any{tea.KeyUp, tea.KeyTab, tea.KeyDown, " "}, "list_pets get_order"},
		"toggled twice":           {[]any{tea.KeyTab, tea.KeyTab, tea.KeyDown, tea.KeyTab}, "add_pet"},
		"all shown":               {[]any{"pets", tea.KeyCtrlA}, "list_pets add_pet"},
		"the rest of those shown": {[]any{tea.KeyTab, "pets", tea.KeyCtrlA}, "list_pets add_pet"},
		"none of those shown":     {[]any{tea.KeyCtrlA, "pets", tea.KeyCtrlA}, "get_order"},
		"across searches":         {[]any{"purch", tea.KeyTab, tea.KeyCtrlU, "post", tea.KeyTab}, "add_pet get_order"},
		"a space between words":   {[]any{"get store", tea.KeyTab}, "get_order"},
		"a space after a move":    {[]any{"pets", tea.KeyDown, " "}, "add_pet"},
		"nothing shown":           {[]any{tea.KeyTab, "zebra", tea.KeyPgDown, tea.KeyTab, tea.KeyCtrlA}, "list_pets"},
	} {
		var answer []string
		finished := press(NewMulti("Which?", operations, &answer, false), append(test.keys, tea.KeyEnter)...)
		if got := strings.Join(answer, " "); got != test.want || !finished {
			t.Errorf("%s: chose %q, want %q; finished: %v", name, got, test.want, finished)
		}
	}
}

func TestEnterIsRefusedWithNothingChosen(t *testing.T) {
	answer := []string{"not_listed"}
	field := NewMulti("Which?", operations, &answer, false)
	if press(field, tea.KeyEnter) || !strings.Contains(field.View(), "Choose at least one") {
		t.Errorf("not refused:\n%s", field.View())
	}
	press(field, tea.KeyUp, tea.KeyTab)
	if !strings.HasSuffix(ansi.Strip(field.View()), "1 of 3 chosen, 1 token") {
		t.Errorf("no total:\n%s", field.View())
	}
}

func TestTheViewShowsTokensAndEscapesControls(t *testing.T) {
	answer := []string{"list_pets", "add_pet"}
	rows := append(slices.Clone(operations[:2]), Choice{Name: "a\x1b[2J", About: "b\nc", Tokens: 7})
	const want = `  Which?
  Type to search.
  > [x] list_pets      40 tokens  GET /pets · pets
    [x] add_pet       120 tokens  POST /pets · pets
    [ ] a\u001b[2J      7 tokens  b↵c
  2 of 3 chosen, 160 tokens`
	if got := ansi.Strip(NewMulti("Which?", rows, &answer, false).View()); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestThousandsOfRowsScroll(t *testing.T) {
	var rows []Choice
	for i := range 5000 {
		rows = append(rows, Choice{Name: fmt.Sprintf("op%d", i), Tokens: 2})
	}
	var answer []string
	field := NewMulti("Which?", rows, &answer, false)
	field.WithHeight(6)
	press(field, tea.KeyUp, tea.KeyPgUp, tea.KeyCtrlA)
	lines := strings.Split(field.View(), "\n")
	if len(lines) != 6 || !strings.Contains(lines[1], "4997/5000") || !strings.Contains(lines[2], "> [x] op4996") ||
		!strings.Contains(lines[5], "5000 of 5000 chosen, 10000 tokens") {
		t.Errorf("got\n%s", field.View())
	}
}
