package runner

import (
	"net"
	"slices"
	"strings"

	"toolkit/internal/base/fault"
	"toolkit/runner/internal/sandbox"
)

// interference is a miss or a refusal. The first one fails the call, whatever the tool makes of it.
type interference struct {
	failure *fault.Error
	// local is the port or Unix socket that was tried on this machine, or "". If the tool then opens that itself, it was
	// only waiting for its own server.
	local string
	// These are as in exec.Evidence.
	refused, stopped, deletion bool
}

// localPart gives the port of an address on loopback, or a Unix socket's name, or else "".
func localPart(address string) string {
	if strings.HasPrefix(address, "/") || strings.HasPrefix(address, "@") {
		return address
	}
	host, port, _ := net.SplitHostPort(address)
	if ip := net.ParseIP(host); host == "localhost" || ip.IsLoopback() || ip.IsUnspecified() {
		return port
	}
	return ""
}

// couldCount reports whether a further interference at this local part could still be the one that fails the call.
func (c *call) couldCount(local string) bool {
	return !slices.ContainsFunc(c.interferences, func(i interference) bool { return i.local == "" || i.local == local })
}

func (c *call) interfere(i interference) {
	if c.couldCount(i.local) && !slices.Contains(c.opened, i.local) {
		c.setInterferences(append(c.interferences, i))
	}
}

func (c *call) setInterferences(all []interference) {
	var first interference
	if len(all) > 0 {
		first = all[0]
	}
	evidence := &c.result.Evidence
	c.interferences, c.interference = all, first.failure
	evidence.Refused, evidence.Stopped, evidence.Deletion = first.refused, first.stopped, first.deletion
}

// forgive forgets the tries of a port or Unix socket that the tool has now opened itself.
func (c *call) forgive(local string) {
	c.opened = append(c.opened, local)
	c.setInterferences(slices.DeleteFunc(c.interferences, func(i interference) bool { return i.local == local }))
	isThat := func(address string) bool { return localPart(address) == local }
	c.result.Reached = slices.DeleteFunc(c.result.Reached, isThat)
	c.result.Evidence.Sockets = slices.DeleteFunc(c.result.Evidence.Sockets, isThat)
}

// mayBeForgiven reports whether the tool may be waiting for a server that it has started.
func (c *call) mayBeForgiven() bool {
	return c.interferences[len(c.interferences)-1].local != "" && sandbox.Supported().Network == nil &&
		c.worker.HasChildren()
}

func (c *call) refuseChange(refusal *fault.Error, isDeletion bool) {
	c.interfere(interference{failure: refusal, stopped: true, deletion: isDeletion})
}

// refuseConnection fails the call, unless that refusal is the fault of its drill.
func (c *call) refuseConnection(refusal *fault.Error, address string) {
	if drill := c.request.Drill; drill != nil && drill.Fault != nil && drill.Fault.Sockets && !c.isStarting {
		c.connections++
		c.result.Evidence.Faulted = true
	} else {
		c.interfere(interference{failure: refusal, local: localPart(address), refused: true})
	}
}
