// Package tuibackend does the work behind "toolkit tui", with no screen: it reads the toolkit and makes the calls.
package tuibackend

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"sync/atomic"
	"time"

	"toolkit/discover"
	"toolkit/internal/app/testsuite"
	"toolkit/internal/base/fault"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/exec"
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
	// IsInstalled is set for an installed toolkit, which takes no cases or recordings.
	IsInstalled bool
	// InstalledAs is its name, if that is how it was found, or "".
	InstalledAs string
	// CallFolder, if set, gives the folder in which calls run, in place of Root.
	CallFolder func(live bool) (folder string, notes []string, err error)
	// Remote is the server that has the tools, or nil. RemoteFlags name it on a command line.
	Remote      exec.Executor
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
func New(source Source) *Tester {
	t := &Tester{Source: source, turn: make(chan struct{}, 1)}
	t.session.UseForks()
	return t
}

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

// inTurn does some work with the executor, once the work before it has ended.
func (t *Tester) inTurn(ctx context.Context, setup Setup, work func(exec.Executor, exec.Request) error) error {
	select {
	case t.turn <- struct{}{}:
		defer func() { <-t.turn }()
	case <-ctx.Done():
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	request := exec.Request{Tool: setup.Tool.Tool, Hidden: setup.Hidden, Logs: setup.Logs, Capture: true}
	if t.Remote != nil {
		return work(t.Remote, request)
	}
	if t.isOutdated.Swap(false) {
		t.session.Close()
	}
	if err := t.chooseFolder(&setup.Options); err != nil {
		return err
	}
	t.session.Use(setup.Snapshot.Toolkit, setup.Options)
	return work(&t.session, request)
}

// chooseFolder is for each piece of work, since the user switches between mocked and live.
func (t *Tester) chooseFolder(options *runner.Options) (err error) {
	if t.CallFolder != nil {
		options.Root, _, err = t.CallFolder(options.Live || options.Record)
	}
	return err
}

// Warm starts a worker and loads the tool's framework, but none of the author's code. What goes wrong shows in the
// first call.
func (t *Tester) Warm(ctx context.Context, setup Setup) {
	_ = t.inTurn(ctx, setup, func(executor exec.Executor, request exec.Request) error {
		return exec.ErrorOf(executor.Warm(ctx, request))
	})
}

// Call gives every failure as a result, and nil if ctx ended the call.
func (t *Tester) Call(ctx context.Context, setup Setup, arguments spec.Object) (result *exec.Result) {
	started := time.Now()
	err := t.inTurn(ctx, setup, func(executor exec.Executor, request exec.Request) (err error) {
		request.Arguments = jsondata.Map(arguments)
		result, err = executor.Call(ctx, request)
		return err
	})
	if ctx.Err() != nil {
		return nil
	}
	if err != nil {
		result = exec.ResultOf(err)
		result.DurationMS = time.Since(started).Milliseconds()
	}
	return result
}

// Describe builds a tool in mock mode, and returns it with the schema that it has then.
func (t *Tester) Describe(ctx context.Context, setup Setup) (resolved *spec.Tool, err error) {
	setup.Live, setup.Record = false, false
	err = t.inTurn(ctx, setup, func(executor exec.Executor, request exec.Request) error {
		request.Mocked, request.Logs = true, io.Discard
		tool, result, err := exec.Resolve(ctx, executor, setup.Tool.source, request)
		resolved = tool
		return exec.ErrorOf(result, err)
	})
	return resolved, err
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
	setup.Snapshot = own
	options := testsuite.Options{
		Options: setup.Options, Show: t.Show, Progress: progress, Note: func(string) {}, Found: func(testsuite.Result) {},
	}
	setup.Live, setup.Record, setup.Unchecked = false, false, true
	if err := t.chooseFolder(&setup.Options); err != nil {
		return nil, err
	}
	options.Root = setup.Root
	err = t.inTurn(ctx, setup, func(executor exec.Executor, request exec.Request) error {
		request.Tool, request.Arguments = tool.Tool, jsondata.Map(arguments)
		report, err = testsuite.Drill(ctx, executor, own.tree, request, "the arguments in the form", options)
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

// SaveCase writes a call that was made with the setup as a test case, and returns notes on that.
func (t *Tester) SaveCase(setup Setup, name string, result *exec.Result) ([]string, error) {
	if t.IsInstalled {
		return nil, errors.New("an installed toolkit is replaced by its next version; clone its repository, and work there")
	}
	draft := testsuite.Draft{
		Options: setup.Options, Name: name, Toolkit: setup.Snapshot.Toolkit, Tool: setup.Tool.Tool,
		Named: setup.Snapshot.isNamed, Show: t.Show,
	}
	draft.Root, draft.Logs = t.Root, nil
	if t.Remote != nil {
		copied := *result
		result = &copied
		exec.ConcealRemote(result, draft.Tool, cmp.Or(draft.Toolkit.Manifest, &spec.Manifest{}).Redact)
	}
	return draft.Save(context.Background(), result)
}
