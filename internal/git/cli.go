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

func (c cli) Message(commit string) string {
	return c.lookup("show", "--no-patch", "--format=%B", commit, "--")
}

func (c cli) CommitsSince(base, tip string, most int) []string {
	revisions := strings.TrimPrefix(base+".."+tip, "..")
	return strings.Fields(c.lookup("rev-list", fmt.Sprint("--max-count=", most), revisions, "--"))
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

func (c cli) PushAddress(remote string) Address {
	return Address(c.lookup("remote", "get-url", "--push", "--", remote))
}

func (c cli) RemoteRefs(ctx context.Context, remote string) (Refs, error) {
	if address := string(c.PushAddress(remote)); address != c.lookup("remote", "get-url", "--", remote) {
		remote = address
	}
	listing, err := c.runContext(ctx, "ls-remote", "--heads", "--tags", "--", remote)
	return parseRefs(listing), err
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

func (c cli) Push(ctx context.Context, remote, branch, tag string) error {
	args := []string{"push", "--atomic", "--no-follow-tags"}
	if c.Upstream(branch) == "" {
		args = append(args, "--set-upstream")
	}
	_, err := c.runContext(ctx, slices.Concat(args, []string{"--", remote}, refSpecs(c, branch, tag))...)
	return err
}

// refSpecs says what a push sends. The source is the branch itself where it is at the tag, since --set-upstream
// ignores a bare commit.
func refSpecs(history History, branch, tag string) []string {
	tag = "refs/tags/" + tag
	if branch == "" {
		return []string{tag + ":" + tag}
	}
	branch = "refs/heads/" + branch
	source := history.Resolve(tag)
	if history.Resolve(branch) == source {
		source = branch
	}
	return []string{source + ":" + branch, tag + ":" + tag}
}
