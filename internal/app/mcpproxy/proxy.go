// Package mcpproxy stands between MCP clients and a toolkit's own MCP server. It passes messages on as they are, so
// whatever the server speaks, its clients get. The SDK's server and transports would parse them, and drop the rest.
package mcpproxy

import (
	"context"
	"sync"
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

	// mutex guards the rest, and all sessions, requests and replicas. Use it through update.
	mutex  sync.Mutex
	source *Source
	// replicas take new requests. The first takes all but the calls that find it blocked.
	replicas []*replica
	// isStarting is set while a copy starts. cannotCopy is set once a second one has failed to.
	isStarting, cannotCopy bool
	sessions               map[int]*session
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
		deliver()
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

// Reload puts a new server in the place of the old, which first finishes its calls. Sessions carry on.
func (p *Proxy) Reload(source Source, first exec.Server) {
	p.update(func() {
		for len(p.replicas) > 0 {
			p.retire(p.replicas[0])
		}
		p.source, p.cannotCopy = &source, false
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
