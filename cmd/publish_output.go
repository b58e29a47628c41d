package cmd

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/app/release"
	"toolkit/internal/app/workspace"
	"toolkit/internal/base/console"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/shell"
	"toolkit/internal/ui/lintreport"
)

func (a *app) printRefusals(w *workspace.Workspace, plan *release.Plan) error {
	var names []string
	for _, refusal := range plan.Refusals {
		for _, finding := range refusal.Findings {
			finding.File = w.Show(finding.File)
			lintreport.PrintFinding(a.err, finding)
		}
		a.err.Styled(console.Red, "%s: ", refusal.Check)
		a.err.Printf("%s\n", refusal.Message)
		if refusal.Check != release.TagCheck {
			a.err.Styled(console.Dim, "%s\n", waiver(refusal.Check))
		}
		a.err.Printf("\n")
		names = append(names, refusal.Check)
	}
	return fault.New(fault.Refused, "nothing was published; these checks failed: %s",
		strings.Join(slices.Compact(names), ", "))
}

func (a *app) printPlan(plan *release.Plan) {
	if plan.Changes != nil {
		a.out.Styled(console.Bold, "Since %s\n", plan.Since)
		a.printChanges(plan.Changes, false)
		a.out.Printf("\n")
	}
	a.out.Styled(console.Bold, "Release %s\n", plan.Tag)
	for _, edit := range plan.Edits {
		a.out.Printf("  %s %s\n", edit.What, edit.File)
	}
	place := cmp.Or(plan.Branch, "the detached HEAD")
	pushed := strings.TrimPrefix(plan.PushedBranch+" and "+plan.Tag, " and ")
	switch {
	case plan.Proposal != "":
		a.out.Printf("  commit that on the branch %s, for a pull request\n", plan.Proposal)
		pushed = plan.Proposal
	case plan.MergedInto != "":
		a.out.Printf("  tag commit %.8s, which is on %s/%s with its version and changelog\n",
			plan.Base, plan.Remote, plan.MergedInto)
	case len(plan.Edits) > 0:
		a.out.Printf("  commit that on %s, and tag the commit\n", place)
	default:
		a.out.Printf("  tag commit %.8s on %s\n", plan.Base, place)
	}
	if plan.Remote != "" {
		a.out.Printf("  push %s to %s (%s)\n", pushed, plan.Remote, plan.RemoteURL)
	}
	for _, waived := range plan.Waived {
		cause, _, _ := strings.Cut(waived.Message, "\n")
		a.warn("the check %s is waived: %s", waived.Check, strings.TrimSuffix(cause, ":"))
	}
	for _, warning := range plan.Warnings {
		a.warn("%s", warning)
	}
}

func (a *app) printPublished(record *release.Record) {
	if record.Proposal != "" {
		a.printPrepared(record)
		return
	}
	if record.Remote == "" {
		a.out.Styled(console.Green, "Tagged %s", record.Tag)
		a.out.Printf("; push it with: git push --atomic origin %s\n", strings.TrimSpace(record.Branch+" "+record.Tag))
		return
	}
	a.out.Styled(console.Green, "Published %s to %s\n", record.Tag, record.Remote)
	for _, instruction := range record.Instructions {
		a.out.Printf("\n%s\n", instruction)
	}
}

func (a *app) printPrepared(record *release.Record) {
	a.out.Styled(console.Green, "Prepared %s on the branch %s", record.Tag, record.Proposal)
	if record.Remote == "" {
		a.out.Printf("; push it with: git push -u origin %s\n", shell.Quote(record.Proposal))
	} else {
		a.out.Printf(", and pushed that to %s\n", record.Remote)
	}
	a.out.Printf("\nOpen a pull request for it. When that is merged, pull the branch that it went into, and run there:\n"+
		"  toolkit publish %s\n", record.Version())
}
