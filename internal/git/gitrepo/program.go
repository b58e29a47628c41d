package gitrepo

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// program is a Repo that runs git.
type program struct {
	root   string
	isBare bool
}

func openWithProgram(folder string) (Repo, error) {
	root, err := program{root: folder}.git("rev-parse", "--show-toplevel")
	if err == nil {
		return program{root: filepath.FromSlash(root)}, nil
	}
	// With a .git above, git's own complaint (of ownership, say) is the thing to show.
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, statErr := os.Stat(filepath.Join(folder, ".git")); statErr == nil {
			return nil, err
		}
	}
	return nil, ErrNotRepository
}

func (p program) git(args ...string) (string, error) {
	return p.gitContext(context.Background(), args...)
}

func (p program) gitContext(ctx context.Context, args ...string) (string, error) {
	out, err := p.output(ctx, args...)
	return strings.TrimRight(string(out), "\r\n"), err
}

func (p program) output(ctx context.Context, args ...string) ([]byte, error) {
	var out, problems bytes.Buffer
	command := exec.CommandContext(ctx, "git", args...)
	// A dry run must not even refresh the index.
	command.Env = append(os.Environ(), "GIT_OPTIONAL_LOCKS=0")
	if p.isBare {
		// This holds within a hook, where another repository is named, and under safe.bareRepository.
		command.Env = append(command.Env, "GIT_DIR="+p.root)
	}
	command.Dir, command.Stdout, command.Stderr, command.WaitDelay = p.root, &out, &problems, time.Second
	if err := command.Run(); err != nil && (command.ProcessState == nil || !command.ProcessState.Success()) {
		return nil,
			failure(args[0], cmp.Or(strings.TrimSpace(problems.String()+out.String()), err.Error()+", perhaps from a hook"))
	}
	return out.Bytes(), nil
}

// lookup is for the questions that git answers "no" to by failing.
func (p program) lookup(args ...string) string {
	answer, _ := p.git(args...)
	return answer
}

func (p program) Root() string { return p.root }

func (p program) Branch() (string, error) { return p.git("branch", "--show-current") }

func (p program) Changes() (paths []string, err error) {
	out, err := p.git("status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal")
	for entry := range strings.SplitSeq(out, "\x00") {
		if len(entry) > 3 {
			paths = append(paths, entry[3:])
		}
	}
	return paths, err
}

func (p program) HasIdentity() bool {
	// Left to itself git would make one up from the machine's name.
	return p.lookup("-c", "user.useConfigOnly=true", "var", "GIT_COMMITTER_IDENT") != ""
}

func (p program) Private() string {
	return filepath.FromSlash(p.lookup("rev-parse", "--absolute-git-dir"))
}

func (program) CanSign() error { return nil }

func (p program) HasStaged() bool { return p.lookup("diff", "--cached", "--name-only") != "" }

func (p program) Merging() bool {
	return p.lookup("rev-parse", "--quiet", "--verify", "MERGE_HEAD") != ""
}

func (p program) Remotes() ([]string, error) {
	out, err := p.git("remote")
	return strings.Fields(out), err
}

func (p program) Upstream(branch string) string {
	return p.lookup("config", "branch."+branch+".remote")
}

func (p program) Address(remote string) Address {
	first, _, _ := strings.Cut(p.lookup("config", "--get-all", "remote."+remote+".url"), "\n")
	return Address(first)
}

func (p program) PushAddress(remote string) Address {
	return Address(p.lookup("remote", "get-url", "--push", "--", remote))
}

func (p program) RemoteRefs(ctx context.Context, remote string) (Refs, error) {
	if address := string(p.PushAddress(remote)); address != p.lookup("remote", "get-url", "--", remote) {
		remote = address
	}
	listing, err := p.gitContext(ctx, "ls-remote", "--heads", "--tags", "--", remote)
	return parseRefs(listing), err
}

func (p program) Commit(message string, files []string) error {
	// Forced, since a global ignore file must not thin out what we wrote.
	if _, err := p.git(slices.Concat([]string{"add", "--force", "--"}, files)...); err != nil {
		return err
	}
	_, err := p.git("commit", "--quiet", "--message", message)
	return err
}

func (p program) Reset(commit string) error {
	_, err := p.git("reset", "--quiet", "--mixed", commit, "--")
	return err
}

// Tag leaves out --annotate, which a message implies, and which would overrule tag.forceSignAnnotated.
func (p program) Tag(name, commit, message string) error {
	_, err := p.git("tag", "--cleanup=whitespace", "--message", message, "--", name, commit)
	return err
}

func (p program) DeleteTag(name string) error {
	_, err := p.git("tag", "--delete", "--", name)
	return err
}

func (p program) Push(ctx context.Context, remote, branch, tag string) error {
	args := []string{"push", "--atomic", "--no-follow-tags"}
	if p.Upstream(branch) == "" {
		args = append(args, "--set-upstream")
	}
	_, err := p.gitContext(ctx, slices.Concat(args, []string{"--", remote}, refSpecs(p, branch, tag))...)
	return err
}

// refSpecs names the branch itself where it can, since only then does Git track it.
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
