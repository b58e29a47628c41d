package git

import (
	"context"
	"slices"
	"strings"
)

func (c cli) PushAddresses(remote string) (addresses []Address) {
	for line := range strings.Lines(c.lookup("remote", "get-url", "--push", "--all", "--", remote)) {
		addresses = append(addresses, Address(strings.TrimRight(line, "\r\n")))
	}
	return addresses
}

// nameFor gives the remote's name where that stands for the address, so that the remote's settings apply.
func (c cli) nameFor(remote string, address Address) string {
	if string(address) == c.lookup("remote", "get-url", "--", remote) {
		return remote
	}
	return string(address)
}

func (c cli) RemoteRefs(ctx context.Context, remote string, address Address) (Refs, error) {
	listing, err := c.runContext(ctx, "ls-remote", "--", c.nameFor(remote, address), "HEAD", "refs/heads/*", "refs/tags/*")
	return parseRefs(listing), err
}

func (c cli) Fetch(ctx context.Context, remote string, address Address, ref string) error {
	_, err := c.runContext(ctx, "fetch", "--quiet", "--refmap=", "--no-tags", "--no-prune", "--no-write-fetch-head",
		"--no-recurse-submodules", "--no-auto-gc", "--", c.nameFor(remote, address), ref)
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
	branchRef, tagRef := "refs/heads/"+branch, "refs/tags/"+tag
	switch {
	case branch == "":
		return []string{tagRef + ":" + tagRef}
	case tag == "":
		return []string{branchRef + ":" + branchRef}
	}
	source := history.Resolve(tagRef)
	if history.Resolve(branchRef) == source {
		source = branchRef
	}
	return []string{source + ":" + branchRef, tagRef + ":" + tagRef}
}
