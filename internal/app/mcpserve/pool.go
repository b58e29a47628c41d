package mcpserve

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"toolkit/internal/base/fault"
	"toolkit/internal/exec"
	"toolkit/runner"
	"toolkit/spec"
)

// pool has a session for each call that may run at once. A session starts its workers on first use.
type pool struct {
	// ctx ends every call when the pool closes.
	ctx  context.Context
	stop context.CancelFunc
	warn func(format string, args ...any)
	// places holds a token for each session that is in use.
	places chan struct{}
	// warming is closed once the first session is warm. Waiting for it is quicker than starting another.
	warming chan struct{}

	mutex sync.Mutex
	// idle is in order of age, with the cold last, so that calls that do not overlap all go to one worker and see its
	// state.
	idle    []*place
	started int
}

// place is a session, and the turn in which its worker started. That is cold if it has none.
type place struct {
	runner.Session
	turn int
}

const cold = math.MaxInt

func newPool(ctx context.Context, options Options) *pool {
	p := &pool{warn: options.Warn, places: make(chan struct{}, options.Workers), warming: make(chan struct{})}
	p.ctx, p.stop = context.WithCancel(ctx)
	for range options.Workers {
		session := &place{turn: cold}
		session.Use(options.Tree.Toolkit, options.Options)
		p.idle = append(p.idle, session)
	}
	return p
}

// warm loads each tool's framework in the background.
func (p *pool) warm(tools []*spec.Tool) {
	go func() {
		defer close(p.warming)
		for _, tool := range tools {
			result, err := p.call(p.ctx, exec.Request{Tool: tool, Step: exec.Prepare})
			if err != nil && p.ctx.Err() == nil && fault.Of(err).Kind != fault.Config {
				p.warn("%v", err)
			} else if err == nil && !result.OK {
				p.warn("%s", result.Error.Message)
			}
		}
	}()
}

// call waits for a free session. If ctx ends, so does the tool.
func (p *pool) call(ctx context.Context, plan exec.Request) (*exec.Result, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(p.ctx, cancel)()
	plan.Lasting, plan.Served = true, true
	if plan.Step == exec.Call {
		select {
		case <-p.warming:
		case <-ctx.Done():
		}
	}
	select {
	case p.places <- struct{}{}:
		defer func() { <-p.places }()
	case <-ctx.Done():
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	session := p.take()
	result, err := session.Call(ctx, plan)
	p.giveBack(session, ctx.Err() == nil && !lostItsWorker(result))
	return result, err
}

func lostItsWorker(result *exec.Result) bool {
	return result != nil && !result.OK &&
		(result.Error.Kind == string(fault.Crash) || result.Error.Kind == string(fault.Timeout))
}

func (p *pool) take() *place {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	oldest := p.idle[0]
	p.idle = slices.Delete(p.idle, 0, 1)
	if oldest.turn == cold {
		p.started++
		oldest.turn = p.started
	}
	return oldest
}

func (p *pool) giveBack(session *place, isWarm bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if !isWarm {
		session.turn = cold
	}
	i, _ := slices.BinarySearchFunc(p.idle, session, func(a, b *place) int { return cmp.Compare(a.turn, b.turn) })
	p.idle = slices.Insert(p.idle, i, session)
}

func (p *pool) close() {
	p.stop()
	for range cap(p.places) {
		p.places <- struct{}{}
	}
	var closing sync.WaitGroup
	for _, session := range p.idle {
		closing.Go(session.Close)
	}
	closing.Wait()
}
