// Package tui is the terminal interface of "toolkit tui", a Bubble Tea program. Package tuibackend does its work.
package tui

import (
	"context"
	"errors"
	"fmt"
	"io"

	tea "github.com/charmbracelet/bubbletea"

	"toolkit/internal/app/tuibackend"
	"toolkit/runner"
)

// Options say what the tester opens on.
type Options struct {
	runner.Options
	Tester   *tuibackend.Tester
	Snapshot *tuibackend.Snapshot
	// Open is a tool whose form opens at once, or nil.
	Open     *tuibackend.Tool
	Terminal io.Writer
	Colour   bool
}

// Run returns when the user quits, with context.Canceled if that ended a call. It leaves no worker behind.
func Run(ctx context.Context, options Options) error {
	work, stop := context.WithCancel(ctx)
	m := newModel(work, options)
	_, err := tea.NewProgram(m, tea.WithAltScreen(), tea.WithOutput(options.Terminal), tea.WithContext(ctx),
		tea.WithoutSignalHandler()).Run()
	stop()
	if len(m.history.thisRun) > 0 {
		_ = tuibackend.AddToHistory(options.Root, m.history.thisRun...) // A failure to save was shown after the first call.
	}
	options.Tester.Close()
	m.writing.Wait()
	if m.uncopied != "" {
		fmt.Fprintln(options.Terminal, m.uncopied)
	}
	if ctx.Err() != nil || errors.Is(err, tea.ErrInterrupted) || err == nil && m.job != nil {
		return context.Canceled
	}
	return err
}
