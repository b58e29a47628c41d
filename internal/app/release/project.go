// Package release compares a toolkit with its last release, checks that it may be released, then tags and pushes it.
package release

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"toolkit/discover"
	"toolkit/internal/base/fault"
	"toolkit/internal/git"
)

// Project is a toolkit's place in its repository.
type Project struct {
	repo git.Repo
	// root is the toolkit's folder on disk, and folder the same within the repository, "." at the top.
	root, folder string
}

// Open finds the repository around a toolkit's folder.
func Open(root string) (*Project, error) {
	repo, err := git.Open(root)
	if errors.Is(err, git.ErrNotRepository) {
		return nil, fault.New(fault.Git, "a release is a Git tag, and this folder is not in a Git repository\n"+
			"Make one:\n  git init -b main && git add -A && git commit -m \"First commit\"")
	}
	if err != nil {
		return nil, err
	}
	top, topErr := filepath.EvalSymlinks(repo.Root())
	real, rootErr := filepath.EvalSymlinks(root)
	folder, err := filepath.Rel(top, real)
	return &Project{repo, root, filepath.ToSlash(folder)}, errors.Join(topErr, rootErr, err)
}

// Repo is the repository around the toolkit.
func (p *Project) Repo() git.Repo { return p.repo }

// ChooseRemote names the remote to publish to: the wanted one, else the branch's, else origin, else the only one.
func (p *Project) ChooseRemote(branch, wanted string) (string, error) {
	remotes, err := p.repo.Remotes()
	if err != nil {
		return "", err
	}
	if len(remotes) == 0 {
		return "", fault.New(fault.Git, "the repository has no remote to push to\nAdd one with: git remote add origin URL\n"+
			"Or tag only here, with publish --no-push.")
	}
	for _, usual := range []string{p.repo.Upstream(branch), "origin"} {
		if slices.Contains(remotes, usual) {
			wanted = cmp.Or(wanted, usual)
		}
	}
	if len(remotes) == 1 {
		wanted = cmp.Or(wanted, remotes[0])
	}
	if !slices.Contains(remotes, wanted) {
		return "", fault.New(fault.Usage, "there is no remote %s\nChoose one with --remote: %s",
			git.Address(cmp.Or(wanted, "origin")).Public(), strings.Join(remotes, ", "))
	}
	for _, address := range p.repo.PushAddresses(wanted) {
		err = cmp.Or(err, address.Check())
	}
	return wanted, err
}

func (p *Project) filesAt(commit string) *git.FS {
	return p.repo.Files(commit).In(p.folder, p.root)
}

// treeAt reads the toolkit at a commit, which errors call by name. It is empty if its folder did not exist yet.
func (p *Project) treeAt(commit, name string) (*discover.Tree, error) {
	var files fs.FS = p.filesAt(commit)
	if _, err := fs.Stat(files, "."); errors.Is(err, fs.ErrNotExist) {
		files = fstest.MapFS{}
	} else if err != nil {
		return nil, fault.New(fault.Git, "%s cannot be read: %v\nFetch it with: git fetch --tags", name, errors.Unwrap(err))
	}
	tree, err := discover.Load(files)
	if err != nil {
		return nil, fault.New(fault.Manifest, "the toolkit cannot be read as it was at %s: %v", name, err)
	}
	return tree, nil
}

// lastRelease is the newest release among a commit's ancestors, so that an older branch goes on from its own. If there
// is none, as after a rebase or in a shallow clone, it is the newest of all. It is nil before the first release.
func (p *Project) lastRelease(refs git.Refs, commit string) *git.Release {
	releases := refs.Releases(p.folder)
	if len(releases) == 0 {
		return nil
	}
	i := slices.IndexFunc(releases, func(release git.Release) bool { return p.repo.Contains(commit, release.Commit) })
	return &releases[max(i, 0)]
}
