package runner

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"toolkit/internal/base/fault"
	"toolkit/internal/exec"
	"toolkit/runner/internal/recording"
	"toolkit/runner/internal/sandbox"
	"toolkit/runner/internal/worker"
	"toolkit/spec"
)

// Session is the isolated executor: each call has a process to itself, so no state is carried from one to the next.
// It is for this module's commands; its argument types are internal and may change.
type Session struct {
	toolkit  *spec.Toolkit
	options  Options
	mocks    mockCache
	forks    bool
	resident bool
	forker   worker.Forker
}

// Use says what later calls run, and has the mocks read again. The zero Session is ready for it.
func (s *Session) Use(toolkit *spec.Toolkit, options Options) {
	s.toolkit, s.options = toolkit, options
	s.mocks.forget()
	s.forker.ForgetEditedFiles()
}

// Close ends the workers. Later calls start new ones.
func (s *Session) Close() { s.forker.Close() }

// UseForks has later calls forked from a process that keeps their libraries loaded. Otherwise each starts a new
// process, which is quicker for a single call.
func (s *Session) UseForks() { s.forks = true }

// Warm loads a tool's framework for later forks.
func (s *Session) Warm(ctx context.Context, request exec.Request) (*Result, error) {
	return s.do(ctx, worker.Prepare, request)
}

// Describe builds a tool, and asks its framework for its definition.
func (s *Session) Describe(ctx context.Context, request exec.Request) (*Result, error) {
	return s.do(ctx, worker.Describe, request)
}

// List runs the code in a tool's recipe, and asks the framework for every tool that comes of it.
func (s *Session) List(ctx context.Context, request exec.Request) (*Result, error) {
	return s.do(ctx, worker.List, request)
}

// Register scans the folder of a tool's file as its host would.
func (s *Session) Register(ctx context.Context, request exec.Request) (*Result, error) {
	return s.do(ctx, worker.Register, request)
}

// Call is Run, for a request.
func (s *Session) Call(ctx context.Context, request exec.Request) (*Result, error) {
	return s.do(ctx, worker.Call, request)
}

func (s *Session) do(ctx context.Context, method string, request exec.Request) (*Result, error) {
	c := newCall(s.toolkit, s.options, request)
	// A framework judges the arguments that our reading of its schema could not.
	isUnread := c.options.Arguments == nil && slices.Contains(c.tool.Unresolved, "input_schema")
	c.options.Unchecked = c.framework != nil && c.framework.Hosted && (c.options.Unchecked || isUnread)
	if method == worker.Call && c.options.Arguments == nil {
		if err := c.checkArguments(); err != nil && request.Test {
			return &Result{Error: &Failure{Kind: string(fault.Usage), Message: err.Error()}}, nil
		} else if err != nil {
			return nil, err
		}
	}
	if err := c.configure(s.toolkit); err != nil {
		return nil, err
	}
	if err := c.readMocks(&s.mocks); err != nil {
		return nil, err
	}
	if c.options.Record {
		defer s.mocks.forget()
	}
	closeWorker, err := s.attachWorker(ctx, c)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	defer closeWorker()
	failure, err := c.runAlone(ctx, method)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	select {
	case <-c.lost:
		return s.repeatCold(ctx, method, request)
	default:
	}
	// The kernel may have ended it, even in an exit handler. A timeout may come from sharing the processor.
	if request.ReadOnly && !c.worker.Wait().Clean {
		return nil, exec.ErrNeedsTurn
	}
	if failure != nil && failure.Kind == fault.Usage && c.result.ModelSees == "" && !request.Test {
		return nil, failure
	}
	failure = c.explain(failure)
	c.addEvidence(failure)
	return c.masked(failure), nil
}

func isCutShort(failure *fault.Error) bool {
	return failure != nil && (failure.Kind == fault.Timeout || failure.Kind == fault.Crash)
}

// attachWorker gives the call a fork if one is as good as a new process, and otherwise a new process.
func (s *Session) attachWorker(ctx context.Context, c *call) (closeWorker func(), err error) {
	drill := c.request.Drill
	mode := worker.Mode{
		Folder: c.request.Folder, Drill: drill != nil, Trace: drill != nil && drill.Trace, ReadOnly: c.request.ReadOnly,
		FilesFolder: c.keptFilesFolder(),
	}
	c.filesFolder = mode.FilesFolder
	reachesOut := s.options.Live || s.options.Record || len(c.config.allowed) > 0
	if mode.ReadOnly && (reachesOut || !sandbox.CanMakeReadOnly) {
		return nil, exec.ErrNeedsTurn
	}
	var fork *worker.Fork
	if s.forks {
		fork, err = s.forker.Fork(ctx, c.pythonKey(), c.launch(), c.order(0), mode)
	} else if s.resident && c.mayUseResident() {
		fork, err = worker.ForkFromResident(ctx, c.pythonKey(), c.launch(), c.order(0), mode)
	}
	if err != nil {
		return nil, err
	}
	if fork != nil {
		c.attach(fork.Worker)
		c.lost = fork.Lost
		return func() {
			if !c.result.Evidence.Built {
				c.imports = nil // It has not got as far as all of them.
			}
			fork.Done(c.imports, c.method)
		}, nil
	}
	w, err := worker.Start(ctx, c.launch(), mode)
	if err != nil {
		return nil, err
	}
	c.attach(w)
	return w.Close, nil
}

// runAlone uses up the call's worker. An error means that the arguments were refused before the call.
func (c *call) runAlone(ctx context.Context, method string) (failure *fault.Error, err error) {
	if c.framework.Hosted && c.filesFolder == "" {
		c.filesFolder = filepath.Join(c.worker.Scratch, "files")
		defer os.RemoveAll(c.filesFolder)
	}
	failure = c.prepare(ctx)
	if c.options.Record && method == worker.Call {
		c.recorder = recording.Start(c.options.Root, c.tool, c.config.swaps, inSchemaOrder(c.tool, c.request.Arguments))
	}
	if failure == nil && method == worker.Call && c.options.Arguments != nil {
		failure, err = c.askForArguments(ctx)
	}
	if failure == nil && err == nil && method != worker.Prepare {
		failure = c.perform(ctx, method)
	}
	c.worker.Stop()
	c.hearGuardAtExit()
	c.result.Logs = c.worker.Logs.Take()
	c.result.Files = listFiles(c.filesFolder)
	c.keepNamedFiles()
	if c.recorder != nil {
		failure = cmp.Or(c.finishRecording(ctx.Err() == nil && !isCutShort(failure)), failure)
	}
	return failure, err
}

func (c *call) finishRecording(complete bool) *fault.Error {
	notes, swaps, err := c.recorder.Finish(complete)
	c.config.swaps = swaps
	c.result.Notes = append(c.result.Notes, notes...)
	if len(c.result.HTTP) == 0 && !c.request.Test {
		c.note("no HTTP request was answered, so nothing was recorded")
	}
	if err != nil {
		return fault.New(fault.Environment, "%v", err)
	}
	return nil
}
