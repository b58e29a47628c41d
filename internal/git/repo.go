// Package git reads and changes repositories, and knows which tags are a toolkit's releases.
//
// go-git ignores hooks, signing, credential helpers and included config files. So when the git
// program is on PATH it does everything that depends on the user's own configuration, and
// go-git stands in for it only when it is not.
package git

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"

	gogit "github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing"

	"toolkit/internal/base/fault"
	"toolkit/internal/data/secrets"
)

// History is a repository's commits. It may be bare.
type History interface {
	Refs() (Refs, error)
	// Resolve gives the commit that a revision names, or "" if it is not here.
	Resolve(revision string) string
	// Contains reports whether a commit is the tip or one of its ancestors.
	Contains(tip, commit string) bool
	// MergeBase gives the newest commit that two others both contain, or "" if there is none here.
	MergeBase(one, other string) string
	Message(commit string) string
	// CommitsSince lists the newest commits, up to most, that tip has and all of the known ones lack. It also gives
	// their parents that are not listed. A known commit that is not here is passed over.
	CommitsSince(known []string, tip string, most int) (commits []Commit, parents []string, err error)
	Files(commit string) *FS
}

// Commit is an entry of a log.
type Commit struct{ Hash, Message string }

// Repo is a repository with a working tree.
type Repo interface {
	History
	// GitDir is the folder in which Git keeps this working tree's own state.
	GitDir() string
	// Root is the top folder of the working tree.
	Root() string
	// Branch is "" when HEAD is detached.
	Branch() (string, error)
	// Changes lists what is modified, staged or untracked.
	Changes() ([]string, error)
	IsMerging() bool
	HasIdentity() bool
	// CheckSigning fails if signing is configured and cannot be done.
	CheckSigning() error
	// HasStaged reports whether the next commit would take in changes that are staged already.
	HasStaged() bool
	Remotes() ([]string, error)
	// Upstream names the remote that a branch tracks, or "".
	Upstream(branch string) string
	// Address is a remote's URL as the user wrote it. PushAddresses are all those that a push to it goes to.
	Address(remote string) Address
	PushAddresses(remote string) []Address
	// RemoteRefs lists the refs at one of a remote's PushAddresses.
	RemoteRefs(ctx context.Context, remote string, address Address) (Refs, error)
	// Fetch downloads the commits of a ref at such an address, and changes no ref here.
	Fetch(ctx context.Context, remote string, address Address, ref string) error

	// Commit records the files, which are relative to Root.
	Commit(message string, files []string) error
	// Reset moves the branch and the index back to a commit, and leaves the files alone.
	Reset(commit string) error
	// Tag makes an annotated tag.
	Tag(name, commit, message string) error
	DeleteTag(name string) error
	// Switch puts HEAD on a branch, which it makes if there is none. For "" it detaches HEAD.
	Switch(branch string) error
	DeleteBranch(name string) error
	// Push sends a tag, and moves the branch to its commit: both or neither, at each address. It never forces.
	// One of the two may be "".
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
	if hasCLI() {
		return openCLI(folder)
	}
	return openBuiltin(folder)
}

// Init makes a repository whose branch is main.
func Init(folder string) (Repo, error) {
	if hasCLI() {
		// git copies the user's template folder, which may hold hooks.
		if _, err := (cli{root: folder}).run("init", "--quiet", "--initial-branch=main"); err != nil {
			return nil, err
		}
		return Open(folder)
	}
	options := &gogit.PlainInitOptions{InitOptions: gogit.InitOptions{DefaultBranch: plumbing.Main}}
	if _, err := gogit.PlainInitWithOptions(folder, options); err != nil {
		return nil, commandError("init", err.Error())
	}
	return Open(folder)
}

// Executable is the path of the git program, or "".
func Executable() string {
	path, _ := exec.LookPath("git")
	return path
}

func hasCLI() bool { return Executable() != "" }

func commandError(action, detail string) error {
	return fault.New(fault.Git, "git %s failed:\n%s", action, secrets.InURLs(detail))
}
