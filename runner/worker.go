package runner

import (
	"bufio"
	"context"
	"encoding/json"
	"iter"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"toolkit/internal/base/proctree"
	"toolkit/internal/python/pyenv"
	"toolkit/runner/internal/recording"
	"toolkit/spec"
)

const (
	maxOutput = 32 << 20
	// quitLimit lets a tool's open files and exit handlers finish, but not its stray threads.
	quitLimit = 500 * time.Millisecond
)

// worker is one Python process.
type worker struct {
	interpreter pyenv.Interpreter
	version     [2]int
	command     *exec.Cmd
	tree        *proctree.Tree
	orders      chan any
	// events is closed when the worker can send no more.
	events  chan event
	logs    *logReader
	scratch string
	// hostFolder holds our own Python, whose frames mean nothing to an author.
	hostFolder string

	// forks is set for a warm worker. fork is then the process of the call under way, or 0.
	forks bool
	fork  int
	// forkSetup is what that fork was started with. It is wiped if it waits for another call.
	forkSetup setupOrder
	wiped     bool
	// forkEnding says how the last fork ended, and imported which libraries it loaded.
	forkEnding string
	imported   []string

	// prepared marks the tools for which a lasting worker has loaded the framework. It keeps their files in filesFolder.
	prepared    map[*spec.Tool]bool
	filesFolder string

	// idle is set while no call is under way, so that the worker can be asked to quit.
	idle     bool
	pipes    []*os.File
	stopped  chan struct{}
	stopOnce sync.Once
}

// startWorker starts the first of the interpreters that is new enough.
func startWorker(ctx context.Context, interpreters iter.Seq[pyenv.Interpreter], c *call, forks bool) (*worker, error) {
	var firstErr error
	for interpreter := range interpreters {
		w := &worker{interpreter: interpreter, forks: forks, orders: make(chan any,
			16), events: make(chan event), stopped: make(chan struct{})}
		err := w.start(ctx, c)
		if err == nil {
			return w, nil
		}
		w.close()
		if firstErr == nil {
			firstErr = err
		}
	}
	if firstErr == nil {
		return nil, pyenv.NoPython()
	}
	return nil, firstErr
}

func (w *worker) start(ctx context.Context, c *call) (err error) {
	if w.scratch, err = os.MkdirTemp("", "toolkit-run-"); err != nil {
		return err
	}
	script, err := unpackHost(w.scratch)
	if err != nil {
		return err
	}
	w.hostFolder = filepath.Dir(script)
	w.command = exec.Command(w.interpreter.Path, script)
	w.command.Dir, w.command.Env = c.options.Root, launchEnvironment(c.options.Live)
	w.logs = newLogReader(c.logsOutput(), c.config.mask)
	if err := w.launch(); err != nil {
		return w.interpreter.Unusable("cannot be started: %v", err)
	}

	scratchHome := filepath.Join(w.scratch, "home")
	if err := os.Mkdir(scratchHome, 0o700); err != nil {
		return err
	}
	w.send(w.setupFor(c, scratchHome))

	select {
	case hello, ok := <-w.events:
		if !ok {
			return w.interpreter.Unusable("did not start as Python does")
		}
		if major, minor := hello.Version[0], hello.Version[1]; major < 3 || major == 3 && minor < 10 {
			return w.interpreter.Unusable("is Python %d.%d", major, minor)
		}
		w.version, w.idle = hello.Version, true
		return nil
	case <-time.After(pyenv.StartLimit):
		return w.interpreter.Unusable("did not start within %s", pyenv.StartLimit)
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (w *worker) setupFor(c *call, scratchHome string) setupOrder {
	environment := toolEnvironment(c.options.Live, scratchHome, c.config.values)
	if c.plan.Test && !c.options.Live {
		maps.Copy(environment, map[string]string{"TMPDIR": scratchHome, "TEMP": scratchHome, "TMP": scratchHome})
	}
	for _, name := range c.config.unset {
		delete(environment, name)
	}
	name, value, _ := strings.Cut(w.tree.Marker, "=")
	environment[name] = value
	setup := setupOrder{
		Type: "setup", Root: c.plan.Folder, OriginalRoot: c.options.Root, Live: c.options.Live, Environment: environment,
		Allow:   c.config.allowed,
		Scratch: w.scratch, StackFile: w.stackFile(), LogMarker: w.logs.marker, MaxOutput: maxOutput,
		Forks: w.forks, Reusable: w.forks && !c.hosted && c.plan.Drill == nil && !c.options.Live,
		Rehearsal: c.plan.Drill != nil, Trace: c.plan.Drill != nil && c.plan.Drill.Trace, Lasting: c.plan.Lasting,
		Served: c.plan.Served,
	}
	if c.options.Record {
		setup.MaxRecorded = recording.MaxBody
	}
	return setup
}

func (w *worker) launch() error {
	theirs, ours, err := proctree.Pipes(w.command)
	defer proctree.CloseAll(theirs)
	w.pipes = ours
	if err != nil {
		return err
	}
	if w.tree, err = proctree.Start(w.command); err != nil {
		return err
	}
	go w.writeOrders(ours[0])
	go w.readEvents(ours[1])
	go w.logs.read(ours[2])
	return nil
}

func (w *worker) stackFile() string { return filepath.Join(w.scratch, "stacks.txt") }

// send never waits on the worker, so a worker that has stopped reading cannot stall us.
func (w *worker) send(order any) { w.orders <- order }

func (w *worker) writeOrders(pipe *os.File) {
	encoder := json.NewEncoder(pipe)
	for {
		select {
		case order := <-w.orders:
			_ = encoder.Encode(order) // A worker that has gone shows as a crash.
		case <-w.stopped:
			return
		}
	}
}

func (w *worker) readEvents(pipe *os.File) {
	defer close(w.events)
	lines := bufio.NewScanner(pipe)
	// A result comes as a value, as text and as the model sees it, and escapes can lengthen each sixfold.
	lines.Buffer(nil, 19*maxOutput)
	for lines.Scan() {
		var e event
		if len(lines.Bytes()) == 0 || json.Unmarshal(lines.Bytes(), &e) != nil || e.Type == "" {
			continue // A launcher's chatter, before the worker took the descriptor over.
		}
		select {
		case w.events <- e:
		case <-w.stopped:
			return
		}
	}
}

// stop ends the process and all that it started.
func (w *worker) stop() {
	w.stopOnce.Do(func() {
		if w.tree != nil {
			if w.idle {
				w.send(map[string]string{"type": "quit"})
				select {
				case <-w.tree.Exited:
				case <-time.After(quitLimit):
				}
			}
			if w.fork != 0 {
				proctree.KillGroup(w.fork)
			}
			w.tree.Kill()
			w.logs.waitForEnd()
		}
		w.fork, w.wiped = 0, false
		close(w.stopped)
		proctree.CloseAll(w.pipes)
	})
}

func (w *worker) isStopped() bool {
	select {
	case <-w.stopped:
	case <-w.tree.Exited:
	default:
		return false
	}
	return true
}

func (w *worker) close() {
	w.dismiss()
	w.stop()
	if w.scratch != "" {
		_ = os.RemoveAll(w.scratch) // What stays is in the system's temporary folder.
	}
}
