package mcpproxy

import (
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"toolkit/internal/base/fault"
	"toolkit/internal/exec"
)

// hear takes in what a replica has done.
func (p *Proxy) hear(from *replica, event exec.FromServer) {
	s, r := p.sessions[event.Session], from.requests[event.Number]
	answer, isAnswer := event.Message.(*jsonrpc.Response)
	if (isAnswer || event.Kind == exec.Failed || event.Kind == exec.LoopFree) && from.unsettled == event.Number {
		from.unsettled = 0
	}
	if event.IsMasked {
		p.warnOnce(subjectOf(r) + " put a secret in what it sent, which was masked")
	}
	switch {
	case event.Kind == exec.LoopFree:
		from.heard++
	case event.Kind == exec.ServerEnded:
		p.lose(from, event.Failure)
	case s == nil:
	case event.Kind == exec.SessionEnded:
		delete(from.sessions, s)
		failure := exec.ResultOf(fault.New(fault.Exception, "an error in the server itself, such as in its lifespan"))
		for _, r := range s.requests {
			if r.replica == from {
				p.fail(r, failure)
			}
		}
	case event.Kind == exec.Failed:
		p.options.Warn("%s: %s", subjectOf(r), event.Failure.Error.Message)
		if r != nil {
			p.fail(r, event.Failure)
		}
	case event.Kind == exec.Message && !isAnswer:
		p.passToClient(from, s, r, event.Message.(*jsonrpc.Request))
	case r == nil: // It was cancelled, or repeated.
	case event.Kind == exec.PauseStream:
		p.outbox = append(p.outbox, r.sink.pause)
	default:
		if answer.Error == nil {
			answer.Result = p.rewrite(r, answer.Result)
		}
		p.finish(r, answer, event.Status)
	}
}

func subjectOf(r *request) string {
	switch {
	case r == nil:
		return "the server"
	case r.Method == callTool:
		return r.tool.Name
	}
	return r.Method
}

// lose fails the requests of a replica that has ended. The next message starts another.
func (p *Proxy) lose(lost *replica, failure *exec.Result) {
	if !lost.isRetired && p.ctx.Err() == nil {
		p.options.Warn("%s", failure.Error.Message)
	}
	p.retire(lost)
	for _, r := range lost.requests {
		p.fail(r, failure)
	}
	for _, s := range p.sessions {
		for id, asked := range s.questions {
			if asked.replica == lost {
				delete(s.questions, id)
				p.deliver(s.general, &jsonrpc.Request{Method: cancelled, Params: withID(nil, id)}, 0)
			}
		}
	}
}

// passToClient passes on a request or notification of the server's. r is the request that led to it, or nil.
func (p *Proxy) passToClient(from *replica, s *session, r *request, sent *jsonrpc.Request) {
	to := s.general
	isNews := strings.HasSuffix(sent.Method, "/list_changed") || sent.Method == "notifications/resources/updated"
	if r != nil && r.session == s && (!isNews || s.isExchange) {
		to = r.sink
	}
	switch {
	case sent.IsCall():
		id, _ := jsonrpc.MakeID(float64(p.nextNumber()))
		s.questions[id], sent.ID = question{from, sent.ID, r}, id
	case sent.Method == cancelled:
		for id, asked := range s.questions {
			if asked.replica == from && asked.id == idIn(sent.Params) {
				delete(s.questions, id)
				sent.Params = withID(sent.Params, id)
				break
			}
		}
	case sent.Method == "notifications/subscriptions/acknowledged" && r != nil:
		if r.isAcknowledged {
			return
		}
		r.isAcknowledged = true
	}
	p.deliver(to, sent, 0)
}

// announceChange tells a client that every list that it knows of may have changed.
func (p *Proxy) announceChange(s *session) {
	for _, kind := range listKinds {
		method := "notifications/" + kind + "/list_changed"
		if s.capabilities[kind] != nil {
			p.deliver(s.general, &jsonrpc.Request{Method: method}, 0)
		}
		for _, r := range s.requests {
			wanted := objectOf(objectOf(r.Params)["notifications"])[kind+"ListChanged"]
			if r.Method == listen && r.isAcknowledged && string(wanted) == "true" {
				params := encode(map[string]any{"_meta": map[string]any{subscriptionKey: r.ID.Raw()}})
				p.deliver(r.sink, &jsonrpc.Request{Method: method, Params: params}, 0)
			}
		}
	}
}
