package gitrepo

import (
	"fmt"
	"strings"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/filesystem"

	"toolkit/internal/git/gittree"
)

// History is a repository's commits. It may be bare.
type History interface {
	Refs() (Refs, error)
	// Resolve gives the commit that a revision names, or "" if it is not here.
	Resolve(revision string) string
	// Contains reports whether a commit is the tip or one of its ancestors.
	Contains(tip, commit string) bool
	Message(commit string) string
	// Since lists no more than the most commits that the tip has and the base, which may be "", lacks.
	Since(base, tip string, most int) []string
	Files(commit string) *gittree.Files
}

// Refs maps full names, and HEAD, to what they point at.
type Refs map[string]Ref

// Ref has two hashes that differ for an annotated tag.
type Ref struct{ Object, Commit string }

// Tags gives each tag's commit by its short name.
func (r Refs) Tags() map[string]string {
	tags := map[string]string{}
	for name, ref := range r {
		if short, isTag := strings.CutPrefix(name, "refs/tags/"); isTag {
			tags[short] = ref.Commit
		}
	}
	return tags
}

// add takes a name as Git advertises it, where NAME^{} is the commit behind a tag.
func (r Refs) add(name, hash string) {
	name, isPeeled := strings.CutSuffix(name, "^{}")
	ref := r[name]
	if isPeeled || ref.Commit == "" {
		ref.Commit = hash
	}
	if !isPeeled {
		ref.Object = hash
	}
	r[name] = ref
}

func parseRefs(listing string) Refs {
	refs := Refs{}
	for line := range strings.Lines(listing) {
		if fields := strings.Fields(line); len(fields) == 2 {
			refs.add(fields[1], fields[0])
		}
	}
	return refs
}

func (p program) Refs() (Refs, error) {
	// It fails when there are none.
	return parseRefs(p.lookup("show-ref", "--head", "--dereference")), nil
}

func (p program) Resolve(revision string) string {
	if strings.HasPrefix(revision, "-") {
		return ""
	}
	return p.lookup("rev-parse", "--quiet", "--verify", revision+"^{commit}")
}

func (p program) Contains(tip, commit string) bool {
	_, err := p.git("merge-base", "--is-ancestor", commit, tip)
	return err == nil
}

func (p program) Message(commit string) string {
	return p.lookup("show", "--no-patch", "--format=%B", commit, "--")
}

func (p program) Since(base, tip string, most int) []string {
	return strings.Fields(p.lookup("rev-list", fmt.Sprint("--max-count=", most),
		strings.TrimPrefix(base+".."+tip, ".."), "--"))
}

// Files reads through go-git, and asks git only for what that cannot read, as in a SHA-256 or partial clone.
func (p program) Files(commit string) *gittree.Files {
	store := objects{fallback: &p}
	folder := p.lookup("rev-parse", "--path-format=absolute", "--git-common-dir")
	if plumbing.IsHash(commit) && folder != "" {
		store.storage = filesystem.NewStorage(osfs.New(folder), cache.NewObjectLRUDefault())
	}
	return gittree.Open(store, commit)
}

// stored is a History that needs no git program.
type stored struct{ repo *git.Repository }

func (s stored) Refs() (Refs, error) {
	refs := Refs{}
	all, err := s.repo.References()
	if err == nil {
		err = all.ForEach(func(ref *plumbing.Reference) error {
			if target, err := s.repo.Reference(ref.Name(), true); err == nil {
				refs[ref.Name().String()] = Ref{target.Hash().String(), s.peeled(target.Hash()).String()}
			}
			return nil
		})
	}
	return refs, wrap("show-ref", err)
}

func (s stored) peeled(hash plumbing.Hash) plumbing.Hash {
	if tag, err := s.repo.TagObject(hash); err == nil {
		return s.peeled(tag.Target)
	}
	return hash
}

func (s stored) Resolve(revision string) string {
	// go-git would take a short name such as "2" for the start of a hash, and pass over a reflog's @{1}.
	if ref, err := s.repo.Reference(plumbing.NewTagReferenceName(revision), true); err == nil {
		revision = s.peeled(ref.Hash()).String()
	} else if ref, err := s.repo.Reference(plumbing.NewBranchReferenceName(revision), true); err == nil {
		revision = ref.Hash().String()
	} else if len(revision) < 4 || strings.ContainsAny(revision, "{:") {
		return ""
	}
	hash, err := s.repo.ResolveRevision(plumbing.Revision(revision))
	if err != nil {
		return ""
	}
	return hash.String()
}

func (s stored) Contains(tip, commit string) bool {
	later, laterErr := s.repo.CommitObject(plumbing.NewHash(tip))
	earlier, earlierErr := s.repo.CommitObject(plumbing.NewHash(commit))
	if laterErr != nil || earlierErr != nil {
		return false
	}
	isAncestor, _ := earlier.IsAncestor(later)
	return isAncestor
}

func (s stored) Since(base, tip string, most int) (commits []string) {
	if newest, err := s.repo.CommitObject(plumbing.NewHash(tip)); err == nil {
		walk := object.NewCommitPreorderIter(newest, nil, []plumbing.Hash{plumbing.NewHash(base)})
		for commit, err := walk.Next(); err == nil && len(commits) < most; commit, err = walk.Next() {
			commits = append(commits, commit.Hash.String())
		}
	}
	return commits
}

func (s stored) Message(commit string) string {
	if found, err := s.repo.CommitObject(plumbing.NewHash(commit)); err == nil {
		return found.Message
	}
	return ""
}

func (s stored) Files(commit string) *gittree.Files {
	return gittree.Open(objects{storage: s.repo.Storer}, commit)
}
