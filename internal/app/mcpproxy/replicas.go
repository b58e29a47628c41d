package mcpproxy

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"toolkit/internal/base/fault"
	"toolkit/internal/exec"
)

const (
	// blockedAfter is how long a call waits for a replica's event loop, before it may go to another.
	blockedAfter = 250 * time.Millisecond
	// timedOutLimit is how long a call that has timed out may go on blocking a replica's other requests.
	timedOutLimit = time.Second
)

// replica is one copy of the server. Calls share one, as they do without us, unless a call blocks its event loop.
type replica struct {
	server   exec.Server
	sessions map[*session]bool
	requests map[int]*request
	// unsettled is the number of the last call, until that is known to leave the loop free. It is otherwise 0.
	unsettled int
	// probed is when the loop was asked about that call, or zero.
	probed time.Time
	// heard counts the answers to probes.
	heard     int
	isRetired bool
	close     context.CancelFunc
	// closing is closed when it is told to end, and closed once it has.
	closing <-chan struct{}
	closed  chan struct{}
}

func (r *replica) send(s *session, message jsonrpc.Message, sent exec.ToServer) {
	line, _ := jsonrpc.EncodeMessage(message) // Its parts have been decoded, and so are JSON.
	sent.Kind, sent.Session, sent.Message = exec.Message, s.number, string(line)
	if s.isExchange {
		sent.Kind = exec.LoneRequest
	}
	r.server.Send(sent)
}

// add takes a server that has started. If it is the first replica, it also takes over all sessions.
func (p *Proxy) add(server exec.Server) {
	ctx, stop := context.WithCancel(p.ctx)
	added := &replica{server: server, sessions: map[*session]bool{}, requests: map[int]*request{}, close: stop}
	added.closing, added.closed = ctx.Done(), make(chan struct{})
	server.Listen(func(event exec.FromServer) { p.update(func() { p.hear(added, event) }) })
	p.running.Go(func() {
		<-ctx.Done()
		server.Close()
		close(added.closed)
	})
	p.replicas = append(p.replicas, added)
	if len(p.replicas) == 1 {
		p.resumeSessions()
	}
}

// resumeSessions gives the first replica the subscriptions that the one before it had.
func (p *Proxy) resumeSessions() {
	for _, s := range p.sessions {
		if len(s.setUp) > 0 {
			p.join(p.replicas[0], s)
		}
		for _, r := range s.requests {
			if r.Method == listen && r.replica == nil && !slices.Contains(p.queue, r) {
				p.send(p.replicas[0], r)
			}
		}
	}
}

// retire gives a replica no more requests, and closes it once it has answered those that it has.
func (p *Proxy) retire(old *replica) {
	if old.isRetired {
		return
	}
	wasFirst := old == p.replicas[0]
	old.isRetired = true
	p.replicas = slices.DeleteFunc(p.replicas, func(r *replica) bool { return r == old })
	for number, r := range old.requests {
		if r.Method == listen {
			delete(old.requests, number)
			r.replica = nil
		}
	}
	old.closeIfDone()
	if wasFirst && len(p.replicas) > 0 {
		p.resumeSessions()
	}
}

func (r *replica) closeIfDone() {
	if r.isRetired && len(r.requests) == 0 {
		r.close()
	}
}

// dispatch sends the queue on, up to the first message that must wait.
func (p *Proxy) dispatch() {
	for len(p.queue) > 0 && p.ctx.Err() == nil {
		r := p.queue[0]
		if p.sessions[r.session.number] != nil {
			chosen := p.choose(r)
			if chosen == nil {
				return
			}
			p.send(chosen, r)
		}
		p.queue[0], p.queue = nil, p.queue[1:]
	}
}

// choose returns nil if the request must wait. An answer, a timer or a new replica then leads to another try.
func (p *Proxy) choose(r *request) *replica {
	for _, candidate := range p.replicas {
		if r.Method != callTool || candidate.unsettled == 0 || p.options.Workers == 1 {
			return candidate
		}
		if candidate.probed.IsZero() {
			candidate.probed = time.Now()
			candidate.server.Send(exec.ToServer{Kind: exec.Probe, Number: candidate.unsettled})
			p.tryLater()
		} else if p.delivering.Load() > 0 && time.Since(candidate.probed) >= blockedAfter {
			// The answer may be held up behind a message that a client is slow to read.
			candidate.probed = time.Now()
			p.tryLater()
		}
		if time.Since(candidate.probed) < blockedAfter {
			return nil
		}
	}
	if !p.isStarting && !p.isPaused && (len(p.replicas) == 0 || len(p.replicas) < p.options.Workers && !p.cannotCopy) {
		p.startReplica()
	}
	return nil
}

func (p *Proxy) tryLater() { time.AfterFunc(blockedAfter, func() { p.update(func() {}) }) }

func (p *Proxy) startReplica() {
	p.isStarting = true
	source := p.source
	p.running.Go(func() {
		server, err := source.Start(p.ctx)
		p.update(func() {
			p.isStarting = false
			switch {
			case err == nil:
				p.add(server)
				if source != p.source {
					p.retire(p.replicas[len(p.replicas)-1])
				}
			case source != p.source || p.ctx.Err() != nil:
			case len(p.replicas) > 0:
				p.cannotCopy = true
				p.options.Warn("a second copy of the server did not start, so calls wait for the first: %v", err)
			default:
				p.options.Warn("the server did not start again: %v", err)
				p.failQueue(exec.ResultOf(err))
			}
		})
	})
}

func (p *Proxy) failQueue(failure *exec.Result) {
	queue := p.queue
	p.queue = nil
	for _, r := range queue {
		if r.IsCall() {
			p.fail(r, failure)
		} else {
			r.session.remember(r)
		}
	}
}

// join opens a session in a replica, unless it is open there.
func (p *Proxy) join(to *replica, s *session) {
	if !to.sessions[s] {
		to.sessions[s] = true
		for _, r := range s.setUp {
			p.repeat(to, r)
		}
	}
}

// repeat sends a message whose answer is not wanted.
func (p *Proxy) repeat(to *replica, r *request) {
	repeated := &jsonrpc.Request{Method: r.Method, Params: r.Params}
	if r.IsCall() {
		repeated.ID, _ = jsonrpc.MakeID(fmt.Sprint("toolkit-", p.nextNumber()))
	}
	to.send(r.session, repeated, exec.ToServer{HTTP: r.http})
}

func (p *Proxy) send(to *replica, r *request) {
	p.join(to, r.session)
	to.send(r.session, r.Request, exec.ToServer{Number: r.number, HTTP: r.http, Tool: r.tool.Spec, Arguments: r.arguments})
	if r.IsCall() {
		r.replica, to.requests[r.number] = to, r
	}
	if r.session.remember(r) || !r.IsCall() {
		for _, other := range p.replicas {
			if other != to && other.sessions[r.session] {
				p.repeat(other, r)
			}
		}
	}
	if r.Method != callTool {
		return
	}
	to.unsettled, to.probed = r.number, time.Time{}
	if to != p.replicas[0] {
		p.warnOnce("a call blocked the server, so another went to a second copy of it, which has its own memory\n" +
			"If the tools keep state there, use --workers 1.")
	}
	if p.options.Timeout > 0 {
		r.timer = time.AfterFunc(p.options.Timeout, func() { p.update(func() { p.timeOut(r) }) })
	}
}

// timeOut retires the call's replica, since only that stops a tool that runs in a thread.
func (p *Proxy) timeOut(r *request) {
	if r.session.requests[r.ID] != r {
		return
	}
	for _, asked := range r.session.questions {
		if asked.about == r {
			return // It is the client that is taking its time. Its answer starts the timer again.
		}
	}
	failure := exec.ResultOf(fault.New(fault.Timeout, "%s timed out after %s\nAllow more time with --timeout.",
		r.tool.Name, p.options.Timeout))
	p.options.Warn("%s", failure.Error.Message)
	p.sendCancellation(r, nil)
	p.endIfStuck(r.replica, timedOutLimit)
	p.retire(r.replica)
	p.fail(r, failure)
}

// endIfStuck closes a replica whose event loop does not turn within the limit.
func (p *Proxy) endIfStuck(r *replica, limit time.Duration) {
	heard := r.heard
	r.server.Send(exec.ToServer{Kind: exec.Probe, Number: r.unsettled})
	time.AfterFunc(limit, func() {
		p.update(func() {
			if r.heard != heard {
				return
			}
			if !r.isRetired {
				p.options.Warn("a call has blocked the server for %s since it was cancelled, so the server is started again", limit)
			}
			p.retire(r)
			r.close()
		})
	})
}
