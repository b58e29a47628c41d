//go:build amd64 || arm64

package sandbox

import (
	"encoding/binary"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	// With this flag, sendto only asks whether the caller's own processes have a socket at the address. It is MSG_PROBE,
	// which also means "send nothing" to the kernel. network.py has it too.
	askIfOwn = 0x10
	// maxAddress is the size of the kernel's sockaddr_storage, and messageSize that of its mmsghdr.
	maxAddress, messageSize = 128, 64
	maxMessages             = 1024
)

// C libraries ask these sockets about hosts, or about users and UUIDs, or send them logs. They do without them.
var (
	resolverSockets = []string{"/run/nscd", "/var/run/nscd", "/run/systemd/resolve", "/run/avahi-daemon"}
	routineSockets  = []string{
		"/run/systemd/userdb", "/run/systemd/machine", "/var/lib/sss/pipes", "/run/samba/winbindd",
		"/run/uuidd", "/run/systemd/journal", "/dev/log",
	}
)

func (w *Watch) decideSocket(c *call) answer {
	if c.number == unix.SYS_BIND {
		return w.bind(c)
	}
	if !w.policy.Offline {
		return proceed()
	}
	switch c.number {
	case unix.SYS_SOCKET:
		return w.openSocket(c)
	case unix.SYS_LISTEN:
		w.network.own.addSocket(c)
		keepListenerLocal(c)
	case unix.SYS_CONNECT:
		return w.reach(c, c.args[1], c.args[2], nil)
	case unix.SYS_SENDTO:
		return w.reach(c, c.args[4], c.args[5], func() (uint64, uint64) { return c.args[1], c.args[2] })
	case unix.SYS_SENDMSG:
		return w.sendMessages(c, 1)
	case unix.SYS_SENDMMSG:
		return w.sendMessages(c, min(int(uint32(c.args[2])), maxMessages))
	}
	return proceed()
}

// openSocket refuses the kinds of socket that can send with no address that we would see.
func (w *Watch) openSocket(c *call) answer {
	family, kind, protocol := uint32(c.args[0]), uint32(c.args[1])&0xf, uint32(c.args[2])
	isInternet := family == unix.AF_INET || family == unix.AF_INET6
	if isInternet && kind <= unix.SOCK_RAW && protocol != unix.IPPROTO_SCTP ||
		slices.Contains([]uint32{unix.AF_UNIX, unix.AF_NETLINK, unix.AF_ALG}, family) {
		return proceed()
	}
	w.report(c, Event{Kind: Connection, Subject: fmt.Sprintf("a socket of family %d and protocol %d", family, protocol)})
	return fail(unix.EACCES)
}

func (w *Watch) bind(c *call) answer {
	address, err := c.read(c.args[1], min(int(int32(c.args[2])), maxAddress))
	if err != nil {
		return failAs(err)
	}
	w.network.own.addSocket(c)
	name := unixName(c, address)
	if !strings.HasPrefix(name, "/") {
		w.noteOpened(c, name, address)
		return proceed()
	}
	entry, err := c.resolve(name, false)
	if err != nil {
		return failAs(err)
	} else if entry.exists {
		return fail(unix.EADDRINUSE)
	}
	verdict := proceed()
	if w.policy.LimitsWrites {
		verdict = w.create(c, entry)
	}
	w.network.own.paths[entry.path] = verdict.proceeds
	if verdict.proceeds && w.policy.Offline {
		w.report(c, Event{Kind: Opened, Subject: entry.path})
	}
	return verdict
}

func (w *Watch) noteOpened(c *call, unixName string, address []byte) {
	if !w.policy.Offline || len(address) < 2 {
		return
	}
	if local := internetAddress(address, false); local.Port() != 0 {
		if _, isOthers := w.network.own.holders(local, socketProtocol(c)); !isOthers {
			w.report(c, Event{Kind: Opened, Subject: strconv.Itoa(int(local.Port()))})
		}
	} else if unixName != "" && len(abstractSockets(unixName)) == 0 {
		w.report(c, Event{Kind: Opened, Subject: unixName})
	}
}

func (w *Watch) sendMessages(c *call, count int) answer {
	for i := range uint64(count) {
		header, err := c.read(c.args[1]+i*messageSize, unix.SizeofMsghdr)
		if err != nil || len(header) < unix.SizeofMsghdr {
			return fail(unix.EFAULT)
		}
		word := func(data []byte, position int) uint64 { return binary.NativeEndian.Uint64(data[8*position:]) }
		firstPiece := func() (uint64, uint64) {
			piece, _ := c.read(word(header, 2), unix.SizeofIovec)
			if len(piece) < unix.SizeofIovec {
				return 0, 0
			}
			return word(piece, 0), word(piece, 1)
		}
		if verdict := w.reach(c, word(header, 0), word(header, 1), firstPiece); !verdict.proceeds {
			return verdict
		}
	}
	return proceed()
}

// payload gives the address and size of what a call sends. It is nil for connect.
type payload func() (address, size uint64)

// reach decides on a call that connects or sends.
func (w *Watch) reach(c *call, pointer, size uint64, sent payload) answer {
	if pointer == 0 || int32(size) < 2 {
		if _, isToResolver := w.network.unnamedLookups[w.network.pretendedSocket(c)]; isToResolver && sent != nil {
			return w.refuseLookup(c, sent, "")
		}
		return proceed() // The socket's connection has been decided on.
	}
	address, err := c.read(pointer, min(int(int32(size)), maxAddress))
	if err != nil || len(address) < 2 {
		return fail(unix.EFAULT)
	}
	if name := unixName(c, address); name != "" {
		return w.reachUnix(c, name)
	}
	if peer := internetAddress(address, sent != nil); peer.IsValid() {
		return w.reachInternet(c, peer, sent)
	}
	return proceed()
}

// unixName gives a Unix socket's absolute path, or @NAME for one that has no file, or "" for another kind of address.
func unixName(c *call, address []byte) string {
	if len(address) < 3 || binary.NativeEndian.Uint16(address) != unix.AF_UNIX {
		return ""
	}
	name := unix.ByteSliceToString(address[2:])
	switch {
	case name == "":
		return "@" + string(address[3:])
	case name[0] != '/':
		return c.descriptor(cwd) + "/" + name
	}
	return name
}

// internetAddress is invalid for another kind. With no family, connect disconnects, but a send takes it as IPv4.
func internetAddress(address []byte, isSend bool) netip.AddrPort {
	var host netip.Addr
	switch family := binary.NativeEndian.Uint16(address); {
	case family == unix.AF_INET6 && len(address) >= 24:
		host = netip.AddrFrom16([16]byte(address[8:])).Unmap()
	case (family == unix.AF_INET || family == unix.AF_UNSPEC && isSend) && len(address) >= 8:
		host = netip.AddrFrom4([4]byte(address[4:]))
	default:
		return netip.AddrPort{}
	}
	return netip.AddrPortFrom(host, binary.BigEndian.Uint16(address[2:]))
}

func (c *call) asksIfOwn() bool { return c.number == unix.SYS_SENDTO && c.args[3] == askIfOwn }

func (w *Watch) reachUnix(c *call, name string) answer {
	socket, shown := target{path: name, exists: true}, name
	if name[0] == '/' {
		var err error
		if socket, err = c.resolve(name, true); err != nil {
			socket = target{path: name}
		}
		if isInProcess(name) {
			shown = socket.path
		}
	}
	isOwn := w.network.own.hasUnix(socket.path)
	switch {
	case c.asksIfOwn():
		return answerIfOwn(isOwn)
	case isOwn:
		return proceed()
	case w.network.allowsUnix(socket.path):
		w.report(c, Event{Kind: Allowed, Subject: shown})
		return proceed()
	case !socket.exists: // Libraries look for many services that are not there.
		return fail(unix.ENOENT)
	case isWithinAny(socket.path, resolverSockets), isWithinAny(socket.path, routineSockets) && w.policy.Isolated:
		return fail(unix.ENOENT)
	case isWithinAny(socket.path, routineSockets):
		return proceed()
	case w.policy.Isolated:
		w.report(c, Event{Kind: Connection, Subject: shown, Remedy: shown})
		return fail(unix.ECONNREFUSED)
	}
	w.report(c, Event{Kind: Reached, Subject: shown})
	return proceed()
}

func answerIfOwn(isOwn bool) answer {
	if isOwn {
		return pretend()
	}
	return fail(unix.ECONNREFUSED)
}

func (w *Watch) reachInternet(c *call, peer netip.AddrPort, sent payload) answer {
	own := &w.network.own
	isLocal := w.network.isLocal(peer.Addr())
	if c.asksIfOwn() {
		return answerIfOwn(isLocal && own.hasInternet(peer, socketProtocol(c)))
	}
	own.addSocket(c) // A datagram socket gets a port now, which a reply is sent to.
	protocol, shown := socketProtocol(c), w.network.show(peer)
	switch {
	case w.network.allows(peer):
		w.report(c, Event{Kind: Allowed, Subject: shown})
		return proceed()
	case protocol == "udp" && sent == nil && slices.Contains(routingPorts, peer.Port()):
		return fail(unix.ENETUNREACH)
	case isLocal && own.hasInternet(peer, protocol):
		return proceed()
	case slices.Contains(resolverPorts, peer.Port()) && protocol == "udp":
		return w.refuseLookup(c, sent, shown)
	case isLocal && !w.policy.Isolated && !slices.Contains(resolverPorts, peer.Port()):
		w.report(c, Event{Kind: Reached, Subject: shown})
		return proceed()
	}
	w.report(c, Event{Kind: Connection, Subject: shown, Remedy: shown})
	return fail(unix.ECONNREFUSED)
}

// routingPorts are those to which resolvers connect a datagram socket only to sort the addresses that they found.
var routingPorts = []uint16{0, 9, 65535}
