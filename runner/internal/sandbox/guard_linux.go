//go:build amd64 || arm64

package sandbox

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"

	"toolkit/internal/base/proctree"
)

// Guard answers the paused system calls of one process and its descendants, until the last of them has ended. If this
// program ends first, those calls fail.
type Guard struct {
	listener int
	// main is for the processes whose mark has no Watch in assigned.
	main     *Watch
	assigned sync.Map
}

// Start calls start, which starts a process, on a thread that hands its confinement down. The ruleset may be nil.
func Start(calls Calls, main *Watch, ruleset *os.File, start func() error) (*Guard, error) {
	guard := &Guard{main: main}
	return guard, onSpareThread(func() (err error) {
		if guard.listener, err = installFilter(guardFilter(calls)); err != nil {
			return err
		}
		go guard.serve()
		if ruleset != nil {
			if err := restrictThread(ruleset); err != nil {
				return err
			}
		}
		return start()
	})
}

// Assign gives the processes with a mark a Watch of their own. A nil one takes that back.
func (g *Guard) Assign(mark proctree.Mark, watch *Watch) {
	if watch == nil {
		g.assigned.Delete(mark)
	} else {
		g.assigned.Store(mark, watch)
	}
}

// onSpareThread calls work on a thread that ends with it, since confinement cannot be undone.
func onSpareThread(work func() error) error {
	result := make(chan error)
	go func() {
		runtime.LockOSThread()
		if unix.Gettid() != unix.Getpid() {
			result <- work()
			return
		}
		// The main thread never ends. While it is held here, the next goroutine gets another.
		defer runtime.UnlockOSThread()
		result <- onSpareThread(work)
	}()
	return <-result
}

// installFilter confines the calling thread, and returns the descriptor on which its paused calls arrive.
func installFilter(program filter) (listener int, err error) {
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return 0, err
	}
	// A signal must not interrupt a call that is being answered, and older kernels must not slow the process down.
	const flags = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV |
		unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW
	header := unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]}
	fd, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&header)))
	if errno != 0 {
		return 0, errno
	}
	// Since Linux 6.6 the two sides can hand the processor straight to each other.
	_ = unix.IoctlSetInt(int(fd), ioctlSetFlags, unix.SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP)
	return int(fd), nil
}

func (g *Guard) serve() {
	defer func() { _ = unix.Close(g.listener) }()
	waiting := []unix.PollFd{{Fd: int32(g.listener), Events: unix.POLLIN}}
	for {
		if _, err := unix.Poll(waiting, -1); errors.Is(err, unix.EINTR) {
			continue
		} else if err != nil || waiting[0].Revents&unix.POLLIN == 0 {
			return
		}
		// This fails if the process has been killed since.
		if call, err := receive(g.listener); err == nil {
			call.reply(g.decide(call))
		}
	}
}

func (g *Guard) decide(call *call) answer {
	var err error
	if call.mark, err = proctree.MarkOf(call.thread); err != nil {
		return fail(unix.EPERM)
	}
	watch := g.main
	if assigned, found := g.assigned.Load(call.mark); found {
		watch = assigned.(*Watch)
	}
	watch.mutex.Lock()
	defer watch.mutex.Unlock()
	if i := slices.IndexFunc(fileCalls, func(f fileCall) bool { return f.number == call.number }); i >= 0 {
		return watch.decideFile(call, fileCalls[i])
	}
	switch {
	case slices.Contains(disguisingCalls, call.number) && watch.policy.LimitsWrites:
		return fail(unix.EPERM)
	case call.number == unix.SYS_PRLIMIT64 && call.args[2] != 0: // It would change a mark.
		return pretend()
	}
	return watch.decideSocket(call)
}

// Supported tells what this system can do.
var Supported = sync.OnceValue(func() Support {
	if err := probeSeccomp(); err != nil {
		return Support{err, err}
	}
	return Support{Files: probeLandlock()}
})

func probeSeccomp() error {
	var listener int
	err := onSpareThread(func() (err error) {
		listener, err = installFilter(allow())
		return err
	})
	if errors.Is(err, unix.EBUSY) {
		return errors.New("another program already answers this one's system calls, as some containers do")
	} else if err != nil {
		return fmt.Errorf("it needs the seccomp of Linux 5.19 or newer (%w)", err)
	}
	_ = unix.Close(listener)
	if err := probeMemory(); err != nil {
		return fmt.Errorf("this system does not let a process read another's memory (%w)", err)
	}
	if err := proctree.CanMark(); err != nil {
		return err
	}
	scope, _ := os.ReadFile("/proc/sys/kernel/yama/ptrace_scope")
	switch scope := strings.TrimSpace(string(scope)); {
	case scope == "1":
		// Only an ancestor may read a process's memory there, so a daemon that a tool starts must stay below us.
		return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
	case scope == "2" && os.Geteuid() != 0, scope == "3":
		return fmt.Errorf("kernel.yama.ptrace_scope is %s, and it needs 0 or 1", scope)
	}
	return nil
}
