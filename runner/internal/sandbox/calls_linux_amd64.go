package sandbox

import "golang.org/x/sys/unix"

const auditArchitecture = unix.AUDIT_ARCH_X86_64

// harmlessOldCalls are the earlier forms of harmlessCalls, which libc still uses here.
var harmlessOldCalls = []uint32{
	unix.SYS_STAT, unix.SYS_LSTAT, unix.SYS_ACCESS, unix.SYS_READLINK, unix.SYS_DUP2, unix.SYS_PIPE,
	unix.SYS_POLL, unix.SYS_SELECT, unix.SYS_EPOLL_WAIT,
}

// oldFileCalls are the earlier forms of fileCalls.
var oldFileCalls = []fileCall{
	{number: unix.SYS_OPEN, action: opens, at: cwd, path: 0, flags: 1},
	{number: unix.SYS_CREAT, action: overwrites, at: cwd, path: 0},
	{number: unix.SYS_MKDIR, action: creates, at: cwd, path: 0},
	{number: unix.SYS_MKNOD, action: creates, at: cwd, path: 0},
	{number: unix.SYS_SYMLINK, action: creates, at: cwd, path: 1},
	{number: unix.SYS_UNLINK, action: removes, at: cwd, path: 0},
	{number: unix.SYS_RMDIR, action: removes, at: cwd, path: 0},
	{number: unix.SYS_RENAME, action: renames, at: cwd, path: 0},
	{number: unix.SYS_LINK, action: links, at: cwd, path: 0},
	{number: unix.SYS_CHMOD, action: changes, at: cwd, path: 0},
	{number: unix.SYS_CHOWN, action: changes, at: cwd, path: 0},
	{number: unix.SYS_LCHOWN, action: changesLink, at: cwd, path: 0},
	{number: unix.SYS_UTIME, action: changes, at: cwd, path: 0},
	{number: unix.SYS_UTIMES, action: changes, at: cwd, path: 0},
	{number: unix.SYS_FUTIMESAT, action: changes, at: 0, path: 1},
	{number: unix.SYS_STAT, action: looks, at: cwd, path: 0},
	{number: unix.SYS_LSTAT, action: looks, at: cwd, path: 0},
	{number: unix.SYS_ACCESS, action: looks, at: cwd, path: 0},
}
