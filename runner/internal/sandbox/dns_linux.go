//go:build amd64 || arm64

package sandbox

import (
	"cmp"
	"encoding/hex"
	"net/netip"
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
			w.network.unnamedLookups[socketInode(c)] = Event{
				Kind: Lookup, Remedy: resolver, Program: c.program(), Lineage: c.lineage(),
			}
		}
		return pretend()
	}
	resolver = cmp.Or(resolver, w.network.unnamedLookups[socketInode(c)].Remedy)
	delete(w.network.unnamedLookups, socketInode(c))
	const maxQuery = 512
	address, size := sent()
	query, _ := c.read(address, int(min(size, maxQuery)))
	name, isForAddress := readQuery(query)
	if isForAddress && !w.network.needsNoAnswer(strings.ToLower(name)) {
		w.report(c, Event{Kind: Lookup, Subject: name, Remedy: name + ":443"})
	} else if !isForAddress && !w.network.isOwnReverseName(name) {
		w.report(c, Event{Kind: Lookup, Subject: name, Remedy: resolver})
	}
	return fail(unix.ECONNREFUSED)
}

// needsNoAnswer holds for this machine's name, which servers ask for as they start, and for an allowed one, which is
// asked of DNS only if it has no such address.
func (r *networkRules) needsNoAnswer(name string) bool {
	settings, _ := os.ReadFile("/etc/resolv.conf")
	ownName, _ := os.Hostname()
	names := append([]string{"localhost", strings.ToLower(ownName)}, r.names...)
	return slices.ContainsFunc(names, func(known string) bool {
		searchDomain, hasMore := strings.CutPrefix(name, known+".")
		return name == known || hasMore && slices.Contains(strings.Fields(strings.ToLower(string(settings))), searchDomain)
	})
}

// isOwnReverseName reports whether a name such as 1.0.0.127.in-addr.arpa is that of one of this machine's addresses.
func (r *networkRules) isOwnReverseName(name string) bool {
	labels := strings.Split(name, ".")
	slices.Reverse(labels)
	var address netip.Addr
	if strings.HasSuffix(name, ".in-addr.arpa") {
		address, _ = netip.ParseAddr(strings.Join(labels[2:], "."))
	} else if strings.HasSuffix(name, ".ip6.arpa") {
		raw, _ := hex.DecodeString(strings.Join(labels[2:], ""))
		address, _ = netip.AddrFromSlice(raw)
	}
	return address.IsValid() && r.isLocal(address.Unmap())
}

// readQuery gives the name that follows a query's header, or "" for what is no query.
func readQuery(query []byte) (name string, isForAddress bool) {
	const headerSize, typeA, typeAAAA = 12, "\x00\x01", "\x00\x1c"
	var labels []string
	rest := string(query[min(headerSize, len(query)):])
	for len(rest) > 0 && int(rest[0]) < len(rest) {
		end := 1 + int(rest[0])
		if end == 1 {
			isForAddress = strings.HasPrefix(rest[1:], typeA) || strings.HasPrefix(rest[1:], typeAAAA)
			return strings.Join(labels, "."), isForAddress
		}
		labels, rest = append(labels, rest[1:end]), rest[end:]
	}
	return "", false
}
