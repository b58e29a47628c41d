package release

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"path/filepath"

	"github.com/Masterminds/semver/v3"

	"toolkit/discover"
	"toolkit/internal/app/contract"
	"toolkit/internal/base/fault"
	"toolkit/internal/git"
)

// Request is what the user asked for.
type Request struct {
	Tree *discover.Tree
	// Version is "", major, minor, patch or X.Y.Z.
	Version string
	Remote  string
	NoPush  bool
	// Propose puts the version and the changelog on a branch for a pull request, and makes no tag.
	Propose bool
	// Skip names the checks that are waived.
	Skip []string
	// Python is the value of --python, for the build of a package. Progress is told what takes long there.
	Python   string
	Progress io.Writer
	// Test runs the toolkit's cases, if it has any, and counts those that failed.
	Test func(context.Context) (failed int, err error)
}

// Plan is a release that has been checked. It may be published if it has no Refusals.
type Plan struct {
	*Record
	// Since is the tag of the last release, and Changes what changed since. Both are empty for a first release.
	Since   string
	Changes *contract.Report
	// RemoteURL names every URL that is pushed to, without credentials.
	RemoteURL string
	Refusals  []Refusal
	// Waived are the checks that would have refused it.
	Waived   []Refusal
	Warnings []string
	// MergedInto is the remote's branch that has the version and the changelog already, or "".
	MergedInto string

	*Project
	request Request
	// tree is the toolkit to release, and before that of the last release, or nil.
	tree, before *discover.Tree
	// last is the version of the last release, or nil.
	version, last  *semver.Version
	isChosenByUser bool
	// prepared is a version that has a section in the changelog and no tag, or nil.
	prepared *semver.Version
	// preparedOn is the remote's branch that has HEAD with that version, or "".
	preparedOn string
	// remoteRefs joins those of the destinations. Both are nil if the remote was not asked, or did not answer.
	refs, remoteRefs git.Refs
	destinations     []destination
	// notes are the changelog's section for the release.
	notes string
	// compareErr is why the last release could not be compared, or nil.
	compareErr error
}

// Prepare makes a plan, and changes nothing.
func (p *Project) Prepare(ctx context.Context, request Request) (plan *Plan, err error) {
	if err := checkSkipNames(request.Skip); err != nil {
		return nil, err
	}
	if !p.repo.HasIdentity() {
		return nil, fault.New(fault.Git,
			"Git has no identity to put on the tag\nTell it who you are, then publish again:\n%s", git.IdentityCommands)
	}
	plan = &Plan{Record: &Record{Format: recordFormat}, Project: p, request: request, tree: request.Tree}
	if err := cmp.Or(p.repo.CheckSigning(), plan.readRepository()); err != nil {
		return nil, err
	}
	// An unreachable remote is reported last, so that the checks work offline.
	unreachable := plan.readRemote(ctx)
	if err := plan.chooseVersion(ctx); err != nil {
		return nil, err
	}
	// So is a file that cannot be edited, since a check may name the reason.
	uneditable := plan.planEdits()
	if err := plan.check(ctx, unreachable == nil); err != nil || len(plan.Refusals) > 0 {
		return plan, err
	}
	if err := cmp.Or(unreachable, uneditable, plan.checkProposal(), plan.checkEditable()); err != nil {
		return nil, err
	}
	plan.describeDelivery()
	return plan, nil
}

func (p *Plan) readRepository() (err error) {
	if p.refs, err = p.repo.Refs(); err != nil {
		return err
	}
	p.Base = p.refs["HEAD"].Commit
	switch {
	case p.Base == "":
		return fault.New(fault.Refused,
			"the repository has no commit yet\nMake one: git add -A && git commit -m \"First commit\"")
	case p.repo.IsMerging():
		return fault.New(fault.Refused,
			"a merge is in progress\nFinish it with git commit, or undo it with git merge --abort.")
	case p.skips(cleanCheck):
		// What is not committed is not released, so it is not what is judged.
		if p.tree, err = p.treeAt(p.Base, "HEAD"); err != nil {
			return err
		}
	}
	p.Branch, err = p.repo.Branch()
	p.PushedBranch = p.Branch
	return err
}

// chooseVersion sets the version and the tag. It counts the remote's tags too, which a clone may lack.
func (p *Plan) chooseVersion(ctx context.Context) (err error) {
	refs := git.Refs{}
	maps.Copy(refs, p.remoteRefs)
	maps.Copy(refs, p.refs)
	declared, _ := semver.NewVersion(cmp.Or(p.tree.Version, projectVersion(p.tree.Code.Files)))
	p.prepared = p.findPrepared(declared, refs)
	p.preparedOn = p.findMerged(ctx)
	bump := contract.None
	if last := p.lastRelease(refs, p.Base); last != nil {
		p.Since, p.last = last.Tag, last.Version
		p.compareErr = p.compareWith(ctx, *last)
		if p.compareErr == nil {
			bump = p.Changes.Bump
		}
	}
	if declared == nil && p.last != nil && p.request.Version == "" {
		declared = p.prepared
	}
	prefix := git.TagPrefix(p.folder)
	// A pre-release that is published already is followed by its final version.
	isPublishedPrerelease := declared != nil && declared.Prerelease() != "" && refs.HasTag(prefix+declared.String())
	if isPublishedPrerelease && p.last != nil && p.request.Version == "" {
		declared = new(declared.IncPatch())
	}
	if p.version, err = chooseVersion(p.askedVersion(), declared, p.last, bump); err != nil {
		return err
	}
	p.isChosenByUser = p.request.Version != "" || declared != nil && declared.Equal(p.version)
	p.Tag = prefix + p.version.String()
	p.Title = cmp.Or(p.tree.Name, filepath.Base(p.root)) + " " + p.version.String()
	if all := refs.Releases(p.folder); len(all) > 0 && all[0].GreaterThan(p.version) {
		p.Warnings = append(p.Warnings, fmt.Sprintf("%s is older than the existing %s", p.Tag, all[0].Tag))
	}
	if p.preparedOn != "" && !p.prepared.Equal(p.version) {
		p.Warnings = append(p.Warnings,
			fmt.Sprintf("the changelog has a section for %s, which was never tagged, and this is %s", p.prepared, p.version))
	}
	if p.request.Propose {
		p.Proposal = proposalPrefix + p.Tag
	}
	return nil
}

func (p *Plan) compareWith(ctx context.Context, last git.Release) error {
	// A prepared release is often published from the shallow clone of a CI job.
	if p.prepared != nil {
		p.fetch(ctx, "refs/tags/"+last.Tag)
	}
	if p.repo.Resolve(last.Commit) == "" {
		return fmt.Errorf("this clone does not have %s\nGet it with: git fetch --tags %s", last.Tag, p.Remote)
	}
	before, err := p.treeAt(last.Commit, last.Tag)
	if err == nil {
		p.before, p.Changes = before, p.compare(before, p.tree)
	}
	return err
}
