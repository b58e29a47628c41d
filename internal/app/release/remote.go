package release

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"toolkit/internal/base/fault"
	"toolkit/internal/git"
)

const (
	recheckLimit = 10 * time.Second
	resumeAdvice = "Run toolkit publish again to finish the release, or toolkit publish --undo to take it back."
)

// destination is one of the URLs that a push to the remote goes to. Most remotes have one.
type destination struct {
	address git.Address
	refs    git.Refs
}

func (d destination) tip(branch string) string { return d.refs["refs/heads/"+branch].Commit }

func (p *Plan) readRemote(ctx context.Context) error {
	if p.request.NoPush {
		return nil
	}
	var err error
	if p.Remote, err = p.ChooseRemote(p.Branch, p.request.Remote); err != nil {
		return err
	}
	addresses := p.repo.PushAddresses(p.Remote)
	p.RemoteURL = git.PublicList(addresses)
	var destinations []destination
	joined := git.Refs{}
	for _, address := range addresses {
		refs, err := p.repo.RemoteRefs(ctx, p.Remote, address)
		if err != nil {
			return fault.New(fault.Git, "cannot reach %s (%s): %v\nCheck the URL and your access to it; nothing was changed.",
				p.Remote, address.Public(), err)
		}
		destinations = append(destinations, destination{address, refs})
		for name, ref := range refs {
			if _, isKnown := joined[name]; !isKnown {
				joined[name] = ref
			}
		}
	}
	p.destinations, p.remoteRefs = destinations, joined
	return nil
}

// fetch gets the commit of one of the remote's refs, if this clone lacks it. What needs it reports a failure.
func (p *Plan) fetch(ctx context.Context, name string) {
	for _, d := range p.destinations {
		if ref, isThere := d.refs[name]; isThere && p.repo.Resolve(ref.Commit) == "" {
			_ = p.repo.Fetch(ctx, p.Remote, d.address, name)
		}
	}
}

// isBehind reports whether the branch has commits at any destination that HEAD lacks.
func (p *Plan) isBehind(branch string) bool {
	return slices.ContainsFunc(p.destinations, func(d destination) bool {
		return d.tip(branch) != "" && !p.repo.Contains(p.Base, d.tip(branch))
	})
}

// arrival sorts a remote's URLs by whether they have a release's tag.
type arrival struct{ has, lacks, unknown []git.Address }

func (a arrival) isWhole() bool { return len(a.has) > 0 && len(a.lacks)+len(a.unknown) == 0 }

func (p *Project) arrivalOf(ctx context.Context, r *Record) (a arrival) {
	here, hereErr := p.repo.Refs()
	name := "refs/tags/" + r.Tag
	for _, address := range p.repo.PushAddresses(r.Remote) {
		limited, cancel := context.WithTimeout(ctx, recheckLimit)
		there, err := p.repo.RemoteRefs(limited, r.Remote, address)
		cancel()
		switch {
		case err != nil || hereErr != nil:
			a.unknown = append(a.unknown, address)
		case there.HasTag(r.Tag) && there[name].Object == here[name].Object:
			a.has = append(a.has, address)
		default:
			a.lacks = append(a.lacks, address)
		}
	}
	return a
}

// push sends a tagged release. After a failure, it rolls back only if no URL of the remote can have the tag.
func (p *Project) push(ctx context.Context, r *Record) error {
	if r.Remote == "" {
		return p.deleteRecord()
	}
	pushErr := p.repo.Push(ctx, r.Remote, r.PushedBranch, r.Tag)
	if pushErr == nil {
		return p.deleteRecord()
	}
	switch arrived := p.arrivalOf(context.WithoutCancel(ctx), r); {
	case arrived.isWhole():
		return p.deleteRecord()
	case ctx.Err() != nil:
		return fault.New(fault.Interrupted, "interrupted while %s was being pushed\n%s", r.Tag, resumeAdvice)
	case len(arrived.has) > 0:
		return fault.New(fault.Git, "%v\n%s", pushErr, arrived.inPart(r))
	case len(arrived.unknown) > 0:
		return fault.New(fault.Git, "%v\nThe connection was lost, so it is not known whether %s has %s.\n%s", pushErr,
			r.Remote, r.Tag, resumeAdvice)
	}
	advice := ""
	if r.PushedBranch != "" {
		advice = fmt.Sprintf("\nIf %s is protected, release through a pull request: toolkit publish %s --prepare",
			r.PushedBranch, r.Version())
	}
	return p.rollBack(ctx, r, pushErr, advice)
}

// inPart describes a release that has reached only some of the URLs.
func (a arrival) inPart(r *Record) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s is published at only some of the URLs of %s:\n", r.Tag, r.Remote)
	list := func(state string, addresses []git.Address) {
		for _, address := range addresses {
			fmt.Fprintf(&text, "  %s %s\n", address.Public(), state)
		}
	}
	list("has it", a.has)
	list("rejected it", a.lacks)
	list("could not be asked", a.unknown)
	return text.String() + "Fix the cause above, or take that URL off the remote. Then finish with: toolkit publish"
}

// Version is the number in the tag.
func (r *Record) Version() string { return r.Title[strings.LastIndexByte(r.Title, ' ')+1:] }
