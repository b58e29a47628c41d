//go:build unix

package proctree

import (
	"slices"
	"syscall"
	"time"
)

// reapDelay gives a killed process, and the parents above it, time to end.
const reapDelay = 200 * time.Millisecond

type group struct{ leader int }

// process is one row of the system's process table.
type process struct {
	pid, parent int
	marked      bool
}

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func newGroup(pid int) group { return group{pid} }

func (g group) kill(mark Mark) {
	// Processes are stopped as they are found, so that none can start another unseen.
	_ = syscall.Kill(-g.leader, syscall.SIGSTOP)
	members := map[int]bool{}
	for grew := true; grew; {
		grew = false
		for _, p := range candidates(g.leader, mark) {
			if !members[p.pid] && (p.marked || p.parent == g.leader || members[p.parent]) {
				_ = syscall.Kill(p.pid, syscall.SIGSTOP)
				members[p.pid], grew = true, true
			}
		}
	}
	_ = syscall.Kill(-g.leader, syscall.SIGKILL)
	for pid := range members {
		_ = syscall.Kill(pid, syscall.SIGKILL)
		// If this process adopts orphans, they would stay as zombies.
		time.AfterFunc(reapDelay, func() { _, _ = syscall.Wait4(pid, nil, syscall.WNOHANG, nil) })
	}
}

// HasDescendants reports whether any process that this one has started is still there.
func HasDescendants(leader int, mark Mark) bool {
	return slices.ContainsFunc(candidates(leader, mark), func(p process) bool { return p.marked || p.parent == leader })
}

// KillGroup ends a process that leads a group of its own, and that group.
func KillGroup(leader int) { _ = syscall.Kill(-leader, syscall.SIGKILL) }

// KillTree also ends the descendants that have left the group, which it knows by their mark.
func KillTree(leader int, mark Mark) { group{leader}.kill(mark) }
