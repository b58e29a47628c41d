package editor

import (
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
)

func typed(text string) tea.KeyMsg { return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text)} }

func TestEditing(t *testing.T) {
	for _, c := range []struct {
		offered string
		keys    []tea.KeyType
		want    string
	}{
		{"London", nil, "|"},
		{"London", []tea.KeyType{tea.KeyEnd}, "London|"},
		{"a👨‍👩‍👧", []tea.KeyType{tea.KeyBackspace}, "a|"},
		{"🇨🇳🇬🇧", []tea.KeyType{tea.KeyLeft}, "🇨🇳|🇬🇧"},
		{"e\u0301x", []tea.KeyType{tea.KeyHome, tea.KeyDelete}, "|x"},
		{"one two  ", []tea.KeyType{tea.KeyCtrlW}, "one |"},
		{"one two", []tea.KeyType{tea.KeyHome, tea.KeyCtrlRight, tea.KeyCtrlK, tea.KeyCtrlN}, "one\n|"},
		{"宽宽宽\nab", []tea.KeyType{tea.KeyEnd, tea.KeyUp}, "宽宽|宽\nab"},
		{"abc\nx", []tea.KeyType{tea.KeyEnd, tea.KeyUp, tea.KeyEnd, tea.KeyDown}, "abc\nx|"},
	} {
		var e Editor
		e.SetText(c.offered)
		for _, key := range c.keys {
			e.HandleKey(tea.KeyMsg{Type: key})
		}
		e.HandleKey(typed("|"))
		if e.Text() != c.want {
			t.Errorf("%q, %v: got %q, want %q", c.offered, c.keys, e.Text(), c.want)
		}
	}
}

func TestAPasteIsKeptAndItsEndIsShown(t *testing.T) {
	var e Editor
	e.HandleKey(typed(strings.Repeat("if x:\r\tgo(\x1b)\r\n", 100_000) + "end"))
	if e.Text() != strings.Repeat("if x:\n\tgo(\x1b)\n", 100_000)+"end" {
		t.Errorf("got %.40q", e.Text())
	}
	if rows := e.Rows(20, 2, true); len(rows) != 2 || rows[0].String() != `    go(\u001b)` || !rows[1].HasCursor() {
		t.Errorf("got %q", rows)
	}
}
