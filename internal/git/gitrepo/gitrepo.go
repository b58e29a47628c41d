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

	"toolkit/internal/base/fault"
	"toolkit/internal/data/secrets"
)

// Repo is a repository with a working tree.
type Repo interface {
	History
	// Private is the folder in which Git keeps this working tree's own state.
	Private() string
	// Root is the top folder of the working tree.
	Root() string
	// Branch is "" when HEAD is detached.
	Branch() (string, error)
	// Changes lists what is modified, staged or untracked.
	Changes() ([]string, error)
	Merging() bool
	HasIdentity() bool
	// CanSign fails if signing is configured and cannot be done.
	CanSign() error
	// HasStaged reports whether the next commit would take in changes that are staged already.
	HasStaged() bool
	Remotes() ([]string, error)
	// Upstream names the remote that a branch tracks, or "".
	Upstream(branch string) string
	// Address is the remote's as the user wrote it, and PushAddress where a push to it goes.
	Address(remote string) Address
	PushAddress(remote string) Address
	// RemoteRefs asks at the address that a push goes to.
	RemoteRefs(ctx context.Context, remote string) (Refs, error)

	// Commit records the files, which are relative to Root.
	Commit(message string, files []string) error
	// Reset moves the branch and the index back to a commit, and leaves the files alone.
	Reset(commit string) error
	// Tag makes an annotated tag.
	Tag(name, commit, message string) error
	DeleteTag(name string) error
	// Push sends a tag, and moves the branch to its commit, both or neither. It never forces. The branch may be "".
	Push(ctx context.Context, remote, branch, tag string) error
}

// ErrNotRepository is returned by Open for a folder outside any working tree.
var ErrNotRepository = errors.New("not in a Git repository")

// IdentityCommands are what a user with no Git identity has to run.
const IdentityCommands = "  git config --global user.name \"Your Name\"\n" +
	"  git config --global user.email you@example.com"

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
		if _, err := (program{root: folder}).git("init", "--quiet", "--initial-branch=main"); err != nil {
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

// Program is the path of git, or "".
func Program() string {
	path, _ := exec.LookPath("git")
	return path
}

func hasProgram() bool { return Program() != "" }

func failure(action, detail string) error {
	return fault.New(fault.Git, "git %s failed:\n%s", action, secrets.InURLs(detail))
}
