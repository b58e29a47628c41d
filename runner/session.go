package runner

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"toolkit/internal/base/fault"
	"toolkit/internal/exec"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/pyenv"
	"toolkit/spec"
)

// Session makes calls one after another on warm workers. Unless a plan is Lasting, it carries no state from one to the
// next. It is for this module's commands; its argument types are internal and may change.
type Session struct {
	toolkit *spec.Toolkit
	options Options
	// mocks is nil until they are read.
	mocks []spec.Mock
	// warm holds a worker for each framework and mode.
	warm map[string]*warmWorker
	// lasting does so for plans that ask for that, whose configs are resolved once for each tool.
	lasting map[string]*worker
	configs map[*spec.Tool]*config
}

// Use says what later calls run, and has the mocks read again. The zero Session is ready for it.
func (s *Session) Use(toolkit *spec.Toolkit, options Options) {
	s.toolkit, s.options, s.mocks, s.configs = toolkit, options, nil, map[*spec.Tool]*config{}
}

// Close ends the workers. Later calls start new ones.
func (s *Session) Close() {
	for _, w := range s.warm {
		w.close()
	}
	for _, w := range s.lasting {
		w.close()
	}
	s.warm, s.lasting = nil, nil
}

// Call is Run, by a plan.
func (s *Session) Call(ctx context.Context, plan exec.Request) (*Result, error) {
	f := catalog.Find(plan.Tool.Framework)
	if f == nil {
		return nil, fault.New(fault.Usage, "this version cannot run tools of the framework %q", plan.Tool.Framework)
	}
	c := s.newCall(plan, f != catalog.Default)
	if c.plan.Step == exec.Call && c.options.Arguments == nil && !c.options.Unchecked && !plan.Lasting {
		if err := checkArguments(plan.Tool, plan.Arguments, plan.Test); err != nil && plan.Test {
			return &Result{Error: &Failure{Kind: string(fault.Usage), Message: err.Error()}}, nil
		} else if err != nil {
			return nil, err
		}
	}
	err := s.prepare(c)
	if err != nil {
		return nil, err
	}
	needs := f.Runtime(plan.Tool)
	c.config.addFor(needs, s.toolkit.Config, c.options.Live)
	start := func(forks bool) (*worker, error) { return c.startWorker(ctx, f.Title, needs, forks) }
	if plan.Lasting {
		return s.callLasting(ctx, c, workerKey(c, needs), start)
	} else if canFork && !plan.Once {
		c.worker, err = s.warmWorker(c, needs).fork(ctx, c, start)
		if c.worker != nil {
			defer c.worker.endCall()
		}
	}
	if c.worker == nil && err == nil {
		if c.worker, err = start(false); err == nil {
			defer c.worker.close()
		}
	}
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	if c.options.Record {
		s.mocks = nil
	}
	return c.run(ctx)
}

func workerKey(c *call, needs pydeps.Runtime) string {
	return fmt.Sprint(c.tool.Framework, needs.Packages, c.options.Live, c.options.Record, c.config.allowed)
}

func (s *Session) warmWorker(c *call, needs pydeps.Runtime) *warmWorker {
	key := workerKey(c, needs)
	if s.warm == nil {
		s.warm = map[string]*warmWorker{}
	}
	if s.warm[key] == nil {
		s.warm[key] = &warmWorker{}
	}
	return s.warm[key]
}

func (s *Session) newCall(plan exec.Request, hosted bool) *call {
	options := s.options
	options.Timeout = cmp.Or(options.Timeout, defaultTimeout)
	if options.Logs == nil {
		options.Logs = io.Discard
	}
	options.Live = options.Live || options.Record
	if plan.Mocked || plan.Drill != nil {
		options.Live, options.Record = false, false
	}
	plan.Step = cmp.Or(plan.Step, exec.Call)
	options.Unchecked = hosted &&
		(options.Unchecked || options.Arguments == nil && slices.Contains(plan.Tool.Unresolved, "input_schema"))
	return &call{tool: plan.Tool, plan: plan, options: options, hosted: hosted}
}

// prepare reads and checks all that the call needs, before any process starts.
func (s *Session) prepare(c *call) (err error) {
	if c.options.Root, err = filepath.Abs(c.options.Root); err != nil {
		return err
	}
	c.plan.Folder = cmp.Or(c.plan.Folder, c.options.Root)
	if manifest := s.toolkit.Manifest; manifest != nil {
		c.failurePrefixes, c.inject = manifest.FailurePrefixes, manifest.Inject
	}
	c.config = s.configs[c.tool]
	if c.config == nil || !c.plan.Lasting {
		if c.config, err = resolveConfig(s.toolkit, c.plan, c.options); err != nil {
			return err
		}
	}
	if len(c.config.missing) > 0 {
		return missingConfig(c.config.missing)
	} else if c.plan.Lasting {
		s.configs[c.tool] = c.config
	}
	// A recording needs them whole too, and should learn that before it makes real requests.
	if s.mocks == nil && (!c.options.Live || c.options.Record) {
		mocks, err := spec.ReadMocks(os.DirFS(c.options.Root))
		if err != nil {
			return err
		}
		s.mocks = append([]spec.Mock{}, mocks...)
	}
	c.mocks = s.mocks
	if len(c.plan.Mocks) > 0 {
		c.mocks = slices.Concat(c.plan.Mocks, s.mocks)
	}
	return nil
}

func (c *call) startWorker(ctx context.Context, title string, needs pydeps.Runtime, forks bool) (*worker, error) {
	interpreters, err := pyenv.Choose(ctx, c.options.Root, c.options.Python, pyenv.Framework{Title: title, Runtime: needs},
		c.options.Logs)
	if err != nil {
		return nil, err
	}
	return startWorker(ctx, interpreters, c, forks)
}
