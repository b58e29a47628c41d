package release

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"toolkit/internal/app/contract"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/words"
	"toolkit/validate"
)

// Refusal is a check that failed. Its message names the cause and the next step.
type Refusal struct {
	Check, Message string
	// Findings are lint's, with paths within the toolkit.
	Findings []validate.Finding
}

const (
	cleanCheck   = "clean"
	behindCheck  = "behind"
	packageCheck = "package"
	testsCheck   = "tests"
	// TagCheck is the one that cannot be waived.
	TagCheck = "tag"
)

// Checks names those that can be waived.
var Checks = []string{
	cleanCheck, "branch", "host-branch", behindCheck, "lint", "secrets", "bump", "evals", "lock", packageCheck, testsCheck,
}

func checkSkipNames(skipped []string) error {
	for _, name := range skipped {
		if name == TagCheck {
			return fault.New(fault.Usage,
				"the check %q cannot be waived, since a tag is never moved\nRelease a newer version.", name)
		}
		if !slices.Contains(Checks, name) {
			return fault.New(fault.Usage, "there is no check %q; --skip takes one of: %s", name, strings.Join(Checks, ", "))
		}
	}
	return nil
}

func (p *Plan) skips(check string) bool { return slices.Contains(p.request.Skip, check) }

// refuse records a failed check, as waived if the user skips it.
func (p *Plan) refuse(check string, findings []validate.Finding, format string, args ...any) {
	refusal := Refusal{Check: check, Message: fmt.Sprintf(format, args...), Findings: findings}
	if p.skips(check) {
		p.Waived = append(p.Waived, refusal)
	} else {
		p.Refusals = append(p.Refusals, refusal)
	}
}

// check runs every check, so that all that is wrong is reported at once. The build and the cases run the toolkit's
// code, so they run only if the rest passes and the remote can be reached.
func (p *Plan) check(ctx context.Context, remoteIsReachable bool) error {
	if err := p.checkClean(); err != nil {
		return err
	}
	p.checkBranch()
	if err := p.checkLint(); err != nil {
		return err
	}
	p.checkBump()
	p.checkEvals()
	// If the comparison failed, the tag is the last release's only because no version could be picked.
	if p.compareErr == nil || p.Tag != p.Since || p.skips("bump") {
		p.checkTag()
	}
	if len(p.Refusals) > 0 || !remoteIsReachable {
		return nil
	}
	if err := p.checkPackage(ctx); err != nil {
		return err
	}
	if p.skips(testsCheck) {
		p.refuse(testsCheck, nil, "the cases were not run")
		return nil
	}
	failed, err := p.request.Test(ctx)
	if failed > 0 {
		p.refuse(testsCheck, nil, "%s failed\nMend what is shown above. Run them with: toolkit test --no-faults",
			words.Count(failed, "test"))
	}
	return err
}

func (p *Plan) checkClean() error {
	changes, err := p.repo.Changes()
	if len(changes) > 0 {
		p.refuse(cleanCheck, nil, "the working tree is dirty, and the tag would leave out these uncommitted changes:%s\n"+
			"Commit or stash them.", indented(changes))
	}
	if err != nil || len(changes) > 0 {
		return err
	}
	sources := slices.Sorted(maps.Keys(p.tree.Code.Loaded))
	if p.tree.Manifest != nil {
		sources = append(sources, p.tree.Manifest.File)
	}
	committed := p.filesAt(p.Base)
	var missing []string
	for _, file := range sources {
		if _, err := committed.Stat(file); err != nil {
			missing = append(missing, path.Join(p.folder, file))
		}
	}
	if len(missing) > 0 {
		p.refuse(cleanCheck, nil,
			"Git ignores these files, or they are in a submodule or behind a link, so the release would not have them:%s\n"+
				"Add them with git add --force, and commit.", indented(missing))
	}
	return nil
}

func indented(lines []string) string {
	if len(lines) > 10 {
		lines = append(lines[:10:10], fmt.Sprintf("and %d more", len(lines)-10))
	}
	return "\n  " + strings.Join(lines, "\n  ")
}

func (p *Plan) checkBranch() {
	isBehind := p.isBehind(cmp.Or(p.MergedInto, p.Branch))
	switch {
	case p.Proposal != "":
	case p.Branch == "" && p.MergedInto == "":
		p.refuse("branch", nil, "HEAD is not on a branch\nSwitch to the branch to release, as in: git switch main")
	case p.isProposal(p.Branch):
		p.refuse("branch", nil, "%s is the branch of a pull request\n"+
			"Merge it, pull the branch that it went into, and publish from there.", p.Branch)
	}
	// The remote would refuse a branch that is behind, so a waiver can only mean the tag alone.
	lacksHead := func(d destination) bool { return !p.hasHead(d, p.Branch) }
	if isBehind || p.MergedInto != "" && !slices.ContainsFunc(p.destinations, lacksHead) {
		p.PushedBranch = ""
	}
	if isBehind && p.MergedInto != "" {
		p.Warnings = append(p.Warnings,
			fmt.Sprintf("%s has later commits on %s, which are not in this release", p.Remote, p.MergedInto))
	} else if isBehind {
		p.refuse(behindCheck, nil, "%s is behind %s, which has commits that it lacks\n"+
			"Bring them in with: git pull --rebase %[2]s %[1]s", p.Branch, p.Remote)
	}
	for _, f := range p.tree.Code.DeliveredTo() {
		only := f.Delivery.Branch
		isDelivered := only == "" || only == p.PushedBranch || only == p.MergedInto || p.Proposal != ""
		if !isDelivered && (only != p.Branch || p.skips(behindCheck)) {
			p.refuse("host-branch", nil,
				"%s downloads only the branch %s, and never a tag, so its users would not get this release\n"+
					"Publish from a %[2]s that is up to date. To rename this branch: git branch -m %[2]s", f.Title, only)
		}
	}
}

func (p *Plan) checkLint() error {
	report, err := validate.Lint(p.tree, validate.Options{})
	if err != nil {
		return err
	}
	failures := slices.DeleteFunc(slices.Clone(report.Findings),
		func(f validate.Finding) bool { return f.Severity != validate.Error })
	if len(failures) > 0 {
		p.refuse("lint", failures, "the toolkit has %s\nMend what is shown above, and commit.",
			words.Count(len(failures), "lint error"))
	}
	return p.checkSecrets()
}

func (p *Plan) checkBump() {
	own, err := semver.NewVersion(projectVersion(p.tree.Code.Files))
	if err == nil && own.GreaterThan(p.version) && own.String() != p.tree.Version {
		p.refuse("bump", nil, "pyproject.toml has the version %s, which this would lower to %s\n"+
			"Name a version that is at least that.", own, p.version)
	}
	if p.compareErr != nil {
		p.refuse("bump", nil, "the changes since the last release are not known: %v", p.compareErr)
	}
	if p.Changes == nil {
		return
	}
	reasons := p.Changes.Headlines(p.Changes.Bump)
	demanded := nextVersion(p.last, p.Changes.Bump)
	if len(reasons) > 0 && !reaches(p.version, demanded) {
		p.refuse("bump", nil, "the changes since %s call for %s at least, not %s:%s\n"+
			"Publish with no version, and it is picked for you. See: toolkit diff",
			p.Since, demanded, p.version, indented(reasons))
	}
	reasons = p.Changes.PossibleBreaks()
	if len(reasons) > 0 && !p.isChosenByUser && !reaches(p.version, nextVersion(p.last, contract.Major)) {
		p.refuse("bump", nil, "no version can be picked, since code changed behind what is unresolved:%s\n"+
			"Judge it yourself, and name one, as in: toolkit publish %s", indented(reasons), max(p.Changes.Bump, contract.Patch))
	}
}

func (p *Plan) checkTag() {
	lead, advice := "", "Release a newer version: toolkit publish patch (or minor, major, X.Y.Z)"
	if p.Tag == p.Since && p.Changes != nil && p.Changes.Bump == contract.None {
		lead, advice = "no tool has changed since the last release: ", "To release all the same: toolkit publish patch"
	}
	isHere, isThere := p.refs.HasTag(p.Tag), p.remoteRefs.HasTag(p.Tag)
	if isHere && !isThere && p.remoteRefs != nil {
		advice += fmt.Sprintf("\nIt was never pushed. To push it: git push --atomic %s %s %s", p.Remote, p.Branch, p.Tag)
	}
	const taken = "%sthe tag %s already exists %s, and a tag is never moved\n%s"
	if isHere {
		p.refuse(TagCheck, nil, taken, lead, p.Tag, "here", advice)
	} else if isThere {
		p.refuse(TagCheck, nil, taken, lead, p.Tag, "on "+p.Remote, advice)
	}
}
