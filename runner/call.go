package runner

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"toolkit/internal/fault"
	"toolkit/internal/mockhttp"
	"toolkit/spec"
)

// call is one call of a tool, from its order to its result.
type call struct {
	tool            *spec.Tool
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

func (c *call) run(ctx context.Context, arguments map[string]any) (*Result, error) {
	c.result = Result{HTTP: []Exchange{}, MockedConfig: c.config.mocked, Placeholders: c.config.placeholders}
	var failure *fault.Error
	if c.hosted {
		c.filesFolder = filesFolder(c.worker.scratch)
		failure = c.order(ctx, "prepare", nil, frameworkLimit)
		if c.options.Arguments != nil && failure == nil && ctx.Err() == nil {
			failure = c.order(ctx, "describe", nil, c.options.Timeout)
		}
	}
	if c.options.Arguments != nil && failure == nil && ctx.Err() == nil {
		var err error
		if arguments, err = c.options.Arguments(c.tool); err == nil && !c.options.Unchecked {
			err = checkArguments(c.tool, arguments)
		}
		if err != nil {
			return nil, err
		}
	}
	if failure == nil && ctx.Err() == nil {
		failure = c.blameArguments(c.order(ctx, "call", arguments, c.options.Timeout), arguments)
	}
	c.result.Files = listFiles(c.filesFolder)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if failure != nil && failure.Kind == fault.Usage && c.result.ModelSees == "" {
		return nil, failure
	}
	c.result.Logs = c.worker.logs.take()
	if c.interference != nil {
		failure = c.interference
	} else if failure != nil && c.lookup != "" {
		failure = fault.New(fault.Blocked, "%s\nMock mode did not look up %s. Let it with --allow-host %[2]s:PORT, or run with --live.", failure.Message, c.lookup)
	}
	return c.masked(failure), nil
}

// order has the worker do one thing with the tool, and returns nil if that went well.
func (c *call) order(ctx context.Context, kind string, arguments map[string]any, limit time.Duration) *fault.Error {
	started := time.Now()
	c.underWay, c.limit, c.worker.idle = kind, limit, false
	c.worker.send(callOrder{
		kind, c.tool.Framework, c.tool.File, c.tool.Symbol, c.tool.ModelName, c.tool.ImportRoots,
		c.config.expand(c.tool.Init).(spec.Object), c.tool.Recipe, c.inject, c.filesFolder, inSchemaOrder(c.tool, arguments), limit.Seconds(),
	})
	failure := c.await(ctx)
	if kind != "prepare" {
		c.result.DurationMS += time.Since(started).Milliseconds()
	}
	return failure
}

// blameArguments covers a framework that validates nothing, where arguments that do not fit end in a TypeError.
func (c *call) blameArguments(failure *fault.Error, arguments map[string]any) *fault.Error {
	if failure != nil && c.options.Unchecked && failure.Kind == fault.Exception && c.raisedOutsideTool {
		if err := checkArguments(c.tool, arguments); err != nil {
			return fault.New(fault.Usage, "%v\nThe call ended in %s", err, failure.Message)
		}
	}
	return failure
}

func (c *call) await(ctx context.Context) *fault.Error {
	deadline := time.Now().Add(c.limit)
	clock := time.NewTimer(c.limit)
	defer clock.Stop()
	exited := c.worker.tree.Exited
	var gone, woundDown <-chan time.Time
	for {
		select {
		case e, ok := <-c.worker.events:
			if !ok {
				return c.crashed()
			}
			if failure, ended := c.handle(e); ended {
				c.worker.idle = true
				return failure
			}
			if c.interference != nil && woundDown == nil {
				woundDown = time.After(windDownLimit)
			}
		case <-woundDown:
			c.worker.stop()
			return c.interference
		case <-exited:
			// A forked child may hold the pipe open, so its closing cannot be waited for.
			exited, gone = nil, time.After(100*time.Millisecond)
		case <-gone:
			return c.crashed()
		case <-clock.C:
			if info, err := os.Stat(c.worker.stackFile()); err == nil && info.Size() > 0 || time.Since(deadline) > stackLimit {
				time.Sleep(2 * stackPoll) // for the rest of the stacks
				return c.timedOut()
			}
			clock.Reset(stackPoll)
		case <-ctx.Done():
			return nil
		}
	}
}

func (c *call) handle(e event) (failure *fault.Error, ended bool) {
	if e.ModelSees != nil {
		c.result.ModelSees = *e.ModelSees
	}
	switch e.Type {
	case "note":
		if !slices.Contains(c.result.Notes, e.Text) {
			c.result.Notes = append(c.result.Notes, e.Text)
		}
	case "interference":
		if c.interference == nil {
			cause, advice, _ := strings.Cut(e.Text, "\n")
			c.interference = fault.New(e.Kind, "%s%s\n%s", cause, c.showFrames(e.Frames), advice)
		}
	case "ready":
		return nil, true
	case "described":
		c.tool = withSchema(c.tool, e.Output)
		return nil, true
	case "unable":
		return fault.New(e.Kind, "%s", e.Text), true
	case "request":
		c.worker.send(c.answer(e))
	case "exchange":
		c.result.HTTP = append(c.result.HTTP, Exchange{e.Method, e.URL, e.Status, false})
	case "blocked":
		if c.interference == nil {
			c.interference = blocked(e)
		}
	case "lookup":
		c.lookup = e.Address
	case "waiting":
		c.waiting = append(c.waiting, e.Frames)
	case "returned":
		return c.returned(e), true
	case "raised":
		return c.raised(e), true
	case "oversize":
		return oversize(e.Size), true
	case "invalid":
		return fault.New(fault.Usage, "invalid argument for %s: %s", c.tool.Name, c.config.mask.Text(e.Text)), true
	}
	return nil, false
}

func (c *call) answer(e event) answer {
	request := mockhttp.Request{Method: e.Method, URL: &url.URL{Path: e.URL}, Headers: http.Header{}, Body: e.Body}
	if parsed, err := url.Parse(e.URL); err == nil {
		request.URL = parsed
	}
	for _, header := range e.Headers {
		request.Headers.Add(header[0], header[1])
	}
	reply := answer{Type: "answer"}
	if mock := mockhttp.Match(c.mocks, request); mock != nil {
		var headers http.Header
		headers, reply.Body = mockhttp.Wire(mock.Response, e.Method)
		reply.Status, reply.Reason = mock.Response.Status, http.StatusText(mock.Response.Status)
		for _, name := range slices.Sorted(maps.Keys(headers)) {
			for _, value := range headers[name] {
				reply.Headers = append(reply.Headers, [2]string{name, value})
			}
		}
	} else if c.interference == nil {
		c.interference = c.missed(request, e.URL)
	}
	c.result.HTTP = append(c.result.HTTP, Exchange{e.Method, e.URL, reply.Status, true})
	return reply
}

// masked is the one way out for a result, so nothing can bypass the mask.
func (c *call) masked(failure *fault.Error) *Result {
	result, mask := c.result, c.config.mask
	result.Output, result.ModelSees = mask.JSON(result.Output), mask.Text(result.ModelSees)
	result.LeakedSecret, result.Text = result.ModelSees != c.result.ModelSees, mask.Text(result.Text)
	for _, key := range c.config.mockedSecrets {
		if strings.Contains(result.ModelSees, c.config.values[key]) {
			result.Notes = append(result.Notes, "the result holds the mock value of "+key+"; in real use a model would see that secret")
		}
	}
	for i := range result.Notes {
		result.Notes[i] = mask.Text(result.Notes[i])
	}
	for i := range result.HTTP {
		result.HTTP[i].URL = mask.Text(result.HTTP[i].URL)
	}
	if result.OK = failure == nil; !result.OK {
		result.Error = &Failure{string(failure.Kind), mask.Text(failure.Message)}
	}
	return &result
}
