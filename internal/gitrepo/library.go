package gitrepo

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/config"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
	"github.com/go-git/go-git/v5/plumbing/transport"
	"github.com/go-git/go-git/v5/plumbing/transport/client"

	"toolkit/internal/fault"
	"toolkit/internal/secrets"
)

// library is a Repo that needs no git program.
type library struct {
	repo *git.Repository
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
	tree, treeErr := repo.Worktree()
	local, localErr := repo.Config()
	global, globalErr := config.LoadConfig(config.GlobalScope)
	return library{repo, tree, []*config.Config{local, global}}, wrap("open", errors.Join(treeErr, localErr, globalErr))
}

func wrap(action string, err error) error {
	if err == nil {
		return nil
	}
	return failure(action, err.Error()+"\nThe git program is not on PATH; installing it may help.")
}

func (l library) setting(section, key string) (value string) {
	for _, settings := range l.settings {
		value = cmp.Or(value, settings.Raw.Section(section).Option(key))
	}
	return value
}

func (l library) signature() *object.Signature {
	return &object.Signature{
		Name:  cmp.Or(os.Getenv("GIT_COMMITTER_NAME"), l.setting("user", "name")),
		Email: cmp.Or(os.Getenv("GIT_COMMITTER_EMAIL"), l.setting("user", "email")),
		When:  time.Now(),
	}
}

func (l library) refuseSigning(section string) error {
	if slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(l.setting(section, "gpgsign"))) {
		return fault.New(fault.Git, "%s.gpgSign is set, and signing needs the git program\nPut git on PATH.", section)
	}
	return nil
}

func (l library) Root() string { return l.tree.Filesystem.Root() }

func (l library) Branch() (string, error) {
	head, err := l.repo.Reference(plumbing.HEAD, false)
	if err != nil {
		return "", wrap("branch", err)
	}
	return head.Target().Short(), nil
}

func (l library) Head() (string, error) {
	head, err := l.repo.Head()
	if errors.Is(err, plumbing.ErrReferenceNotFound) {
		return "", nil
	} else if err != nil {
		return "", wrap("rev-parse", err)
	}
	return head.Hash().String(), nil
}

func (l library) Changes() ([]string, error) {
	status, err := l.tree.Status()
	return slices.Sorted(maps.Keys(status)), wrap("status", err)
}

func (l library) HasIdentity() bool { return l.signature().Name != "" && l.signature().Email != "" }

func (l library) Tags() (names []string, err error) {
	tags, err := l.repo.Tags()
	if err == nil {
		err = tags.ForEach(func(tag *plumbing.Reference) error {
			names = append(names, strings.TrimPrefix(tag.Name().String(), "refs/tags/"))
			return nil
		})
	}
	return names, wrap("tag", err)
}

func (l library) Merging() bool {
	_, err := l.repo.Reference("MERGE_HEAD", false)
	return err == nil
}

func (l library) Untracked(files []string) ([]string, error) {
	index, err := l.repo.Storer.Index()
	if err != nil {
		return nil, wrap("ls-files", err)
	}
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		_, err := index.Entry(file)
		return err == nil
	}), nil
}

func (l library) Remotes() ([]string, error) {
	return slices.Sorted(maps.Keys(l.settings[0].Remotes)), nil
}

func (l library) Upstream(branch string) string {
	return l.settings[0].Raw.Section("branch").Subsection(branch).Option("remote")
}

// pushURL is the last URL, which is where go-git pushes.
func (l library) pushURL(remote string) string {
	urls := l.settings[0].Remotes[remote].URLs
	if len(urls) == 0 {
		return ""
	}
	return urls[len(urls)-1]
}

func (l library) PushURL(remote string) string { return secrets.InURLs(l.pushURL(remote)) }

// advertised asks the remote for its refs and for what it can do in a push.
func (l library) advertised(ctx context.Context, remote string) (*packp.AdvRefs, error) {
	endpoint, err := transport.NewEndpoint(l.pushURL(remote))
	if err != nil {
		return nil, err
	}
	connection, err := client.NewClient(endpoint)
	if err != nil {
		return nil, err
	}
	session, err := connection.NewReceivePackSession(endpoint, nil)
	if err != nil {
		return nil, err
	}
	defer func() { _ = session.Close() }()
	return session.AdvertisedReferencesContext(ctx)
}

func (l library) RemoteTag(ctx context.Context, remote, name string) (string, error) {
	refs, err := l.advertised(ctx, remote)
	if err != nil {
		return "", wrap("ls-remote", err)
	}
	if hash, found := refs.References["refs/tags/"+name]; found {
		return hash.String(), nil
	}
	return "", nil
}

func (l library) Commit(message string, files []string) error {
	if err := l.refuseSigning("commit"); err != nil {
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

func (l library) Tag(name, message string) (string, error) {
	if err := l.refuseSigning("tag"); err != nil {
		return "", err
	}
	head, err := l.Head()
	if err != nil {
		return "", err
	}
	tag, err := l.repo.CreateTag(name, plumbing.NewHash(head), &git.CreateTagOptions{Tagger: l.signature(), Message: message})
	if err != nil {
		return "", wrap("tag", err)
	}
	return tag.Hash().String(), nil
}

func (l library) DeleteTag(name string) error { return wrap("tag", l.repo.DeleteTag(name)) }

func (l library) Push(ctx context.Context, remote, branch, tag string) error {
	// go-git would go ahead without atomicity, and would move a lightweight tag.
	refs, err := l.advertised(ctx, remote)
	if err != nil {
		return wrap("push", err)
	}
	if !refs.Capabilities.Supports(capability.Atomic) {
		return failure("push", "the remote does not support atomic pushes")
	}
	if _, taken := refs.References["refs/tags/"+tag]; taken {
		return failure("push", "the remote already has the tag "+tag)
	}
	return wrap("push", l.repo.PushContext(ctx, &git.PushOptions{
		RemoteName: remote, Atomic: true,
		RefSpecs: []config.RefSpec{config.RefSpec(sameRef("refs/heads/" + branch)), config.RefSpec(sameRef("refs/tags/" + tag))},
	}))
}
