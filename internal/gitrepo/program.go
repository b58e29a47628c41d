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

	"toolkit/internal/secrets"
)

// program is a Repo that runs git.
type program struct{ root string }

func openWithProgram(folder string) (Repo, error) {
	root, err := program{folder}.git("rev-parse", "--show-toplevel")
	if err == nil {
		return program{filepath.FromSlash(root)}, nil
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
	var out, problems bytes.Buffer
	command := exec.CommandContext(ctx, "git", args...)
	command.Dir, command.Stdout, command.Stderr, command.WaitDelay = p.root, &out, &problems, time.Second
	if err := command.Run(); err != nil && (command.ProcessState == nil || !command.ProcessState.Success()) {
		return "", failure(args[0], cmp.Or(strings.TrimSpace(problems.String()+out.String()), err.Error()+", perhaps from a hook"))
	}
	return strings.TrimRight(out.String(), "\r\n"), nil
}

// lookup is for the questions that git answers "no" to by failing.
func (p program) lookup(args ...string) string {
	answer, _ := p.git(args...)
	return answer
}

func (p program) Root() string { return p.root }

func (p program) Branch() (string, error) { return p.git("branch", "--show-current") }

func (p program) Head() (string, error) {
	return p.lookup("rev-parse", "--quiet", "--verify", "HEAD"), nil
}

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

func (p program) tagObject(name string) string {
	return p.lookup("rev-parse", "--quiet", "--verify", "refs/tags/"+name)
}

func (p program) Tags() ([]string, error) {
	out, err := p.git("for-each-ref", "--format=%(refname:strip=2)", "refs/tags")
	return strings.Fields(out), err
}

func (p program) Merging() bool {
	return p.lookup("rev-parse", "--quiet", "--verify", "MERGE_HEAD") != ""
}

func (p program) Untracked(files []string) ([]string, error) {
	out, err := p.git(slices.Concat([]string{"--literal-pathspecs", "ls-files", "--others", "-z", "--"}, files)...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}

func (p program) Remotes() ([]string, error) {
	out, err := p.git("remote")
	return strings.Fields(out), err
}

func (p program) Upstream(branch string) string {
	return p.lookup("config", "branch."+branch+".remote")
}

func (p program) pushURL(remote string) string {
	return p.lookup("remote", "get-url", "--push", "--", remote)
}

func (p program) PushURL(remote string) string { return secrets.InURLs(p.pushURL(remote)) }

func (p program) RemoteTag(ctx context.Context, remote, name string) (string, error) {
	if url := p.pushURL(remote); url != p.lookup("remote", "get-url", "--", remote) {
		remote = url
	}
	out, err := p.gitContext(ctx, "ls-remote", "--tags", "--", remote, "refs/tags/"+name)
	object, _, _ := strings.Cut(out, "\t")
	return object, err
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

func (p program) Tag(name, message string) (string, error) {
	if _, err := p.git("tag", "--annotate", "--cleanup=whitespace", "--message", message, "--", name); err != nil {
		return "", err
	}
	return p.tagObject(name), nil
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
	_, err := p.gitContext(ctx, append(args, "--", remote, sameRef("refs/heads/"+branch), sameRef("refs/tags/"+tag))...)
	return err
}

func sameRef(name string) string { return name + ":" + name }
