package worker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"toolkit/internal/base/proctree"
)

const (
	// ImportLimit allows for a library's first import, in which Python compiles thousands of files.
	ImportLimit = 5 * time.Minute
	// forkLimit is for a request that imports nothing.
	forkLimit = 30 * time.Second
)

var errNoAnswer = errors.New("the fork server did not answer")

// forkServer is a worker that holds only libraries, and forks on request.
type forkServer struct {
	*Worker
	// requesting lets one request through at a time. Forks are reaped from any goroutine.
	requesting sync.Mutex
	// spare delivers the fork that was made ahead, or nil if that failed.
	spare chan *Worker
	// names and missed are its latest Outcome.Names and Outcome.Missed.
	names, missed []string
}

// request waits for the result. With files, it passes them to the server.
func (s *forkServer) request(
	ctx context.Context, method string, params any, limit time.Duration, files ...*os.File,
) (*Outcome, error) {
	s.requesting.Lock()
	defer s.requesting.Unlock()
	if !s.IsAlive() {
		return nil, errNoAnswer
	}
	s.Busy = true
	request := rpcMessage{ID: int(s.lastID.Add(1)), Method: method, Params: params}
	if len(files) == 0 {
		s.send(request)
	} else if err := s.sendWithFiles(request, files...); err != nil {
		return nil, err
	}
	timeout := time.After(limit)
	for {
		select {
		case message, ok := <-s.Messages:
			if !ok || message.Error != nil {
				return nil, errNoAnswer
			}
			if message.Result != nil && message.ID == request.ID {
				s.Busy = false
				return message.Result, nil
			}
		case <-timeout:
			return nil, errNoAnswer
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// load has the server import libraries. It reports whether its forks are then as good as a new process, and what the
// libraries printed.
func (s *forkServer) load(ctx context.Context, method string, params any) (fit bool, printed string) {
	s.dropSpare()
	outcome, err := s.request(ctx, method, params, ImportLimit)
	if err != nil {
		return false, ""
	}
	s.Logs.WaitForMarker()
	s.names, s.missed = outcome.Names, outcome.Missed
	// Each call must meet for itself what the kernel refused a library, or let it reach.
	isQuiet := s.watch == nil || len(s.watch.Take(false)) == 0
	return outcome.Fit && isQuiet, s.Logs.Take()
}

// take returns a fork, or nil if the server has failed. It makes the next fork while this one is in use.
func (s *forkServer) take() *Worker {
	if s.spare == nil {
		s.forkAhead()
	}
	fork := <-s.spare
	s.forkAhead()
	return fork
}

func (s *forkServer) forkAhead() {
	spare := make(chan *Worker, 1)
	s.spare = spare
	go func() { spare <- s.fork() }()
}

func (s *forkServer) dropSpare() {
	if s.spare == nil {
		return
	}
	if fork := <-s.spare; fork != nil {
		fork.Close()
	}
	s.spare = nil
}

// branches numbers the marks of forks.
var branches atomic.Uint32

func (s *forkServer) fork() *Worker {
	theirs, ours, err := socketAndPipes(&exec.Cmd{})
	defer proctree.CloseAll(theirs)
	var process int
	var mark proctree.Mark
	if err == nil {
		process, mark, err = s.forkOnto(theirs, forkLimit)
	}
	if err != nil {
		proctree.CloseAll(ours)
		return nil
	}
	return newFork(s.Python, ours, process, mark, func() Ending { return s.reap(process, forkLimit) })
}

// forkOnto makes a fork that has these files as its input, output and logs.
func (s *forkServer) forkOnto(files []*os.File, limit time.Duration) (process int, mark proctree.Mark, err error) {
	forked, err := s.request(context.Background(), "fork", struct{}{}, limit, files...)
	if err != nil {
		return 0, 0, err
	}
	mark = s.mark.Branch(branches.Add(1))
	if err := mark.Give(forked.Process); err != nil && s.guard != nil { // The guard goes by it.
		return 0, 0, err
	}
	return forked.Process, mark, nil
}

// newFork takes over our ends of a fork's input, output and logs.
func newFork(python *Python, ours []*os.File, process int, mark proctree.Mark, reap func() Ending) *Worker {
	exited := make(chan struct{})
	go func() {
		// The fork writes nothing to its input socket, which closes when it ends.
		_, _ = io.Copy(io.Discard, ours[0])
		close(exited)
	}()
	w := &Worker{
		Python: python, connection: connect(ours, python.logMarker, false), Exited: exited,
		process: process, mark: mark, isFork: true,
		GuardEvents: noEvents, ending: sync.OnceValue(reap),
	}
	w.kill = func() {
		if w.readOnly { // It can have started nothing.
			proctree.KillGroup(process)
		} else {
			proctree.KillTree(process, mark)
		}
	}
	w.release = func() {
		_ = os.Remove(w.StackFile)
		w.ending()
	}
	return w
}

// reap collects a fork that has ended, and words its exit status as os.ProcessState does.
func (s *forkServer) reap(process int, limit time.Duration) Ending {
	reaped, err := s.request(context.Background(), "reap", map[string]int{"process": process}, limit)
	switch {
	case err != nil:
		return Ending{Text: "exit status unknown"}
	case reaped.Status < 0:
		return Ending{Text: fmt.Sprint("signal: ", syscall.Signal(-reaped.Status))}
	}
	return Ending{Text: fmt.Sprint("exit status ", reaped.Status), Clean: reaped.Status == 0}
}

func (s *forkServer) close() {
	if s == nil {
		return
	}
	s.dropSpare()
	s.requesting.Lock()
	defer s.requesting.Unlock()
	s.Close()
}
