package cmd

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"toolkit/discover"
	"toolkit/internal/app/contract"
	"toolkit/internal/app/release"
	"toolkit/internal/app/workspace"
	"toolkit/internal/base/console"
)

func (a *app) diffCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "diff [FROM [TO]]",
		Short: "Show what changed for the agents that use the tools, and the version that it calls for",
		Long: `Compare the tools at two Git revisions: by default the last release and the working tree.
Each change is major, minor or patch. Nothing is checked out, and no code runs.`,
		Example: `  toolkit diff
  toolkit diff main
  toolkit diff v1.0.0 v2.0.0 --format json`,
		Args:              cobra.MaximumNArgs(2),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.work(func(_ *cobra.Command, args []string) error {
			if from, to, isRange := strings.Cut(append(args, "")[0], ".."); isRange && len(args) == 1 {
				args = []string{cmp.Or(from, "HEAD"), cmp.Or(to, "HEAD")}
			}
			args = append(args, "", "")
			return a.diff(args[0], args[1])
		}),
	}
	a.addFormatFlag(command)
	return command
}

func (a *app) diff(from, to string) error {
	place, err := workspace.Locate(".")
	if err != nil {
		return err
	}
	project, err := release.Open(place.Root)
	if err != nil {
		return err
	}
	difference, err := project.Diff(from, to, func() (*discover.Tree, error) {
		w, err := workspace.OpenCurrent()
		if err != nil {
			return nil, err
		}
		return w.Tree, nil
	})
	if err != nil {
		return err
	} else if a.wantsJSON() {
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

var levelStyles = map[contract.Level]console.Style{
	contract.Major: console.Red, contract.Minor: console.Yellow, contract.Patch: console.Cyan,
}

// printChanges gives only the doubts that a change may be behind, unless it is to be whole.
func (a *app) printChanges(report *contract.Report, isWhole bool) {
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
		if isWhole || doubt.MayHide {
			a.out.Styled(console.Yellow, "  unresolved  ")
			a.out.Printf("%s\n", doubt.Headline())
		}
	}
	if len(report.Changes)+len(report.Unresolved) == 0 {
		a.out.Printf("  No change was found.\n")
	}
}
