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
	"toolkit/internal/app/contract"
	"toolkit/internal/base/fault"
	"toolkit/internal/git/gitrepo"
	"toolkit/internal/git/gittree"
	"toolkit/internal/git/versions"
)

// Project is a toolkit's place in its repository.
type Project struct {
	repo gitrepo.Repo
	// root is the toolkit's folder on disk, and folder the same within the repository, "." at the top.
	root, folder string
}

// Open finds the repository around a toolkit's folder.
func Open(root string) (*Project, error) {
	repo, err := gitrepo.Open(root)
	if errors.Is(err, gitrepo.ErrNotRepository) {
		return nil, fault.New(fault.Git, "a release is a Git tag, and this folder is not in a Git repository\n"+
			"Make one:\n  git init -b main && git add -A && git commit -m \"First commit\"")
	} else if err != nil {
		return nil, err
	}
	top, topErr := filepath.EvalSymlinks(repo.Root())
	real, rootErr := filepath.EvalSymlinks(root)
	folder, err := filepath.Rel(top, real)
	return &Project{repo, root, filepath.ToSlash(folder)}, errors.Join(topErr, rootErr, err)
}

// Repo is the repository around the toolkit.
func (p *Project) Repo() gitrepo.Repo { return p.repo }

// ChooseRemote names the remote that a branch is published to, which is the wanted one unless that is "".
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
			gitrepo.Address(cmp.Or(wanted, "origin")).Public(), strings.Join(remotes, ", "))
	}
	return wanted, p.repo.PushAddress(wanted).Check()
}

func (p *Project) filesAt(commit string) *gittree.Files {
	return p.repo.Files(commit).In(p.folder, p.root)
}

// treeAt has no tools for a commit from before the toolkit's folder was made.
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

// lastRelease is the newest that a commit was made from, so an older line of work goes on from its own.
// If there is none, as after a rebase or in a shallow clone, it is the newest of all. It is nil before the first.
func (p *Project) lastRelease(tags map[string]string, commit string) *versions.Release {
	releases := versions.Releases(tags, p.folder)
	for i, release := range releases {
		if p.repo.Contains(commit, release.Commit) {
			return &releases[i]
		}
	}
	if len(releases) == 0 {
		return nil
	}
	return &releases[0]
}

// Difference is what changed between two revisions. To is "" for the working tree.
type Difference struct {
	*contract.Report
	From string `json:"from"`
	To   string `json:"to"`
	// Next is the least version that the changes allow after From, or "".
	Next string `json:"next_version,omitempty"`
}

// Compare takes "" for the last release, and for the working tree, which only then is read.
func (p *Project) Compare(from, to string, working func() (*discover.Tree, error)) (*Difference, error) {
	refs, err := p.repo.Refs()
	if err != nil {
		return nil, err
	}
	if last := p.lastRelease(refs.Tags(), refs["HEAD"].Commit); from == "" && last == nil {
		return nil, fault.New(fault.Usage, "there is no release to compare with: no tag is named %sX.Y.Z\n"+
			"Name a revision, as in: toolkit diff HEAD\nIf this clone lacks its tags, get them with: git fetch --tags",
			versions.Prefix(p.folder))
	} else if from == "" {
		from = last.Tag
	}
	var trees [2]*discover.Tree
	names := [2]string{from, to}
	for i, name := range names {
		var commit string
		if name == "" {
			trees[i], err = working()
		} else if names[i], commit = p.resolve(refs, name); commit == "" {
			err = fault.New(fault.Usage,
				"there is no revision %q here\nName a tag, a branch or a commit. If this clone lacks it: git fetch --tags", name)
		} else {
			trees[i], err = p.treeAt(commit, names[i])
		}
		if err != nil {
			return nil, err
		}
	}
	if len(trees[0].Tools)+len(trees[1].Tools)+len(trees[1].Code.Problems()) == 0 {
		return nil,
			fault.New(fault.Usage, "no tools found in %s, at either revision\nSee what could be one with: toolkit list", p.root)
	}
	d := &Difference{Report: contract.Compare(trees[0], trees[1]), From: names[0], To: names[1]}
	base := versions.Releases(map[string]string{d.From: ""}, p.folder)
	if base != nil && d.Bump != contract.None && to == "" {
		d.Next = least(base[0].Version, d.Bump).String()
	}
	return d, nil
}

func (p *Project) resolve(refs gitrepo.Refs, revision string) (name, commit string) {
	for _, tag := range versions.Spellings(revision, p.folder) {
		if ref, isTag := refs["refs/tags/"+tag]; isTag {
			return tag, ref.Commit
		}
	}
	return revision, p.repo.Resolve(revision)
}
