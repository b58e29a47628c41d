package resident

import (
	"context"
	"net"
	"os"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"toolkit/internal/base/fault"
)

const (
	// A worker starts with its socket and its record as these descriptors.
	socketDescriptor, recordDescriptor = 3, 4
	checkInterval                      = 250 * time.Millisecond
)

// Server is a worker's own end of things.
type Server struct {
	listener *net.UnixListener
	file     *os.File
	base     string
	// socket is the socket's file as it was at the start.
	socket os.FileInfo

	mutex sync.Mutex
	// runs counts those that are connected, and used is when the last one left.
	runs int
	used time.Time
}

// Open takes over what Connect has handed to this process.
func Open() (*Server, error) {
	path, _ := os.Readlink("/proc/self/fd/4")
	base, isRecord := strings.CutSuffix(path, recordEnding)
	if !isRecord {
		return nil, fault.New(fault.Usage, "a resident worker is started by toolkit run\nSee them with: toolkit workers")
	}
	syscall.CloseOnExec(recordDescriptor)
	socket := os.NewFile(socketDescriptor, "socket")
	defer func() { _ = socket.Close() }()
	return newServer(socket, os.NewFile(recordDescriptor, path), base)
}

func newServer(socket, file *os.File, base string) (*Server, error) {
	listener, err := net.FileListener(socket)
	if err != nil {
		return nil, err
	}
	s := &Server{listener: listener.(*net.UnixListener), file: file, base: base, used: time.Now()}
	s.socket, err = os.Stat(base + socketEnding)
	return s, err
}

// Serve gives each run to handle, until the context ends, the worker has been idle too long or its files are gone.
// It then waits for the runs that are connected.
func (s *Server) Serve(ctx context.Context, idleLimit time.Duration, handle func(*Conn)) {
	var handlers sync.WaitGroup
	defer handlers.Wait()
	defer func() { _ = s.listener.Close() }()
	defer context.AfterFunc(ctx, func() { _ = s.listener.Close() })()
	for ctx.Err() == nil && s.hasItsFiles() && !s.hasBeenIdleFor(idleLimit) {
		_ = s.listener.SetDeadline(time.Now().Add(checkInterval))
		socket, err := s.listener.AcceptUnix()
		if err != nil && !os.IsTimeout(err) {
			return
		} else if err != nil {
			continue
		}
		s.countRun(1)
		handlers.Go(func() {
			defer s.countRun(-1)
			conn := newConn(socket)
			defer conn.Close()
			if isOurOwn(socket) {
				handle(conn)
			}
		})
	}
}

// isOurOwn reports whether the other end is our user's, in our namespaces.
func isOurOwn(socket *net.UnixConn) (isOwn bool) {
	raw, err := socket.SyscallConn()
	if err != nil {
		return false
	}
	_ = raw.Control(func(fd uintptr) {
		peer, err := unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED)
		isOwn = err == nil && int(peer.Uid) == os.Geteuid() && sharesNamespaces(int(peer.Pid))
	})
	return isOwn
}

func (s *Server) countRun(change int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.runs, s.used = s.runs+change, time.Now()
	_ = os.Chtimes(s.base+recordEnding, s.used, s.used)
}

func (s *Server) hasBeenIdleFor(limit time.Duration) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	// The wall clock also counts the time that the machine has slept.
	return s.runs == 0 && time.Since(s.used.Round(0)) > limit
}

func isStillAt(path string, file os.FileInfo) bool {
	now, err := os.Stat(path)
	return err == nil && os.SameFile(now, file)
}

func (s *Server) hasItsRecord() bool {
	info, _ := s.file.Stat()
	return isStillAt(s.base+recordEnding, info)
}

func (s *Server) hasItsFiles() bool {
	return isStillAt(s.base+socketEnding, s.socket) && s.hasItsRecord()
}

// Record sets Worker.Unusable, and names the worker's temporary folders, so that they are removed even if it is killed.
func (s *Server) Record(unusable string, folders ...string) {
	r := readRecord(s.base)
	r.Unusable, r.Folders = unusable, folders
	_ = r.writeTo(s.file) // They would then stay in the system's temporary folder.
}

// Close removes the worker's socket and record, unless another has taken their place.
func (s *Server) Close() {
	if s.hasItsRecord() {
		_ = os.Remove(s.base + socketEnding)
		_ = os.Remove(s.base + recordEnding)
	}
	_ = s.file.Close()
}
