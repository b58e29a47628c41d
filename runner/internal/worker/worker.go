// Package worker starts the Python processes that run tools, and speaks JSON-RPC with them.
package worker

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"iter"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"toolkit/internal/base/proctree"
	"toolkit/internal/python/pyenv"
	"toolkit/runner/internal/host"
	"toolkit/runner/internal/sandbox"
)

// quitLimit lets a tool's open files and exit handlers finish, but not its stray threads.
const quitLimit = 500 * time.Millisecond

const scratchPrefix = "toolkit-run-"

// Python is what a process shares with its forks.
type Python struct {
	pyenv.Interpreter
	Version [2]int
	// Scratch is a folder that goes when the process does. HostFolder holds our own Python code.
	Scratch, HostFolder string

	logMarker string
	setup     Setup
	// guard is nil if the kernel does not confine the process. watch is for all but the forks that take calls.
	guard *sandbox.Guard
	watch *sandbox.Watch
}

// Home is the tool's home folder in mock mode, and its temporary folder in a sandbox. It goes when the call ends.
func (p *Python) Home() string { return filepath.Join(p.Scratch, "home") }

// Worker is one Python process, new or forked. It must be closed.
type Worker struct {
	*Python
	*connection
	// Exited is closed when the process has ended.
	Exited <-chan struct{}
	// StackFile gets the stacks of a worker that crashes or runs out of time.
	StackFile string
	// Busy is set while a request is unanswered, so that the worker cannot be asked to quit.
	Busy bool

	// GuardEvents gives what the kernel has refused it, or let through, since the last time.
	GuardEvents func(isUnderWay bool) []sandbox.Event

	process  int
	mark     proctree.Mark
	isFork   bool
	readOnly bool
	// kill ends the process with what it started. ending then says how it ended, and release frees what it used.
	kill     func()
	ending   func() Ending
	release  func()
	stopOnce sync.Once
}

// Launch says how to start a process.
type Launch struct {
	// Interpreters gives those to try, in order. It may have to build an environment.
	Interpreters func(context.Context) (iter.Seq[pyenv.Interpreter], error)
	Setup
	// onUse is set for a resident worker's server, and hears of every path that it uses.
	onUse func(path string, listed bool)
}

// Start starts a new process, ready for requests about tools.
func Start(ctx context.Context, launch Launch, mode Mode) (*Worker, error) {
	w, err := startFirstUsable(ctx, launch, &mode)
	if err != nil {
		return nil, err
	}
	return w, w.begin(mode)
}

// startFirstUsable starts a fork server if the mode is nil.
func startFirstUsable(ctx context.Context, launch Launch, mode *Mode) (*Worker, error) {
	interpreters, err := launch.Interpreters(ctx)
	if err != nil {
		return nil, err
	}
	var firstErr error
	for interpreter := range interpreters {
		python := &Python{Interpreter: interpreter, logMarker: rand.Text() + "\n", setup: launch.Setup}
		w := &Worker{Python: python, Busy: true, GuardEvents: noEvents}
		err := w.spawn(mode, launch.onUse)
		if err == nil {
			err = w.awaitGreeting(ctx)
		}
		if err == nil {
			return w, nil
		}
		w.Close()
		firstErr = cmp.Or(firstErr, err)
	}
	return nil, cmp.Or(firstErr, pyenv.NoPython())
}

func (w *Worker) spawn(mode *Mode, onUse func(string, bool)) (err error) {
	setup, forkServer := w.setup, mode == nil
	w.release = func() { _ = os.RemoveAll(w.Scratch) } // What stays is in the system's temporary folder.
	if w.Scratch, err = os.MkdirTemp("", scratchPrefix); err != nil {
		return err
	}
	if err := os.Mkdir(w.Home(), 0o700); err != nil {
		return err
	}
	script, err := host.Unpack(w.Scratch)
	if err != nil {
		return err
	}
	w.HostFolder = filepath.Dir(script)

	command := exec.Command(w.Path, script)
	command.Dir, command.Env = setup.Root, launchEnvironment(setup.Live)
	if setup.Sandbox || mode != nil && mode.Drill {
		command.Args = append(command.Args, w.bytecodeFolder())
		command.Env = append(command.Env, "TMPDIR="+w.Home()) // A version manager's script may write there.
	}
	makePipes := proctree.Pipes
	if forkServer {
		makePipes = socketAndPipes
	}
	theirs, ours, err := makePipes(command)
	defer proctree.CloseAll(theirs)
	var tree *proctree.Tree
	if err == nil {
		tree, err = w.startConfined(command, mode, onUse)
	}
	if err != nil {
		proctree.CloseAll(ours)
		return w.Unusable("cannot be started: %v", err)
	}
	w.connection = connect(ours, w.logMarker, true)
	w.Exited, w.process, w.mark, w.kill = tree.Exited, tree.Process, tree.Mark, tree.Kill
	w.ending = func() Ending {
		return Ending{Text: command.ProcessState.String(), Clean: command.ProcessState.Success()}
	}

	setup.Environment = maps.Clone(setup.Environment)
	for _, name := range setup.HomeVariables {
		setup.Environment[name] = w.Home()
	}
	w.notify("setup", struct {
		Setup
		Scratch     string `json:"scratch"`
		LogMarker   string `json:"log_marker"`
		MaxOutput   int    `json:"max_output"`
		MaxResponse int    `json:"max_response"`
		ForkServer  bool   `json:"fork_server"`
		Resident    bool   `json:"resident"`
		Guarded     bool   `json:"guarded"`
	}{setup, w.Scratch, w.logMarker, MaxOutput, MaxResponse, forkServer, onUse != nil, w.guard != nil})
	return nil
}

func (w *Worker) awaitGreeting(ctx context.Context) error {
	select {
	case hello, ok := <-w.Messages:
		if !ok {
			return w.Unusable("did not start as Python does")
		}
		w.Version = hello.Params.Version
		if major, minor := w.Version[0], w.Version[1]; major < 3 || major == 3 && minor < 10 {
			return w.Unusable("is Python %d.%d", major, minor)
		}
		w.Busy = false
		w.GuardEvents(false) // They are a launcher's, such as a version manager's.
		return nil
	case <-time.After(pyenv.StartLimit):
		return w.Unusable("did not start within %s", pyenv.StartLimit)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// begin turns a process into one that takes requests about tools. It closes the worker if that fails.
func (w *Worker) begin(mode Mode) error {
	w.StackFile = filepath.Join(w.Scratch, "stacks-"+rand.Text())
	w.readOnly = mode.ReadOnly
	var filter []byte
	if mode.ReadOnly {
		filter = sandbox.ReadOnlyFilter()
	}
	start := struct {
		Mode
		StackFile      string `json:"stack_file"`
		ReadOnlyFilter []byte `json:"read_only_filter"`
	}{mode, w.StackFile, filter}
	policy := w.policy(mode)
	if !w.isFork || !policy.LimitsWrites {
		w.notify("start", start)
		return nil
	}
	// A new process has started under its ruleset. A fork applies it itself.
	ruleset, err := policy.Ruleset()
	if err == nil {
		err = errors.Join(w.sendWithFiles(rpcMessage{Method: "start", Params: start}, ruleset), ruleset.Close())
	}
	if err != nil {
		w.Close()
	}
	return err
}

// Stop ends the process and all that it started. One that is not busy may first run its exit handlers.
func (w *Worker) Stop() {
	w.stopOnce.Do(func() {
		if w.connection == nil {
			return
		}
		if !w.Busy {
			w.notify("quit", nil)
			w.awaitExit()
		}
		w.kill()
		w.Logs.waitForEnd()
		w.disconnect()
	})
}

// Kill ends the process at once. Any goroutine may call it.
func (w *Worker) Kill() { w.kill() }

// Discard ends the process and removes its files, whoever is still using the worker.
func (w *Worker) Discard() {
	w.kill()
	w.release()
}

func (w *Worker) awaitExit() {
	select {
	case <-w.Exited:
	case <-time.After(quitLimit):
	}
}

// Ending is how a process ended.
type Ending struct {
	// Text is as in "exit status 3".
	Text  string
	Clean bool
}

// Wait is for a worker that has crashed or been stopped.
func (w *Worker) Wait() Ending {
	w.awaitExit() // Its pipes close a moment before it has an exit status.
	w.Stop()
	return w.ending()
}

// HasChildren reports whether a process that the tool has started is running.
func (w *Worker) HasChildren() bool { return proctree.HasDescendants(w.process, w.mark) }

// IsAlive reports whether the worker can take another request.
func (w *Worker) IsAlive() bool {
	select {
	case <-w.closed:
	case <-w.Exited:
	default:
		return !w.Busy
	}
	return false
}

// Close stops the worker, and removes its files.
func (w *Worker) Close() {
	w.Stop()
	w.release()
}
