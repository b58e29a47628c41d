package cmd

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"toolkit/discover"
	"toolkit/internal/app/contract"
	"toolkit/internal/app/release"
	"toolkit/internal/app/workspace"
	"toolkit/internal/base/console"
	"toolkit/internal/base/fault"
	"toolkit/internal/ui/diffreport"
)

// failOnUnresolved is the choice of --fail-on that is not a level.
const failOnUnresolved = "unresolved"

func failOnChoices() []string { return []string{"major", "minor", "patch", failOnUnresolved} }

func (a *app) diffCommand() *cobra.Command {
	var failOn []string
	var document string
	command := &cobra.Command{
		Use:   "diff [FROM [TO]]",
		Short: "Show what changed for the agents that use the tools, and the version that it calls for",
		Long: `Compare the tools at two Git revisions: by default the last release and the working tree.
Each change is major, minor or patch. Nothing is checked out, and no code runs.

FROM and TO may also be saved JSON lists of tools, such as the answers of any MCP server to tools/list.
One list alone is compared with the working tree, or with the server that --mcp names.

With --openapi, compare the requests of tools that were written from an API's document with that document as it is now.
A major change is then one that can make a call fail.` + loadHelp + remoteHelp,
		Example: `  toolkit diff
  toolkit diff v1.0.0 v2.0.0 --format json
  toolkit diff main...HEAD --fail-on major --format markdown
  toolkit diff old.json new.json
  toolkit diff tools.json --mcp "node server.js"
  toolkit diff --openapi petstore.yaml --fail-on major`,
		Args:              cobra.MaximumNArgs(2),
		ValidArgsFunction: cobra.FixedCompletions([]string{"json", "jsonl"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE: a.work(func(command *cobra.Command, args []string) error {
			for _, choice := range failOn {
				if !slices.Contains(failOnChoices(), choice) {
					return fault.New(fault.Usage, "--fail-on takes major, minor, patch or unresolved, not %q", choice)
				}
			}
			if command.Flags().Changed("fail-on") && len(failOn) == 0 {
				return fault.New(fault.Usage, "--fail-on needs a level, as in --fail-on major")
			}
			if command.Flags().Changed("openapi") {
				return a.diffAPI(command.Flags(), args, document, failOn)
			}
			difference, err := a.diff(command.Flags(), args)
			if err == nil {
				err = a.printDifference(difference)
			}
			if err != nil {
				return err
			}
			return a.judgeDifference(difference.Report, failOn)
		}),
	}
	command.Flags().StringSliceVar(&failOn, "fail-on", nil,
		"exit 1 for a change of this `LEVEL` or above: major, minor or patch; add \",unresolved\" for what may hide one")
	addOpenAPIFlag(command, &document, "report how the API that this `FILE` or URL describes has drifted from the tools")
	completeFlag(command, "fail-on", failOnChoices())
	a.addRemoteFlags(command.Flags())
	a.addLoadFlags(command.Flags())
	a.addFormatFlag(command, "markdown")
	return command
}

func (a *app) diff(flags *pflag.FlagSet, args []string) (*release.Difference, error) {
	remote, err := isRemote(flags)
	if err != nil {
		return nil, err
	}
	if remote || slices.ContainsFunc(args, isSavedList) {
		return a.diffLists(flags, args)
	}
	revisions := append(args, "", "")
	difference, err := a.diffRevisions(revisions[0], revisions[1])
	if err != nil && isFile(revisions[0]) && isFile(revisions[1]) {
		return a.diffLists(flags, args)
	}
	return difference, err
}

// judgeDifference gives the exit code that --fail-on asks for.
func (a *app) judgeDifference(report *contract.Report, failOn []string) error {
	for level := report.Bump; level > contract.None; level-- {
		if slices.Contains(failOn, level.String()) {
			return reported{1}
		}
	}
	count := len(report.PossibleBreaks())
	if count > 0 && slices.Contains(failOn, failOnUnresolved) {
		return reported{1}
	}
	if count > 0 && len(failOn) > 0 {
		a.warn("what is unresolved may hide a break; to fail on that too: --fail-on %s,unresolved", strings.Join(failOn, ","))
	}
	return nil
}

// openProject finds the repository of the current toolkit, without reading the toolkit.
func openProject() (*release.Project, error) {
	w, err := workspace.Locate(".")
	if err != nil {
		return nil, err
	}
	return release.Open(w.Root)
}

func (a *app) diffRevisions(from, to string) (*release.Difference, error) {
	project, err := openProject()
	if err != nil {
		return nil, err
	}
	read := release.Readers{WorkingTree: func() (*discover.Tree, error) { return a.treeForDiff(workspace.OpenCurrent()) }}
	if a.load.wanted {
		read.Revision = func(root, name string) (*discover.Tree, error) {
			return a.treeForDiff(workspace.OpenRevision(root, name))
		}
	}
	return project.Diff(context.Background(), from, to, read)
}

func (a *app) printDifference(difference *release.Difference) error {
	if a.wantsJSON() {
		return a.out.JSON(difference)
	}
	if a.format == "markdown" {
		a.out.Printf("%s", diffreport.Markdown(difference))
		return nil
	}
	a.out.Styled(console.Bold, "From %s to %s\n", difference.From, cmp.Or(difference.To, "the working tree"))
	a.printChanges(difference.Report, true)
	a.out.Styled(console.Bold, "Bump: %s\n", diffreport.Bump(difference))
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
