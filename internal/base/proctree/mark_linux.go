package proctree

import (
	"errors"

	"golang.org/x/sys/unix"
)

// MarkLimit is the resource limit that holds a process's mark. Linux hands it down, and has not enforced it since 2.4.
const MarkLimit = unix.RLIMIT_LOCKS

// Give marks a process, and so the descendants that it starts from now on.
func (m Mark) Give(pid int) error {
	return unix.Prlimit(pid, MarkLimit, &unix.Rlimit{Cur: uint64(m), Max: unix.RLIM_INFINITY}, nil)
}

// MarkOf gives the mark of a process or thread. It fails for one that has gone, or is another user's.
func MarkOf(pid int) (Mark, error) {
	var limit unix.Rlimit
	err := unix.Prlimit(pid, MarkLimit, nil, &limit)
	return Mark(limit.Cur), err
}

// CanMark says why Give would fail, if it would.
func CanMark() error {
	var limit unix.Rlimit
	if err := unix.Getrlimit(MarkLimit, &limit); err != nil || limit.Max != unix.RLIM_INFINITY {
		return errors.New("it needs an unlimited hard limit on file locks (ulimit -Hx)")
	}
	return nil
}
