package tui

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"toolkit/internal/data/secrets"
	"toolkit/internal/exec"
	"toolkit/internal/ui/tui/paint"
	"toolkit/spec"
)

// configPanel lists the config keys, and after them a row that adds one.
type configPanel struct {
	cursor
	exec.Settings
	err error
}

// readSettings reads the config as the chosen tool would get it, and puts the keys that it needs first.
func (m *model) readSettings() {
	c := &m.config
	c.Keys, c.err = nil, nil
	if m.tool() == nil {
		return
	}
	c.Settings, c.err = m.setup(m.tool()).Settings()
	for _, secret := range c.Mask {
		m.secrets[secret.Real] = true
	}
	others := slices.DeleteFunc(slices.Clone(c.Keys), func(setting exec.Setting) bool { return setting.Needed })
	c.Keys = append(slices.DeleteFunc(c.Keys, func(setting exec.Setting) bool { return !setting.Needed }), others...)
	c.move(0, len(c.Keys)+1)
}

func (m *model) handleConfigKey(pressed tea.KeyMsg) {
	c := &m.config
	isOnKey := c.index < len(c.Keys)
	switch {
	case key.Matches(pressed, keyEnter) && isOnKey:
		m.askOverride(c.Keys[c.index])
	case key.Matches(pressed, keyEnter):
		m.ask("Add a key", "Its name. The value is asked for next.", "", m.addConfigKey)
	case key.Matches(pressed, keyDrop) && isOnKey:
		delete(m.Set, c.Keys[c.index].Name)
		m.readSettings()
	default:
		c.move(rowsMoved(pressed, 10), len(c.Keys)+1)
	}
}

func (m *model) addConfigKey(name string) (problem string) {
	name = strings.TrimSpace(name)
	if name == "" || strings.ContainsAny(name, "= \n\t\x00") {
		return "Give only the name, such as API_URL."
	}
	setting := exec.Setting{ConfigKey: spec.ConfigKey{Name: name, Secret: spec.SecretName(name)}}
	if i := slices.IndexFunc(m.config.Keys, func(known exec.Setting) bool { return known.Name == name }); i >= 0 {
		setting = m.config.Keys[i]
	}
	m.askOverride(setting)
	return ""
}

func (m *model) askOverride(setting exec.Setting) {
	current := setting.Value
	if setting.Secret || strings.Contains(current, secrets.Hidden) {
		current = ""
	}
	const about = "It holds in mock and live mode until you quit, and is not stored."
	prompt := m.ask("Override "+setting.Name, about, current, func(value string) string {
		if strings.Contains(value, "\x00") {
			return "An environment variable cannot hold a NUL character."
		}
		// A pasted key often ends in a line break.
		m.Set[setting.Name] = strings.TrimRight(value, "\n")
		m.readSettings()
		return ""
	})
	prompt.editor.Hidden = setting.Secret
}

func (m *model) configView(size size) []paint.Line {
	c, inner := &m.config, size.inner()
	frame := m.frame(configPane, "Config")
	frame.Corner = paint.Dim.Of("ctrl+o")
	if c.err != nil {
		return frame.Draw(paint.Red.Paragraphs(c.err.Error(), inner.width), size.width, size.height)
	}
	var nameWidth, originWidth int
	for _, setting := range c.Keys {
		nameWidth = max(nameWidth, paint.Plain.Of(setting.Name).Width())
		originWidth = max(originWidth, m.origin(setting).Width())
	}
	var about []paint.Line
	count := len(c.Keys)
	if m.focus == configPane {
		count++
		if c.index < len(c.Keys) {
			about = aboutSetting(c.Keys[c.index], inner.width)
		}
	} else if count == 0 {
		about = []paint.Line{paint.Dim.Of("The tools read no config.")}
	}
	about = about[:min(len(about), inner.height/2)]
	inner.height -= len(about)
	rows := c.rows(count, inner, m.focus == configPane, func(i, width int) paint.Line {
		if i == len(c.Keys) {
			return paint.Dim.Of("+ add a key")
		}
		setting, style := c.Keys[i], paint.Plain
		if !setting.Needed && setting.Origin != exec.Overridden {
			style = paint.Dim
		}
		name := style.Of(setting.Name).Truncate(width / 2).Fit(min(nameWidth, width/2) + 2)
		origin := m.origin(setting).Fit(min(originWidth, width/4))
		return paint.Justify(paint.Join(name, style.Of(setting.Value)), origin, width)
	})
	return frame.Draw(append(rows, about...), size.width, size.height)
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

func aboutSetting(setting exec.Setting, width int) []paint.Line {
	about := strings.TrimSpace(setting.Description)
	if !setting.Needed {
		about += "\nThis tool is not known to read it."
	}
	if setting.Origin != "" {
		about = setting.Name + "=" + setting.Value + "\n" + strings.TrimSpace(about)
	}
	return append([]paint.Line{nil}, paint.Dim.Paragraphs(strings.TrimSpace(about), width)...)
}
