// Package mcpproxy stands between MCP clients and a toolkit's own MCP server. It passes messages on as they are, so
// whatever the server speaks, its clients get. The SDK's server and transports would parse them, and drop the rest.
package mcpproxy

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"toolkit/internal/exec"
	"toolkit/spec"
)

// Options last for the proxy's life.
type Options struct {
	// Workers is the most copies of the server that may run.
	Workers int
	// Timeout ends a tool's call, unless it is 0.
	Timeout time.Duration
	// StuckLimit is how long a call that its client has cancelled may go on blocking the server.
	StuckLimit time.Duration
	// Instructions are added to the server's.
	Instructions string
	// Reloads tells clients that lists may change.
	Reloads bool
	// Explain words a failure for a model.
	Explain func(name string, failure *exec.Result) string
	// Warn tells the author. Any goroutine may call it.
	Warn func(format string, args ...any)
}

// Source is the toolkit as it was last read.
type Source struct {
	// Start starts a copy of the server.
	Start func(context.Context) (exec.Server, error)
	// Find tells of a tool by a name that the server or a client uses.
	Find func(name string) Tool
}

// Tool is what the toolkit has to say about one of the server's tools.
type Tool struct {
	// Name is the server's.
	Name     string
	IsHidden bool
	// MustBeListed marks a name that is refused until the server has listed it. It might be another for a hidden tool.
	MustBeListed bool
	// Spec is nil if reading did not find the tool.
	Spec *spec.Tool
	// Annotate, unless it is nil, changes the tool's annotations.
	Annotate func(spec.Object) spec.Object
}

// Proxy must be closed.
type Proxy struct {
	options Options
	ctx     context.Context
	stop    context.CancelFunc
	// running counts the copies that are starting or have not yet ended.
	running sync.WaitGroup
	// delivering counts the goroutines that are writing to clients.
	delivering atomic.Int32

	// mutex guards the rest, and all sessions, requests and replicas. Use it through update.
	mutex  sync.Mutex
	source *Source
	// replicas take new requests. The first takes all but the calls that find it blocked.
	replicas []*replica
	// isStarting is set while a copy starts. cannotCopy is set once a second one has failed to.
	isStarting, cannotCopy bool
	// isPaused keeps a copy from being started, from Pause until Reload or Resume.
	isPaused bool
	// listed holds the names that have met Tool.MustBeListed.
	listed   map[string]bool
	sessions map[int]*session
	// queue holds the messages that no replica has been sent yet, in the order in which they came.
	queue []*request
	// lastNumber is that of the latest session, request or question.
	lastNumber int
	// outbox holds what is to be done once the mutex is free, since a client may be slow to read.
	outbox []func()
	warned map[string]bool
}

// New takes over the first copy of the server.
func New(ctx context.Context, options Options, source Source, first exec.Server) *Proxy {
	p := &Proxy{options: options, source: &source, sessions: map[int]*session{}, warned: map[string]bool{}}
	p.listed = map[string]bool{}
	p.ctx, p.stop = context.WithCancel(ctx)
	p.update(func() { p.add(first) })
	return p
}

// update makes a change, sends on what it can, and then delivers to clients.
func (p *Proxy) update(change func()) {
	p.mutex.Lock()
	change()
	p.dispatch()
	outbox := p.outbox
	p.outbox = nil
	p.mutex.Unlock()
	for _, deliver := range outbox {
		p.delivering.Add(1)
		deliver()
		p.delivering.Add(-1)
	}
}

func (p *Proxy) nextNumber() int {
	p.lastNumber++
	return p.lastNumber
}

func (p *Proxy) warnOnce(text string) {
	if !p.warned[text] {
		p.warned[text] = true
		p.options.Warn("%s", text)
	}
}

// handOverLimit is how long a reload waits for the calls that are under way.
const handOverLimit = 5 * time.Second

// Pause ends the server, so that the next finds what it has saved and what it has held. Messages wait until Reload or
// Resume. A copy that is slow to finish its calls is left to do so.
func (p *Proxy) Pause() {
	var old []*replica
	p.update(func() {
		p.isPaused, old = true, slices.Clone(p.replicas)
		p.retireAll()
	})
	ctx, stop := context.WithTimeout(p.ctx, handOverLimit)
	defer stop()
	for _, r := range old {
		select {
		case <-r.closing:
		case <-ctx.Done():
		}
		select {
		case <-r.closing:
			<-r.closed
		default:
			p.options.Warn("a call is still under way after %s, so the old server runs beside the new until it ends",
				handOverLimit)
		}
	}
}

// Resume is for when no new server has come after Pause. The next message tries to start one.
func (p *Proxy) Resume() { p.update(func() { p.isPaused = false }) }

func (p *Proxy) retireAll() {
	// The first goes last, since the one after it would take over its sessions.
	for len(p.replicas) > 0 {
		p.retire(p.replicas[len(p.replicas)-1])
	}
}

// Reload puts a new server in the place of the old. Sessions carry on.
func (p *Proxy) Reload(source Source, first exec.Server) {
	p.update(func() {
		p.retireAll()
		p.source, p.cannotCopy, p.isPaused = &source, false, false
		clear(p.listed)
		p.add(first)
		for _, s := range p.sessions {
			p.announceChange(s)
		}
	})
}

// Close ends the calls under way, and the server.
func (p *Proxy) Close() {
	p.stop()
	p.running.Wait()
}
