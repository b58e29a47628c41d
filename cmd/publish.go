package cmd

import (
	"cmp"

	"github.com/charmbracelet/huh"
	"github.com/spf13/cobra"

	"toolkit/internal/console"
	"toolkit/internal/fault"
	"toolkit/internal/lintreport"
	"toolkit/internal/release"
	"toolkit/internal/words"
	"toolkit/validate"
)

type publishOptions struct {
	release.Request
	yes, dryRun bool
}

func (a *app) publishCommand() *cobra.Command {
	var options publishOptions
	command := &cobra.Command{
		Use:   "publish [major|minor|patch|X.Y.Z]",
		Short: "Tag a release and push it",
		Long: `Make an annotated vX.Y.Z tag and push it together with the branch.
The version is the manifest's, unless you give another, which is then written there and committed.
It refuses uncommitted changes, lint errors and a tag that exists here or on the remote.`,
		Args:      atMostOneArgument,
		ValidArgs: []string{"major", "minor", "patch"},
		RunE: a.work(func(_ *cobra.Command, args []string) error {
			options.Version = append(args, "")[0]
			return a.publish(options)
		}),
	}
	flags := command.Flags()
	flags.BoolVarP(&options.yes, "yes", "y", false, "do not ask")
	flags.BoolVar(&options.dryRun, "dry-run", false, "check and show the plan, but change nothing")
	flags.BoolVar(&options.NoPush, "no-push", false, "tag here only")
	flags.StringVar(&options.Remote, "remote", "", "the `REMOTE` to push to (default: the branch's, else origin)")
	return command
}

func (a *app) publish(options publishOptions) error {
	w, err := open(".")
	if err != nil {
		return err
	}
	w.part = "."
	if err := a.refuseLintErrors(w); err != nil {
		return err
	}
	ctx, stop := interruptible()
	defer stop()
	options.Root, options.Toolkit = w.root, w.Toolkit
	plan, err := release.Prepare(ctx, options.Request)
	if err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	a.printPlan(plan)
	if plan.Newer != "" {
		a.note("%s is older than the existing %s", plan.Tag, plan.Newer)
	}
	if options.dryRun {
		a.out.Printf("This was a dry run; nothing was changed.\n")
		return nil
	}
	if !options.yes {
		if err := a.confirmRelease(plan.Tag); err != nil {
			return err
		}
	}
	if err := plan.Publish(ctx); err != nil {
		return err
	}
	if plan.Remote == "" {
		a.out.Styled(console.Green, "Tagged %s", plan.Tag)
		a.out.Printf("; push it with: git push --atomic origin %s %s\n", plan.Branch, plan.Tag)
	} else {
		a.out.Styled(console.Green, "Published %s to %s\n", plan.Tag, plan.Remote)
	}
	return nil
}

func (a *app) refuseLintErrors(w *workspace) error {
	report, err := validate.Lint(w.Tree, validate.Options{})
	if err != nil {
		return err
	}
	for _, finding := range report.Findings {
		if finding.File = w.show(finding.File); finding.Severity == validate.Error {
			lintreport.PrintFinding(a.err, finding)
		}
	}
	if count := report.Count(validate.Error); count > 0 {
		return fault.New(fault.Refused, "the toolkit has %s, so it was not published\nMend what is shown above, commit, then publish again.", words.Count(count, "lint error"))
	}
	if len(w.Tools) == 0 {
		return w.noTools()
	}
	return nil
}

func (a *app) printPlan(plan *release.Plan) {
	a.out.Styled(console.Bold, "Release %s\n", plan.Tag)
	if plan.Manifest != "" {
		a.out.Printf("  write version %s to %s and commit it\n  tag that commit on %s\n", plan.Version, plan.Manifest, plan.Branch)
	} else {
		a.out.Printf("  tag commit %.8s on %s\n", plan.Commit, plan.Branch)
	}
	if plan.Remote != "" {
		a.out.Printf("  push %s and %s to %s (%s)\n", plan.Branch, plan.Tag, plan.Remote, plan.RemoteURL)
	}
}

func (a *app) confirmRelease(tag string) error {
	if !a.canAsk() {
		return fault.New(fault.Usage, "there is no terminal to ask on, so nothing was published\nGo ahead with --yes.")
	}
	agreed := false
	if err := ask(huh.NewConfirm().Title("Publish " + console.Escape(tag) + "?").Value(&agreed)); err != nil || agreed {
		return err
	}
	return fault.New(fault.Refused, "nothing was published")
}
