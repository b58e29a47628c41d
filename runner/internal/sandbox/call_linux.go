//go:build amd64 || arm64

package sandbox

import (
	"bytes"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"

	"toolkit/internal/base/proctree"
)

// These are SECCOMP_IOCTL_NOTIF_ADDFD and SECCOMP_IOCTL_NOTIF_SET_FLAGS, which x/sys lacks.
const ioctlAddFile, ioctlSetFlags = 0x40182103, 0x40082104

// call is a system call that the kernel has paused.
type call struct {
	listener int
	id       uint64
	thread   int
	number   uint32
	args     [6]uint64
	mark     proctree.Mark
}

// answer lets a call proceed, or else gives its result.
type answer struct {
	proceeds bool
	errno    unix.Errno
	// contents, unless nil, are those of a file that the call opens in place of the one that it named.
	contents []byte
}

func proceed() answer { return answer{proceeds: true} }

func fail(errno unix.Errno) answer { return answer{errno: errno} }

// pretend has a call succeed without being made.
func pretend() answer { return answer{} }

func ioctl[Argument any](fd int, request uintptr, argument *Argument) (int, error) {
	for {
		result, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(fd), request, uintptr(unsafe.Pointer(argument)))
		if errno == 0 {
			return int(result), nil
		} else if errno != unix.EINTR {
			return 0, errno
		}
	}
}

func receive(listener int) (*call, error) {
	var notification struct { // struct seccomp_notif
		id                   uint64
		thread, _            uint32
		number, architecture uint32
		_                    uint64
		args                 [6]uint64
	}
	_, err := ioctl(listener, unix.SECCOMP_IOCTL_NOTIF_RECV, &notification)
	return &call{
		listener: listener, id: notification.id, thread: int(notification.thread), number: notification.number,
		args: notification.args,
	}, err
}

func (c *call) reply(a answer) {
	response := struct { // struct seccomp_notif_resp
		id    uint64
		value int64
		errno int32
		flags uint32
	}{id: c.id, errno: -int32(a.errno)}
	if a.proceeds {
		response.flags = unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE
	} else if a.contents != nil {
		fd, err := c.giveFile(a.contents)
		response.value = int64(fd)
		if err != nil {
			response.errno = -int32(unix.EMFILE)
		}
	}
	_, _ = ioctl(c.listener, unix.SECCOMP_IOCTL_NOTIF_SEND, &response) // It fails if the process has been killed.
}

// giveFile opens a file in the process, and returns its descriptor there.
func (c *call) giveFile(contents []byte) (int, error) {
	fd, err := unix.MemfdCreate("toolkit", unix.MFD_CLOEXEC)
	if err != nil {
		return 0, err
	}
	defer func() { _ = unix.Close(fd) }()
	if _, err := unix.Pwrite(fd, contents, 0); err != nil {
		return 0, err
	}
	return ioctl(c.listener, ioctlAddFile, &struct { // struct seccomp_notif_addfd
		id                        uint64
		_, source, _, targetFlags uint32
	}{id: c.id, source: uint32(fd), targetFlags: unix.O_CLOEXEC})
}

// read gives so many bytes of the process's memory, or fewer if that ends.
func (c *call) read(address uint64, size int) ([]byte, error) {
	if size <= 0 {
		return nil, nil
	}
	buffer := make([]byte, size)
	count, err := unix.ProcessVMReadv(c.thread, []unix.Iovec{{Base: &buffer[0], Len: uint64(size)}},
		[]unix.RemoteIovec{{Base: uintptr(address), Len: size}}, 0)
	return buffer[:max(count, 0)], err
}

// text reads a string that ends in a zero byte.
func (c *call) text(address uint64) (string, error) {
	const usualLength = 512
	for _, size := range []int{usualLength, unix.PathMax} {
		data, err := c.read(address, size)
		if text, _, found := bytes.Cut(data, []byte{0}); found || err != nil {
			return string(text), err
		}
	}
	return "", unix.ENAMETOOLONG
}

func probeMemory() error {
	sample := new([8]byte)
	var pinner runtime.Pinner
	pinner.Pin(sample)
	defer pinner.Unpin()
	_, err := (&call{thread: os.Getpid()}).read(uint64(uintptr(unsafe.Pointer(sample))), len(sample))
	if err != nil {
		return err
	}
	// In a container, /proc may be missing or show the processes of another namespace.
	if self, _ := os.Readlink("/proc/self"); self != strconv.Itoa(os.Getpid()) {
		return fmt.Errorf("/proc: %w", os.ErrNotExist)
	}
	return nil
}

// proc gives the path of an entry in the calling thread's folder in /proc.
func (c *call) proc(entry string) string { return "/proc/" + strconv.Itoa(c.thread) + "/" + entry }

// descriptor gives a path to the file whose descriptor is in an argument.
func (c *call) descriptor(argument int) string {
	if argument == cwd || int32(c.args[argument]) == unix.AT_FDCWD {
		return c.proc("cwd")
	}
	return c.proc("fd/" + strconv.Itoa(int(int32(c.args[argument]))))
}

// process gives the id of the calling thread's process.
func (c *call) process() int { return statusField(c.thread, "Tgid") }

// lineage goes up from the calling thread to our own process.
func (c *call) lineage() []int {
	ids := []int{c.thread}
	for id := c.process(); id > 1 && id != os.Getpid(); id = statusField(id, "PPid") {
		ids = append(ids, id)
	}
	return ids
}

func statusField(thread int, name string) int {
	status, _ := os.ReadFile("/proc/" + strconv.Itoa(thread) + "/status")
	_, rest, _ := strings.Cut(string(status), "\n"+name+":\t")
	line, _, _ := strings.Cut(rest, "\n")
	id, _ := strconv.Atoi(line)
	return id
}

// program names the calling process. A thread may have another name.
func (c *call) program() string {
	name, _ := os.ReadFile("/proc/" + strconv.Itoa(c.process()) + "/comm")
	return strings.TrimSpace(string(name))
}
