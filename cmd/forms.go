package cmd

import (
	"context"
	"errors"
	"os"

	"github.com/charmbracelet/huh"
)

// ask shows a form on the terminal. Ctrl-C in it is an interruption like any other.
func ask(fields ...huh.Field) error {
	form := huh.NewForm(huh.NewGroup(fields...)).WithTheme(huh.ThemeBase16()).WithOutput(os.Stderr)
	if err := form.Run(); !errors.Is(err, huh.ErrUserAborted) {
		return err
	}
	return context.Canceled
}
