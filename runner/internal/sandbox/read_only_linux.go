//go:build amd64 || arm64

package sandbox

import (
	"encoding/binary"
	"slices"

	"golang.org/x/sys/unix"
)

// CanMakeReadOnly reports whether ReadOnlyFilter works on this system.
const CanMakeReadOnly = true

// harmlessCalls can change nothing outside the process. It can write only to its pipes, having opened no file for that.
var harmlessCalls = []uint32{
	unix.SYS_READ, unix.SYS_WRITE, unix.SYS_READV, unix.SYS_WRITEV, unix.SYS_PREAD64, unix.SYS_LSEEK, unix.SYS_CLOSE,
	unix.SYS_FSTAT, unix.SYS_NEWFSTATAT, unix.SYS_STATX, unix.SYS_STATFS, unix.SYS_FSTATFS, unix.SYS_GETDENTS64,
	unix.SYS_READLINKAT, unix.SYS_FACCESSAT, unix.SYS_FACCESSAT2, unix.SYS_GETCWD, unix.SYS_CHDIR, unix.SYS_UMASK,
	unix.SYS_FCNTL, unix.SYS_IOCTL, unix.SYS_DUP, unix.SYS_DUP3, unix.SYS_PIPE2, unix.SYS_EVENTFD2,
	unix.SYS_MMAP, unix.SYS_MUNMAP, unix.SYS_MREMAP, unix.SYS_MPROTECT, unix.SYS_MADVISE, unix.SYS_BRK,
	unix.SYS_FUTEX, unix.SYS_SET_ROBUST_LIST, unix.SYS_RSEQ, unix.SYS_SCHED_YIELD, unix.SYS_SCHED_GETAFFINITY,
	unix.SYS_RT_SIGACTION, unix.SYS_RT_SIGPROCMASK, unix.SYS_RT_SIGRETURN, unix.SYS_SIGALTSTACK, unix.SYS_RESTART_SYSCALL,
	unix.SYS_CLOCK_GETTIME, unix.SYS_CLOCK_GETRES, unix.SYS_CLOCK_NANOSLEEP, unix.SYS_NANOSLEEP, unix.SYS_GETTIMEOFDAY,
	unix.SYS_PPOLL, unix.SYS_PSELECT6, unix.SYS_EPOLL_CREATE1, unix.SYS_EPOLL_CTL, unix.SYS_EPOLL_PWAIT,
	unix.SYS_SOCKETPAIR, unix.SYS_RECVFROM, unix.SYS_RECVMSG, unix.SYS_SHUTDOWN,
	unix.SYS_GETSOCKNAME, unix.SYS_GETPEERNAME, unix.SYS_GETSOCKOPT, unix.SYS_SETSOCKOPT,
	unix.SYS_GETPID, unix.SYS_GETPPID, unix.SYS_GETTID, unix.SYS_GETUID, unix.SYS_GETEUID, unix.SYS_GETGID,
	unix.SYS_GETEGID, unix.SYS_UNAME, unix.SYS_SYSINFO, unix.SYS_GETRUSAGE, unix.SYS_GETRANDOM, unix.SYS_PRLIMIT64,
	unix.SYS_PRCTL, unix.SYS_EXIT, unix.SYS_EXIT_GROUP,
}

// ReadOnlyFilter is a seccomp program that ends the process at any other system call.
func ReadOnlyFilter() []byte {
	program := newFilter()
	program.on(allow(), slices.Concat(harmlessCalls, harmlessOldCalls)...)
	program.on(byArgument(2, ifAnyBit, writingFlags, kill(), allow()), unix.SYS_OPENAT)
	// With no length of an address it can reach only the other end of a socket pair.
	program.on(byArgument(5, ifEqual, 0, allow(), kill()), unix.SYS_SENDTO)
	// Threads are allowed, and processes are not. The flags of clone3 cannot be read, so libc must fall back on clone.
	program.on(byArgument(0, ifAnyBit, unix.CLONE_THREAD, allow(), kill()), unix.SYS_CLONE)
	program.on(failWith(unix.ENOSYS), unix.SYS_CLONE3)
	encoded, _ := binary.Append(nil, binary.NativeEndian, append(program, kill()...)) // Instructions have a fixed size.
	return encoded
}
