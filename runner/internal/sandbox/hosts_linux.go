//go:build amd64 || arm64

package sandbox

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	hostsFile = "/etc/hosts"
	// An allowed name is looked up again after hostsLifetime, for a worker that lives long.
	hostsLifetime, lookupLimit = time.Minute, 10 * time.Second
)

// networkRules is what a Policy says of addresses. No DNS query is let out. The Guard looks the allowed names up
// itself, and adds them to what the processes read as /etc/hosts.
type networkRules struct {
	allow [][2]string
	names []string
	// addresses has all that each name has had, since a process may have kept one. hostsLines has the latest.
	addresses  map[string][]netip.Addr
	hostsLines string
	lookedUp   time.Time
	interfaces []netip.Addr
	own        ownSockets
	// unnamedLookups holds the sockets, by inode, that seem to be connected to a resolver and have not sent a query.
	unnamedLookups map[uint64]Event
}

func newNetworkRules(p Policy) networkRules {
	return networkRules{
		allow: p.Allow, names: p.hostNames(), addresses: map[string][]netip.Addr{}, unnamedLookups: map[uint64]Event{},
		own: ownSockets{inodes: map[uint64]bool{}, paths: map[string]bool{}},
	}
}

// hostNames gives the allowed hosts that have to be looked up.
func (p Policy) hostNames() (names []string) {
	for _, allowed := range p.Allow {
		name := strings.ToLower(allowed[0])
		if _, err := netip.ParseAddr(name); err != nil && p.Offline && allowed[1] != "" && name != "localhost" {
			names = append(names, name)
		}
	}
	return names
}

func (r *networkRules) lookUpNames() {
	if time.Since(r.lookedUp) < hostsLifetime {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), lookupLimit)
	defer cancel()
	r.hostsLines = ""
	for _, name := range r.names {
		found, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", name) // The process then fails to find it too.
		for _, address := range found {
			r.hostsLines += fmt.Sprintln(address.Unmap(), name)
			if !slices.Contains(r.addresses[name], address.Unmap()) {
				r.addresses[name] = append(r.addresses[name], address.Unmap())
			}
		}
	}
	r.lookedUp = time.Now()
}

func (r *networkRules) hosts() []byte {
	r.lookUpNames()
	system, _ := os.ReadFile(hostsFile)
	return append([]byte(r.hostsLines), system...)
}

// isLocalhost is for the addresses that mean the same as that name.
func isLocalhost(address netip.Addr) bool {
	return address.IsUnspecified() || address == netip.IPv6Loopback() || address == netip.AddrFrom4([4]byte{127, 0, 0, 1})
}

func (r *networkRules) allows(peer netip.AddrPort) bool {
	return slices.ContainsFunc(r.allow, func(allowed [2]string) bool {
		if port, err := strconv.Atoi(allowed[1]); err != nil || port != int(peer.Port()) {
			return false
		}
		name := strings.ToLower(allowed[0])
		if slices.Contains(r.names, name) {
			r.lookUpNames()
			return slices.Contains(r.addresses[name], peer.Addr())
		}
		address, _ := netip.ParseAddr(name)
		isBothLocalhost := (name == "localhost" || isLocalhost(address)) && isLocalhost(peer.Addr())
		return isBothLocalhost || address.WithZone("").Unmap() == peer.Addr()
	})
}

func (r *networkRules) allowsUnix(name string) bool {
	return slices.ContainsFunc(r.allow, func(allowed [2]string) bool {
		return allowed[1] == "" && (allowed[0] == name || allowed[0][0] == '/' && realPath(allowed[0]) == name)
	})
}

// isLocal reports whether an address is one of this machine's.
func (r *networkRules) isLocal(address netip.Addr) bool {
	if address.IsLoopback() || address.IsUnspecified() {
		return true
	}
	if r.interfaces == nil {
		found, _ := net.InterfaceAddrs()
		for _, own := range found {
			prefix, _ := netip.ParsePrefix(own.String())
			r.interfaces = append(r.interfaces, prefix.Addr().Unmap())
		}
	}
	return slices.Contains(r.interfaces, address)
}

// show words an address as --allow-host takes it.
func (r *networkRules) show(peer netip.AddrPort) string {
	port := strconv.Itoa(int(peer.Port()))
	for _, name := range r.names {
		if slices.Contains(r.addresses[name], peer.Addr()) {
			return net.JoinHostPort(name, port)
		}
	}
	return peer.String()
}
