package git

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	gogit "github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/config"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
	"github.com/go-git/go-git/v5/plumbing/transport"
	"github.com/go-git/go-git/v5/plumbing/transport/client"
)

func (b builtin) Address(remote string) Address {
	return Address(b.settings[0].Raw.Section("remote").Subsection(remote).Option("url"))
}

func (b builtin) PushAddresses(remote string) (addresses []Address) {
	urls := cmp.Or(b.settings[0].Remotes[remote], &config.RemoteConfig{}).URLs
	// go-git lists each pushurl after the others, which Git then does not push to.
	if own := b.settings[0].Raw.Section("remote").Subsection(remote).Options.GetAll("pushurl"); len(own) > 0 {
		urls = urls[max(len(urls)-len(own), 0):]
	}
	for _, url := range urls {
		// Git takes a relative path from the top of the working tree.
		if folder := Address(url).Path(); folder != "" && !filepath.IsAbs(folder) {
			url = filepath.Join(b.Root(), folder)
		}
		addresses = append(addresses, Address(url))
	}
	return addresses
}

// advertisedAt asks a repository for its refs and for what it can do in a push.
func advertisedAt(ctx context.Context, address Address) (*packp.AdvRefs, error) {
	setUpSSH()
	endpoint, err := transport.NewEndpoint(string(address))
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

func (b builtin) RemoteRefs(ctx context.Context, _ string, address Address) (Refs, error) {
	advertised, err := advertisedAt(ctx, address)
	if err != nil {
		return nil, builtinError("ls-remote", err)
	}
	// A server does not peel its tags for a push.
	refs := Refs{}
	for name, hash := range advertised.References {
		refs[name] = Ref{hash.String(), b.peel(hash).String()}
	}
	return refs, nil
}

// Fetch is left to git, since go-git cannot fetch without writing a ref.
func (builtin) Fetch(context.Context, string, Address, string) error {
	return builtinError("fetch", errors.ErrUnsupported)
}

// Push goes on to the next address after a failure, as git does.
func (b builtin) Push(ctx context.Context, remote, branch, tag string) (err error) {
	for _, address := range b.PushAddresses(remote) {
		err = errors.Join(err, b.pushTo(ctx, remote, address, branch, tag))
	}
	return err
}

func (b builtin) pushTo(ctx context.Context, remote string, address Address, branch, tag string) error {
	// go-git would go ahead without atomicity, and would move a lightweight tag.
	refs, err := advertisedAt(ctx, address)
	if err != nil {
		return builtinError("push", err)
	}
	if !refs.Capabilities.Supports(capability.Atomic) {
		return commandError("push", address.Public()+" does not support atomic pushes")
	}
	if theirs, isTaken := refs.References["refs/tags/"+tag]; isTaken {
		if ours, err := b.repo.Tag(tag); err == nil && ours.Hash() == theirs {
			return nil
		}
		return commandError("push", address.Public()+" already has the tag "+tag)
	}
	options := &gogit.PushOptions{RemoteName: remote, RemoteURL: string(address), Atomic: true}
	for _, refSpec := range refSpecs(b, branch, tag) {
		options.RefSpecs = append(options.RefSpecs, config.RefSpec(refSpec))
	}
	return builtinError("push", b.repo.PushContext(ctx, options))
}
