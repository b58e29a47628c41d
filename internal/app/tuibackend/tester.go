// Package tuibackend does the work behind "toolkit tui", with no screen: it reads the toolkit and makes the calls.
package tuibackend

import (
	"context"
	"errors"
	"maps"
	"sync/atomic"
	"time"

	"toolkit/discover"
	"toolkit/internal/app/testsuite"
	"toolkit/internal/base/fault"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/exec"
	"toolkit/internal/exec/mcpclient"
	"toolkit/runner"
	"toolkit/spec"
)

// Source is where the tools come from.
type Source struct {
	Root string
	// Load reads the toolkit anew, and picks the tools to offer.
	Load func() (*discover.Tree, []*spec.Tool, error)
	// Show gives a file of the toolkit as messages name it.
	Show func(file string) string
	// Directory is the -C that was given, or "".
	Directory string
	// InstalledAs is the name of an installed toolkit, which is not written to, or "".
	InstalledAs string
	// Remote is the server that has the tools, or nil. RemoteFlags name it on a command line.
	Remote      *mcpclient.Client
	RemoteFlags []string
}

// Tester may be used from any goroutine. Work that needs Python takes turns on one set of warm workers.
type Tester struct {
	Source
	turn    chan struct{}
	session runner.Session
	// isOutdated is set when the workers must not take more work.
	isOutdated atomic.Bool
}

// Setup is what a piece of work runs with. Its Options are not shared.
type Setup struct {
	Snapshot *Snapshot
	Tool     *Tool
	runner.Options
	// Hidden are secrets to mask besides the config's.
	Hidden []string
}

// New makes a Tester, which must be closed.
func New(source Source) *Tester { return &Tester{Source: source, turn: make(chan struct{}, 1)} }

// Close waits for the work under way and ends the workers.
func (t *Tester) Close() {
	t.turn <- struct{}{}
	t.session.Close()
	<-t.turn
}

// Renew has the next piece of work start new workers, as after a change of dependencies.
func (t *Tester) Renew() { t.isOutdated.Store(true) }

// Setup copies the options, so that the caller may go on changing them.
func (s *Snapshot) Setup(tool *Tool, options runner.Options) Setup {
	options.Set, options.Unchecked = maps.Clone(options.Set), tool.NeedsBuilding
	return Setup{Snapshot: s, Tool: tool, Options: options}
}

func (t *Tester) inTurn(ctx context.Context, work func() error) error {
	select {
	case t.turn <- struct{}{}:
		defer func() { <-t.turn }()
	case <-ctx.Done():
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if t.isOutdated.Swap(false) {
		t.session.Close()
	}
	return work()
}

func (t *Tester) follow(ctx context.Context, setup Setup, plan exec.Request) (result *exec.Result, err error) {
	plan.Tool, plan.Hidden = setup.Tool.Tool, setup.Hidden
	if t.Remote != nil && plan.Step == exec.Prepare {
		return &exec.Result{OK: true}, nil
	} else if t.Remote != nil {
		return t.Remote.Call(ctx, plan.Tool.ModelName, plan.Arguments, setup.Logs)
	}
	err = t.inTurn(ctx, func() error {
		t.session.Use(setup.Snapshot.Toolkit, setup.Options)
		result, err = t.session.Call(ctx, plan)
		return err
	})
	return result, err
}

// Warm starts a worker and loads the tool's framework, but none of the author's code. What goes wrong shows in the
// first call.
func (t *Tester) Warm(ctx context.Context, setup Setup) {
	_, _ = t.follow(ctx, setup, exec.Request{Step: exec.Prepare})
}

// Call gives every failure as a result, and nil if ctx ended the call.
func (t *Tester) Call(ctx context.Context, setup Setup, arguments spec.Object) *exec.Result {
	started := time.Now()
	result, err := t.follow(ctx, setup, exec.Request{Arguments: jsondata.Map(arguments)})
	if ctx.Err() != nil {
		return nil
	} else if err != nil {
		result = exec.ResultOf(err)
		result.DurationMS = time.Since(started).Milliseconds()
	}
	return result
}

// Describe builds a tool in mock mode, and returns it with the schema that it has then.
func (t *Tester) Describe(ctx context.Context, setup Setup) (*spec.Tool, error) {
	result, err := t.follow(ctx, setup, exec.Request{Step: exec.Describe, Mocked: true, Test: true})
	if err != nil {
		return nil, err
	} else if !result.OK {
		return nil, errors.New(result.Error.Message)
	}
	return result.Evidence.Described, nil
}

// Drill runs the fault drills on one call, in mock mode whatever the setup's.
func (t *Tester) Drill(
	ctx context.Context, setup Setup, arguments spec.Object, progress func(string),
) (report *testsuite.Report, err error) {
	// Drills read the syntax, which belongs to one goroutine, so they get a tree of their own.
	own, err := t.Read(nil)
	if err != nil {
		return nil, err
	}
	tool := own.Find(setup.Tool.ID())
	if tool == nil {
		return nil,
			fault.New(fault.Usage, "%s cannot be found in the source as it is now\nSee the Lint tab.", setup.Tool.Name)
	}
	options := testsuite.Options{
		Options: setup.Options, Show: t.Show, Progress: progress, Note: func(string) {}, Found: func(testsuite.Result) {},
	}
	options.Live, options.Record = false, false
	err = t.inTurn(ctx, func() error {
		report, err = testsuite.Drill(ctx, &t.session, own.tree, exec.Request{
			Tool: tool.Tool, Arguments: jsondata.Map(arguments), Hidden: setup.Hidden,
		}, "the arguments in the form", options)
		return err
	})
	return report, err
}

// Settings does not wait for a call that is under way.
func (s Setup) Settings() (exec.Settings, error) {
	var session runner.Session
	session.Use(s.Snapshot.Toolkit, s.Options)
	return session.Settings(exec.Request{Tool: s.Tool.Tool, Hidden: s.Hidden})
}

// SaveCase writes a call as a test case, and returns its file.
func (t *Tester) SaveCase(setup Setup, name string, result *exec.Result) (string, error) {
	if t.InstalledAs != "" {
		return "", errors.New("an installed toolkit is replaced by its next version; clone its repository, and work there")
	}
	draft := testsuite.Draft{
		Root: t.Root, Name: name, Toolkit: setup.Snapshot.Toolkit, Tool: setup.Tool.Tool, Named: setup.Snapshot.isNamed,
	}
	file, err := draft.Save(result)
	return t.Show(file), err
}
