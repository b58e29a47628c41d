package form

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
)

// currentOption is the index of the option that a call would get, or -1.
func (f *field) currentOption() int {
	value := f.Schema.Get("default")
	if f.exact != nil {
		value = *f.exact
	}
	return slices.IndexFunc(f.options, func(option any) bool { return same(option, value) })
}

// pick handles a key in a toggle or a choice, and reports whether it used the key.
func (f *field) pick(key tea.KeyMsg) bool {
	at, count := f.currentOption(), len(f.options)
	search := f.search
	f.search = ""
	switch {
	case key.Type == tea.KeySpace && f.kind == toggleField && at < 0:
		at = 1
	case key.Type == tea.KeyRight, key.Type == tea.KeySpace && f.findOption(search+" ") < 0:
		at = (at + 1) % count
	case key.Type == tea.KeyLeft:
		at = (max(at, 0) + count - 1) % count
	case key.Type == tea.KeyBackspace, key.Type == tea.KeyDelete, key.Type == tea.KeyCtrlU:
		if !f.Required {
			f.exact = nil
		}
		return true
	case key.Type == tea.KeyRunes, key.Type == tea.KeySpace:
		f.search = search + string(key.Runes)
		if f.findOption(f.search) < 0 {
			f.search = string(key.Runes)
		}
		at = f.findOption(f.search)
		if at < 0 {
			return true
		}
	default:
		return false
	}
	f.exact = &f.options[at]
	return true
}

// findOption returns the option that equals a text, or else the first that starts with it, or -1. Case is ignored.
func (f *field) findOption(search string) int {
	search = strings.ToLower(search)
	var names []string
	for _, option := range f.options {
		names = append(names, strings.ToLower(f.format(option)))
	}
	if i := slices.Index(names, search); i >= 0 {
		return i
	}
	return slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, search) })
}
