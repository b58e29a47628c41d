package mcpproxy

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"toolkit/internal/exec"
)

const (
	callTool  = "tools/call"
	listen    = "subscriptions/listen"
	cancelled = "notifications/cancelled"
)

// sink is a way back to a client.
type sink interface {
	// deliver is given an HTTP status, or 0. An answer with context.Canceled is not to be sent, and only ends a request.
	deliver(message jsonrpc.Message, status int)
	// pause ends an event stream for now, if its client can resume it.
	pause()
}

// session is one client's conversation with the server.
type session struct {
	number int
	// general takes what is about none of the client's requests.
	general sink
	// isExchange marks a session that is one HTTP request of revision 2026-07-28.
	isExchange bool
	// setUp holds the messages that made the session what it is. A new copy of the server is sent them first.
	setUp []*request
	// capabilities are those that the server gave the client in the handshake.
	capabilities object
	requests     map[jsonrpc.ID]*request
	// questions are the server's requests to the client. Each has an id of ours, since copies would use the same ones.
	questions map[jsonrpc.ID]question
}

// request is a client's request or notification.
type request struct {
	*jsonrpc.Request
	session *session
	http    *exec.HTTPRequest
	sink    sink
	// number is 0 for a notification.
	number int
	// replica is the one that has it, or nil.
	replica *replica
	// tool and arguments are for a call.
	tool      Tool
	arguments json.RawMessage
	timer     *time.Timer
	// isAcknowledged is set once a subscription has been.
	isAcknowledged bool
}

type question struct {
	replica *replica
	id      jsonrpc.ID
	// about is the request that waits for the answer, or nil.
	about *request
}

func (p *Proxy) openSession(general sink) *session {
	s := &session{general: general, requests: map[jsonrpc.ID]*request{}, questions: map[jsonrpc.ID]question{}}
	p.update(func() {
		s.number = p.nextNumber()
		p.sessions[s.number] = s
	})
	return s
}

func (p *Proxy) closeSession(s *session) {
	p.update(func() {
		delete(p.sessions, s.number)
		for _, r := range s.requests {
			p.cancel(r, p.options.StuckLimit)
		}
		for _, replica := range p.replicas {
			if replica.sessions[s] {
				delete(replica.sessions, s)
				replica.server.Send(exec.ToServer{Kind: exec.EndSession, Session: s.number})
			}
		}
	})
}

// receive takes a client's message. What is about a request goes to the sink.
func (p *Proxy) receive(s *session, message jsonrpc.Message, http *exec.HTTPRequest, to sink) {
	p.update(func() {
		sent, isRequest := message.(*jsonrpc.Request)
		switch {
		case !isRequest:
			p.passAnswer(s, message.(*jsonrpc.Response), http)
		case sent.Method == cancelled && !sent.IsCall():
			if r := s.requests[idIn(sent.Params)]; r != nil {
				p.sendCancellation(r, sent.Params)
				p.cancel(r, p.options.StuckLimit)
			}
		default:
			p.enqueue(&request{Request: sent, session: s, http: http, sink: to})
		}
	})
}

func (p *Proxy) passAnswer(s *session, answer *jsonrpc.Response, http *exec.HTTPRequest) {
	asked, isKnown := s.questions[answer.ID]
	if isKnown {
		delete(s.questions, answer.ID)
		if r := asked.about; r != nil && r.timer != nil {
			r.timer.Reset(p.options.Timeout)
		}
		answer.ID = asked.id
		asked.replica.send(s, answer, exec.ToServer{HTTP: http})
	}
}

func (p *Proxy) enqueue(r *request) {
	if !r.IsCall() {
		// A notification has no answer to say that the tool is not offered, and an old server might run it.
		if r.Method != callTool {
			p.queue = append(p.queue, r)
		}
		return
	}
	switch {
	case p.sessions[r.session.number] == nil:
		p.deliver(r.sink, refusal(r.ID, jsonrpc.CodeInvalidRequest, "the session has ended"), 0)
	case r.session.requests[r.ID] != nil:
		p.deliver(r.sink, refusal(r.ID, jsonrpc.CodeInvalidRequest, "a request with this id is under way"), 0)
	case r.Method == callTool && !p.findTool(r):
		p.deliver(r.sink, refusal(r.ID, jsonrpc.CodeInvalidParams, fmt.Sprintf("unknown tool %q", r.tool.Name)), 0)
	default:
		r.number = p.nextNumber()
		r.session.requests[r.ID] = r
		p.queue = append(p.queue, r)
	}
}

func refusal(id jsonrpc.ID, code int64, text string) *jsonrpc.Response {
	return &jsonrpc.Response{ID: id, Error: &jsonrpc.Error{Code: code, Message: text}}
}

func (p *Proxy) deliver(to sink, message jsonrpc.Message, status int) {
	p.outbox = append(p.outbox, func() { to.deliver(message, status) })
}

// finish answers a request, and forgets it.
func (p *Proxy) finish(r *request, answer *jsonrpc.Response, status int) {
	answer.ID = r.ID
	p.deliver(r.sink, answer, status)
	delete(r.session.requests, r.ID)
	if r.timer != nil {
		r.timer.Stop()
	}
	if r.replica == nil {
		p.queue = slices.DeleteFunc(p.queue, func(queued *request) bool { return queued == r })
		return
	}
	delete(r.replica.requests, r.number)
	r.replica.server.Send(exec.ToServer{Kind: exec.Forget, Number: r.number})
	r.replica.closeIfDone()
}

// cancel gives a request no answer.
func (p *Proxy) cancel(r *request, stuckLimit time.Duration) {
	if r.replica != nil && r.Method == callTool {
		p.endIfStuck(r.replica, stuckLimit)
	}
	p.finish(r, &jsonrpc.Response{Error: context.Canceled}, 0)
}

func (p *Proxy) sendCancellation(r *request, params json.RawMessage) {
	if r.replica != nil && !r.session.isExchange {
		r.replica.send(r.session, &jsonrpc.Request{Method: cancelled, Params: withID(params, r.ID)}, exec.ToServer{})
	}
}

// fail answers a call with a result that the model can read, and any other request with an error.
func (p *Proxy) fail(r *request, failure *exec.Result) {
	if r.Method != callTool {
		p.finish(r, refusal(r.ID, jsonrpc.CodeInternalError, p.options.Explain(r.Method, failure)), 0)
		return
	}
	result := map[string]any{
		"content": []any{map[string]string{"type": "text", "text": p.options.Explain(r.tool.Name, failure)}},
		"isError": true,
	}
	if objectOf(objectOf(r.Params)["_meta"])[revisionKey] != nil {
		result["resultType"] = "complete"
	}
	p.finish(r, &jsonrpc.Response{Result: encode(result)}, 0)
}

// remember adds a message to the session's set-up, if it is part of that, in place of one that it overrides.
func (s *session) remember(r *request) (isSetUp bool) {
	subject := func(r *request) string {
		switch r.Method {
		case "initialize", "notifications/initialized", "logging/setLevel":
			return r.Method
		case "resources/subscribe", "resources/unsubscribe":
			return "resource " + objectOf(r.Params).text("uri")
		}
		return ""
	}
	own := subject(r)
	if own == "" {
		return false
	}
	if i := slices.IndexFunc(s.setUp, func(earlier *request) bool { return subject(earlier) == own }); i >= 0 {
		s.setUp[i] = r
	} else {
		s.setUp = append(s.setUp, r)
	}
	return true
}
