package release

import (
	"cmp"
	"context"
	"slices"
	"strings"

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

// Diff compares two revisions. An empty from is the last release, and an empty to is the working tree. With no to, from
// may be one of Git's ranges.
func (p *Project) Diff(ctx context.Context, from, to string, read Readers) (*Difference, error) {
	refs, err := p.repo.Refs()
	if err == nil && to == "" {
		from, to, err = p.splitRange(refs, from)
	}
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

// splitRange reads A..B and A...B as git diff does. The second starts where B branched off from A.
func (p *Project) splitRange(refs git.Refs, revisions string) (from, to string, err error) {
	from, to, isRange := strings.Cut(revisions, "..")
	if !isRange {
		return revisions, "", nil
	}
	to, isFromBase := strings.CutPrefix(to, ".")
	from, to = cmp.Or(from, "HEAD"), cmp.Or(to, "HEAD")
	if !isFromBase {
		return from, to, nil
	}
	one, _, oneErr := p.resolve(refs, from)
	other, _, otherErr := p.resolve(refs, to)
	if err := cmp.Or(oneErr, otherErr); err != nil {
		return "", "", err
	}
	base := p.repo.MergeBase(one, other)
	if base == "" {
		return "", "", fault.New(fault.Usage, "%s and %s have no commit in common here\n"+
			"If this clone is shallow, get the rest with: git fetch --unshallow", from, to)
	}
	if base != one {
		from = base[:12]
	}
	return from, to, nil
}

// resolve also gives the revision's full name, since 1.2.0 may stand for the tag geo/v1.2.0.
func (p *Project) resolve(refs git.Refs, revision string) (commit, name string, err error) {
	tags := git.PossibleTags(revision, p.folder)
	if i := slices.IndexFunc(tags, refs.HasTag); i >= 0 {
		revision = tags[i]
		commit = refs["refs/tags/"+revision].Commit
	} else {
		commit = p.repo.Resolve(revision)
	}
	if commit == "" {
		return "", "", fault.New(fault.Usage,
			"there is no revision %q here\nName a tag, a branch or a commit. If this clone lacks it: git fetch --tags", revision)
	}
	return commit, revision, nil
}

func (p *Project) readRevision(
	ctx context.Context, refs git.Refs, revision string, read Readers,
) (tree *discover.Tree, name string, err error) {
	commit, revision, err := p.resolve(refs, revision)
	if err != nil {
		return nil, "", err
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
