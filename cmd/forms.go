package cmd

import (
	"context"
	"errors"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/huh"
)

// ask shows a form on the terminal. Esc or Ctrl-C in it is an interruption like any other.
func (a *app) ask(fields ...huh.Field) error { return a.askUntil(context.Background(), fields...) }

// askUntil takes the form away when ctx ends.
func (a *app) askUntil(ctx context.Context, fields ...huh.Field) error {
	keys := huh.NewDefaultKeyMap()
	keys.Quit.SetKeys("ctrl+c", "esc")
	form := huh.NewForm(huh.NewGroup(fields...)).WithTheme(huh.ThemeBase16()).WithKeyMap(keys)
	form.SubmitCmd, form.CancelCmd = tea.Quit, tea.Quit
	_, err := tea.NewProgram(&typeAhead{Form: form}, tea.WithOutput(a.stderr), tea.WithContext(ctx)).Run()
	if errors.Is(err, tea.ErrInterrupted) || err == nil && form.State != huh.StateCompleted {
		return context.Canceled
	}
	return err
}

// typeAhead holds keys back while Enter takes effect. The form moves its focus in a later
// message, so the start of the next answer would otherwise land in the previous one.
type typeAhead struct {
	*huh.Form
	moving bool
	held   []tea.KeyMsg
}

type focusMoved struct{}

func (m *typeAhead) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	var commands []tea.Cmd
	switch event := message.(type) {
	case tea.KeyMsg:
		m.held = append(m.held, event)
	case focusMoved:
		m.moving = false
	case tea.WindowSizeMsg:
		// The form does not count the blank line above its help. A terminal that gives no size leaves it at its own.
		event.Height--
		if event.Height > 0 {
			_, command := m.Form.Update(event)
			commands = append(commands, command)
		}
	default:
		_, command := m.Form.Update(message)
		commands = append(commands, command)
	}
	for ; len(m.held) > 0 && !m.moving; m.held = m.held[1:] {
		_, command := m.Form.Update(m.held[0])
		m.moving = m.held[0].Type == tea.KeyEnter
		if m.moving {
			command = tea.Sequence(command, func() tea.Msg { return focusMoved{} })
		}
		commands = append(commands, command)
	}
	return m, tea.Batch(commands...)
}
