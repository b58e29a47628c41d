package release

import (
	"context"
	"slices"

	"toolkit/discover"
	"toolkit/internal/app/contract"
	"toolkit/internal/base/fault"
	"toolkit/internal/git"
)

// Difference is what changed between two revisions. To is "" for the working tree.
type Difference struct {
	*contract.Report
	From string `json:"from"`
	To   string `json:"to"`
	// Next is the least version that the changes allow after From, or "".
	Next string `json:"next_version,omitempty"`
}

// Readers give the toolkits that Diff compares.
type Readers struct {
	WorkingTree func() (*discover.Tree, error)
	// Revision, if set, reads a revision from a copy on disk, where its code can run.
	Revision func(root, name string) (*discover.Tree, error)
}

// Diff compares two revisions. An empty from is the last release, and an empty to is the working tree.
func (p *Project) Diff(ctx context.Context, from, to string, read Readers) (*Difference, error) {
	refs, err := p.repo.Refs()
	if err != nil {
		return nil, err
	}
	if from == "" {
		last := p.lastRelease(refs, refs["HEAD"].Commit)
		if last == nil {
			return nil, fault.New(fault.Usage, "there is no release to compare with: no tag is named %sX.Y.Z\n"+
				"Name a revision, as in: toolkit diff HEAD\nIf this clone lacks its tags, get them with: git fetch --tags",
				git.TagPrefix(p.folder))
		}
		from = last.Tag
	}
	var before, after *discover.Tree
	if before, from, err = p.readRevision(ctx, refs, from, read); err != nil {
		return nil, err
	}
	if to == "" {
		after, err = read.WorkingTree()
	} else {
		after, to, err = p.readRevision(ctx, refs, to, read)
	}
	if err != nil {
		return nil, err
	}
	if len(before.Tools)+len(after.Tools)+len(after.Code.Gaps)+len(after.Code.Problems()) == 0 {
		return nil, fault.New(fault.Usage,
			"no tools found in %s, at either revision\nSee what could be one with: toolkit list", p.root)
	}
	d := &Difference{Report: p.compare(before, after), From: from, To: to}
	if version := git.TagVersion(from, p.folder); version != nil && d.Bump != contract.None && to == "" {
		d.Next = nextVersion(version, d.Bump).String()
	}
	return d, nil
}

// DiffLists compares two saved lists of tools. The secrets of the toolkit at root, if there is one, are hidden.
func DiffLists(root string, before, after *discover.Tree) *Difference {
	report := (&Project{root: root}).compare(before, after)
	return &Difference{Report: report, From: before.Code.Saved.Name, To: after.Code.Saved.Name}
}

// readRevision also gives the revision's full name, since 1.2.0 may stand for the tag geo/v1.2.0.
func (p *Project) readRevision(
	ctx context.Context, refs git.Refs, revision string, read Readers,
) (tree *discover.Tree, name string, err error) {
	var commit string
	tags := git.PossibleTags(revision, p.folder)
	if i := slices.IndexFunc(tags, refs.HasTag); i >= 0 {
		revision = tags[i]
		commit = refs["refs/tags/"+revision].Commit
	} else {
		commit = p.repo.Resolve(revision)
	}
	if commit == "" {
		return nil, "", fault.New(fault.Usage,
			"there is no revision %q here\nName a tag, a branch or a commit. If this clone lacks it: git fetch --tags", revision)
	}
	tree, err = p.treeAt(commit, revision)
	if err != nil || read.Revision == nil || len(tree.Tools)+len(tree.Code.Gaps) == 0 {
		return tree, revision, err
	}
	root, err := p.checkOut(ctx, commit, revision)
	if err == nil {
		tree, err = read.Revision(root, revision)
	}
	return tree, revision, err
}
