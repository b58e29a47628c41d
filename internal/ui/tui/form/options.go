package form

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
)

// shown is the option that a call would get, or -1.
func (f *field) shown() int {
	value := f.Schema.Get("default")
	if f.held != nil {
		value = *f.held
	}
	return slices.IndexFunc(f.options, func(option any) bool { return same(option, value) })
}

func (f *field) pick(key tea.KeyMsg) bool {
	at, count, spelled := f.shown(), len(f.options), f.spelled
	f.spelled = ""
	switch {
	case key.Type == tea.KeySpace && f.kind == toggle && at < 0:
		at = 1
	case key.Type == tea.KeyRight, key.Type == tea.KeySpace && f.opening(spelled+" ") < 0:
		at = (at + 1) % count
	case key.Type == tea.KeyLeft:
		at = (max(at, 0) + count - 1) % count
	case key.Type == tea.KeyBackspace, key.Type == tea.KeyDelete, key.Type == tea.KeyCtrlU:
		if !f.Required {
			f.held = nil
		}
		return true
	case key.Type == tea.KeyRunes, key.Type == tea.KeySpace:
		f.spelled = spelled + string(key.Runes)
		if f.opening(f.spelled) < 0 {
			f.spelled = string(key.Runes)
		}
		if at = f.opening(f.spelled); at < 0 {
			return true
		}
	default:
		return false
	}
	f.held = &f.options[at]
	return true
}

// opening finds the option that a text is, or else the first that it opens.
func (f *field) opening(spelled string) int {
	for _, fits := range []func(string, string) bool{strings.EqualFold, strings.HasPrefix} {
		i := slices.IndexFunc(f.options,
			func(option any) bool { return fits(strings.ToLower(f.spell(option)), strings.ToLower(spelled)) })
		if i >= 0 {
			return i
		}
	}
	return -1
}
