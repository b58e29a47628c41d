package cmd

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"toolkit/internal/app/watch"
	"toolkit/internal/app/workspace"
	"toolkit/internal/base/console"
	"toolkit/internal/base/fault"
	"toolkit/runner"
)

// watchRun calls the tool again after each save, until it is interrupted. A save also ends a call that is under way.
func (a *app) watchRun(
	ctx context.Context, command *cobra.Command, line runLine, options *runOptions, find toolFinder,
) error {
	if options.save != "" {
		return fault.New(fault.Usage, "--watch cannot repeat --save\nLeave one of them out.")
	}
	root := line.workspace.Root
	// A recording writes the mocks, which must not start another.
	watcher := watch.New(root, !options.Record, options.EnvFile, strings.TrimPrefix(options.arguments, "@"))
	var session runner.Session
	defer session.Close()
	session.UseForks()
	for err := error(nil); ; line, err = line.read(command, find) {
		call, cancel := context.WithCancel(ctx)
		saved := make(chan []string, 1)
		go func() {
			defer cancel()
			saved <- watcher.Wait(ctx)
		}()
		if err == nil && strings.HasPrefix(options.arguments, "@") {
			options.given, err = a.readArguments(options.arguments)
		}
		if err == nil {
			err = a.runOnce(call, &session, command, line, options)
		}
		if call.Err() == nil {
			a.exitCode(err)
			a.err.Styled(console.Dim, "watching for changes; Ctrl-C stops\n")
		}
		changed := <-saved
		if changed == nil {
			return reported{exitCodes[fault.Interrupted]}
		}
		if watch.HasDependencies(changed) {
			session.Close()
		}
		others := ""
		if len(changed) > 1 {
			others = " and more"
		}
		a.err.Styled(console.Bold, "\n%s%s changed\n", filepath.ToSlash(workspace.Relative(changed[0])), others)
	}
}
