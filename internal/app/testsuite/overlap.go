package testsuite

import (
	"context"
	"errors"
	"runtime"
	"time"

	"toolkit/internal/exec"
	"toolkit/spec"
)

// overlap runs calls on every core, and gives the results that they would have one at a time, in order.
//
// Calls that run ahead are read-only: the executor ends one before it changes anything that another could see. That
// call then runs alone, in its turn. Those after it are dropped and made again, since they may have read too early.
type overlap struct {
	call callFunc
	// prepare completes a request just before it starts, while no call that may write is under way.
	prepare func(exec.Request) (exec.Request, error)
	// requests are those whose results have not been taken, and started has a future for each of the first few.
	requests []exec.Request
	started  []future
	cores    chan struct{}
	// turns counts the calls of each tool that could not run ahead.
	turns map[*spec.Tool]int
}

type callFunc = func(context.Context, exec.Request) (*exec.Result, error)

type future struct {
	cancel func()
	done   chan timedResult
}

type timedResult struct {
	*exec.Result
	err     error
	elapsed time.Duration
}

const (
	// aheadPerCore keeps the cores busy while one slow call is waited for.
	aheadPerCore = 4
	// After maxTurns a tool is no longer tried ahead. Its first few writes may be only Python's caching of bytecode.
	maxTurns = 3
)

func newOverlap(requests []exec.Request, call callFunc, prepare func(exec.Request) (exec.Request, error)) *overlap {
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	return &overlap{call: call, prepare: prepare, requests: requests, cores: cores, turns: map[*spec.Tool]int{}}
}

// next gives the result of the next request.
func (o *overlap) next(ctx context.Context) timedResult {
	o.startAhead(ctx)
	request := o.requests[0]
	o.requests = o.requests[1:]
	if len(o.started) > 0 {
		first := o.started[0]
		o.started = o.started[1:]
		if result := <-first.done; !errors.Is(result.err, exec.ErrNeedsTurn) {
			return result
		}
		o.turns[request.Tool]++
		o.stop()
	}
	request, err := o.prepare(request)
	if err != nil {
		return timedResult{err: err}
	}
	return o.timed(ctx, request)
}

func (o *overlap) startAhead(ctx context.Context) {
	// A call with nothing to overlap need not be read-only.
	if len(o.requests) < 2 || cap(o.cores) < 2 {
		return
	}
	for len(o.started) < min(len(o.requests), aheadPerCore*cap(o.cores)) {
		request := o.requests[len(o.started)]
		// There is one scratch copy, so a case that changes it for itself runs alone.
		if o.turns[request.Tool] >= maxTurns || request.Files != nil {
			return
		}
		request, err := o.prepare(request)
		if err != nil {
			return // It is met again in its turn.
		}
		request.ReadOnly = true
		ctx, cancel := context.WithCancel(ctx)
		done := make(chan timedResult, 1)
		o.started = append(o.started, future{cancel, done})
		go func() {
			defer cancel()
			o.cores <- struct{}{}
			defer func() { <-o.cores }()
			done <- o.timed(ctx, request)
		}()
	}
}

func (o *overlap) timed(ctx context.Context, request exec.Request) timedResult {
	if ctx.Err() != nil {
		return timedResult{err: ctx.Err()}
	}
	started := time.Now()
	result, err := o.call(ctx, request)
	return timedResult{result, err, time.Since(started)}
}

// stop ends the calls that run ahead, and waits for them.
func (o *overlap) stop() {
	for _, f := range o.started {
		f.cancel()
	}
	for _, f := range o.started {
		<-f.done
	}
	o.started = nil
}
