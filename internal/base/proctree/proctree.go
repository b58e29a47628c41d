// Package proctree starts a process so that it can be ended with everything it started.
package proctree

import (
	"math/rand/v2"
	"os/exec"
)

// Tree is a running process and its descendants.
type Tree struct {
	// Process is the id of the first process, and Exited is closed when that has ended.
	Process int
	Exited  <-chan struct{}
	Mark    Mark

	command *exec.Cmd
	group   group
}

// Mark is a number that a process hands down to all its descendants, even those with a session and an environment of
// their own. Only Linux has marks.
type Mark uint64

// branchBits are the low bits of a Mark, which tell the branches of one tree apart.
const branchBits = 32

// Branch gives a mark for a part of the tree. Ending the tree ends that part too. The number must not be 0.
func (m Mark) Branch(number uint32) Mark { return m>>branchBits<<branchBits | Mark(number) }

// Covers reports whether other is this mark, or one of its branches.
func (m Mark) Covers(other Mark) bool { return m != 0 && (m == other || m == other.Branch(0)) }

// Start runs the command apart from the terminal, so that Ctrl-C reaches only us.
func Start(command *exec.Cmd) (*Tree, error) { return StartBy(command, command.Start) }

// StartBy is Start with a function that calls command.Start, such as on a thread that it has prepared.
func StartBy(command *exec.Cmd, start func() error) (*Tree, error) {
	command.SysProcAttr = detached()
	if err := start(); err != nil {
		return nil, err
	}
	exited := make(chan struct{})
	tree := &Tree{Process: command.Process.Pid, Exited: exited, command: command}
	tree.Mark = Mark(1+rand.Int32N(1<<30)) << branchBits
	_ = tree.Mark.Give(tree.Process) // Without one, descendants are still found by their group and their parents.
	tree.group = newGroup(tree.Process)
	go func() {
		_ = command.Wait() // The outcome is in command.ProcessState.
		close(exited)
	}()
	return tree, nil
}

// Kill ends whatever is left of the tree, and waits for its first process.
func (t *Tree) Kill() {
	t.group.kill(t.Mark)
	_ = t.command.Process.Kill() // It has usually ended already.
	<-t.Exited
}
