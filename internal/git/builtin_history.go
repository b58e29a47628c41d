package git

import (
	"slices"
	"strings"

	gogit "github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// builtinHistory is a History that is read by go-git.
type builtinHistory struct{ repo *gogit.Repository }

func (b builtinHistory) Refs() (Refs, error) {
	all, err := b.repo.References()
	if err != nil {
		return nil, builtinError("show-ref", err)
	}
	refs := Refs{}
	err = all.ForEach(func(ref *plumbing.Reference) error {
		if target, err := b.repo.Reference(ref.Name(), true); err == nil {
			refs[ref.Name().String()] = Ref{target.Hash().String(), b.peel(target.Hash()).String()}
		}
		return nil
	})
	return refs, builtinError("show-ref", err)
}

// peel follows annotated tags to the commit behind them.
func (b builtinHistory) peel(hash plumbing.Hash) plumbing.Hash {
	if tag, err := b.repo.TagObject(hash); err == nil {
		return b.peel(tag.Target)
	}
	return hash
}

func (b builtinHistory) Resolve(revision string) string {
	// go-git would take a short name such as "2" for the start of a hash, and silently ignore a reflog's @{1}.
	if ref, err := b.repo.Reference(plumbing.NewTagReferenceName(revision), true); err == nil {
		revision = b.peel(ref.Hash()).String()
	} else if ref, err := b.repo.Reference(plumbing.NewBranchReferenceName(revision), true); err == nil {
		revision = ref.Hash().String()
	} else if len(revision) < 4 || strings.ContainsAny(revision, "{:") {
		return ""
	}
	hash, err := b.repo.ResolveRevision(plumbing.Revision(revision))
	if err != nil {
		return ""
	}
	return hash.String()
}

func (b builtinHistory) Contains(tip, commit string) bool {
	later, laterErr := b.repo.CommitObject(plumbing.NewHash(tip))
	earlier, earlierErr := b.repo.CommitObject(plumbing.NewHash(commit))
	if laterErr != nil || earlierErr != nil {
		return false
	}
	isAncestor, _ := earlier.IsAncestor(later)
	return isAncestor
}

func (b builtinHistory) MergeBase(one, other string) string {
	first, firstErr := b.repo.CommitObject(plumbing.NewHash(one))
	second, secondErr := b.repo.CommitObject(plumbing.NewHash(other))
	if firstErr != nil || secondErr != nil {
		return ""
	}
	if bases, _ := first.MergeBase(second); len(bases) > 0 {
		return bases[0].Hash.String()
	}
	return ""
}

func (b builtinHistory) CommitsSince(
	known []string, tip string, most int,
) (commits []Commit, parents []string, err error) {
	seen := map[string]bool{}
	b.walk(known, seen, func(*object.Commit) bool { return true })
	isListed := map[string]bool{}
	b.walk([]string{tip}, seen, func(commit *object.Commit) bool {
		commits = append(commits, Commit{commit.Hash.String(), commit.Message})
		isListed[commit.Hash.String()] = true
		for _, parent := range commit.ParentHashes {
			parents = append(parents, parent.String())
		}
		return len(commits) < most
	})
	return commits, slices.DeleteFunc(parents, func(parent string) bool { return isListed[parent] }), nil
}

// walk visits commits and their ancestors, nearest first, for as long as visit returns true. Unlike go-git's own
// walks, it goes on past a commit that a shallow clone lacks.
func (b builtinHistory) walk(tips []string, seen map[string]bool, visit func(*object.Commit) bool) {
	for queue := slices.Clone(tips); len(queue) > 0; queue = queue[1:] {
		if seen[queue[0]] {
			continue
		}
		seen[queue[0]] = true
		commit, err := b.repo.CommitObject(plumbing.NewHash(queue[0]))
		if err != nil {
			continue
		}
		if !visit(commit) {
			return
		}
		for _, parent := range commit.ParentHashes {
			queue = append(queue, parent.String())
		}
	}
}

func (b builtinHistory) Message(commit string) string {
	if found, err := b.repo.CommitObject(plumbing.NewHash(commit)); err == nil {
		return found.Message
	}
	return ""
}

func (b builtinHistory) Files(commit string) *FS {
	return newFS(objectStore{storage: b.repo.Storer}, commit)
}
