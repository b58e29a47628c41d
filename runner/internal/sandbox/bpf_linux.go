//go:build amd64 || arm64

package sandbox

import (
	"slices"

	"golang.org/x/sys/unix"
)

// filter is a seccomp program, or a part of one that ends in a verdict on every path.
type filter []unix.SockFilter

const (
	load     = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS
	ifEqual  = unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K
	ifAnyBit = unix.BPF_JMP | unix.BPF_JSET | unix.BPF_K

	// These are offsets in the kernel's seccomp_data.
	numberOffset, architectureOffset, argumentsOffset = 0, 4, 16
	// x32Bit marks the calls of amd64's other ABI, which have numbers of their own.
	x32Bit = 1 << 30
)

func verdict(action uint32) filter { return filter{{Code: unix.BPF_RET, K: action}} }

func allow() filter { return verdict(unix.SECCOMP_RET_ALLOW) }

func kill() filter { return verdict(unix.SECCOMP_RET_KILL_PROCESS) }

func askGuard() filter { return verdict(unix.SECCOMP_RET_USER_NOTIF) }

func failWith(errno unix.Errno) filter { return verdict(unix.SECCOMP_RET_ERRNO | uint32(errno)) }

// newFilter ends a process that makes calls of another architecture, and goes on with the call's number loaded.
func newFilter() filter {
	return slices.Concat(
		filter{{Code: load, K: architectureOffset}, {Code: ifEqual, K: auditArchitecture, Jt: 1}}, kill(),
		filter{{Code: load, K: numberOffset}, {Code: ifAnyBit, K: x32Bit, Jf: 1}}, kill())
}

// on adds the verdict for some calls.
func (f *filter) on(then filter, calls ...uint32) {
	for i, call := range calls {
		test := unix.SockFilter{Code: ifEqual, K: call, Jt: uint8(len(calls) - 1 - i)}
		if i == len(calls)-1 {
			test.Jf = uint8(len(then))
		}
		*f = append(*f, test)
	}
	*f = append(*f, then...)
}

// byArgument tests the low half of an argument, with ifEqual or ifAnyBit.
func byArgument(argument int, test uint16, value uint32, then, otherwise filter) filter {
	return slices.Concat(filter{
		{Code: load, K: argumentsOffset + 8*uint32(argument)}, {Code: test, K: value, Jf: uint8(len(then))},
	}, then, otherwise)
}
