package release

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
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
	// Skip names the checks that are waived.
	Skip []string
	// Test runs the toolkit's cases, if it has any, and counts those that failed.
	Test func(context.Context) (failed int, err error)
}

// Plan is a release that has been checked. It may be published if it has no Refusals.
type Plan struct {
	*Record
	// Since is the tag of the last release, and Changes what changed since. Both are empty for a first release.
	Since   string
	Changes *contract.Report
	// RemoteURL has no credentials.
	RemoteURL string
	Refusals  []Refusal
	// Waived are the checks that would have refused it.
	Waived   []Refusal
	Warnings []string

	*Project
	request Request
	// tree is the toolkit to release, and before the files of the last release, or nil.
	tree   *discover.Tree
	before fs.FS
	// last is the version of the last release, or nil.
	version, last  *semver.Version
	isChosenByUser bool
	// remoteRefs is nil if the remote was not asked, or did not answer.
	refs, remoteRefs git.Refs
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
	if err := plan.chooseVersion(); err != nil {
		return nil, err
	}
	if err := plan.check(ctx, unreachable == nil); err != nil || len(plan.Refusals) > 0 {
		return plan, err
	}
	if err := cmp.Or(unreachable, plan.planEdits()); err != nil {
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

func (p *Plan) readRemote(ctx context.Context) error {
	if p.request.NoPush {
		return nil
	}
	var err error
	if p.Remote, err = p.ChooseRemote(p.Branch, p.request.Remote); err != nil {
		return err
	}
	p.RemoteURL = p.repo.PushAddress(p.Remote).Public()
	if p.remoteRefs, err = p.repo.RemoteRefs(ctx, p.Remote); err != nil {
		return fault.New(fault.Git, "cannot reach %s (%s): %v\nCheck the URL and your access to it; nothing was changed.",
			p.Remote, p.RemoteURL, err)
	}
	return nil
}

// chooseVersion sets the version and the tag. It counts the remote's tags too, which a clone may lack.
func (p *Plan) chooseVersion() (err error) {
	refs := git.Refs{}
	maps.Copy(refs, p.remoteRefs)
	maps.Copy(refs, p.refs)
	bump := contract.None
	if last := p.lastRelease(refs, p.Base); last != nil {
		p.Since, p.last = last.Tag, last.Version
		p.compareErr = p.compareWith(*last)
		if p.compareErr == nil {
			bump = p.Changes.Bump
		}
	}
	prefix := git.TagPrefix(p.folder)
	declared, _ := semver.NewVersion(cmp.Or(p.tree.Version, projectVersion(p.tree.Code.Files)))
	// A pre-release that is published already is followed by its final version.
	isPublishedPrerelease := declared != nil && declared.Prerelease() != "" && refs.HasTag(prefix+declared.String())
	if isPublishedPrerelease && p.last != nil && p.request.Version == "" {
		declared = new(declared.IncPatch())
	}
	if p.version, err = chooseVersion(p.request.Version, declared, p.last, bump); err != nil {
		return err
	}
	p.isChosenByUser = p.request.Version != "" || declared != nil && declared.Equal(p.version)
	p.Tag = prefix + p.version.String()
	p.Title = cmp.Or(p.tree.Name, filepath.Base(p.root)) + " " + p.version.String()
	if all := refs.Releases(p.folder); len(all) > 0 && all[0].GreaterThan(p.version) {
		p.Warnings = append(p.Warnings, fmt.Sprintf("%s is older than the existing %s", p.Tag, all[0].Tag))
	}
	return nil
}

func (p *Plan) compareWith(last git.Release) error {
	if p.repo.Resolve(last.Commit) == "" {
		return fmt.Errorf("this clone does not have %s\nGet it with: git fetch --tags %s", last.Tag, p.Remote)
	}
	before, err := p.treeAt(last.Commit, last.Tag)
	if err == nil {
		p.before, p.Changes = before.Code.Files, p.compare(before, p.tree)
	}
	return err
}
