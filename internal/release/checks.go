package release

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"toolkit/internal/fault"
	"toolkit/internal/gitrepo"
	"toolkit/internal/yamledit"
)

const newerAdvice = "Release a newer version: toolkit publish patch (or minor, major, X.Y.Z)"

func (p *Plan) checkRepository(tags, sources []string) (err error) {
	if !p.repo.HasIdentity() {
		return fault.New(fault.Git, "Git has no identity to put on the tag\nTell it who you are, then publish again:\n%s", gitrepo.IdentityCommands)
	}
	if p.Commit, p.Branch, err = p.cleanHead(); err != nil {
		return err
	}
	ignored, err := p.repo.Untracked(sources)
	if err != nil {
		return err
	}
	if len(ignored) > 0 {
		return fault.New(fault.Refused, "Git ignores these files, so the release would not have them:%s\n"+
			"Add them with git add --force, commit, then publish again.", indented(ignored))
	}
	if slices.Contains(tags, p.Tag) {
		return fault.New(fault.Refused, "the tag %s already exists here, and a tag is never moved\n%s\n"+
			"Or, if it was never pushed: git push --atomic REMOTE %s %[1]s", p.Tag, newerAdvice, p.Branch)
	}
	if p.Manifest != "" {
		_, err = p.manifestWith(p.Version)
	}
	return err
}

// cleanHead returns the commit and branch, provided that they are all there is to release.
func (p *Plan) cleanHead() (commit, branch string, err error) {
	changes, changesErr := p.repo.Changes()
	commit, commitErr := p.repo.Head()
	branch, branchErr := p.repo.Branch()
	switch err = cmp.Or(changesErr, commitErr, branchErr); {
	case err != nil:
	case len(changes) > 0:
		err = fault.New(fault.Refused, "the working tree is dirty, and the tag would leave out these uncommitted changes:%s\n"+
			"Commit or stash them, then publish again.", indented(changes))
	case p.repo.Merging():
		err = fault.New(fault.Refused, "a merge is in progress\nFinish it with git commit, or undo it with git merge --abort.")
	case commit == "" || branch == "":
		err = fault.New(fault.Refused, "HEAD is not a commit on a branch\nSwitch to the branch to release, as in: git switch main")
	}
	return commit, branch, err
}

func indented(files []string) string {
	if len(files) > 10 {
		files = append(files[:10:10], "...")
	}
	return "\n  " + strings.Join(files, "\n  ")
}

func (p *Plan) manifestPath() string { return filepath.Join(p.repo.Root(), p.Manifest) }

// manifestWith returns the manifest as it is now, but for its version.
func (p *Plan) manifestWith(version string) ([]byte, error) {
	current, err := os.ReadFile(p.manifestPath())
	if err != nil {
		return nil, err
	}
	edited, err := yamledit.Replace(current, "version", version)
	if err != nil {
		return nil, fault.New(fault.Manifest, "%s: %v\nSet version: %s there yourself, and commit it.", p.Manifest, err, version)
	}
	return edited, nil
}

func (p *Plan) checkRemote(ctx context.Context, asked string) error {
	remotes, err := p.repo.Remotes()
	if err != nil {
		return err
	}
	if len(remotes) == 0 {
		return fault.New(fault.Git, "the repository has no remote to push to\nAdd one with: git remote add origin URL\nOr tag only here, with --no-push.")
	}
	p.Remote = asked
	for _, usual := range []string{p.repo.Upstream(p.Branch), "origin"} {
		if slices.Contains(remotes, usual) {
			p.Remote = cmp.Or(p.Remote, usual)
		}
	}
	if len(remotes) == 1 {
		p.Remote = cmp.Or(p.Remote, remotes[0])
	}
	if !slices.Contains(remotes, p.Remote) {
		return fault.New(fault.Usage, "there is no remote %s\nChoose one with --remote: %s", cmp.Or(asked, "origin"), strings.Join(remotes, ", "))
	}
	p.RemoteURL = p.repo.PushURL(p.Remote)
	object, err := p.repo.RemoteTag(ctx, p.Remote, p.Tag)
	if err != nil {
		return fault.New(fault.Git, "cannot reach %s (%s): %v\nCheck the URL and your access to it; nothing was changed.", p.Remote, p.RemoteURL, err)
	}
	if object != "" {
		return fault.New(fault.Refused, "the tag %s already exists on %s, and a tag is never moved\n%s", p.Tag, p.Remote, newerAdvice)
	}
	return nil
}
