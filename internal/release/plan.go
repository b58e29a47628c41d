// Package release checks that a toolkit may be released, then tags and pushes it.
package release

import (
	"cmp"
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"toolkit/internal/fault"
	"toolkit/internal/gitrepo"
	"toolkit/spec"
)

// Request is what the user asked for.
type Request struct {
	// Root is the toolkit's folder.
	Root    string
	Toolkit *spec.Toolkit
	// Version is "", major, minor, patch or X.Y.Z.
	Version string
	Remote  string
	NoPush  bool
}

// Plan is a release that has passed its checks.
type Plan struct {
	Version, Tag, Branch, Commit string
	// Remote is empty when nothing is pushed.
	Remote, RemoteURL string
	// Manifest is the file whose version must change first, relative to the repository, or "".
	Manifest string

	repo    gitrepo.Repo
	message string
}

// Prepare makes a plan, and changes nothing.
func Prepare(ctx context.Context, request Request) (*Plan, error) {
	version, err := chooseVersion(request.Toolkit.Version, request.Version)
	if err != nil {
		return nil, err
	}
	repo, err := gitrepo.Open(request.Root)
	if errors.Is(err, gitrepo.ErrNotRepository) {
		return nil, fault.New(fault.Git, "a release is a Git tag, and this folder is not in a Git repository\n"+
			"Make one:\n  git init -b main && git add -A && git commit -m \"First commit\"")
	} else if err != nil {
		return nil, err
	}
	folder, err := folderIn(repo, request.Root)
	if err != nil {
		return nil, err
	}
	plan := &Plan{Version: version.String(), Tag: path.Join(strings.ReplaceAll(folder, " ", "-"), "v"+version.String()), repo: repo}
	plan.message = cmp.Or(request.Toolkit.Name, filepath.Base(request.Root)) + " " + plan.Version
	if current, err := semver.NewVersion(request.Toolkit.Version); err == nil && current.String() != plan.Version {
		plan.Manifest = path.Join(folder, request.Toolkit.Manifest.File)
	}
	if err := plan.checkRepository(); err != nil {
		return nil, err
	}
	if request.NoPush {
		return plan, nil
	}
	return plan, plan.checkRemote(ctx, request.Remote)
}

func chooseVersion(declared, asked string) (*semver.Version, error) {
	current, _ := semver.NewVersion(declared)
	bump, isBump := map[string]func(semver.Version) semver.Version{
		"":      func(v semver.Version) semver.Version { return v },
		"major": semver.Version.IncMajor, "minor": semver.Version.IncMinor, "patch": semver.Version.IncPatch,
	}[asked]
	if !isBump {
		version, err := semver.StrictNewVersion(strings.TrimPrefix(asked, "v"))
		if err != nil {
			return nil, fault.New(fault.Usage, "%q is not a version\nGive major, minor, patch, or three numbers such as 1.2.0.", asked)
		}
		return version, nil
	}
	if current == nil {
		return nil, fault.New(fault.Usage, "the toolkit declares no version\nName one, as in: toolkit publish 0.1.0")
	}
	version := bump(*current)
	return &version, nil
}

// folderIn gives the toolkit's place in its repository, "." at the top.
func folderIn(repo gitrepo.Repo, root string) (string, error) {
	top, topErr := filepath.EvalSymlinks(repo.Root())
	root, rootErr := filepath.EvalSymlinks(root)
	folder, err := filepath.Rel(top, root)
	return filepath.ToSlash(folder), errors.Join(topErr, rootErr, err)
}

func (p *Plan) checkRepository() (err error) {
	if !p.repo.HasIdentity() {
		return fault.New(fault.Git, "Git has no identity to put on the tag\nTell it who you are, then publish again:\n%s", gitrepo.IdentityCommands)
	}
	changes, err := p.repo.Changes()
	if err != nil {
		return err
	}
	if len(changes) > 0 {
		if len(changes) > 10 {
			changes = append(changes[:10], "...")
		}
		return fault.New(fault.Refused, "the working tree is not clean, and the tag would leave out these uncommitted changes:\n  %s\n"+
			"Commit or stash them, then publish again.", strings.Join(changes, "\n  "))
	}
	if p.Commit, err = p.repo.Head(); err != nil {
		return err
	}
	if p.Branch, err = p.repo.Branch(); err != nil {
		return err
	}
	if p.Commit == "" || p.Branch == "" {
		return fault.New(fault.Refused, "HEAD is not a commit on a branch\nSwitch to the branch to release, as in: git switch main")
	}
	if p.repo.HasTag(p.Tag) {
		return p.tagTaken("here")
	}
	return nil
}

func (p *Plan) tagTaken(where string) error {
	return fault.New(fault.Refused, "the tag %s already exists %s, and a published tag is never moved\n"+
		"Release a newer version: toolkit publish patch (or minor, major, X.Y.Z)", p.Tag, where)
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
		return fault.New(fault.Usage, "choose the remote to push to with --remote; the remotes are: %s", strings.Join(remotes, ", "))
	}
	p.RemoteURL = p.repo.PushURL(p.Remote)
	object, err := p.repo.RemoteTag(ctx, p.Remote, p.Tag)
	if err != nil {
		return fault.New(fault.Git, "cannot reach %s (%s): %v\nCheck the URL and your access to it; nothing was changed.", p.Remote, p.RemoteURL, err)
	}
	if object != "" {
		return p.tagTaken("on " + p.Remote)
	}
	return nil
}
