package git

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/storage/filesystem"
)

// cli is a Repo that runs the git program.
type cli struct {
	root   string
	isBare bool
	// input is what git reads, or "".
	input string
}

func openCLI(folder string) (Repo, error) {
	root, err := cli{root: folder}.run("rev-parse", "--show-toplevel")
	if err == nil {
		return cli{root: filepath.FromSlash(root)}, nil
	}
	// With a .git above, git's own complaint (of ownership, say) is the thing to show.
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, statErr := os.Stat(filepath.Join(folder, ".git")); statErr == nil {
			return nil, err
		}
	}
	return nil, ErrNotRepository
}

func (c cli) run(args ...string) (string, error) {
	return c.runContext(context.Background(), args...)
}

func (c cli) runContext(ctx context.Context, args ...string) (string, error) {
	out, err := c.output(ctx, args...)
	return strings.TrimRight(string(out), "\r\n"), err
}

func (c cli) output(ctx context.Context, args ...string) ([]byte, error) {
	var out, problems bytes.Buffer
	command := exec.CommandContext(ctx, "git", args...)
	// A dry run must not even refresh the index.
	command.Env = append(os.Environ(), "GIT_OPTIONAL_LOCKS=0")
	if c.isBare {
		// This overrides the GIT_DIR that a hook inherits, and satisfies safe.bareRepository.
		command.Env = append(command.Env, "GIT_DIR="+c.root)
	}
	command.Dir = c.root
	if c.input != "" {
		command.Stdin = strings.NewReader(c.input)
	}
	command.Stdout, command.Stderr = &out, &problems
	command.WaitDelay = time.Second
	// Run also fails if git succeeded, but a process that it started still holds its output open.
	if err := command.Run(); err != nil && (command.ProcessState == nil || !command.ProcessState.Success()) {
		printed := strings.TrimSpace(problems.String() + out.String())
		return nil, commandError(args[0], cmp.Or(printed, err.Error()+", perhaps from a hook"))
	}
	return out.Bytes(), nil
}

// lookup gives git's output, or "" if it fails, which is how git says "no" to many questions.
func (c cli) lookup(args ...string) string {
	answer, _ := c.run(args...)
	return answer
}

func (c cli) Refs() (Refs, error) {
	// show-ref fails when there are no refs.
	return parseRefs(c.lookup("show-ref", "--head", "--dereference")), nil
}

func (c cli) Resolve(revision string) string {
	if strings.HasPrefix(revision, "-") {
		return ""
	}
	return c.lookup("rev-parse", "--quiet", "--verify", revision+"^{commit}")
}

func (c cli) Contains(tip, commit string) bool {
	_, err := c.run("merge-base", "--is-ancestor", commit, tip)
	return err == nil
}

func (c cli) MergeBase(one, other string) string { return c.lookup("merge-base", one, other) }

func (c cli) Message(commit string) string {
	return c.lookup("show", "--no-patch", "--format=%B", commit, "--")
}

func (c cli) CommitsSince(known []string, tip string, most int) (commits []Commit, parents []string, err error) {
	// A remote may have more refs than a command line holds.
	c.input = tip + "\n"
	for _, commit := range known {
		c.input += "^" + commit + "\n"
	}
	log, err := c.run("log", fmt.Sprint("--max-count=", most), "--boundary", "--no-show-signature", "-z",
		"--format=%m%H %B", "--ignore-missing", "--stdin", "--")
	for entry := range strings.FieldsFuncSeq(log, func(r rune) bool { return r == 0 }) {
		hash, message, _ := strings.Cut(entry[1:], " ")
		if entry[0] == '-' {
			parents = append(parents, hash)
		} else {
			commits = append(commits, Commit{hash, message})
		}
	}
	return commits, parents, err
}

// Files reads through go-git, and asks git only for what that cannot read, as in a SHA-256 or partial clone.
func (c cli) Files(commit string) *FS {
	store := objectStore{fallback: &c}
	folder := c.lookup("rev-parse", "--path-format=absolute", "--git-common-dir")
	if plumbing.IsHash(commit) && folder != "" {
		store.storage = filesystem.NewStorage(osfs.New(folder), cache.NewObjectLRUDefault())
	}
	return newFS(store, commit)
}

func (c cli) Root() string { return c.root }

func (c cli) Branch() (string, error) { return c.run("branch", "--show-current") }

func (c cli) Changes() (paths []string, err error) {
	out, err := c.run("status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal")
	for entry := range strings.SplitSeq(out, "\x00") {
		if len(entry) > 3 {
			paths = append(paths, entry[3:])
		}
	}
	return paths, err
}

func (c cli) HasIdentity() bool {
	// Left to itself git would make one up from the machine's name.
	return c.lookup("-c", "user.useConfigOnly=true", "var", "GIT_COMMITTER_IDENT") != ""
}

func (c cli) GitDir() string {
	return filepath.FromSlash(c.lookup("rev-parse", "--absolute-git-dir"))
}

func (cli) CheckSigning() error { return nil }

func (c cli) HasStaged() bool { return c.lookup("diff", "--cached", "--name-only") != "" }

func (c cli) IsMerging() bool {
	return c.lookup("rev-parse", "--quiet", "--verify", "MERGE_HEAD") != ""
}

func (c cli) Remotes() ([]string, error) {
	out, err := c.run("remote")
	return strings.Fields(out), err
}

func (c cli) Upstream(branch string) string {
	return c.lookup("config", "branch."+branch+".remote")
}

func (c cli) Address(remote string) Address {
	first, _, _ := strings.Cut(c.lookup("config", "--get-all", "remote."+remote+".url"), "\n")
	return Address(first)
}

func (c cli) Commit(message string, files []string) error {
	// Forced, since a global ignore file must not keep our files out of the commit.
	if _, err := c.run(slices.Concat([]string{"add", "--force", "--"}, files)...); err != nil {
		return err
	}
	_, err := c.run("commit", "--quiet", "--message", message)
	return err
}

func (c cli) Reset(commit string) error {
	_, err := c.run("reset", "--quiet", "--mixed", commit, "--")
	return err
}

// Tag leaves out --annotate, which a message implies, and which would overrule tag.forceSignAnnotated.
func (c cli) Tag(name, commit, message string) error {
	_, err := c.run("tag", "--cleanup=whitespace", "--message", message, "--", name, commit)
	return err
}

func (c cli) DeleteTag(name string) error {
	_, err := c.run("tag", "--delete", "--", name)
	return err
}

func (c cli) Switch(branch string) error {
	args := []string{"--no-guess", branch}
	if branch == "" {
		args = []string{"--detach"}
	} else if c.Resolve("refs/heads/"+branch) == "" {
		args = []string{"--no-track", "--create", branch}
	}
	_, err := c.run(append([]string{"switch", "--quiet"}, args...)...)
	return err
}

func (c cli) DeleteBranch(name string) error {
	_, err := c.run("branch", "--delete", "--force", "--", name)
	return err
}
