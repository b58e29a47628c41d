package tui

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"toolkit/internal/exec"
	"toolkit/internal/ui/tui/paint"
	"toolkit/spec"
)

// configPanel lists the keys, and after them a row that adds one.
type configPanel struct {
	cursor
	exec.Settings
	err error
}

// readSettings puts the chosen tool's own keys first.
func (m *model) readSettings() {
	c := &m.config
	c.Keys, c.err = nil, nil
	if m.tool() == nil {
		return
	}
	c.Settings, c.err = m.setup(m.tool()).Settings()
	for _, secret := range c.Mask {
		m.hidden[secret.Real] = true
	}
	others := slices.DeleteFunc(slices.Clone(c.Keys), func(key exec.Setting) bool { return key.Needed })
	c.Keys = append(slices.DeleteFunc(c.Keys, func(key exec.Setting) bool { return !key.Needed }), others...)
	c.move(0, len(c.Keys)+1)
}

func (m *model) pressInConfig(pressed tea.KeyMsg) {
	c := &m.config
	switch name := pressed.String(); {
	case key.Matches(pressed, keyEnter) && c.at == len(c.Keys):
		m.ask("Add a key", "Its name. The value is asked for next.", "", false, func(name string) (tea.Cmd, string) {
			if name = strings.TrimSpace(name); name == "" || strings.ContainsAny(name, "= \n\t\x00") {
				return nil, "Give only the name, such as API_URL."
			}
			setting := exec.Setting{ConfigKey: spec.ConfigKey{Name: name, Secret: spec.SecretName(name)}}
			if i := slices.IndexFunc(c.Keys, func(known exec.Setting) bool { return known.Name == name }); i >= 0 {
				setting = c.Keys[i]
			}
			m.askOverride(setting)
			return nil, ""
		})
	case key.Matches(pressed, keyEnter):
		m.askOverride(c.Keys[c.at])
	case slices.Contains([]string{"backspace", "delete", "x"}, name) && c.at < len(c.Keys):
		delete(m.Set, c.Keys[c.at].Name)
		m.readSettings()
	default:
		c.move(step(pressed, 10, len(c.Keys)), len(c.Keys)+1)
	}
}

func (m *model) askOverride(setting exec.Setting) {
	current := setting.Value
	if setting.Secret || strings.Contains(current, "***") {
		current = ""
	}
	m.ask("Override "+setting.Name, "It holds in mock and live mode until you quit, and is not stored.", current,
		setting.Secret, func(value string) (tea.Cmd, string) {
			if strings.Contains(value, "\x00") {
				return nil, "An environment variable cannot hold a NUL character."
			}
			// A pasted key often ends in a line break.
			m.Set[setting.Name] = strings.TrimRight(value, "\n")
			m.readSettings()
			return nil, ""
		})
}

func (m *model) configView(size size) []paint.Line {
	c, width, hasFocus := &m.config, size.width-paint.Inset, m.focus == configPane
	frame := m.frame(configPane, "Config")
	frame.Corner = paint.Dim.Of("ctrl+o")
	if c.err != nil {
		return frame.Around(paint.Red.Paragraphs(c.err.Error(), width), size.width, size.height)
	}
	names, origins := 0, 0
	for _, setting := range c.Keys {
		names, origins = max(names, paint.Plain.Of(setting.Name).Width()), max(origins, m.origin(setting).Width())
	}
	var about []paint.Line
	count := len(c.Keys)
	if hasFocus {
		count++
		if c.at < len(c.Keys) {
			about = m.aboutSetting(c.Keys[c.at], width)
		}
	} else if count == 0 {
		about = []paint.Line{paint.Dim.Of("The tools read no config.")}
	}
	about = about[:min(len(about), (size.height-2)/2)]
	rows := c.rows(count, width, size.height-2-len(about), hasFocus, func(i, width int) paint.Line {
		if i == len(c.Keys) {
			return paint.Dim.Of("+ add a key")
		}
		setting, style := c.Keys[i], paint.Plain
		if !setting.Needed && setting.Origin != exec.Overridden {
			style = paint.Dim
		}
		name := style.Of(setting.Name).Cut(width / 2).Fit(min(names, width/2) + 2)
		return paint.Apart(paint.Join(name, style.Of(setting.Value)), m.origin(setting).Fit(min(origins, width/4)), width)
	})
	return frame.Around(append(rows, about...), size.width, size.height)
}

func (m *model) origin(setting exec.Setting) paint.Line {
	switch {
	case setting.Origin == exec.Overridden:
		return (paint.Magenta | paint.Bold).Of(setting.Origin)
	case setting.Origin == "" && setting.Required && setting.Needed && m.Live:
		return (paint.Red | paint.Bold).Of("missing")
	}
	return paint.Dim.Of(cmp.Or(setting.Origin, "not set"))
}

func (m *model) aboutSetting(setting exec.Setting, width int) []paint.Line {
	about := strings.TrimSpace(setting.Description)
	if !setting.Needed {
		about += "\nThis tool is not known to read it."
	}
	if setting.Origin != "" {
		about = setting.Name + "=" + setting.Value + "\n" + strings.TrimSpace(about)
	}
	return append([]paint.Line{nil}, paint.Dim.Paragraphs(strings.TrimSpace(about), width)...)
}
