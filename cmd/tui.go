package cmd

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"toolkit/discover"
	"toolkit/internal/app/tuibackend"
	"toolkit/internal/app/workspace"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/heap"
	"toolkit/internal/tool/toolname"
	"toolkit/internal/ui/tui"
	"toolkit/spec"
)

func (a *app) tuiCommand() *cobra.Command {
	var options callOptions
	command := &cobra.Command{
		Use:   "tui [TOOL | FILE.py]",
		Short: "Try tools in the terminal, with the last call repeated as you save",
		Long: `Try tools in the terminal: pick one, fill in its form, and see its result, logs and HTTP.
In mock mode, saving a file repeats the last call and shows what changed. Press ? for the keys.` + remoteHelp,
		Example: `  toolkit tui
  toolkit tui weather
  toolkit tui geo.py`,
		Args: atMostOneArgument,
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
			return a.completeTools(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(command *cobra.Command, args []string) error {
			directory := a.directory
			return a.work(func(*cobra.Command, []string) error {
				return a.tui(command.Flags(), append(args, "")[0], directory, &options)
			})(command, args)
		},
	}
	options.addFlags(command.Flags())
	a.addRemoteFlags(command.Flags())
	return command
}

func (a *app) tui(flags *pflag.FlagSet, name, directory string, options *callOptions) error {
	if !a.out.IsTerminal() || !a.stdinIsTerminal() || os.Getenv("TERM") == "dumb" {
		return fault.New(fault.Usage, "toolkit tui needs a terminal that can show a full screen\n"+
			"In a script or a pipe, call a tool with: toolkit run TOOL [--PARAM VALUE]...")
	}
	var first *workspace.Workspace
	reopen := func() (*workspace.Workspace, error) { return workspace.OpenNamed(name) }
	remote, err := isRemote(flags)
	if err == nil && remote {
		first, err = a.openRemote(flags)
		reopen = a.remote.restart
	} else if err == nil {
		first, err = reopen()
	}
	if err != nil {
		return err
	}
	if len(first.NamedTools())+len(first.Gaps())+len(first.Problems()) == 0 {
		return first.NoToolsError()
	}
	if err := a.completeOptions(first, options); err != nil {
		return err
	}
	if err := a.loadGaps(first, options.Options); err != nil {
		return err
	}
	reopen = reloading(reopen, options.Options)
	work := tuibackend.New(tuibackend.Source{Root: first.Root, Show: first.Show, Directory: directory,
		InstalledAs: first.InstalledAs, IsInstalled: first.Installed != nil, CallFolder: first.CallFolder,
		Load: func() (*discover.Tree, []*spec.Tool, error) {
			w, err := reopen()
			if err != nil {
				return nil, nil, err
			}
			return w.Tree, w.NamedTools(), nil
		}})
	if remote {
		work.Remote, work.RemoteFlags, options.Set = first.Remote, a.remote.words(), nil
	}
	screen := tui.Options{Options: options.Options, Tester: work, Snapshot: work.Offer(first.Tree,
		first.NamedTools(), nil), Terminal: a.stdout, Colour: a.out.HasColour()}
	screen.Root, screen.Logs = first.Root, nil
	if name != "" && (remote || !workspace.IsPythonFile(name)) && name != first.InstalledAs+"/" {
		tool, err := toolname.Find(first.Tools, strings.TrimPrefix(name, first.InstalledAs+"/"))
		if err != nil {
			return err
		}
		screen.Open = screen.Snapshot.Offered[slices.Index(first.Tools, tool)]
	}
	go heap.CollectAsUsual()
	ctx, stop := interruptible()
	defer stop()
	return tui.Run(ctx, screen)
}
