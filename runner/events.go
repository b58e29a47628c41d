package runner

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"toolkit/internal/base/fault"
	"toolkit/internal/exec"
)

func (c *call) await(ctx context.Context) *fault.Error {
	deadline := time.Now().Add(c.limit)
	clock := time.NewTimer(c.limit)
	defer clock.Stop()
	exited := c.worker.tree.Exited
	var gone, woundDown <-chan time.Time
	for {
		select {
		case e, ok := <-c.worker.events:
			c.worker.notice(e)
			if !ok || e.Type == "ended" {
				return c.crashed()
			} else if e.Type == "overdue" {
				return c.overdue(e)
			} else if e.Type == "chat" {
				c.worker.send(c.chat(ctx, e, deadline))
			}
			if failure, ended := c.handle(e); ended {
				c.worker.idle = true
				return failure
			}
			if c.interference != nil && woundDown == nil {
				woundDown = time.After(windDownLimit)
				if c.plan.Drill != nil {
					woundDown = time.After(0)
				}
			}
		case <-woundDown:
			c.worker.endCall()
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
	evidence := &c.result.Evidence
	switch e.Type {
	case "built":
		evidence.Built = true
	case "printed":
		evidence.Prints = append(evidence.Prints, exec.Print{Text: c.asMocked(e.Text), Place: c.place(e.Frames)})
	case "registered":
		c.registered(e.Findings)
		return nil, true
	case "connect":
		c.worker.send(c.answerConnection())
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
		c.tool = asDescribed(c.tool, e)
		evidence.Described, evidence.Built = c.tool, true
		return nil, true
	case "unable":
		return fault.New(e.Kind, "%s", e.Text), true
	case "request":
		c.worker.send(c.answer(e))
	case "exchange":
		c.observe(e)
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
