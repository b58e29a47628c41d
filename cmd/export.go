package cmd

import (
	"strings"

	"github.com/spf13/cobra"

	"toolkit/internal/app/export"
	"toolkit/internal/app/workspace"
	"toolkit/internal/base/console"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/words"
)

type exportOptions struct {
	out   string
	check bool
}

func (a *app) exportCommand() *cobra.Command {
	var options exportOptions
	command := &cobra.Command{
		Use:   "export FRAMEWORK",
		Short: "Write wrappers that offer the tools in another framework",
		Long: `Write thin wrappers in a framework's own form. They import your functions, and nothing of toolkit's.
No code is run, and no file that you wrote or edited is overwritten.

FRAMEWORK is superagi, crewai, openmanus, agentica, mcp, langchain, pydantic-ai, openai-agents,
google-adk, claude-agent-sdk, llamaindex, strands or smolagents.`,
		Example: `  toolkit export langchain
  toolkit export crewai --out agents/helpdesk
  toolkit export langchain --check`,
		Args:      atMostOneArgument,
		ValidArgs: export.Frameworks(),
		RunE: a.work(func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return fault.New(fault.Usage, "name a framework, as in: toolkit export langchain\nThe frameworks are: %s.",
					strings.Join(export.Frameworks(), ", "))
			}
			return a.export(args[0], options)
		}),
	}
	flags := command.Flags()
	flags.StringVar(&options.out, "out", "", "write to this `DIR` (default NAME_FRAMEWORK in the toolkit)")
	flags.BoolVar(&options.check, "check", false, "write nothing, and exit 1 if the wrappers are missing or stale")
	_ = command.MarkFlagDirname("out")
	return command
}

// openForExport refuses a toolkit with a file that cannot be read, whose tools would lose their wrappers in silence.
func (a *app) openForExport() (*workspace.Workspace, error) {
	w, err := workspace.OpenCurrent()
	if err != nil {
		return nil, err
	}
	if problems := w.Problems(); len(problems) > 0 {
		return nil, fault.New(fault.Usage, "%s\nCorrect that, and export again.", strings.Join(problems, "\n"))
	}
	if len(w.Tools) == 0 {
		return nil, w.NoToolsError()
	}
	return w, nil
}

func (a *app) export(frameworkName string, options exportOptions) error {
	if err := export.CheckFramework(frameworkName); err != nil {
		return err
	}
	w, err := a.openForExport()
	if err != nil {
		return err
	}
	e, err := export.Prepare(w.Tree, w.Root, frameworkName, options.out)
	if err != nil {
		return err
	}
	summary := words.Count(len(e.Tools), "tool") + " for " + e.Title
	if options.check {
		return a.checkExport(e, summary, export.Command(frameworkName, options.out))
	}
	warnings, err := e.Warnings()
	if err != nil {
		return err
	}
	if err := e.Write(); err != nil {
		return err
	}
	a.out.Styled(console.Green, "Exported %s\n", summary)
	for _, file := range e.Files {
		unchanged := map[bool]string{true: " (unchanged)"}[file.State == export.Current]
		a.out.Printf("  %s%s\n", workspace.Relative(file.Path), unchanged)
	}
	a.noteGaps(w)
	for _, warning := range warnings {
		a.warn("%s", warning)
	}
	a.noteAll(e.Notes)
	a.out.Printf("\n%sRun your cases through them:\n  toolkit test --as %s\n", e.Usage(), frameworkName)
	return nil
}

func (a *app) checkExport(e *export.Export, summary, command string) error {
	outdated := e.Outdated()
	if outdated == nil {
		a.out.Printf("Up to date: %s\n", summary)
		return nil
	}
	a.out.Printf("%s\n", strings.Join(outdated, "\n"))
	if e.Conflict() != nil {
		a.out.Printf("Move your work out of the way, then run: %s\n", command)
	} else {
		a.out.Printf("Run: %s\n", command)
	}
	return reported{1}
}
