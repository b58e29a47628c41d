package cmd

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"toolkit/internal/fault"
	"toolkit/internal/shell"
	"toolkit/internal/toolflags"
	"toolkit/internal/toolname"
	"toolkit/spec"
)

// runLine is a run command line, as far as it could be understood.
type runLine struct {
	toolflags.Parsed
	name      string
	workspace *workspace
	tool      *spec.Tool
	help      bool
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
		if _, takesNext := toolflags.Own(flags, args[i]); takesNext {
			i++
		}
	}
	return args, "", nil
}

func (a *app) readRunLine(command *cobra.Command, args []string) (line runLine, err error) {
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
		return line, fault.New(fault.Usage, "name the tool to run, as in: toolkit run weather --city London\nSee the tools with: toolkit list")
	}
	// -C decides where the tool is, so it cannot wait for the tool's flags.
	for i, word := range args[len(before)+1:] {
		if directory, isOurs := strings.CutPrefix(word, "-C"); isOurs && directory == "" && i+1 < len(after) {
			a.directory = after[i+1]
		}
	}
	if err := a.applySharedFlags(); err != nil {
		return line, err
	}
	if line.workspace, line.tool, err = findTool(name); err != nil {
		return line, err
	}
	if !flags.Changed("format") {
		a.format = "text"
	}
	line.Parsed, err = toolflags.Parse(line.tool, flags, after)
	err = cmp.Or(parseOwn(flags, line.Ours), err)
	line.help, a.directory = flags.Changed("help"), ""
	return line, cmp.Or(err, a.applySharedFlags())
}

func parseOwn(flags *pflag.FlagSet, args []string) error {
	if err := flags.Parse(args); err != nil {
		return fault.New(fault.Usage, "%v\nA tool's own flags go after its name. See: toolkit run --help", err)
	}
	return nil
}

func findTool(name string) (*workspace, *spec.Tool, error) {
	if isPythonFile(name) {
		return findToolInFile(name)
	}
	w, err := open(".")
	if err != nil {
		return nil, nil, err
	}
	w.part = "."
	tool, err := toolname.Find(w.Tools, name)
	if tool != nil && tool.Name == name {
		return w, tool, nil
	}
	// The tool that was meant may be in a file that does not parse.
	for _, module := range w.Code.Modules {
		defines := strings.Contains(module.File.Text, "def "+strings.ReplaceAll(name, "-", "_")+"(")
		if module.Err != nil && (defines || tool == nil && toolname.MatchesFile(name, module.Path)) {
			w.part = module.Path
			return w, nil, w.unreadable()
		}
	}
	if len(w.Tools) == 0 {
		return w, nil, w.noTools()
	}
	return w, tool, err
}

func findToolInFile(reference string) (*workspace, *spec.Tool, error) {
	w, err := open(reference)
	if err != nil {
		return nil, nil, err
	}
	if w.Code.Project.Module(w.part).Err != nil {
		return w, nil, w.unreadable()
	}
	tools := w.coveredTools()
	if w.symbol != "" {
		// The symbol may be one that the file only imports.
		tools = w.Code.Adopted
	}
	switch len(tools) {
	case 0:
		return w, nil, w.noTools()
	case 1:
		return w, tools[0], nil
	}
	return w, nil, toolname.Ambiguous(reference, tools)
}

func (w *workspace) unreadable() error {
	return fault.New(fault.Exception, "%s\nThe file cannot be read, so its tools cannot run. See: toolkit lint %s",
		strings.Join(w.problems(), "\n"), shell.Quote(w.show(w.part)))
}

// lintTarget is what to add to "toolkit lint" for it to see the same tools.
func (l runLine) lintTarget() string {
	if !isPythonFile(l.name) {
		return ""
	}
	return fmt.Sprint(" ", shell.Quote(l.name))
}
