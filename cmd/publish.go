package cmd

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/huh"
	"github.com/spf13/cobra"

	"toolkit/internal/app/release"
	"toolkit/internal/app/testsuite"
	"toolkit/internal/app/workspace"
	"toolkit/internal/base/console"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/words"
	"toolkit/internal/ui/testreport"
	"toolkit/spec"
)

type publishOptions struct {
	release.Request
	calls             callOptions
	yes, dryRun, undo bool
}

func (a *app) publishCommand() *cobra.Command {
	var options publishOptions
	command := &cobra.Command{
		Use:   "publish [major|minor|patch|X.Y.Z]",
		Short: "Check a release, write its version and changelog, tag it and push it",
		Long: `Check a release, show the plan and ask. Then write the version and the changelog, commit,
make an annotated vX.Y.Z tag, and push it together with the branch.

With no version it picks the one that "toolkit diff" calls for. A push that is rejected
undoes everything. After a kill or a lost connection, run it again.

For a protected branch, --prepare puts the version and the changelog on a branch for a pull
request. Once that is merged, publish pushes only the tag.`,
		Example: `  toolkit publish
  toolkit publish 1.0.0 --dry-run
  toolkit publish --prepare
  toolkit publish patch --yes --skip tests`,
		Args:      atMostOneArgument,
		ValidArgs: []string{"major", "minor", "patch"},
		RunE: a.work(func(_ *cobra.Command, args []string) error {
			options.Version = append(args, "")[0]
			ctx, stop := interruptible()
			defer stop()
			return a.publish(ctx, &options)
		}),
	}
	flags := command.Flags()
	flags.BoolVarP(&options.yes, "yes", "y", false, "do not ask")
	flags.BoolVar(&options.dryRun, "dry-run", false, "check and show the plan, but change nothing")
	flags.BoolVar(&options.NoPush, "no-push", false, "commit and tag here only")
	flags.BoolVar(&options.Propose, "prepare", false, "commit on a new branch for a pull request, and make no tag")
	flags.StringVar(&options.Remote, "remote", "", "the `REMOTE` to push to (default: the branch's, else origin)")
	flags.StringSliceVar(&options.Skip, "skip", nil, "waive a `CHECK`: "+strings.Join(release.Checks, ", "))
	flags.BoolVar(&options.undo, "undo", false, "take back a release that was cut short")
	options.calls.addMockedFlags(flags)
	completeFlag(command, "skip", release.Checks)
	return command
}

func (a *app) publish(ctx context.Context, options *publishOptions) error {
	project, err := openProject()
	if err != nil {
		return err
	}
	if isOver, err := a.resume(ctx, project, options); isOver || err != nil {
		return err
	}
	w, err := workspace.OpenCurrent()
	if err != nil {
		return err
	}
	if len(w.Tools)+len(w.Gaps())+len(w.Problems()) == 0 {
		return w.NoToolsError()
	}
	a.noteGaps(w)
	options.Tree, options.Python, options.Progress = w.Tree, options.calls.Python, a.err
	options.Test = func(ctx context.Context) (int, error) { return a.testForRelease(ctx, w, &options.calls) }
	plan, err := project.Prepare(ctx, options.Request)
	if err != nil {
		return cmp.Or(ctx.Err(), w.RelativeError(err))
	}
	if len(plan.Refusals) > 0 {
		return a.printRefusals(w, plan)
	}
	a.printPlan(plan)
	question := "Publish " + plan.Tag + "?"
	if options.Propose {
		question = "Prepare " + plan.Tag + "?"
	}
	if goesOn, err := a.consent(options, question); !goesOn {
		return err
	}
	if err := plan.Publish(ctx); err != nil {
		return err
	}
	a.printPublished(plan.Record)
	return nil
}

// resume deals with a release that was cut short. One that has its tag is finished. Any other is undone, and then the
// command goes on to publish, unless isOver.
func (a *app) resume(ctx context.Context, project *release.Project, options *publishOptions) (isOver bool, err error) {
	record, err := project.Unfinished()
	switch {
	case err != nil || record == nil && !options.undo:
		return false, err
	case record == nil:
		return true, fault.New(fault.Usage, "no release was cut short here, so there is nothing to undo\n"+
			"One that was published is never taken back; publish a newer one.")
	case project.IsTagged(record) && !options.undo:
		return true, a.finishRelease(ctx, project, record, options)
	}
	a.out.Printf("The release of %s was cut short. What was done for it will be undone.\n", record.Tag)
	if goesOn, err := a.consent(options, "Undo "+record.Tag+"?"); !goesOn {
		return true, err
	}
	left, err := project.Undo(ctx, record)
	if err == nil {
		a.out.Printf("Undid %s.%s\n", record.Tag, left)
	}
	return options.undo, err
}

func (a *app) finishRelease(
	ctx context.Context, project *release.Project, record *release.Record, options *publishOptions,
) error {
	a.out.Printf("The release of %s was cut short. It is tagged here, and only the push is left.\n", record.Tag)
	asked := strings.TrimPrefix(options.Version, "v")
	if strings.Contains(asked, ".") && !strings.HasSuffix(record.Tag, "v"+asked) {
		return fault.New(fault.Usage, "%s cannot be published before that\n"+
			"Finish it with toolkit publish, or take it back with toolkit publish --undo.", asked)
	}
	if options.Propose {
		return fault.New(fault.Usage, "--prepare cannot finish it\nLeave that out, or take the release back with --undo.")
	}
	if options.NoPush && record.Remote != "" {
		return fault.New(fault.Usage, "--no-push cannot finish it\nLeave that out, or take the release back with --undo.")
	}
	if goesOn, err := a.consent(options, "Finish "+record.Tag+"?"); !goesOn {
		return err
	}
	err := project.Finish(ctx, record)
	if err == nil {
		a.printPublished(record)
	}
	return err
}

// consent asks a question, unless --yes or --dry-run answers it. Only a dry run stops without an error.
func (a *app) consent(options *publishOptions, question string) (goesOn bool, err error) {
	switch {
	case options.dryRun:
		a.out.Printf("This was a dry run; nothing was changed.\n")
		return false, nil
	case options.yes:
		return true, nil
	case !a.canAsk():
		return false, fault.New(fault.Usage, "there is no terminal to ask on, so nothing was done\nGo ahead with --yes.")
	}
	if err := a.ask(huh.NewConfirm().Title(console.Escape(question)).Value(&goesOn)); err != nil || goesOn {
		return err == nil, err
	}
	return false, fault.New(fault.Refused, "nothing was published")
}

// testForRelease runs the cases in a copy, so that they leave the tree clean. Only if they fail there, as they
// do if they need what is outside the toolkit, are they run in place.
func (a *app) testForRelease(ctx context.Context, w *workspace.Workspace, calls *callOptions) (failed int, err error) {
	if cases, err := spec.ReadCases(os.DirFS(w.Root)); err != nil || len(cases) == 0 {
		return 0, err
	}
	w, cases, err := workspace.OpenWithCases()
	if err == nil {
		err = a.completeOptions(w, calls)
	}
	if err == nil {
		err = a.loadGaps(w, calls.Options)
	}
	if err != nil {
		return 0, err
	}
	defer a.err.Status("")
	options := testsuite.Options{
		Options: calls.Options, NoFaults: true, InCopy: true, Show: w.Show, Progress: a.err.Status, Note: func(string) {},
		Found: func(testsuite.Result) {},
	}
	report, err := testsuite.Run(ctx, w.Tree, cases, options)
	if err == nil && slices.ContainsFunc(report.Results, func(result testsuite.Result) bool { return !result.OK }) {
		options.InCopy, options.Found = false, (&testreport.Text{Out: a.err, Status: a.err}).Found
		report, err = testsuite.Run(ctx, w.Tree, cases, options)
	}
	if err != nil {
		return 0, fault.New(fault.Of(err).Kind, "the cases could not be run: %v\n%s", w.RelativeError(err), waiver("tests"))
	}
	if report.Failed == 0 {
		a.err.Styled(console.Dim, "%s passed\n", words.Count(report.Passed, "case"))
	}
	return report.Failed, nil
}

func waiver(check string) string { return fmt.Sprintf("To go ahead all the same: --skip %s", check) }
