package runner

import (
	"context"
	"os"
	"time"

	"toolkit/internal/base/fault"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/exec"
	"toolkit/runner/internal/sandbox"
	"toolkit/runner/internal/worker"
	"toolkit/spec"
)

const (
	// The worker starts its own clock a little after ours, and then writes its stacks.
	stackLimit = 2 * time.Second
	stackPoll  = 10 * time.Millisecond
	// After a miss the call has failed, so a tool that retries with pauses is not waited for.
	windDownLimit = 2 * time.Second
	// A child of the worker may hold its output open, so after its exit that is read only this long.
	exitLimit = 100 * time.Millisecond
	// The kernel's guard has done its work by the time that we hear of it, so there is no hurry.
	guardPoll = 100 * time.Millisecond
)

// ask sends the worker a request, and serves its events and callbacks until the response comes.
func (c *call) ask(ctx context.Context, method string, limit time.Duration) *fault.Error {
	w := c.worker
	c.method, c.imports = method, nil
	w.Busy = true
	c.requestID = w.Request(method, c.order(limit))
	deadline := time.Now().Add(limit)
	clock := time.NewTimer(limit)
	poll := time.NewTicker(guardPoll)
	defer poll.Stop()
	defer c.hearGuard(false)
	exited := w.Exited
	var gone, woundDown <-chan time.Time
	for {
		select {
		case message, ok := <-w.Messages:
			switch {
			case !ok:
				return c.crashed()
			case message.Error != nil:
				w.Stop()
				return fault.New(fault.Crash, "%v", message.Error)
			case message.Method == "overdue":
				return c.overdue(message.Params.Frames)
			case message.Method != "":
				c.serve(ctx, message, deadline)
			case message.ID == c.requestID:
				w.Busy = false
				w.Logs.WaitForMarker()
				return c.conclude(message.Result)
			}
		case <-poll.C:
			c.hearGuard(true)
		case <-c.lost:
			return fault.New(fault.Crash, "the resident worker has ended")
		case <-woundDown:
			w.Stop()
			return c.interference
		case <-exited:
			exited, gone = nil, time.After(exitLimit)
		case <-gone:
			return c.crashed()
		case <-clock.C:
			if info, err := os.Stat(w.StackFile); err == nil && info.Size() > 0 || time.Since(deadline) > stackLimit {
				time.Sleep(2 * stackPoll) // for the rest of the stacks
				return c.timedOut(limit)
			}
			clock.Reset(stackPoll)
		case <-ctx.Done():
			if c.options.Record {
				c.takeLastEvents()
			}
			return fault.Of(ctx.Err())
		}
		switch {
		case c.interference == nil || c.mayBeForgiven():
			woundDown = nil
		case c.request.Drill != nil && !c.isStarting:
			w.Stop()
			return c.interference
		case woundDown == nil:
			woundDown = time.After(windDownLimit)
		}
	}
}

// takeLastEvents ends the worker, and reads what it had already sent, which may be the rest of an answer's body.
func (c *call) takeLastEvents() {
	c.worker.Kill()
	givenUp := time.After(stackLimit)
	for {
		select {
		case message, ok := <-c.worker.Messages:
			if !ok {
				return
			}
			if message.Method == "event" {
				c.handle(message.Params)
			}
		case <-givenUp:
			return
		}
	}
}

// serve answers a callback, or takes note of an event.
func (c *call) serve(ctx context.Context, message worker.Message, deadline time.Time) {
	switch message.Method {
	case "http":
		c.worker.Reply(message.ID, c.answerRequest(message.Params))
	case "connect":
		c.worker.Reply(message.ID, c.answerConnection())
	case "has_mock":
		c.worker.Reply(message.ID, map[string]bool{"found": c.hasMockFor(message.Params.Address)})
	case "started":
		c.hearGuard(false)
		c.finishStartUp()
		c.worker.Reply(message.ID, struct{}{})
	case "chat":
		c.worker.Reply(message.ID, c.chat(ctx, message.Params, deadline))
	case "dotenv":
		c.noteLoadedFile(message.Params)
		c.worker.Reply(message.ID, struct{}{})
	case "event":
		c.handle(message.Params)
	}
}

func (c *call) finishStartUp() {
	c.isStarting = false
	// A start-up that has missed an answer may have left tools out, so a list of them is not to be trusted.
	if c.method != worker.List && !c.result.Evidence.Deletion {
		c.startUpMiss = c.interference
		c.setInterferences(nil)
	}
}

func (c *call) handle(e *worker.Event) {
	evidence := &c.result.Evidence
	switch e.Type {
	case "built":
		evidence.Built, c.startUpExchanges = true, len(c.exchanges)
	case "connected":
		c.startUpExchanges = len(c.exchanges)
	case "lost":
		c.lostAnswers = true
	case "starting":
		c.isStarting = true
	case "partial":
		evidence.Partial = e.Text
	case "printed":
		evidence.Prints = append(evidence.Prints, exec.Print{Text: c.asMocked(e.Text), Place: c.place(e.Frames)})
	case "note":
		c.note(e.Text)
	case "interference":
		if failure := c.withFrames(e.Kind, e.Text, e.Frames); e.Deletion != "" {
			c.refuseChange(withAllowWrite(failure.Message, sandbox.RemedyFor(e.Deletion)), true)
		} else {
			c.interfere(interference{failure: failure})
		}
	case "blocked":
		origin := ""
		if e.Forked {
			origin = " from a forked process, which mocks do not reach"
		}
		c.refuseConnection(c.blocked(e.Address, origin), e.Address)
	case "exchange":
		c.observe(e)
	case "piece":
		c.observePiece(e)
	case "dotenv":
		c.noteLoadedFile(e)
	case "lookup":
		c.lookup = e.Address
	case "waiting":
		c.waiting = append(c.waiting, e.Frames)
	}
}

// conclude takes in a response, and returns nil if it is a success.
func (c *call) conclude(outcome *worker.Outcome) *fault.Error {
	c.imports, c.unset = outcome.Imports, outcome.Unset
	if outcome.ModelSees != nil {
		c.result.ModelSees = *outcome.ModelSees
	}
	if outcome.Remedy != nil {
		remedy, _ := jsondata.Decode(outcome.Remedy)
		c.remedy, _ = remedy.(spec.Object)
	}
	evidence := &c.result.Evidence
	switch outcome.Type {
	case "registered":
		c.registered(outcome.Findings)
	case "listed":
		evidence.Listed = c.listed(outcome.Definitions)
	case "described":
		c.tool = asDescribed(c.tool, outcome.Definition)
		evidence.Described, evidence.Built = c.tool, true
	case "returned":
		return c.returned(outcome)
	case "raised":
		return c.raised(outcome)
	case "invalid":
		evidence.Rejected = true
		return fault.New(fault.Usage, "invalid argument for %s: %s", c.tool.Name, c.config.mask.Text(outcome.Text))
	case "unable":
		return fault.New(outcome.Kind, "%s", outcome.Text)
	case "oversize":
		return oversize(outcome)
	}
	return nil
}
