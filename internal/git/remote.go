package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	gogit "github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/config"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/transport"

	"toolkit/internal/base/fault"
)

// Remote is a repository that is only read, at a URL or a path.
type Remote struct {
	// Address is that of the repository, even if a folder within it was named. Folder is that folder, or ".".
	Address Address
	Folder  string
	Refs    Refs

	// local is set for a repository that can be read where it is.
	local History
	// scratch is the temporary folder of the last download.
	scratch string
}

// OpenRemote lists a repository's refs. The caller must Close the Remote.
func OpenRemote(ctx context.Context, address Address) (r *Remote, err error) {
	if err := address.Check(); err != nil {
		return nil, err
	}
	r = &Remote{Address: address, Folder: "."}
	if folder := address.Path(); folder != "" {
		if err := r.openInPlace(folder); err != nil {
			return nil, err
		}
	}
	switch {
	case r.local != nil:
		r.Refs, err = r.local.Refs()
	case hasCLI():
		var listing string
		listing, err = cli{}.runContext(ctx, "ls-remote", "--", string(r.Address), "HEAD", "refs/heads/*", "refs/tags/*")
		r.Refs = parseRefs(listing)
	default:
		r.Refs, err = listBuiltin(ctx, address)
	}
	if err != nil {
		return nil, r.unreachable(ctx, err)
	}
	return r, nil
}

// openInPlace finds the repository around a folder. One that go-git cannot read, such as a SHA-256 or partial clone,
// is left for git to clone.
func (r *Remote) openInPlace(folder string) error {
	if _, err := os.Stat(folder); err != nil {
		return fault.New(fault.Usage, "there is no folder %s\nGive a Git URL, or the path of a repository.", folder)
	}
	top, options := folder, &gogit.PlainOpenOptions{EnableDotGitCommonDir: true}
	repo, err := gogit.PlainOpenWithOptions(top, options)
	for errors.Is(err, gogit.ErrRepositoryNotExists) {
		if top == filepath.Dir(top) {
			return fault.New(fault.Git,
				"%s is not in a Git repository\nUse its tools where they are, with: toolkit -C %[1]s list", folder)
		}
		top = filepath.Dir(top)
		repo, err = gogit.PlainOpenWithOptions(top, options)
	}
	inside, _ := filepath.Rel(top, folder)
	r.Address, r.Folder = Address(top), filepath.ToSlash(inside)
	if err == nil && !borrowsObjects(top) {
		r.local = builtinHistory{repo}
	} else if !hasCLI() {
		return builtinError("open", errors.Join(err, errors.New("the repository cannot be read")))
	}
	return nil
}

// borrowsObjects reports whether a repository keeps some of its objects elsewhere.
func borrowsObjects(top string) bool {
	for _, pattern := range []string{"objects/info/alternates", "objects/pack/*.promisor"} {
		for _, folder := range []string{top, filepath.Join(top, ".git")} {
			if found, _ := filepath.Glob(filepath.Join(folder, pattern)); len(found) > 0 {
				return true
			}
		}
	}
	return false
}

func listBuiltin(ctx context.Context, address Address) (Refs, error) {
	setUpSSH()
	remote := gogit.NewRemote(nil, &config.RemoteConfig{Name: "origin", URLs: []string{string(address)}})
	listed, err := remote.ListContext(ctx, &gogit.ListOptions{PeelingOption: gogit.AppendPeeled})
	refs, head := Refs{}, ""
	for _, ref := range listed {
		if ref.Type() == plumbing.SymbolicReference {
			head = ref.Target().String()
		} else {
			refs.add(ref.Name().String(), ref.Hash().String())
		}
	}
	if target, isThere := refs[head]; isThere {
		refs["HEAD"] = target
	}
	if errors.Is(err, transport.ErrEmptyRemoteRepository) {
		return refs, nil
	}
	return refs, builtinError("ls-remote", err)
}

func (r *Remote) unreachable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fault.New(fault.Git, "cannot read %s: %s\nCheck the URL, and your access to it.",
		r.Address.Public(), strings.ReplaceAll(err.Error(), string(r.Address), r.Address.Public()))
}

// Download makes a shallow clone of a ref, or a full one if the ref is "".
func (r *Remote) Download(ctx context.Context, ref string) (History, error) {
	if r.local != nil {
		return r.local, nil
	}
	if ref != "" {
		// A dumb HTTP server cannot make a shallow clone, and git prefers a branch to a tag of the same name.
		// In both cases a full clone follows.
		if history, err := r.clone(ctx, ref); err == nil && history.Resolve(r.Refs[ref].Commit) != "" {
			return history, nil
		}
	}
	history, err := r.clone(ctx, "")
	if err != nil {
		return nil, r.unreachable(ctx, err)
	}
	return history, nil
}

func (r *Remote) clone(ctx context.Context, ref string) (_ History, err error) {
	r.Close()
	if r.scratch, err = os.MkdirTemp("", "toolkit-clone-"); err != nil {
		return nil, err
	}
	if !hasCLI() {
		return r.cloneBuiltin(ctx, ref)
	}
	args := []string{"clone", "--bare", "--quiet", "--template="}
	if ref != "" {
		args = append(args, "--depth=1", "--no-tags")
	}
	if ref != "" && ref != "HEAD" {
		args = append(args, "--branch="+plumbing.ReferenceName(ref).Short())
	}
	_, err = cli{}.runContext(ctx, append(args, "--", string(r.Address), r.scratch)...)
	return cli{root: r.scratch, isBare: true}, err
}

func (r *Remote) cloneBuiltin(ctx context.Context, ref string) (History, error) {
	if ref != "" {
		repo, err := gogit.PlainCloneContext(ctx, r.scratch, true, &gogit.CloneOptions{
			URL: string(r.Address), ReferenceName: plumbing.ReferenceName(ref), SingleBranch: true, Depth: 1, Tags: gogit.NoTags,
		})
		return builtinHistory{repo}, builtinError("clone", err)
	}
	// Unlike a clone, a fetch does not mind a HEAD that names no branch.
	repo, err := gogit.PlainInit(r.scratch, true)
	if err == nil {
		remote := gogit.NewRemote(repo.Storer, &config.RemoteConfig{Name: "origin", URLs: []string{string(r.Address)}})
		everything := []config.RefSpec{"refs/heads/*:refs/heads/*", "refs/tags/*:refs/tags/*"}
		err = remote.FetchContext(ctx, &gogit.FetchOptions{RefSpecs: everything})
	}
	return builtinHistory{repo}, builtinError("fetch", err)
}

// Close deletes what was downloaded.
func (r *Remote) Close() {
	if r.scratch != "" {
		_ = os.RemoveAll(r.scratch) // What stays is in the system's temporary folder.
	}
}
