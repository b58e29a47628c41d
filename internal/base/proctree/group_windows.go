package proctree

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// group is a job object, which every descendant joins.
type group struct{ job windows.Handle }

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
}

// newGroup gives an empty group if Windows refuses a job; the first process is still ended.
func newGroup(pid int) group {
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(pid))
	if err != nil {
		return group{}
	}
	defer func() { _ = windows.CloseHandle(process) }()
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return group{}
	}
	_ = windows.AssignProcessToJobObject(job, process)
	return group{job}
}

func (g group) kill(Mark) {
	if g.job != 0 {
		_ = windows.TerminateJobObject(g.job, 1)
		_ = windows.CloseHandle(g.job)
	}
}

// HasDescendants is for the guard, which Windows does not have.
func HasDescendants(int, Mark) bool { return false }

// KillGroup is for forks, which Windows does not have.
func KillGroup(int) {}

// KillTree is for forks too.
func KillTree(int, Mark) {}
