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
	"toolkit/internal/git/gitrepo"
	"toolkit/internal/git/gittree"
	"toolkit/internal/git/versions"
)

// Source is a folder of a repository, at one commit. The caller must Close it.
type Source struct {
	*gitrepo.Origin
	Files *gittree.Files
	// Path is the folder, and Ref the tag, branch or commit.
	Path, Ref, Commit string
	// IsUnreleased is set if the newest release was wanted, and there is none.
	IsUnreleased bool
}

// Wanted says which part of a repository to get. With no Ref it is the newest release.
type Wanted struct{ Source, Ref, Path string }

// DefaultBranch is a Ref for the branch that a clone would start on.
const DefaultBranch = "HEAD"

// Fetch gets as little as it can, and runs nothing from it.
func Fetch(ctx context.Context, wanted Wanted) (_ *Source, err error) {
	// This is what a browser shows for a folder on GitHub.
	page := regexp.MustCompile(`^(https://github\.com/[^/]+/[^/]+)/tree/([^/]+)/?(.*)$`).FindStringSubmatch(wanted.Source)
	if page != nil {
		wanted = Wanted{page[1], cmp.Or(wanted.Ref, page[2]), path.Join(page[3], wanted.Path)}
	}
	address := gitrepo.Address(wanted.Source)
	if folder := address.Path(); folder != "" {
		folder, err = filepath.Abs(folder)
		address = gitrepo.Address(folder)
	}
	inside := path.Clean(strings.ReplaceAll(wanted.Path, `\`, "/"))
	if !fs.ValidPath(inside) {
		return nil,
			fault.New(fault.Usage, "--path takes a folder within the repository, such as tools/weather, not %q", wanted.Path)
	} else if wanted.Source == "" || err != nil {
		return nil, fault.New(fault.Usage, "name a Git URL, or the path of a repository")
	}
	origin, err := gitrepo.Reach(ctx, address)
	if err != nil {
		return nil, err
	}
	s := &Source{Origin: origin, Path: path.Join(origin.Folder, inside)}
	if err = s.get(ctx, wanted.Ref); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Name is the folder's or, at the top, the repository's.
func (s *Source) Name() string {
	name := path.Base(s.Path)
	if s.Path == "." {
		name = s.Address().Name()
	}
	return cmp.Or(strings.Trim(name, `./\ `), "toolkit")
}

func (s *Source) get(ctx context.Context, ref string) error {
	candidates := s.candidates(ref)
	if len(candidates) == 0 && (ref == "" || ref == DefaultBranch) {
		return fault.New(fault.Git, "%s has no release and no default branch\nIf it is not empty, name a branch with --ref.",
			s.Address().Public())
	} else if len(candidates) == 0 && !regexp.MustCompile(`^[0-9a-fA-F]{4,64}$`).MatchString(ref) {
		return s.noRef(ref)
	} else if len(candidates) == 0 {
		candidates = []string{""}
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
		s.IsUnreleased = ref == "" && !strings.HasPrefix(candidate, "refs/tags/")
		whole := history.Files(s.Commit)
		// A tag such as geo/v1.0.0 says which folder it is a release of.
		folder := path.Dir(s.Ref)
		if s.Path == "." && len(versions.Releases(map[string]string{s.Ref: ""}, folder)) > 0 && strings.HasPrefix(candidate,
			"refs/tags/") {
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
		s.Address().Public(), s.Path, s.Ref)
}

// candidates lists full names to try in turn.
func (s *Source) candidates(ref string) (names []string) {
	var wanted []string
	if ref != "" && ref != DefaultBranch {
		for _, tag := range versions.Spellings(ref, s.Path) {
			wanted = append(wanted, "refs/tags/"+tag)
		}
		return s.first(slices.Insert(wanted, 2, "refs/heads/"+ref, ref)...)
	}
	for _, folder := range []string{s.Path, "."} {
		if releases := versions.Releases(s.Refs.Tags(), folder); len(releases) > 0 && ref == "" && names == nil {
			names = append(names, "refs/tags/"+releases[0].Tag)
		}
	}
	// The branch is named where that is plain. A bare repository's HEAD may name one that was never pushed.
	head, hasHead := s.Refs[DefaultBranch]
	for _, name := range slices.Concat([]string{"refs/heads/main", "refs/heads/master"},
		slices.Sorted(maps.Keys(s.Refs))) {
		branch, isThere := s.Refs[name]
		if isThere && strings.HasPrefix(name, "refs/heads/") && (!hasHead || branch == head) {
			wanted = append(wanted, name)
		}
	}
	return append(names, s.first(append(wanted, DefaultBranch)...)...)
}

func (s *Source) first(names ...string) []string {
	for _, name := range names {
		if _, isThere := s.Refs[name]; isThere {
			return []string{name}
		}
	}
	return nil
}

func (s *Source) noRef(ref string) error {
	advice := "It has no release yet."
	var tags []string
	for _, release := range versions.Releases(s.Refs.Tags(), s.Path) {
		tags = append(tags, release.Tag)
	}
	if len(tags) > 0 {
		advice = "Its newest releases are: " + strings.Join(tags[:min(len(tags), 5)], ", ")
	}
	return fault.New(fault.Usage, "%s has no tag, branch or commit %q\n%s", s.Address().Public(), ref, advice)
}
