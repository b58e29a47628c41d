//go:build amd64 || arm64

package sandbox

import (
	"slices"

	"golang.org/x/sys/unix"

	"toolkit/internal/base/proctree"
)

// action is what a system call does with a path.
type action int

const (
	looks action = iota
	opens
	overwrites
	creates
	removes
	// renames and links have their second path in the arguments after the first.
	renames
	links
	// changes follows a link at the end of the path, and changesLink does not.
	changes
	changesLink
)

// fileCall says which arguments of a system call name a file.
type fileCall struct {
	number uint32
	action action
	// at holds the folder that the path starts from, or is cwd. Where the path is noPath, it holds the file itself.
	at, path int
	// flags is 0 for a call that has none.
	flags int
}

const (
	cwd, noPath  = -1, -1
	writingFlags = unix.O_WRONLY | unix.O_RDWR | unix.O_CREAT | unix.O_TRUNC
)

// fileCalls must not have execve. Go's scheduler cannot use the thread that starts a process until that has made the
// call, so the Guard might never get to answer it.
var fileCalls = append([]fileCall{
	{number: unix.SYS_OPENAT, action: opens, at: 0, path: 1, flags: 2},
	{number: unix.SYS_NEWFSTATAT, action: looks, at: 0, path: 1, flags: 3},
	{number: unix.SYS_STATX, action: looks, at: 0, path: 1, flags: 2},
	{number: unix.SYS_FACCESSAT, action: looks, at: 0, path: 1},
	{number: unix.SYS_FACCESSAT2, action: looks, at: 0, path: 1},
	{number: unix.SYS_MKDIRAT, action: creates, at: 0, path: 1},
	{number: unix.SYS_MKNODAT, action: creates, at: 0, path: 1},
	{number: unix.SYS_SYMLINKAT, action: creates, at: 1, path: 2},
	{number: unix.SYS_UNLINKAT, action: removes, at: 0, path: 1},
	{number: unix.SYS_RENAMEAT, action: renames, at: 0, path: 1},
	{number: unix.SYS_RENAMEAT2, action: renames, at: 0, path: 1},
	{number: unix.SYS_LINKAT, action: links, at: 0, path: 1, flags: 4},
	{number: unix.SYS_TRUNCATE, action: changes, at: cwd, path: 0},
	{number: unix.SYS_FCHMOD, action: changes, at: 0, path: noPath},
	{number: unix.SYS_FCHMODAT, action: changes, at: 0, path: 1},
	{number: unix.SYS_FCHMODAT2, action: changes, at: 0, path: 1, flags: 3},
	{number: unix.SYS_FCHOWN, action: changes, at: 0, path: noPath},
	{number: unix.SYS_FCHOWNAT, action: changes, at: 0, path: 1, flags: 4},
	{number: unix.SYS_UTIMENSAT, action: changes, at: 0, path: 1, flags: 3},
	{number: unix.SYS_SETXATTR, action: changes, at: cwd, path: 0},
	{number: unix.SYS_LSETXATTR, action: changesLink, at: cwd, path: 0},
	{number: unix.SYS_FSETXATTR, action: changes, at: 0, path: noPath},
	{number: unix.SYS_REMOVEXATTR, action: changes, at: cwd, path: 0},
	{number: unix.SYS_LREMOVEXATTR, action: changesLink, at: cwd, path: 0},
	{number: unix.SYS_FREMOVEXATTR, action: changes, at: 0, path: noPath},
}, oldFileCalls...)

// Programs fall back on fileCalls when the kernel lacks these newer forms.
var newerFileCalls = []uint32{unix.SYS_OPENAT2, unix.SYS_SETXATTRAT, unix.SYS_REMOVEXATTRAT, unix.SYS_FILE_SETATTR}

// With these a process could reach a file by a path that means something else to the Guard.
var disguisingCalls = []uint32{unix.SYS_CHROOT, unix.SYS_OPEN_TREE, unix.SYS_OPEN_TREE_ATTR, unix.SYS_OPEN_BY_HANDLE_AT}

// guardFilter passes the calls that a Policy is about to the Guard.
func guardFilter(calls Calls) filter {
	program := newFilter()
	program.on(askGuard(), unix.SYS_SOCKET, unix.SYS_BIND, unix.SYS_LISTEN, unix.SYS_CONNECT, unix.SYS_SENDTO,
		unix.SYS_SENDMSG, unix.SYS_SENDMMSG)
	// What goes through io_uring passes no filter.
	program.on(failWith(unix.ENOSYS), unix.SYS_IO_URING_SETUP)
	// The Guard must be able to read a process's memory, and its mark. Changes to either are ignored.
	ignore := failWith(0)
	program.on(byArgument(0, ifEqual, unix.PR_SET_DUMPABLE, ignore, allow()), unix.SYS_PRCTL)
	program.on(byArgument(0, ifEqual, proctree.MarkLimit, ignore, allow()), unix.SYS_SETRLIMIT)
	program.on(byArgument(1, ifEqual, proctree.MarkLimit, askGuard(), allow()), unix.SYS_PRLIMIT64)
	if calls.Files {
		numbers := slices.Clone(disguisingCalls)
		for _, call := range fileCalls {
			if call.action == looks && call.flags != 0 && calls.Lookups {
				// That flag makes it an fstat, of a file that is open already.
				program.on(byArgument(call.flags, ifAnyBit, unix.AT_EMPTY_PATH, allow(), askGuard()), call.number)
			} else if call.action != looks || calls.Lookups {
				numbers = append(numbers, call.number)
			}
		}
		program.on(askGuard(), numbers...)
		program.on(failWith(unix.ENOSYS), newerFileCalls...)
	}
	return append(program, allow()...)
}
