package runner

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"time"

	"toolkit/internal/base/fault"
	"toolkit/internal/exec"
	"toolkit/runner/internal/mockhttp"
	"toolkit/runner/internal/recording"
	"toolkit/spec"
)

// call is one call of a tool, from its order to its result.
type call struct {
	tool            *spec.Tool
	plan            exec.Request
	options         Options
	config          *config
	mocks           []spec.Mock
	failurePrefixes []string
	inject          spec.Object
	worker          *worker
	// hosted is set for a tool that has a framework around it.
	hosted      bool
	filesFolder string
	// underWay is the kind of the current order, and limit the time allowed for it.
	underWay string
	limit    time.Duration

	replay   mockhttp.Replay
	recorder *recording.Recorder
	// connections counts those that the tool opened in a drill.
	connections int

	result Result
	// interference is the first miss or refusal. It fails the call whatever the tool makes of it.
	interference *fault.Error
	// lookup is a name that mock mode would not resolve. It explains a failure but does not make one.
	lookup string
	// waiting holds the stacks of coroutines that were still waiting near the deadline.
	waiting [][]frame
	// raisedOutsideTool marks a TypeError that came before any of the author's code ran.
	raisedOutsideTool bool
}

const (
	// The worker starts its own clock a little after ours, and then writes its stacks.
	stackLimit = 2 * time.Second
	stackPoll  = 10 * time.Millisecond
	// After a miss the call has failed, so a tool that retries with pauses is not waited for.
	windDownLimit = 2 * time.Second
	// frameworkLimit allows for a first import, in which Python compiles thousands of files.
	frameworkLimit = 5 * time.Minute
)

func (c *call) run(ctx context.Context) (*Result, error) {
	c.result = Result{HTTP: []Exchange{}, MockedConfig: c.config.mocked, Placeholders: c.config.placeholders}
	c.replay = mockhttp.Replay{}
	failure, err := c.proceed(ctx)
	// A warm worker ends a call's logs when its fork has gone.
	if c.worker.forks {
		c.worker.endCall()
		c.result.Logs = c.worker.logs.take()
	}
	if c.recorder != nil {
		failure = c.finishRecording(failure, ctx.Err() == nil)
	}
	if !c.plan.Lasting {
		c.result.Files = listFiles(c.filesFolder)
	}
	if c.plan.Test {
		_ = os.RemoveAll(c.filesFolder) // What stays goes with the worker's scratch folder.
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	// A worker that has only been made ready marks no end of its logs.
	if !c.worker.forks && (c.plan.Step != exec.Prepare || failure != nil) {
		c.result.Logs = c.worker.logs.take()
	}
	if failure != nil && failure.Kind == fault.Usage && c.result.ModelSees == "" && !c.plan.Test {
		return nil, failure
	}
	if c.interference != nil {
		failure = c.interference
	} else if failure != nil && c.lookup != "" {
		failure = fault.New(fault.Blocked, "%s\nMock mode did not look up %s. "+
			"Let it with --allow-host %[2]s:PORT, or run with --live.", failure.Message, c.lookup)
	}
	return c.masked(failure), nil
}

// proceed gives the worker its orders. An error means that the arguments were refused before the call.
func (c *call) proceed(ctx context.Context) (failure *fault.Error, err error) {
	if c.hosted {
		failure = c.prepareFramework(ctx)
	}
	if c.plan.Step == exec.Prepare {
		return failure, nil
	}
	if c.options.Record && c.plan.Step == exec.Call {
		c.recorder = recording.Start(c.options.Root, c.tool, c.config.swaps, inSchemaOrder(c.tool, c.plan.Arguments))
	}
	if c.hosted && c.options.Arguments != nil && failure == nil && ctx.Err() == nil {
		failure = c.order(ctx, "describe", c.options.Timeout)
	}
	if failure != nil || ctx.Err() != nil {
		return failure, nil
	}
	if c.options.Arguments != nil {
		if c.plan.Arguments, err = c.options.Arguments(c.tool); err == nil && !c.options.Unchecked {
			err = checkArguments(c.tool, c.plan.Arguments, c.plan.Test)
		}
		if err != nil {
			return nil, err
		}
	}
	return c.blameArguments(c.order(ctx, string(c.plan.Step), c.options.Timeout), c.plan.Arguments), nil
}

func (c *call) prepareFramework(ctx context.Context) (failure *fault.Error) {
	w := c.worker
	if c.plan.Test {
		w.filesFolder = filepath.Join(w.scratch, "files")
	} else if w.filesFolder == "" || !c.plan.Lasting {
		w.filesFolder = filesFolder(w.scratch)
	}
	c.filesFolder = w.filesFolder
	if w.prepared[c.tool] {
		return nil
	}
	if failure = c.order(ctx, "prepare", frameworkLimit); failure == nil && c.plan.Lasting {
		w.prepared[c.tool] = true
	}
	return failure
}

func (c *call) finishRecording(failure *fault.Error, uninterrupted bool) *fault.Error {
	complete := uninterrupted && (failure == nil || failure.Kind != fault.Timeout && failure.Kind != fault.Crash)
	notes, swaps, err := c.recorder.Finish(complete)
	c.result.Notes, c.config.swaps = append(c.result.Notes, notes...), swaps
	if len(c.result.HTTP) == 0 && !c.plan.Test {
		c.result.Notes = append(c.result.Notes, "no HTTP request was answered, so nothing was recorded")
	}
	if err != nil {
		return fault.New(fault.Environment, "%v", err)
	}
	return failure
}

func (c *call) logsOutput() io.Writer {
	if c.plan.Test {
		return io.Discard
	}
	return c.options.Logs
}

func (c *call) orderFor(kind string, limit time.Duration) callOrder {
	return callOrder{
		kind, c.tool.Framework, c.tool.File, c.tool.Symbol, c.tool.ModelName, c.tool.ImportRoots,
		c.config.expand(c.tool.Init), c.tool.Recipe, c.inject, c.filesFolder, inSchemaOrder(c.tool, c.plan.Arguments),
		limit.Seconds(),
		kind == string(c.plan.Step), c.modelName(),
	}
}

// order has the worker do one thing with the tool, and returns nil if that went well.
func (c *call) order(ctx context.Context, kind string, limit time.Duration) *fault.Error {
	started := time.Now()
	c.underWay, c.limit, c.worker.idle = kind, limit, false
	c.worker.send(c.orderFor(kind, limit))
	failure := c.await(ctx)
	if kind != "prepare" {
		c.result.DurationMS += time.Since(started).Milliseconds()
	}
	return failure
}

// blameArguments covers a framework that validates nothing, where arguments that do not fit end in a TypeError.
func (c *call) blameArguments(failure *fault.Error, arguments map[string]any) *fault.Error {
	if failure != nil && c.options.Unchecked && failure.Kind == fault.Exception && c.raisedOutsideTool {
		if err := checkArguments(c.tool, arguments, c.plan.Test); err != nil {
			return fault.New(fault.Usage, "%v\nThe call ended in %s", err, failure.Message)
		}
	}
	return failure
}
