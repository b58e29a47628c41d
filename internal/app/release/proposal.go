package release

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/shell"
	"toolkit/internal/base/textfile"
	"toolkit/internal/git"
)

// A protected branch takes a release in two steps. The first proposes the version and the changelog on a branch for a
// pull request. The second finds them merged, and pushes only the tag. It goes by the files and not by the commit,
// which a squash or a rebase replaces.

// proposalPrefix and a tag name the branch of a pull request. It is not "release/", which is often protected too.
const proposalPrefix = "prepare/"

func (p *Plan) isProposal(branch string) bool {
	tag, hasPrefix := strings.CutPrefix(branch, proposalPrefix)
	return hasPrefix && git.TagVersion(tag, p.folder) != nil
}

// checkProposal fails if there is nothing to propose, or its branch is taken.
func (p *Plan) checkProposal() error {
	name := "refs/heads/" + p.Proposal
	switch {
	case p.Proposal == "":
		return nil
	case len(p.Edits) == 0:
		return fault.New(fault.Refused, "%s is prepared already\nOnce that is merged, release it with: toolkit publish %s",
			p.Tag, p.version)
	case p.Proposal == p.Branch:
		return nil
	case p.remoteRefs[name] != git.Ref{}:
		return fault.New(fault.Refused, "%s has the branch %s already\nMerge it, or delete it with: git push %s --delete %s",
			p.Remote, p.Proposal, shell.Quote(p.Remote), shell.Quote(p.Proposal))
	case p.refs[name] != git.Ref{}:
		return fault.New(fault.Refused, "the branch %s exists already\nPush it, or delete it with: git branch -D %s",
			p.Proposal, shell.Quote(p.Proposal))
	}
	return nil
}

// pushProposal keeps the branch if the push fails, since nothing is released by it.
func (p *Plan) pushProposal(ctx context.Context) error {
	if err := p.deleteRecord(); err != nil || p.Remote == "" {
		return err
	}
	if err := p.repo.Push(ctx, p.Remote, p.Proposal, ""); err != nil {
		return fault.New(fault.Git, "%v\n%s is prepared here, on the branch %s. Fix the cause above, then: git push -u %s %s",
			err, p.Tag, p.Proposal, shell.Quote(p.Remote), shell.Quote(p.Proposal))
	}
	return nil
}

// leaveProposal goes back to where an undone release started, and deletes the branch that was made for it.
func (p *Project) leaveProposal(r *Record) error {
	if r.Proposal == "" || r.Proposal == r.Branch || p.repo.Resolve("refs/heads/"+r.Proposal) != r.Base {
		return nil
	}
	if err := p.repo.Switch(r.Branch); err != nil {
		return err
	}
	return p.repo.DeleteBranch(r.Proposal)
}

// findPrepared gives a version that has a section in the changelog and no tag, or nil. It tries the one that is named,
// else the declared one. A project that takes its version from tags declares none, so there it is the newest section's.
func (p *Plan) findPrepared(declared *semver.Version, refs git.Refs) *semver.Version {
	changelog, _ := textfile.Read(p.tree.Code.Files, changelogName(p.root))
	named, _ := semver.StrictNewVersion(strings.TrimPrefix(p.request.Version, "v"))
	version := cmp.Or(named, declared, newestSection(changelog))
	if version == nil || refs.HasTag(git.TagPrefix(p.folder)+version.String()) {
		return nil
	}
	if !hasSection(changelog, version.String()) {
		return nil
	}
	return version
}

// askedVersion makes "publish minor" finish what "publish minor --prepare" began, and not count on from it.
func (p *Plan) askedVersion() string {
	bump := bumps[p.request.Version]
	if bump != nil && p.preparedOn != "" && p.last != nil && p.prepared.Equal(new(bump(*p.last))) {
		return p.prepared.String()
	}
	return p.request.Version
}

// findMerged names the remote's branch that has HEAD, if a version is prepared there. It is "" if none.
func (p *Plan) findMerged(ctx context.Context) string {
	if p.prepared == nil {
		return ""
	}
	for _, branch := range p.releaseBranches() {
		p.fetch(ctx, "refs/heads/"+branch)
		if slices.ContainsFunc(p.destinations, func(d destination) bool { return p.hasHead(d, branch) }) {
			return branch
		}
	}
	return ""
}

func (p *Plan) hasHead(d destination, branch string) bool {
	return d.tip(branch) != "" && p.repo.Contains(d.tip(branch), p.Base)
}

// releaseBranches are those that HEAD may be released from. For a detached one that is only the remote's default,
// since any other may be that of a pull request which is still open.
func (p *Plan) releaseBranches() (branches []string) {
	if p.Branch != "" {
		return []string{p.Branch}
	}
	head, hasHead := p.remoteRefs["HEAD"]
	for name, ref := range p.remoteRefs {
		branch, isBranch := strings.CutPrefix(name, "refs/heads/")
		// Not every server says which branch is its default.
		isDefault := ref == head || !hasHead && (branch == "main" || branch == "master")
		if isBranch && isDefault {
			branches = append(branches, branch)
		}
	}
	// Another branch may be at the same commit.
	if slices.Contains(branches, "main") {
		return []string{"main"}
	}
	return slices.Sorted(slices.Values(branches))
}
