package git

import (
	"cmp"
	"context"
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

// PushAddress is the last URL, which is where go-git pushes.
func (b builtin) PushAddress(remote string) Address {
	known := cmp.Or(b.settings[0].Remotes[remote], &config.RemoteConfig{})
	if len(known.URLs) == 0 {
		return ""
	}
	address := Address(known.URLs[len(known.URLs)-1])
	// Git takes a relative path from the top of the working tree.
	if folder := address.Path(); folder != "" && !filepath.IsAbs(folder) {
		return Address(filepath.Join(b.Root(), folder))
	}
	return address
}

// advertised asks the remote for its refs and for what it can do in a push.
func (b builtin) advertised(ctx context.Context, remote string) (*packp.AdvRefs, error) {
	endpoint, err := transport.NewEndpoint(string(b.PushAddress(remote)))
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

func (b builtin) RemoteRefs(ctx context.Context, remote string) (Refs, error) {
	advertised, err := b.advertised(ctx, remote)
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

func (b builtin) Push(ctx context.Context, remote, branch, tag string) error {
	// go-git would go ahead without atomicity, and would move a lightweight tag.
	refs, err := b.advertised(ctx, remote)
	if err != nil {
		return builtinError("push", err)
	}
	if !refs.Capabilities.Supports(capability.Atomic) {
		return commandError("push", "the remote does not support atomic pushes")
	}
	if _, taken := refs.References["refs/tags/"+tag]; taken {
		return commandError("push", "the remote already has the tag "+tag)
	}
	options := &gogit.PushOptions{RemoteName: remote, RemoteURL: string(b.PushAddress(remote)), Atomic: true}
	for _, refSpec := range refSpecs(b, branch, tag) {
		options.RefSpecs = append(options.RefSpecs, config.RefSpec(refSpec))
	}
	return builtinError("push", b.repo.PushContext(ctx, options))
}
