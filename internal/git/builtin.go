package git

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	gogit "github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/config"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/filesystem"
)

// builtin is a Repo that uses go-git, for a machine without the git program.
type builtin struct {
	builtinHistory
	tree *gogit.Worktree
	// settings holds the repository's config, then the user's.
	settings []*config.Config
}

func openBuiltin(folder string) (Repo, error) {
	repo, err := gogit.PlainOpenWithOptions(folder,
		&gogit.PlainOpenOptions{DetectDotGit: true, EnableDotGitCommonDir: true})
	if errors.Is(err, gogit.ErrRepositoryNotExists) {
		return nil, ErrNotRepository
	}
	if err != nil {
		return nil, builtinError("open", err)
	}
	gitDir := repo.Storer.(*filesystem.Storage).Filesystem()
	repo.Storer = filesystem.NewStorage(atomicFS{gitDir}, cache.NewObjectLRUDefault())
	tree, treeErr := repo.Worktree()
	refs, refsErr := gitDir.Chroot("refs")
	local, localErr := repo.Config()
	global, globalErr := config.LoadConfig(config.GlobalScope)
	if err := errors.Join(treeErr, refsErr, localErr, globalErr); err != nil {
		return nil, builtinError("open", err)
	}
	b := builtin{builtinHistory{repo}, tree, []*config.Config{local, global}}
	tree.Excludes = b.excludes(filepath.Dir(refs.Root()))
	return b, nil
}

// builtinError words an error of go-git like one of git. It passes nil through.
func builtinError(action string, err error) error {
	if err == nil {
		return nil
	}
	// A server's refusal may be a whole web page.
	cause, _, _ := strings.Cut(err.Error(), "<")
	cause = strings.TrimRight(cause, ": \n")
	return commandError(action, cause+"\n(The built-in Git was used, since the git program is not on PATH.)")
}

func (b builtin) signature() *object.Signature {
	return &object.Signature{
		Name:  cmp.Or(os.Getenv("GIT_COMMITTER_NAME"), b.setting("user", "name")),
		Email: cmp.Or(os.Getenv("GIT_COMMITTER_EMAIL"), b.setting("user", "email")),
		When:  time.Now(),
	}
}

func (b builtin) GitDir() string { return b.repo.Storer.(*filesystem.Storage).Filesystem().Root() }

func (b builtin) HasStaged() bool {
	status, _ := b.tree.Status()
	return slices.ContainsFunc(slices.Collect(maps.Values(status)), func(file *gogit.FileStatus) bool {
		return file.Staging != gogit.Unmodified && file.Staging != gogit.Untracked
	})
}

func (b builtin) Root() string { return b.tree.Filesystem.Root() }

func (b builtin) Branch() (string, error) {
	head, err := b.repo.Reference(plumbing.HEAD, false)
	if err != nil {
		return "", builtinError("branch", err)
	}
	return head.Target().Short(), nil
}

func (b builtin) Changes() ([]string, error) {
	status, err := b.tree.Status()
	return slices.Sorted(maps.Keys(status)), builtinError("status", err)
}

func (b builtin) HasIdentity() bool { return b.signature().Name != "" && b.signature().Email != "" }

func (b builtin) IsMerging() bool {
	_, err := b.repo.Reference("MERGE_HEAD", false)
	return err == nil
}

func (b builtin) Remotes() ([]string, error) {
	return slices.Sorted(maps.Keys(b.settings[0].Remotes)), nil
}

func (b builtin) Upstream(branch string) string {
	return b.settings[0].Raw.Section("branch").Subsection(branch).Option("remote")
}

func (b builtin) Commit(message string, files []string) error {
	if err := b.CheckSigning(); err != nil {
		return err
	}
	for _, file := range files {
		if _, err := b.tree.Add(file); err != nil {
			return builtinError("add", err)
		}
	}
	_, err := b.tree.Commit(message+"\n", &gogit.CommitOptions{Author: b.signature()})
	return builtinError("commit", err)
}

func (b builtin) Reset(commit string) error {
	return builtinError("reset",
		b.tree.Reset(&gogit.ResetOptions{Commit: plumbing.NewHash(commit), Mode: gogit.MixedReset}))
}

func (b builtin) Tag(name, commit, message string) error {
	options := &gogit.CreateTagOptions{Tagger: b.signature(), Message: message}
	_, err := b.repo.CreateTag(name, plumbing.NewHash(commit), options)
	return builtinError("tag", err)
}

func (b builtin) DeleteTag(name string) error { return builtinError("tag", b.repo.DeleteTag(name)) }

func (b builtin) Switch(branch string) error {
	options := &gogit.CheckoutOptions{Keep: true}
	if branch == "" {
		options.Hash = plumbing.NewHash(b.Resolve("HEAD"))
	} else {
		options.Branch = plumbing.NewBranchReferenceName(branch)
		options.Create = b.Resolve(options.Branch.String()) == ""
	}
	return builtinError("switch", b.tree.Checkout(options))
}

func (b builtin) DeleteBranch(name string) error {
	return builtinError("branch", b.repo.Storer.RemoveReference(plumbing.NewBranchReferenceName(name)))
}
