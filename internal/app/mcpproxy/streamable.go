package mcpproxy

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

const (
	sessionHeader  = "Mcp-Session-Id"
	revisionHeader = "Mcp-Protocol-Version"
	// firstResumable is the revision from which clients take an event with no data, and reconnect when a stream ends.
	firstResumable = "2025-11-25"
	// resumeLimit is how long a stream that was sent whole can still be resumed, in case its end was lost on the way.
	resumeLimit = 10 * time.Second
	transport   = "streamable-http"
)

// handshakeRevisions are those that have sessions. A client of the first two sends no header.
var handshakeRevisions = [...]string{"", "2024-11-05", "2025-03-26", "2025-06-18", firstResumable}

// StreamableHandler speaks streamable HTTP. It forgets a session that has been idle for the limit.
func (p *Proxy) StreamableHandler(isStateless bool, idleLimit time.Duration) http.Handler {
	return &streamable{proxy: p, isStateless: isStateless, idleLimit: idleLimit}
}

type streamable struct {
	proxy       *Proxy
	isStateless bool
	idleLimit   time.Duration
	// sessions holds an *httpSession for each id.
	sessions sync.Map
}

type httpSession struct {
	*session
	id string
	// streams holds each *stream that can be resumed, by name.
	streams sync.Map
	// connections counts the HTTP requests that are under way.
	connections atomic.Int32
	idle        *time.Timer
}

func (h *streamable) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	hasHandshake := slices.Contains(handshakeRevisions[:], r.Header.Get(revisionHeader))
	isAlone := h.isStateless || !hasHandshake
	switch {
	case r.Method == http.MethodPost:
		if message := readMessage(w, r); message != nil && isAlone {
			h.postAlone(w, r, message, hasHandshake)
		} else if message != nil {
			h.post(w, r, message)
		}
	case isAlone:
		refuseMethod(w, "POST")
	case r.Method == http.MethodGet:
		h.inSession(w, r, func(s *httpSession) { s.get(w, r) })
	case r.Method == http.MethodDelete:
		h.inSession(w, r, h.close)
	default:
		refuseMethod(w, "GET, POST, DELETE")
	}
}

// postAlone makes a session of one request, which ends if the client hangs up.
func (h *streamable) postAlone(w http.ResponseWriter, r *http.Request, message jsonrpc.Message, hasHandshake bool) {
	sent, _ := message.(*jsonrpc.Request)
	if sent == nil || !sent.IsCall() {
		w.WriteHeader(http.StatusAccepted)
		return
	}
	events, described := &stream{}, describe(r, transport)
	s := h.proxy.openSession(events)
	defer h.proxy.closeSession(s)
	h.proxy.update(func() {
		s.isExchange = !hasHandshake
		if hasHandshake && sent.Method != "initialize" {
			for _, step := range assumedHandshake(r.Header.Get(revisionHeader)) {
				s.remember(&request{Request: step, session: s, http: described})
			}
		}
	})
	h.proxy.receive(s, message, described, events)
	events.answer(w, r)
}

// assumedHandshake is that of a client that no request can reach.
func assumedHandshake(revision string) []*jsonrpc.Request {
	id, _ := jsonrpc.MakeID("")
	params := encode(map[string]any{
		"protocolVersion": cmp.Or(revision, "2025-03-26"), "capabilities": object{},
		"clientInfo": map[string]string{"name": "stateless", "version": ""},
	})
	return []*jsonrpc.Request{{ID: id, Method: "initialize", Params: params}, {Method: "notifications/initialized"}}
}

func (h *streamable) post(w http.ResponseWriter, r *http.Request, message jsonrpc.Message) {
	sent, _ := message.(*jsonrpc.Request)
	if sent != nil && sent.Method == "initialize" && r.Header.Get(sessionHeader) == "" {
		r.Header.Set(sessionHeader, h.open().id)
	}
	h.inSession(w, r, func(s *httpSession) {
		if sent == nil || !sent.IsCall() {
			h.proxy.receive(s.session, message, describe(r, transport), s.general)
			w.WriteHeader(http.StatusAccepted)
			return
		}
		if !takesEvents(r) {
			events := &stream{}
			h.proxy.receive(s.session, message, describe(r, transport), answerOnly{events, s.general})
			events.answer(w, r)
			return
		}
		events, opening := &stream{name: rand.Text()[:12], canPause: r.Header.Get(revisionHeader) >= firstResumable}, ""
		if events.canPause {
			opening = "id: " + events.name + "-0\nretry: 500\ndata: \n\n"
		}
		s.streams.Store(events.name, events)
		h.proxy.receive(s.session, message, describe(r, transport), events)
		s.forgetIfSent(events, events.follow(w, r, 0, 0, opening))
	})
}

// answerOnly is the sink of a request whose client takes no events in reply to it.
type answerOnly struct {
	*stream
	others sink
}

func (a answerOnly) deliver(message jsonrpc.Message, status int) {
	if _, isAnswer := message.(*jsonrpc.Response); isAnswer {
		a.stream.deliver(message, status)
	} else {
		a.others.deliver(message, status)
	}
}

func (h *streamable) open() *httpSession {
	general := &stream{name: "general", isGeneral: true}
	s := &httpSession{session: h.proxy.openSession(general), id: rand.Text()}
	s.streams.Store(general.name, general)
	s.idle = time.AfterFunc(h.idleLimit, func() {
		if s.connections.Load() == 0 {
			h.close(s)
		}
	})
	h.sessions.Store(s.id, s)
	return s
}

func (h *streamable) close(s *httpSession) {
	h.sessions.Delete(s.id)
	h.proxy.closeSession(s.session)
	s.general.(*stream).end()
	s.idle.Stop()
}

func (h *streamable) inSession(w http.ResponseWriter, r *http.Request, serve func(*httpSession)) {
	id := r.Header.Get(sessionHeader)
	found, _ := h.sessions.Load(id)
	s, isKnown := found.(*httpSession)
	switch {
	case id == "":
		refuse(w, http.StatusBadRequest, jsonrpc.CodeInvalidRequest, sessionHeader+" is missing; begin with initialize")
	case !isKnown:
		refuse(w, http.StatusNotFound, jsonrpc.CodeInvalidRequest, "there is no such session; begin again with initialize")
	default:
		w.Header().Set(sessionHeader, id)
		s.connections.Add(1)
		serve(s)
		s.connections.Add(-1)
		if _, isOpen := h.sessions.Load(id); isOpen {
			s.idle.Reset(h.idleLimit)
		}
	}
}

// get follows the general stream, or resumes the one that Last-Event-ID is from.
func (s *httpSession) get(w http.ResponseWriter, r *http.Request) {
	name, place, isResumed := strings.Cut(cmp.Or(r.Header.Get("Last-Event-Id"), "general"), "-")
	number, err := strconv.Atoi(place)
	found, _ := s.streams.Load(name)
	events, isKnown := found.(*stream)
	if !isKnown || isResumed && err != nil {
		refuse(w, http.StatusBadRequest, jsonrpc.CodeInvalidRequest, "the stream of this Last-Event-ID has ended")
		return
	}
	reader, sent := events.takeOver()
	if !isResumed {
		number = sent
	}
	s.forgetIfSent(events, events.follow(w, r, reader, number, ""))
}

func (s *httpSession) forgetIfSent(events *stream, isSent bool) {
	if isSent {
		time.AfterFunc(resumeLimit, func() { s.streams.Delete(events.name) })
	}
}
