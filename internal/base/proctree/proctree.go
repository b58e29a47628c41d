// Package proctree starts a process so that it can be ended with everything it started.
package proctree

import (
	"crypto/rand"
	"os/exec"
)

// Tree is a running process and its descendants.
type Tree struct {
	// Marker is a NAME=value in the process's environment, by which descendants that have
	// left the process group are recognised. It should be passed on to them.
	Marker string
	// Exited is closed when the first process has ended.
	Exited <-chan struct{}

	command *exec.Cmd
	group   group
}

// Start runs the command apart from the terminal, so that Ctrl-C reaches only us.
func Start(command *exec.Cmd) (*Tree, error) {
	exited := make(chan struct{})
	tree := &Tree{Marker: "TOOLKIT_PROCESS=" + rand.Text(), Exited: exited, command: command}
	command.Env = append(command.Environ(), tree.Marker)
	command.SysProcAttr = detached()
	if err := command.Start(); err != nil {
		return nil, err
	}
	tree.group = newGroup(command.Process.Pid)
	go func() {
		_ = command.Wait() // The outcome is in command.ProcessState.
		close(exited)
	}()
	return tree, nil
}

// Kill ends whatever is left of the tree, and waits for its first process.
func (t *Tree) Kill() {
	t.group.kill(t.Marker)
	_ = t.command.Process.Kill() // It has usually ended already.
	<-t.Exited
}
