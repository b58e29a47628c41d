package cmd

import (
	"slices"

	"github.com/spf13/pflag"

	"toolkit/internal/app/workspace"
	"toolkit/internal/base/fault"
	"toolkit/spec"
)

// loadingFinder finds a tool as find does, and loads the toolkit if the name may be of one that reading missed.
// args is the whole of run's command line.
func (a *app) loadingFinder(find toolFinder, args []string, options *callOptions) toolFinder {
	return func(flags *pflag.FlagSet, name string) (*workspace.Workspace, *spec.Tool, error) {
		w, tool, err := find(flags, name)
		if w == nil {
			return nil, nil, err
		}
		_, _, after := splitAtTool(flags, args)
		after = after[:slices.Index(append(slices.Clip(after), "--"), "--")]
		wantsHelp := flags.Changed("help") || slices.Contains(after, "--help") || slices.Contains(after, "-h")
		if wantsHelp || !w.MayLack(name, tool) {
			// That other tools are for an unsupported framework has no bearing on this one.
			if err == nil && len(w.Gaps()) > 0 {
				a.noteGaps(w)
			}
			a.noteNamesakes(w, name, tool)
			return w, tool, withGaps(w, err)
		}
		loadWith, err := a.optionsForLoading(w, *options, after)
		if err == nil {
			err = a.loadGaps(w, loadWith.Options)
		}
		if err == nil {
			tool, err = w.Find(name)
		}
		if err != nil && !loadWith.Live && (slices.Contains(after, "--live") || slices.Contains(after, "--record")) {
			err = fault.New(fault.Of(err).Kind,
				"%v\nThe toolkit was loaded mocked. To load it live, put --live or --record before the tool's name.", err)
		}
		return w, tool, err
	}
}

// optionsForLoading adds our flags from after the tool's name, which are otherwise read once the tool is known.
// --live is not among them: it may be the tool's own, and real secrets go only where they were surely asked for.
func (a *app) optionsForLoading(w *workspace.Workspace, options callOptions, after []string) (callOptions, error) {
	var later callOptions
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	later.addMockedFlags(flags)
	_, err := takeFlags(flags, after, len(after), func(flag string) bool {
		return slices.Contains([]string{"--set", "--python", "--allow-host", "--sandbox", "--allow-write"}, flag)
	})
	if err != nil {
		return options, err
	}
	if later.Python != "" {
		options.Python = later.Python
	}
	options.AllowHosts = slices.Concat(options.AllowHosts, later.AllowHosts)
	options.AllowWrite = slices.Concat(options.AllowWrite, later.AllowWrite)
	options.Sandbox = options.Sandbox || later.Sandbox
	// One that is not KEY=VALUE is for a parameter of the tool's.
	if _, err := parseAssignments(later.set); err == nil {
		options.set = slices.Concat(options.set, later.set)
	}
	err = a.completeOptions(w, &options)
	return options, err
}
