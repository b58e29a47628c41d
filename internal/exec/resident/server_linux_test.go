package resident

import (
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAnIdleWorkerEndsButNotDuringARun(t *testing.T) {
	t.Chdir(t.TempDir())
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: "w" + socketEnding})
	if err != nil {
		t.Fatal(err)
	}
	socket, _ := listener.File()
	file, _ := os.Create("w" + recordEnding)
	server, err := newServer(socket, file, "w")
	if err != nil {
		t.Fatal(err)
	}
	first, _ := net.Dial("unix", "w"+socketEnding)
	served, ended := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		server.Serve(t.Context(), checkInterval, func(conn *Conn) {
			served <- struct{}{}
			_ = conn.Receive(new(any), 0)
		})
		server.Close()
	}()
	<-served
	time.Sleep(3 * checkInterval)
	second, _ := net.Dial("unix", "w"+socketEnding)
	<-served
	_, _ = first.Close(), second.Close()
	<-ended
	if left, _ := filepath.Glob("w.*"); len(left) > 0 {
		t.Error("it left", left)
	}
}
