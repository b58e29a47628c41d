//go:build unix

package mcpserve

import (
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// polled has Go's poller wait for a client's pipe or socket. A read that blocks holds up the goroutine that it has just
// woken, until the runtime notices. The caller must call restore, since other processes may share the setting.
func polled(in io.Reader) (_ io.Reader, restore func()) {
	file, isFile := in.(*os.File)
	if !isFile || !isOnlyInput(file) {
		return in, func() {}
	}
	descriptor, err := unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil || unix.SetNonblock(descriptor, true) != nil {
		return in, func() {}
	}
	own := os.NewFile(uintptr(descriptor), file.Name())
	return own, func() {
		_ = unix.SetNonblock(descriptor, false)
		_ = own.Close()
	}
}

// isOnlyInput is false of a terminal, and of a socket that is our output too, whose writes must block.
func isOnlyInput(file *os.File) bool {
	info, err := file.Stat()
	if err != nil || info.Mode()&(os.ModeNamedPipe|os.ModeSocket) == 0 {
		return false
	}
	for _, output := range []*os.File{os.Stdout, os.Stderr} {
		if other, err := output.Stat(); err != nil || os.SameFile(info, other) {
			return false
		}
	}
	return true
}
