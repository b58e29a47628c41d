package cmd

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"toolkit/discover"
	"toolkit/internal/app/contract"
	"toolkit/internal/app/release"
	"toolkit/internal/app/workspace"
	"toolkit/internal/base/console"
	"toolkit/internal/base/fault"
)

func (a *app) diffCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "diff [FROM [TO]]",
		Short: "Show what changed for the agents that use the tools, and the version that it calls for",
		Long: `Compare the tools at two Git revisions: by default the last release and the working tree.
Each change is major, minor or patch. Nothing is checked out, and no code runs.` + loadHelp,
		Example: `  toolkit diff
  toolkit diff main
  toolkit diff v1.0.0 v2.0.0 --format json`,
		Args:              cobra.MaximumNArgs(2),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.work(func(command *cobra.Command, args []string) error {
			if err := checkLoadFlags(command.Flags()); err != nil {
				return err
			}
			revisions := append(args, "", "")
			if from, to, isRange := strings.Cut(revisions[0], ".."); isRange && len(args) == 1 {
				return a.diff(cmp.Or(from, "HEAD"), cmp.Or(to, "HEAD"))
			}
			return a.diff(revisions[0], revisions[1])
		}),
	}
	a.addLoadFlags(command.Flags())
	a.addFormatFlag(command)
	return command
}

// openProject finds the repository of the current toolkit, without reading the toolkit.
func openProject() (*release.Project, error) {
	w, err := workspace.Locate(".")
	if err != nil {
		return nil, err
	}
	return release.Open(w.Root)
}

func (a *app) diff(from, to string) error {
	project, err := openProject()
	if err != nil {
		return err
	}
	read := release.Readers{WorkingTree: func() (*discover.Tree, error) { return a.treeForDiff(workspace.OpenCurrent()) }}
	if a.load.wanted {
		read.Revision = func(root, name string) (*discover.Tree, error) {
			return a.treeForDiff(workspace.OpenRevision(root, name))
		}
	}
	difference, err := project.Diff(context.Background(), from, to, read)
	if err != nil {
		return err
	}
	if a.wantsJSON() {
		return a.out.JSON(difference)
	}
	a.out.Styled(console.Bold, "From %s to %s\n", difference.From, cmp.Or(difference.To, "the working tree"))
	a.printChanges(difference.Report, true)
	bump := difference.Bump.String()
	if difference.Next != "" {
		bump += ", to " + difference.Next
	}
	if len(difference.Unresolved) > 0 && difference.Bump != contract.Major {
		bump += ", or more for what is unresolved"
	}
	a.out.Styled(console.Bold, "Bump: %s\n", bump)
	return nil
}

// treeForDiff fails if a part cannot be loaded, since that would show as a change.
func (a *app) treeForDiff(w *workspace.Workspace, err error) (*discover.Tree, error) {
	if err == nil {
		err = cmp.Or(a.loadIfAsked(w), a.load.failure)
	}
	if _, wasReported := errors.AsType[reported](err); wasReported {
		return nil, fault.New(fault.Environment, "not all of the toolkit was loaded, so nothing was compared")
	}
	if err != nil {
		return nil, err
	}
	if a.load.wanted {
		a.noteTurnedOff(w, "counted as absent")
	}
	return w.Tree, nil
}

var levelStyles = map[contract.Level]console.Style{
	contract.Major: console.Red, contract.Minor: console.Yellow, contract.Patch: console.Cyan,
}

// printChanges lists what is unresolved too: all of it with allDoubts, and otherwise only what may hide a break.
func (a *app) printChanges(report *contract.Report, allDoubts bool) {
	for _, change := range report.Changes {
		a.out.Styled(levelStyles[change.Level], "  %s  ", change.Level)
		a.out.Printf("%s\n", change.Headline())
		_, lines, _ := strings.Cut(change.Message, "\n")
		for line := range strings.Lines(lines) {
			a.out.Printf("           ")
			printDiff(a.out, strings.TrimSuffix(line, "\n")+"\n")
		}
	}
	for _, doubt := range report.Unresolved {
		if allDoubts || doubt.MayHide {
			a.out.Styled(console.Yellow, "  unresolved  ")
			a.out.Printf("%s\n", doubt.Headline())
		}
	}
	if len(report.Changes)+len(report.Unresolved) == 0 {
		a.out.Printf("  No change was found.\n")
	}
}
