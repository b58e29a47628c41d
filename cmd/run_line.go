package cmd

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"toolkit/internal/app/workspace"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/shell"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/tool/toolargs"
	"toolkit/spec"
)

// runLine is a run command line, as far as it could be understood.
type runLine struct {
	toolargs.Parsed
	name      string
	workspace *workspace.Workspace
	tool      *spec.Tool
	help      bool
	// after holds the words that follow the tool's name.
	after []string
	// asksWorker is set when only the framework knows the schema, so that those words must be read again.
	asksWorker bool
}

// ownFlags returns all of a command's flags, inherited ones included.
func ownFlags(command *cobra.Command) *pflag.FlagSet {
	command.InitDefaultHelpFlag()
	command.Flags().AddFlagSet(command.InheritedFlags())
	return command.Flags()
}

// splitAtTool cuts the words at the tool's name. Before it, every flag is ours.
func splitAtTool(flags *pflag.FlagSet, args []string) (before []string, name string, after []string) {
	for i := 0; i < len(args); i++ {
		if !strings.HasPrefix(args[i], "-") {
			return args[:i], args[i], args[i+1:]
		}
		if _, takesNext := toolargs.FindOwnFlag(flags, args[i]); takesNext {
			i++
		}
	}
	return args, "", nil
}

func (a *app) readRunLine(command *cobra.Command, args []string, find toolFinder) (line runLine, err error) {
	flags := ownFlags(command)
	before, name, after := splitAtTool(flags, args)
	if end := slices.Index(after, "--"); end >= 0 {
		args = args[:len(before)+1+end]
	}
	// Until the tool is known, so that errors come in the format asked for.
	a.noticeFormat(args)
	if err := parseOwn(flags, before); err != nil {
		return line, err
	}
	line.name, line.help = name, flags.Changed("help")
	if name == "" {
		a.entered = a.directory
		return line, fault.New(fault.Usage,
			"name the tool to run, as in: toolkit run weather --city London\nSee the tools with: toolkit list")
	}
	// -C decides where the tool is, so it cannot wait for the tool's flags.
	for i, word := range args[len(before)+1:] {
		if directory, isOurs := strings.CutPrefix(word, "-C"); isOurs && directory == "" && i+1 < len(after) {
			a.directory = after[i+1]
		}
	}
	if err := a.applySharedFlags("text|json"); err != nil {
		return line, err
	}
	if line.after, err = a.remote.takeFrom(flags, name, after); err != nil {
		return line, err
	}
	line, err = line.read(command, find)
	if line.tool == nil {
		return line, err
	}
	a.toolNames = [2]string{line.tool.Name, name}
	if !flags.Changed("format") {
		a.format = "text"
	}
	err = cmp.Or(parseOwn(flags, line.Ours), err)
	line.help, a.directory = flags.Changed("help"), ""
	_, misfit := isRemote(flags)
	return line, cmp.Or(err, misfit, a.applySharedFlags("text|json"))
}

type toolFinder func(flags *pflag.FlagSet, name string) (*workspace.Workspace, *spec.Tool, error)

func findLocalTool(_ *pflag.FlagSet, name string) (*workspace.Workspace, *spec.Tool, error) {
	return workspace.FindTool(name)
}

// read finds the tool as it is now, and reads its flags.
func (l runLine) read(command *cobra.Command, find toolFinder) (_ runLine, err error) {
	if l.workspace, l.tool, err = find(ownFlags(command), l.name); err != nil {
		l.tool = nil
		return l, err
	}
	l.Parsed, err = toolargs.Parse(l.tool, flagsAfterTool(command), l.after)
	l.asksWorker = catalog.NeedsRuntimeSchema(l.workspace.Code.SourceOf(l.tool))
	if l.asksWorker {
		err = nil
	}
	return l, err
}

// explainLostParams replaces an error in the flags, if the framework's tool lacks parameters that the source shows.
func (l runLine) explainLostParams(built *spec.Tool, err error) error {
	var lost []string
	for _, param := range l.tool.Params {
		if !slices.ContainsFunc(built.Params, func(kept spec.Param) bool { return kept.Name == param.Name }) {
			lost = append(lost, param.Name)
		}
	}
	if lost == nil || !l.workspace.Code.SourceOf(l.tool).Wrappers.Replaced {
		return err
	}
	return fault.New(fault.Usage, "a decorator hides these parameters of %s from its framework: %s\n"+
		"Put @functools.wraps on its wrapper. See: toolkit lint%s", l.tool.Name, strings.Join(lost, ", "), l.lintTarget())
}

func parseOwn(flags *pflag.FlagSet, args []string) error {
	if err := flags.Parse(args); err != nil {
		return fault.New(fault.Usage, "%v\nA tool's own flags go after its name. See: toolkit run --help", err)
	}
	return nil
}

// lintTarget is what to add to "toolkit lint" for it to see the same tools.
func (l runLine) lintTarget() string {
	if l.workspace.InstalledAs != "" {
		return fmt.Sprint(" ", shell.Quote(l.workspace.InstalledAs+"/"))
	}
	if !workspace.IsPythonFile(l.name) {
		return ""
	}
	return fmt.Sprint(" ", shell.Quote(l.name))
}
