package scripts

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"
)

// sshd CONFIG runs OpenSSH's server on the loopback port $SSH_PORT, for the user $SSH_USER. Each connection gets an
// sshd of its own, as under inetd, so the port is ours from the start.
func sshServer(ts *testscript.TestScript, _ bool, args []string) {
	program, err := exec.LookPath("sshd")
	ts.Check(err)
	me, err := user.Current()
	ts.Check(err)
	if me.Uid == "0" {
		// Root's sshd needs this empty folder, which only the system's service would make.
		_ = os.MkdirAll("/run/sshd", 0o755)
	}
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	ts.Check(err)
	config := ts.MkAbs(args[0])
	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		for {
			connection, err := listener.AcceptTCP()
			if err != nil {
				return
			}
			socket, _ := connection.File()
			_ = connection.Close()
			running.Go(func() {
				defer func() { _ = socket.Close() }()
				command := exec.CommandContext(ctx, program, "-i", "-f", config, "-E", config+".log")
				command.Stdin, command.Stdout = socket, socket
				_ = command.Run() // The client reports a failure.
			})
		}
	})
	ts.Defer(func() {
		stop()
		_ = listener.Close()
		running.Wait()
	})
	ts.Setenv("SSH_PORT", fmt.Sprint(listener.Addr().(*net.TCPAddr).Port))
	ts.Setenv("SSH_USER", me.Username)
}
