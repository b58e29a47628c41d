package gitrepo

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/config"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/filesystem"
)

// library is a Repo that needs no git program.
type library struct {
	stored
	tree *git.Worktree
	// settings holds the repository's config, then the user's.
	settings []*config.Config
}

func openWithLibrary(folder string) (Repo, error) {
	repo, err := git.PlainOpenWithOptions(folder, &git.PlainOpenOptions{DetectDotGit: true, EnableDotGitCommonDir: true})
	if errors.Is(err, git.ErrRepositoryNotExists) {
		return nil, ErrNotRepository
	} else if err != nil {
		return nil, wrap("open", err)
	}
	private := repo.Storer.(*filesystem.Storage).Filesystem()
	repo.Storer = filesystem.NewStorage(steadyFolder{private}, cache.NewObjectLRUDefault())
	tree, treeErr := repo.Worktree()
	refs, refsErr := private.Chroot("refs")
	local, localErr := repo.Config()
	global, globalErr := config.LoadConfig(config.GlobalScope)
	if err := errors.Join(treeErr, refsErr, localErr, globalErr); err != nil {
		return nil, wrap("open", err)
	}
	l := library{stored{repo}, tree, []*config.Config{local, global}}
	tree.Excludes = l.excludes(filepath.Dir(refs.Root()))
	return l, nil
}

func wrap(action string, err error) error {
	if err == nil {
		return nil
	}
	// A server's refusal may be a whole web page.
	cause, _, _ := strings.Cut(err.Error(), "<")
	return failure(action,
		strings.TrimRight(cause, ": \n")+"\n(The built-in Git was used, since the git program is not on PATH.)")
}

func (l library) signature() *object.Signature {
	return &object.Signature{
		Name:  cmp.Or(os.Getenv("GIT_COMMITTER_NAME"), l.setting("user", "name")),
		Email: cmp.Or(os.Getenv("GIT_COMMITTER_EMAIL"), l.setting("user", "email")),
		When:  time.Now(),
	}
}

func (l library) Private() string { return l.repo.Storer.(*filesystem.Storage).Filesystem().Root() }

func (l library) HasStaged() bool {
	status, _ := l.tree.Status()
	return slices.ContainsFunc(slices.Collect(maps.Values(status)), func(file *git.FileStatus) bool {
		return file.Staging != git.Unmodified && file.Staging != git.Untracked
	})
}

func (l library) Root() string { return l.tree.Filesystem.Root() }

func (l library) Branch() (string, error) {
	head, err := l.repo.Reference(plumbing.HEAD, false)
	if err != nil {
		return "", wrap("branch", err)
	}
	return head.Target().Short(), nil
}

func (l library) Changes() ([]string, error) {
	status, err := l.tree.Status()
	return slices.Sorted(maps.Keys(status)), wrap("status", err)
}

func (l library) HasIdentity() bool { return l.signature().Name != "" && l.signature().Email != "" }

func (l library) Merging() bool {
	_, err := l.repo.Reference("MERGE_HEAD", false)
	return err == nil
}

func (l library) Remotes() ([]string, error) {
	return slices.Sorted(maps.Keys(l.settings[0].Remotes)), nil
}

func (l library) Upstream(branch string) string {
	return l.settings[0].Raw.Section("branch").Subsection(branch).Option("remote")
}

func (l library) Commit(message string, files []string) error {
	if err := l.CanSign(); err != nil {
		return err
	}
	for _, file := range files {
		if _, err := l.tree.Add(file); err != nil {
			return wrap("add", err)
		}
	}
	_, err := l.tree.Commit(message+"\n", &git.CommitOptions{Author: l.signature()})
	return wrap("commit", err)
}

func (l library) Reset(commit string) error {
	return wrap("reset", l.tree.Reset(&git.ResetOptions{Commit: plumbing.NewHash(commit), Mode: git.MixedReset}))
}

func (l library) Tag(name, commit, message string) error {
	_, err := l.repo.CreateTag(name, plumbing.NewHash(commit),
		&git.CreateTagOptions{Tagger: l.signature(), Message: message})
	return wrap("tag", err)
}

func (l library) DeleteTag(name string) error { return wrap("tag", l.repo.DeleteTag(name)) }
