// Package gitrepo does toolkit's Git work.
//
// go-git ignores hooks, signing, credential helpers and included config files. So when the git
// program is on PATH it does everything that depends on the user's own configuration, and
// go-git stands in for it only when it is not.
package gitrepo

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"

	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing"

	"toolkit/internal/fault"
	"toolkit/internal/secrets"
)

// Repo is a repository with a working tree.
type Repo interface {
	// Root is the top folder of the working tree.
	Root() string
	// Branch is "" when HEAD is detached.
	Branch() (string, error)
	// Head is the current commit, or "" before the first.
	Head() (string, error)
	// Changes lists what is modified, staged or untracked.
	Changes() ([]string, error)
	// Untracked returns those of the files that Git does not hold.
	Untracked(files []string) ([]string, error)
	Merging() bool
	HasIdentity() bool
	Tags() ([]string, error)
	Remotes() ([]string, error)
	// Upstream names the remote that a branch tracks, or "".
	Upstream(branch string) string
	// PushURL is where a push to the remote goes, with any credentials hidden.
	PushURL(remote string) string
	// RemoteTag returns the object that a tag names on the remote, or "".
	RemoteTag(ctx context.Context, remote, name string) (string, error)

	// Commit records the files, which are relative to Root.
	Commit(message string, files []string) error
	// Reset moves the branch and the index back to a commit, and leaves the files alone.
	Reset(commit string) error
	// Tag makes an annotated tag of HEAD and returns its object.
	Tag(name, message string) (string, error)
	DeleteTag(name string) error
	// Push sends the branch and the tag together or not at all, and never forces.
	Push(ctx context.Context, remote, branch, tag string) error
}

// ErrNotRepository is returned by Open for a folder outside any working tree.
var ErrNotRepository = errors.New("not in a Git repository")

// IdentityCommands are what a user with no Git identity has to run.
const IdentityCommands = "  git config --global user.name \"Your Name\"\n  git config --global user.email you@example.com"

// Open finds the repository that holds a folder.
func Open(folder string) (Repo, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	if hasProgram() {
		return openWithProgram(folder)
	}
	return openWithLibrary(folder)
}

// Init makes a repository whose branch is main.
func Init(folder string) (Repo, error) {
	if hasProgram() {
		// The user's template may hold hooks.
		if _, err := (program{folder}).git("init", "--quiet", "--initial-branch=main"); err != nil {
			return nil, err
		}
		return Open(folder)
	}
	options := &git.PlainInitOptions{InitOptions: git.InitOptions{DefaultBranch: plumbing.Main}}
	if _, err := git.PlainInitWithOptions(folder, options); err != nil {
		return nil, failure("init", err.Error())
	}
	return Open(folder)
}

func hasProgram() bool {
	_, err := exec.LookPath("git")
	return err == nil
}

func failure(action, detail string) error {
	return fault.New(fault.Git, "git %s failed:\n%s", action, secrets.InURLs(detail))
}
