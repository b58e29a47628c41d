package runner

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/parallel"
	"toolkit/internal/data/secrets"
	"toolkit/internal/exec"
	"toolkit/internal/framework/catalog"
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
	// issued holds the credentials that live calls have met, which a later one may meet under no telling name.
	issued atomic.Pointer[secrets.Swaps]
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
	return s.doWith(ctx, method, request, s.options, nil)
}

func (s *Session) doWith(
	ctx context.Context, method string, request exec.Request, options Options, replay *rehearsal,
) (*Result, error) {
	steps := newSteps(s.toolkit, options, request, replay)
	for _, c := range steps {
		if wrapper := request.Wrappers[c.tool]; wrapper != nil {
			c.wrapper, c.framework, c.options.Unchecked = wrapper, catalog.Of(wrapper), options.Unchecked
		}
	}
	// The lead chooses the worker, which has to have any framework that is needed.
	lead := steps[max(slices.IndexFunc(steps, func(c *call) bool { return c.framework != nil && c.framework.Hosted }), 0)]
	if method == worker.Call && options.Arguments == nil && len(steps) == 1 {
		if err := lead.checkArguments(); err != nil && request.Test {
			return &Result{Error: &Failure{Kind: string(fault.Usage), Message: secrets.Hide(err.Error())}}, nil
		} else if err != nil {
			return nil, err
		}
	}
	if err := s.setUp(steps, lead); err != nil {
		return nil, err
	}
	done, err := s.runInWorker(ctx, steps, lead, method)
	isRecorded := lead.options.Record && method == worker.Call && done != nil
	if err = cmp.Or(ctx.Err(), err); err != nil && (!isRecorded || ctx.Err() == nil) {
		return nil, err
	}
	select {
	case <-lead.lost:
		return s.repeatCold(ctx, method, request)
	default:
	}
	last := done[len(done)-1]
	if last.failure != nil && last.failure.Kind == fault.Usage && last.result.ModelSees == "" && !request.Test {
		return nil, last.failure
	}
	if !isRecorded {
		return parallel.UnlessCancelled(ctx, func() *Result { return s.conclude(done) })
	}
	// A real request may not be repeatable, so even an interrupted call keeps what it has recorded.
	result := s.conclude(done)
	if err := s.saveToMocks(ctx, last, result); err != nil {
		result.OK, result.Error = false, &Failure{Kind: string(fault.Environment), Message: err.Error()}
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return result, nil
}

// setUp does all that can fail before a process starts.
func (s *Session) setUp(steps []*call, lead *call) error {
	for _, c := range steps {
		if err := c.configure(s.toolkit); err != nil {
			return err
		}
	}
	if err := lead.readMocks(&s.mocks, s.toolkit); err != nil {
		return err
	}
	lead.fitConfigToRecordings(lead.recordings.ofTool(lead.tool, lead.request.Arguments))
	if len(lead.request.Files) > 0 && lead.request.Folder == lead.options.Root {
		return errors.New("a case's files are put only in a scratch copy")
	}
	return placeFixtures(lead.request.Folder, lead.request.Files)
}

func (s *Session) runInWorker(ctx context.Context, steps []*call, lead *call, method string) ([]*call, error) {
	closeWorker, err := s.attachWorker(ctx, lead)
	if err != nil {
		return nil, err
	}
	defer closeWorker()
	done, err := runSteps(ctx, steps, lead, method)
	// The kernel may have ended it, even in an exit handler. A timeout may come from sharing the processor.
	if err == nil && lead.request.ReadOnly && !lead.worker.Wait().Clean {
		return nil, exec.ErrNeedsTurn
	}
	return done, err
}

// attachWorker gives the call a fork if one is as good as a new process, and otherwise a new process.
func (s *Session) attachWorker(ctx context.Context, c *call) (closeWorker func(), err error) {
	drill := c.request.Drill
	mode := worker.Mode{
		Folder: c.request.Folder, Drill: drill != nil, Trace: drill != nil && drill.Trace, ReadOnly: c.request.ReadOnly,
		FilesFolder: c.keptFilesFolder(), Persistent: len(c.calls) > 1,
		ShiftClock: c.rehearsal != nil && c.rehearsal.isLater,
	}
	c.filesFolder = mode.FilesFolder
	reachesOut := s.options.Live || s.options.Record || len(c.config.allowed) > 0
	if mode.ReadOnly && (reachesOut || !sandbox.CanMakeReadOnly) {
		return nil, exec.ErrNeedsTurn
	}
	var fork *worker.Fork
	if s.forks && (c.rehearsal == nil || !c.rehearsal.isApart) {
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
			if !c.result.Evidence.Built || len(c.calls) > 1 {
				c.imports = nil // It has not got as far as all of them, or they are not all one tool's.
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
