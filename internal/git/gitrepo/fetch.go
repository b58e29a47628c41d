package gitrepo

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/config"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/transport"

	"toolkit/internal/base/fault"
)

// Origin is someone's repository, which is only read.
type Origin struct {
	Refs Refs
	// Folder is the part of the repository that a path led to, or ".".
	Folder string

	address Address
	// local is set for one that can be read where it is.
	local   History
	scratch string
}

// Reach lists a repository's refs. The caller must Close the Origin.
func Reach(ctx context.Context, address Address) (o *Origin, err error) {
	if err := address.Check(); err != nil {
		return nil, err
	}
	o = &Origin{address: address, Folder: "."}
	if folder := address.Path(); folder != "" {
		if _, err := os.Stat(folder); err != nil {
			return nil, fault.New(fault.Usage, "there is no folder %s\nGive a Git URL, or the path of a repository.", folder)
		}
		if err := o.openInPlace(folder); err != nil {
			return nil, err
		}
	}
	switch {
	case o.local != nil:
		o.Refs, err = o.local.Refs()
	case hasProgram():
		var listing string
		listing, err = program{}.gitContext(ctx, "ls-remote", "--", string(o.address), "HEAD", "refs/heads/*", "refs/tags/*")
		o.Refs = parseRefs(listing)
	default:
		o.Refs, err = listWithLibrary(ctx, address)
	}
	if err != nil {
		return nil, o.unreachable(ctx, err)
	}
	return o, nil
}

// Address is the repository's own, even if a folder within it was named.
func (o *Origin) Address() Address { return o.address }

// openInPlace leaves what go-git cannot read, such as a SHA-256 or partial clone, to be cloned by git.
func (o *Origin) openInPlace(folder string) error {
	for top := folder; ; top = filepath.Dir(top) {
		repo, err := git.PlainOpenWithOptions(top, &git.PlainOpenOptions{EnableDotGitCommonDir: true})
		if errors.Is(err, git.ErrRepositoryNotExists) && top != filepath.Dir(top) {
			continue
		} else if errors.Is(err, git.ErrRepositoryNotExists) {
			return fault.New(fault.Git,
				"%s is not in a Git repository\nUse its tools where they are, with: toolkit -C %[1]s list", folder)
		}
		inside, _ := filepath.Rel(top, folder)
		o.address, o.Folder = Address(top), filepath.ToSlash(inside)
		if err == nil && !borrows(top) {
			o.local = stored{repo}
		} else if !hasProgram() {
			return wrap("open", errors.Join(err, errors.New("the repository cannot be read")))
		}
		return nil
	}
}

// borrows reports whether a repository keeps some of its objects elsewhere.
func borrows(top string) bool {
	for _, pattern := range []string{"objects/info/alternates", "objects/pack/*.promisor"} {
		for _, folder := range []string{top, filepath.Join(top, ".git")} {
			if found, _ := filepath.Glob(filepath.Join(folder, pattern)); len(found) > 0 {
				return true
			}
		}
	}
	return false
}

func listWithLibrary(ctx context.Context, address Address) (Refs, error) {
	remote := git.NewRemote(nil, &config.RemoteConfig{Name: "origin", URLs: []string{string(address)}})
	listed, err := remote.ListContext(ctx, &git.ListOptions{PeelingOption: git.AppendPeeled})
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
	return refs, wrap("ls-remote", err)
}

func (o *Origin) unreachable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fault.New(fault.Git, "cannot read %s: %s\nCheck the URL, and your access to it.",
		o.address.Public(), strings.ReplaceAll(err.Error(), string(o.address), o.address.Public()))
}

// Download gets as little as holds the commit of a ref. With no ref, it gets the whole history.
func (o *Origin) Download(ctx context.Context, ref string) (History, error) {
	if o.local != nil {
		return o.local, nil
	}
	if ref != "" {
		// A plain file server cannot cut a history short, and git takes a branch before a tag of the same name.
		if history, err := o.clone(ctx, ref); err == nil && history.Resolve(o.Refs[ref].Commit) != "" {
			return history, nil
		}
	}
	history, err := o.clone(ctx, "")
	if err != nil {
		return nil, o.unreachable(ctx, err)
	}
	return history, nil
}

func (o *Origin) clone(ctx context.Context, ref string) (_ History, err error) {
	o.Close()
	if o.scratch, err = os.MkdirTemp("", "toolkit-clone-"); err != nil {
		return nil, err
	}
	if !hasProgram() {
		options := &git.CloneOptions{
			URL: string(o.address), ReferenceName: plumbing.ReferenceName(ref), SingleBranch: true, Depth: 1, Tags: git.NoTags,
		}
		if ref != "" {
			repo, err := git.PlainCloneContext(ctx, o.scratch, true, options)
			return stored{repo}, wrap("clone", err)
		}
		// Unlike a clone, a fetch does not mind a HEAD that names no branch.
		repo, err := git.PlainInit(o.scratch, true)
		if err == nil {
			remote := git.NewRemote(repo.Storer, &config.RemoteConfig{Name: "origin", URLs: []string{options.URL}})
			err = remote.FetchContext(ctx,
				&git.FetchOptions{RefSpecs: []config.RefSpec{"refs/heads/*:refs/heads/*", "refs/tags/*:refs/tags/*"}})
		}
		return stored{repo}, wrap("fetch", err)
	}
	args := []string{"clone", "--bare", "--quiet", "--template="}
	if ref != "" {
		args = append(args, "--depth=1", "--no-tags")
	}
	if ref != "" && ref != "HEAD" {
		args = append(args, "--branch="+plumbing.ReferenceName(ref).Short())
	}
	_, err = program{}.gitContext(ctx, append(args, "--", string(o.address), o.scratch)...)
	return program{root: o.scratch, isBare: true}, err
}

// Close deletes what was downloaded.
func (o *Origin) Close() {
	if o.scratch != "" {
		_ = os.RemoveAll(o.scratch) // What stays is in the system's temporary folder.
	}
}
