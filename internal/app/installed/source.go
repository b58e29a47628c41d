package installed

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"toolkit/internal/base/fault"
	"toolkit/internal/git"
)

// source is a folder of a repository at one commit, to install or to search. The caller must Close it.
type source struct {
	*git.Remote
	Files *git.FS
	// Path is the folder, and Ref the tag, branch or commit.
	Path, Ref, Commit string
	// isUnreleased is set if the newest release was wanted, and there is none.
	isUnreleased bool
}

// Wanted says which part of a repository to get. With no Ref it is the newest release.
type Wanted struct{ Source, Ref, Path string }

// defaultBranch is a Ref for the branch that a clone would start on.
const defaultBranch = "HEAD"

// fetch downloads as little as it can, and runs nothing from it.
func fetch(ctx context.Context, wanted Wanted) (*source, error) {
	// This is what a browser shows for a folder on GitHub.
	page := regexp.MustCompile(`^(https://github\.com/[^/]+/[^/]+)/tree/([^/]+)/?(.*)$`).FindStringSubmatch(wanted.Source)
	if page != nil {
		wanted = Wanted{page[1], cmp.Or(wanted.Ref, page[2]), path.Join(page[3], wanted.Path)}
	}
	s, err := openSource(ctx, wanted)
	if err != nil {
		return nil, err
	}
	if err = s.download(ctx, wanted.Ref); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// openSource lists the refs, and downloads nothing.
func openSource(ctx context.Context, wanted Wanted) (_ *source, err error) {
	address := git.Address(wanted.Source)
	if folder := address.Path(); folder != "" {
		folder, err = filepath.Abs(folder)
		address = git.Address(folder)
	}
	inside := path.Clean(strings.ReplaceAll(wanted.Path, `\`, "/"))
	if !fs.ValidPath(inside) {
		return nil,
			fault.New(fault.Usage, "--path takes a folder within the repository, such as tools/weather, not %q", wanted.Path)
	}
	if wanted.Source == "" || err != nil {
		return nil, fault.New(fault.Usage, "name a Git URL, or the path of a repository")
	}
	origin, err := git.OpenRemote(ctx, address)
	if err != nil {
		return nil, err
	}
	return &source{Remote: origin, Path: path.Join(origin.Folder, inside)}, nil
}

// Name is the folder's or, at the top, the repository's.
func (s *source) Name() string {
	name := path.Base(s.Path)
	if s.Path == "." {
		name = s.Address.Name()
	}
	return cmp.Or(strings.Trim(name, `./\ `), "toolkit")
}

// download sets Ref, Commit and Files from the first candidate that has the folder.
func (s *source) download(ctx context.Context, ref string) error {
	candidates := s.candidates(ref)
	if len(candidates) == 0 {
		if ref == "" || ref == defaultBranch {
			return fault.New(fault.Git, "%s has no release and no default branch\nIf it is not empty, name a branch with --ref.",
				s.Address.Public())
		}
		if !regexp.MustCompile(`^[0-9a-fA-F]{4,64}$`).MatchString(ref) {
			return s.noRef(ref)
		}
		candidates = []string{""} // A commit's hash is looked for in the whole history.
	}
	for _, candidate := range candidates {
		history, err := s.Download(ctx, candidate)
		if err != nil {
			return err
		}
		s.Commit = history.Resolve(cmp.Or(s.Refs[candidate].Commit, ref))
		if s.Commit == "" {
			return s.noRef(cmp.Or(ref, candidate))
		}
		s.Ref = cmp.Or(strings.TrimPrefix(strings.TrimPrefix(candidate, "refs/tags/"), "refs/heads/"), s.Commit)
		isTag := strings.HasPrefix(candidate, "refs/tags/")
		s.isUnreleased = ref == "" && !isTag
		whole := history.Files(s.Commit)
		// A tag such as geo/v1.0.0 says which folder it is a release of.
		if folder := path.Dir(s.Ref); s.Path == "." && isTag && git.TagVersion(s.Ref, folder) != nil {
			if _, err := whole.ReadDir(folder); err == nil {
				s.Path = folder
			}
		}
		s.Files = whole.In(s.Path, "/"+s.Name())
		if info, err := s.Files.Stat("."); err == nil && info.IsDir() {
			return nil
		} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fault.New(fault.Refused, "%v\nNothing was installed.", errors.Unwrap(err))
		}
	}
	return fault.New(fault.Usage,
		"%s has no folder %s at %s\nOnly what is committed counts. See its toolkits with: toolkit search --market %[1]s",
		s.Address.Public(), s.Path, s.Ref)
}

// candidates lists the full ref names to try in turn. With no ref, those are the newest release and the default branch.
func (s *source) candidates(ref string) (names []string) {
	var wanted []string
	if ref != "" && ref != defaultBranch {
		for _, tag := range git.PossibleTags(ref, s.Path) {
			wanted = append(wanted, "refs/tags/"+tag)
		}
		return s.firstExisting(slices.Insert(wanted, 2, "refs/heads/"+ref, ref)...)
	}
	for _, folder := range []string{s.Path, "."} {
		if releases := s.Refs.Releases(folder); len(releases) > 0 && ref == "" && names == nil {
			names = append(names, "refs/tags/"+releases[0].Tag)
		}
	}
	// Prefer the name of the branch that HEAD is at. A bare repository may have no HEAD, if its branch was never pushed.
	head, hasHead := s.Refs[defaultBranch]
	usual := []string{"refs/heads/main", "refs/heads/master"}
	for _, name := range append(usual, slices.Sorted(maps.Keys(s.Refs))...) {
		branch, isThere := s.Refs[name]
		if isThere && strings.HasPrefix(name, "refs/heads/") && (!hasHead || branch == head) {
			wanted = append(wanted, name)
		}
	}
	return append(names, s.firstExisting(append(wanted, defaultBranch)...)...)
}

func (s *source) firstExisting(names ...string) []string {
	for _, name := range names {
		if _, isThere := s.Refs[name]; isThere {
			return []string{name}
		}
	}
	return nil
}

func (s *source) noRef(ref string) error {
	advice := "It has no release yet."
	var tags []string
	for _, release := range s.Refs.Releases(s.Path) {
		tags = append(tags, release.Tag)
	}
	if len(tags) > 0 {
		advice = "Its newest releases are: " + strings.Join(tags[:min(len(tags), 5)], ", ")
	}
	return fault.New(fault.Usage, "%s has no tag, branch or commit %q\n%s", s.Address.Public(), ref, advice)
}
