//go:build amd64 || arm64

package sandbox

import (
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// resolverPorts are those of DNS, DNS over TLS, multicast DNS and LLMNR.
var resolverPorts = []uint16{53, 853, 5353, 5355}

// pretendedSocket gives the inode of a call's socket, unless no socket is waiting to send a query.
func (r *networkRules) pretendedSocket(c *call) uint64 {
	if len(r.unnamedLookups) == 0 {
		return 0
	}
	return socketInode(c)
}

// refuseLookup stops a DNS query. A connection to the resolver only seems to succeed, so that the query is still tried,
// and tells the name.
func (w *Watch) refuseLookup(c *call, sent payload, resolver string) answer {
	if sent == nil {
		if len(w.network.unnamedLookups) < maxEvents {
			w.network.unnamedLookups[socketInode(c)] = Event{Kind: Lookup, Remedy: resolver, Program: c.program()}
		}
		return pretend()
	}
	delete(w.network.unnamedLookups, socketInode(c))
	const maxQuery = 512
	address, size := sent()
	query, _ := c.read(address, int(min(size, maxQuery)))
	name := queriedName(query)
	settings, _ := os.ReadFile("/etc/resolv.conf")
	isNamed := func(known string) bool {
		searchDomain, hasMore := strings.CutPrefix(name, known+".")
		return name == known || hasMore && slices.Contains(strings.Fields(strings.ToLower(string(settings))), searchDomain)
	}
	// An allowed name gets here only if it does not exist. Servers ask for this machine's own name as they start.
	ownName, _ := os.Hostname()
	isRoutine := strings.HasSuffix(name, ".arpa") || isNamed("localhost") || isNamed(strings.ToLower(ownName))
	if !isRoutine && !slices.ContainsFunc(w.network.names, isNamed) {
		w.report(c, Event{Kind: Lookup, Subject: name, Remedy: resolver})
	}
	return fail(unix.ECONNREFUSED)
}

// queriedName reads the labels that follow a query's header. It gives "" for what is no query.
func queriedName(query []byte) string {
	const headerSize = 12
	var labels []string
	rest := query[min(headerSize, len(query)):]
	for len(rest) > 0 && int(rest[0]) < len(rest) {
		end := 1 + int(rest[0])
		if end == 1 {
			return strings.ToLower(strings.Join(labels, "."))
		}
		labels, rest = append(labels, string(rest[1:end])), rest[end:]
	}
	return ""
}
