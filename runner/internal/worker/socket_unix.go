//go:build unix

package worker

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"syscall"

	"toolkit/internal/base/proctree"
)

// socketAndPipes is proctree.Pipes with a socket for the input, since only a socket can carry file descriptors.
func socketAndPipes(command *exec.Cmd) (theirs, ours []*os.File, err error) {
	if theirs, ours, err = proctree.Pipes(command); err != nil {
		return theirs, ours, err
	}
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return theirs, ours, err
	}
	syscall.CloseOnExec(ends[0])
	syscall.CloseOnExec(ends[1])
	err = syscall.SetNonblock(ends[1], true)
	proctree.CloseAll([]*os.File{theirs[0], ours[0]})
	theirs[0], ours[0] = os.NewFile(uintptr(ends[0]), "input"), os.NewFile(uintptr(ends[1]), "input")
	command.Stdin = theirs[0]
	return theirs, ours, err
}

// sendWithFiles writes a short message at once, so nothing else may be waiting to be written.
func (c *connection) sendWithFiles(message rpcMessage, files ...*os.File) error {
	message.Version = "2.0"
	line, err := json.Marshal(message)
	socket, socketErr := c.pipes[0].SyscallConn()
	if err := cmp.Or(err, socketErr); err != nil {
		return err
	}
	var descriptors []int
	for _, file := range files {
		descriptors = append(descriptors, int(file.Fd()))
	}
	socketErr = socket.Control(func(fd uintptr) {
		err = syscall.Sendmsg(int(fd), append(line, '\n'), syscall.UnixRights(descriptors...), nil, 0)
	})
	return cmp.Or(socketErr, err)
}
