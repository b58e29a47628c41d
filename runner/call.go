package runner

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/words"
	"toolkit/internal/data/secrets"
	"toolkit/internal/exec"
	"toolkit/internal/exec/mockhttp"
	"toolkit/internal/exec/recording"
	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/pyenv"
	"toolkit/runner/internal/sandbox"
	"toolkit/runner/internal/worker"
	"toolkit/spec"
)

// call is one request about a tool, from its config to its result. Both local executors make theirs with it.
type call struct {
	tool *spec.Tool
	// wrapper is what the worker calls in the tool's place, or nil. The framework is then the wrapper's.
	wrapper   *spec.Tool
	framework *framework.Framework
	manifest  *spec.Manifest
	// toolkitTools are all of the toolkit's tools.
	toolkitTools []*spec.Tool
	// serverTools are those of the MCP server that the call starts, if that is what it is for.
	serverTools []*spec.Tool
	request     exec.Request
	options     Options
	needs       pydeps.Runtime
	config      *config
	// configSwaps are the config's own, from before the gate added to them.
	configSwaps secrets.Swaps
	*answers
	// rehearsal is nil unless the call is one.
	rehearsal *rehearsal
	// loadedSecrets are those in the files that the worker's code has loaded by itself.
	loadedSecrets secrets.Swaps

	// environmentKey remembers pythonKey, which reads files.
	environmentKey string

	worker *worker.Worker
	// background takes what earlier calls have left running in a pool's worker. It is otherwise nil.
	background *background
	// requestID is that of the worker's request that is under way.
	requestID int
	// filesFolder is where the tool's host stores files for it.
	filesFolder string
	// method is the worker's request that is under way or came last, and imports what that reported.
	method  string
	imports *worker.Imports

	// exchanges are the requests and answers as they really were, if keepsExchanges. The first startUpExchanges of them
	// came before the tool was called, and their bodies take keptSize.
	keepsExchanges             bool
	exchanges                  []*recording.Exchange
	startUpExchanges, keptSize int
	// lostAnswers is set if a real connection has failed, or been cut off.
	lostAnswers bool
	// unfinished has the real ones by number, for the pieces of their answers.
	unfinished map[string]*recording.Exchange
	// connections counts those that the tool opened in a drill.
	connections int
	// httpPorts are those of the requests that went out for real.
	httpPorts []string

	result  Result
	failure *fault.Error
	// interferences are those that could fail the call, and interference is the failure of the first.
	interferences []interference
	interference  *fault.Error
	// opened holds the ports and Unix sockets that the tool has taken for itself.
	opened []string
	// isStarting is set while a server's entry point is on its way to serving.
	isStarting bool
	// startUpMiss is the first miss or refusal of that time. It fails the call only if the tool then cannot be built.
	startUpMiss *fault.Error
	// lookup is a name that mock mode would not resolve. It explains a failure but does not make one.
	lookup string
	// optionalWrite is a refusal that fails the call only if SQLite or Git then complains, or nil.
	optionalWrite *fault.Error
	// lost is closed if the resident worker that the call came from has failed.
	lost <-chan struct{}
	// remedy is what the manifest should gain, for a tool that cannot be called as things are.
	remedy spec.Object
	// exception is the one that ended the call, or nil.
	exception *worker.Exception
	// unset are the variables that the worker's code has looked up in vain.
	unset []worker.Lookup
	// waiting holds the stacks of coroutines that were still waiting near the deadline.
	waiting [][]worker.Frame
	// raisedOutsideTool marks a TypeError that came before any of the author's code ran.
	raisedOutsideTool bool
}

func newCall(toolkit *spec.Toolkit, options Options, request exec.Request) *call {
	options.Timeout = cmp.Or(options.Timeout, defaultTimeout)
	options.Logs = cmp.Or(request.Logs, options.Logs, io.Discard)
	options.Live = options.Live || options.Record
	if request.Mocked || request.Drill != nil {
		options.Live, options.Record = false, false
	}
	c := &call{
		tool: request.Tool, framework: catalog.Of(request.Tool), manifest: cmp.Or(toolkit.Manifest, &spec.Manifest{}),
		request: request, options: options, toolkitTools: toolkit.Tools,
	}
	c.answers = &answers{replay: mockhttp.Replay{}, calls: []*call{c}}
	return c
}

// configure settles the call's config, unless it has been given one, before any process starts.
func (c *call) configure(toolkit *spec.Toolkit) (err error) {
	if c.framework == nil {
		return fault.New(fault.Usage, "this version cannot run tools of the framework %q", c.tool.Framework)
	}
	if c.options.Root, err = filepath.Abs(c.options.Root); err != nil {
		return err
	}
	c.request.Folder = cmp.Or(c.request.Folder, c.options.Root)
	c.needs = c.runtime()
	if c.config == nil {
		if c.config, err = resolveConfig(toolkit, c.request, c.options); err != nil {
			return err
		}
		c.config.addFrameworkNeeds(c.needs, toolkit.Config, c.options.Live)
	}
	// A server's other tools may do without the keys.
	if len(c.config.missing) > 0 && c.serverTools == nil {
		return missingConfig(c.config.missing)
	}
	c.result = Result{HTTP: []Exchange{}, MockedConfig: c.config.mocked, Placeholders: c.config.placeholders}
	return c.chooseSandbox()
}

// runtime also has what the tool's own framework needs, if a wrapper imports it into another.
func (c *call) runtime() pydeps.Runtime {
	own := catalog.Of(c.tool).Runtime(c.tool)
	if c.wrapper == nil {
		return own
	}
	needs := c.framework.Runtime(c.wrapper)
	needs.Packages = slices.Compact(slices.Concat(needs.Packages, own.Packages))
	needs.Placeholders = slices.Concat(needs.Placeholders, own.Placeholders)
	environment := map[string]string{}
	maps.Copy(environment, own.Environment)
	maps.Copy(environment, needs.Environment)
	needs.Environment = environment
	return needs
}

// pythonKey is the same for the calls that can share a Python environment.
func (c *call) pythonKey() string {
	if c.environmentKey == "" {
		c.environmentKey = fmt.Sprint(c.framework.Name, " ", c.pythonRequest().Key())
	}
	return c.environmentKey
}

func (c *call) pythonRequest() pyenv.Request {
	return pyenv.Request{
		Root: c.options.Root, File: c.tool.File, Python: c.options.Python, IsGuest: c.wrapper != nil,
		Framework: pyenv.Framework{Title: c.framework.Title, Runtime: c.needs},
	}
}

func (c *call) launch() worker.Launch {
	setup := worker.Setup{
		Root: c.options.Root, Live: c.options.Live, Allow: c.config.allowed,
		Sandbox: c.options.Sandbox, AllowWrite: c.options.AllowWrite,
	}
	if !c.options.Live && (c.options.Sandbox || c.request.Test || c.request.Drill != nil) {
		setup.Secrets = sandbox.CredentialStores()
	}
	setup.SetEnvironment(c.config.values, c.config.unset, c.request.Test)
	setup.MaxBody = recording.MaxBody
	setup.KeepsAnswers = c.keepsEvidence() && (c.options.Live || len(c.config.allowed) > 0)
	return worker.Launch{Setup: setup, Interpreters: func(ctx context.Context) (iter.Seq[pyenv.Interpreter], error) {
		return pyenv.Choose(ctx, c.pythonRequest(), c.options.Logs)
	}}
}

// keepsEvidence reports whether anything of the call may be stored or reported, and so must pass the gate.
func (c *call) keepsEvidence() bool { return c.request.Test || c.request.Capture || c.options.Record }

// attach gives the call its worker.
func (c *call) attach(w *worker.Worker) {
	c.worker = w
	logs := c.options.Logs
	if c.request.Test {
		logs = io.Discard
	}
	w.Logs.SendTo(logs, c.config.mask)
}

// prepare loads the tool's framework, which does not count towards the call's time.
func (c *call) prepare(ctx context.Context) *fault.Error {
	if !c.framework.Hosted {
		return nil
	}
	return c.ask(ctx, worker.Prepare, worker.ImportLimit)
}

// perform has the worker do one thing with the tool, and returns nil if that went well.
func (c *call) perform(ctx context.Context, method string) *fault.Error {
	started := time.Now()
	failure := c.ask(ctx, method, c.options.Timeout)
	c.result.DurationMS += time.Since(started).Milliseconds()
	return c.blameArguments(failure)
}

func (c *call) order(limit time.Duration) worker.Order {
	order := c.orderFor(cmp.Or(c.wrapper, c.tool))
	order.Arguments = inSchemaOrder(c.tool, c.request.Arguments)
	order.Inject, order.FilesFolder = c.inject(), c.filesFolder
	order.Timeout, order.Model = limit.Seconds(), c.modelName()
	order.Test, order.Capture, order.Structured = c.request.Test, c.request.Capture, c.request.Structured
	for _, tool := range c.serverTools {
		order.Tools = append(order.Tools, c.orderFor(tool))
	}
	return order
}

func (c *call) orderFor(tool *spec.Tool) worker.Order {
	return worker.Order{
		Framework: tool.Framework, File: tool.File, Symbol: tool.Symbol, ModelName: tool.ModelName,
		ImportRoots: tool.ImportRoots, Init: c.config.expand(tool.Init), Recipe: tool.Recipe,
	}
}

// explain puts what mock mode did to the call ahead of what the tool made of it.
func (c *call) explain(failure *fault.Error) *fault.Error {
	if c.interference != nil {
		return c.interference
	}
	if c.startUpMiss != nil && failure != nil && !c.result.Evidence.Built {
		return c.startUpMiss
	} else if c.startUpMiss != nil {
		first, _, _ := strings.Cut(c.startUpMiss.Message, "\n")
		c.note("the server's start-up went on after this: " + first)
	}
	if c.optionalWrite != nil && failure != nil && words.ContainsAny(failure.Message, "readonly database", "index.lock") {
		c.result.Evidence.Stopped = true
		return c.optionalWrite
	}
	if failure != nil && c.lookup != "" {
		return fault.New(fault.Blocked,
			"%s\nMock mode did not look up %s. Let it with --allow-host %[2]s:PORT, or run with --live.",
			failure.Message, c.lookup)
	}
	return failure
}

func (c *call) note(text string) {
	if !slices.Contains(c.result.Notes, text) {
		c.result.Notes = append(c.result.Notes, text)
	}
}
