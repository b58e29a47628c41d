//go:build amd64 || arm64

package sandbox

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// ownSockets are those of a Watch's own processes, which may always reach each other.
type ownSockets struct {
	inodes map[uint64]bool
	paths  map[string]bool
	// hasBound is set once one has been given an address. Most tools never do that, and are spared the search.
	hasBound bool
}

// socketInode is for the socket in a call's first argument.
func socketInode(c *call) uint64 { return idOf(c.descriptor(0)).inode }

// socketProtocol is as in "tcp" or "udp".
func socketProtocol(c *call) string {
	var buffer [32]byte
	_, _ = unix.Getxattr(c.descriptor(0), "system.sockprotoname", buffer[:]) // What is no socket has none.
	name := strings.TrimSuffix(strings.ToLower(unix.ByteSliceToString(buffer[:])), "v6")
	return strings.TrimPrefix(name, "mp") // Multipath TCP is listed with TCP.
}

func (s *ownSockets) addSocket(c *call) {
	isBinding := c.number == unix.SYS_BIND || c.number == unix.SYS_LISTEN
	s.hasBound = s.hasBound || isBinding
	if isBinding || socketProtocol(c) == "udp" {
		s.inodes[socketInode(c)] = true
	}
}

// socketTable gives the rows of some of the kernel's tables of sockets, as fields.
func socketTable(minFields int, names ...string) (rows [][]string) {
	for _, name := range names {
		table, _ := os.ReadFile("/proc/self/net/" + name)
		for line := range strings.Lines(string(table)) {
			if fields := strings.Fields(line); len(fields) >= minFields {
				rows = append(rows, fields)
			}
		}
	}
	return rows
}

func (s *ownSockets) hasInode(text string) bool {
	inode, _ := strconv.ParseUint(text, 10, 64)
	return s.inodes[inode]
}

func (s *ownSockets) hasUnix(name string) bool {
	if !s.hasBound || name[0] != '@' {
		return s.paths[name]
	}
	return slices.ContainsFunc(abstractSockets(name), s.hasInode)
}

// abstractSockets gives the inodes of the Unix sockets that have this @NAME.
func abstractSockets(name string) (inodes []string) {
	const inode, path = 6, 7
	for _, row := range socketTable(path+1, "unix") {
		if strings.Join(row[path:], " ") == strings.ReplaceAll(name, "\x00", "@") {
			inodes = append(inodes, row[inode])
		}
	}
	return inodes
}

// hasInternet reports whether what is sent to a local address can reach only these sockets, and one has its port.
func (s *ownSockets) hasInternet(peer netip.AddrPort, protocol string) bool {
	if !s.hasBound {
		return false
	}
	isOwn, isOthers := s.holders(peer, protocol)
	return isOwn && !isOthers
}

// holders reports whether one of these sockets has a local address's port, and whether another would answer there.
func (s *ownSockets) holders(local netip.AddrPort, protocol string) (isOwn, isOthers bool) {
	const address, state, inode, listening = 1, 3, 9, "0A"
	if protocol != "tcp" && protocol != "udp" {
		return false, false
	}
	for _, row := range socketTable(inode+1, protocol, protocol+"6") {
		host, port, _ := strings.Cut(row[address], ":")
		if port != fmt.Sprintf("%04X", local.Port()) || protocol == "tcp" && row[state] != listening {
			continue
		}
		bound := listedAddress(host)
		if s.hasInode(row[inode]) {
			isOwn = true
		} else if bound.IsUnspecified() || bound == local.Addr() || local.Addr().IsUnspecified() {
			isOthers = true
		}
	}
	return isOwn, isOthers
}

// listedAddress reads one that the kernel wrote as 32-bit numbers in hexadecimal.
func listedAddress(text string) netip.Addr {
	raw, _ := hex.DecodeString(text)
	for word := range slices.Chunk(raw, 4) {
		if len(word) == 4 {
			binary.NativeEndian.PutUint32(word, binary.BigEndian.Uint32(word))
		}
	}
	address, _ := netip.AddrFromSlice(raw)
	return address.Unmap()
}

// keepListenerLocal has the kernel drop what another machine sends to a server that a tool opens on every interface.
// Some containers forbid the taking of another process's socket, and the server is then left as it is.
func keepListenerLocal(c *call) {
	if socketProtocol(c) != "tcp" {
		return
	}
	process, err := unix.PidfdOpen(c.process(), 0)
	if err != nil {
		return
	}
	defer func() { _ = unix.Close(process) }()
	socket, err := unix.PidfdGetfd(process, int(int32(c.args[0])), 0)
	if err != nil {
		return
	}
	defer func() { _ = unix.Close(socket) }()
	// This is SKF_AD_OFF + SKF_AD_HATYPE, at which a socket's filter finds the kind of interface.
	const interfaceKind, wholePacket, nothing = 0xfffff000 + 28, 1<<32 - 1, 0
	program := slices.Concat(filter{{Code: load, K: interfaceKind}, {Code: ifEqual, K: unix.ARPHRD_LOOPBACK, Jf: 1}},
		verdict(wholePacket), verdict(nothing))
	_ = unix.SetsockoptSockFprog(socket, unix.SOL_SOCKET, unix.SO_ATTACH_FILTER,
		&unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]})
}
