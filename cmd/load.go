package cmd

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/spf13/pflag"

	"toolkit/internal/app/loading"
	"toolkit/internal/app/workspace"
	"toolkit/internal/base/fault"
	"toolkit/internal/framework"
	"toolkit/runner"
	"toolkit/spec"
)

// loadOptions are those of --load, on a command that otherwise runs no code.
type loadOptions struct {
	callOptions
	wanted bool
	// failure sets the exit code of a command that went on without some of what it was to load.
	failure error
}

const loadHelp = "\n\nWith --load, it imports the toolkit, mocked, and asks its framework for the tools."

// addLoadFlags comes after addRemoteFlags, since --mcp shares some of them.
func (a *app) addLoadFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&a.load.wanted, "load", false, "import the toolkit, mocked, and take the tools from its framework")
	a.load.addMockedFlags(flags)
	flags.Lookup("timeout").Usage = "wait this `DURATION` for each answer"
	for _, name := range []string{"set", "python", "allow-host", "sandbox", "allow-write", "timeout"} {
		needs := "--load"
		if flags.Lookup("mcp") != nil && !slices.Contains(localFlags, name) {
			needs += " or --mcp"
		}
		flags.Lookup(name).Usage = "with " + needs + ", " + flags.Lookup(name).Usage
		_ = flags.SetAnnotation(name, "needs", []string{needs})
	}
}

// checkLoadFlags refuses a flag that would do nothing.
func checkLoadFlags(flags *pflag.FlagSet) (err error) {
	flags.Visit(func(flag *pflag.Flag) {
		if needs := flag.Annotations["needs"]; needs != nil && !flags.Changed("load") && !flags.Changed("mcp") {
			err = fault.New(fault.Usage, "--%s goes with %s", flag.Name, needs[0])
		}
	})
	return err
}

// loadIfAsked does the work of --load on parts of one toolkit. What cannot be loaded gets a warning and an exit code,
// and is an error only if that leaves no tool.
func (a *app) loadIfAsked(parts ...*workspace.Workspace) error {
	var tools []*spec.Tool
	for _, w := range parts {
		tools = append(tools, w.CoveredTools()...)
	}
	return a.loadTools(tools, parts...)
}

// loadTools is loadIfAsked, where only some of the tools that were read matter.
func (a *app) loadTools(tools []*spec.Tool, parts ...*workspace.Workspace) error {
	first := parts[0]
	if !a.load.wanted || first.Code.List != nil {
		return nil
	}
	if err := a.completeOptions(first, &a.load.callOptions); err != nil {
		return err
	}
	options := loading.Options{Options: a.load.Options, Tools: tools}
	for _, gap := range first.Code.Gaps {
		if slices.ContainsFunc(parts, func(w *workspace.Workspace) bool { return w.IsAffectedBy(gap) }) {
			options.Gaps = append(options.Gaps, gap)
		}
	}
	ctx, stop := interruptible()
	defer stop()
	tree, failures, err := loading.Load(ctx, first.Tree, options)
	if err != nil {
		return first.RelativeError(err)
	}
	for _, w := range parts {
		w.Tree = tree
	}
	if len(failures) > 0 && len(tree.Tools) == 0 {
		return first.LoadError(failures[0].Location, failures[0].Error)
	}
	for _, failure := range failures {
		a.warn("%v", first.LoadError(failure.Location, failure.Error))
		a.load.failure = cmp.Or[error](a.load.failure, reported{exitCodes[failure.Kind]})
	}
	return nil
}

// fillGaps loads what reading could not follow, for a command that runs the toolkit's code anyway. It returns the
// reasons why some of it could not be loaded.
func fillGaps(ctx context.Context, w *workspace.Workspace, options runner.Options) (failures []error, err error) {
	if len(w.Gaps()) == 0 {
		return nil, nil
	}
	tree, failed, err := loading.Load(ctx, w.Tree, loading.Options{Options: options, Gaps: w.Gaps()})
	if err != nil {
		return nil, w.RelativeError(err)
	}
	w.Tree = tree
	for _, failure := range failed {
		failures = append(failures, w.LoadError(failure.Location, failure.Error))
	}
	if len(failures) > 0 && len(w.NamedTools()) == 0 {
		return nil, failures[0]
	}
	return failures, nil
}

// loadGaps is fillGaps, and says what it did and what is still missing.
func (a *app) loadGaps(w *workspace.Workspace, options runner.Options) error {
	before := w.Gaps()
	ctx, stop := interruptible()
	defer stop()
	failures, err := fillGaps(ctx, w, options)
	if err != nil {
		return err
	}
	filled := slices.DeleteFunc(before, func(gap framework.Gap) bool {
		return slices.ContainsFunc(w.Gaps(), func(left framework.Gap) bool { return left.Location == gap.Location })
	})
	if len(filled) > 0 {
		a.note("the toolkit was imported to find its tools, as --load does, because of:%s", w.ShowGaps(filled))
	}
	for _, failure := range failures {
		a.warn("%v", failure)
	}
	a.noteGaps(w)
	if len(before) > 0 && len(w.NamedTools()) == 0 {
		return w.NoToolsError()
	}
	return nil
}

// reloading gives a function that reads a toolkit again and fills its gaps, with nothing printed.
func reloading(open func() (*workspace.Workspace, error), options runner.Options) func() (*workspace.Workspace, error) {
	options.Logs = io.Discard
	return func() (*workspace.Workspace, error) {
		w, err := open()
		if err == nil {
			_, err = fillGaps(context.Background(), w, options)
		}
		return w, err
	}
}

// noteGaps says that the tools at hand may not be all.
func (a *app) noteGaps(w *workspace.Workspace) {
	if notice := w.PartialNotice(); notice != "" {
		a.warn("%s", notice)
	}
}

// withGaps adds to the error for a tool that was not found that there may be more. The workspace may be nil.
func withGaps(w *workspace.Workspace, err error) error {
	if err == nil || w == nil || len(w.NamedTools()) == 0 || w.PartialNotice() == "" {
		return err
	}
	return fault.New(fault.Of(err).Kind, "%v\nBut %s", err, w.PartialNotice())
}
