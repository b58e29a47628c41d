package mcpproxy

import (
	"crypto/rand"
	"io"
	"mime"
	"net"
	"net/http"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/exec"
)

func takesEvents(r *http.Request) bool {
	accepted := strings.Join(r.Header.Values("Accept"), ",")
	return strings.Contains(accepted, "text/event-stream") || strings.Contains(accepted, "*/*")
}

func writeJSON(w http.ResponseWriter, status int, data []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(data)
}

func refuse(w http.ResponseWriter, status int, code int64, text string) {
	refusal := map[string]any{"code": code, "message": text}
	writeJSON(w, status, jsondata.Encode(map[string]any{"jsonrpc": "2.0", "id": nil, "error": refusal}))
}

// readMessage returns nil once it has refused a request. The caller has limited the body's size.
func readMessage(w http.ResponseWriter, r *http.Request) jsonrpc.Message {
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
		refuse(w, http.StatusUnsupportedMediaType, jsonrpc.CodeInvalidRequest, "Content-Type must be application/json")
		return nil
	}
	body, _ := io.ReadAll(r.Body)
	message, err := jsonrpc.DecodeMessage(body)
	if err != nil {
		refuse(w, http.StatusBadRequest, jsonrpc.CodeParseError, "the body is not one JSON-RPC message: "+err.Error())
		return nil
	}
	return message
}

// describe gives the server what it would know of a request that it had taken itself.
func describe(r *http.Request, transport string) *exec.HTTPRequest {
	client, _, _ := net.SplitHostPort(r.RemoteAddr)
	described := &exec.HTTPRequest{
		Transport: transport, Path: r.URL.Path, Query: r.URL.RawQuery, Client: client, Headers: [][2]string{{"Host", r.Host}},
	}
	for name, values := range r.Header {
		for _, value := range values {
			described.Headers = append(described.Headers, [2]string{name, value})
		}
	}
	return described
}

// SSEHandler speaks the older transport, in which a session lasts as long as one GET.
func (p *Proxy) SSEHandler() http.Handler {
	var sessions sync.Map
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.Method {
		case http.MethodGet:
			id, events := rand.Text(), &stream{isGeneral: true}
			s := p.openSession(events)
			defer p.closeSession(s)
			sessions.Store(id, s)
			defer sessions.Delete(id)
			events.follow(w, r, 0, 0, "event: endpoint\ndata: "+r.URL.EscapedPath()+"?sessionid="+id+"\n\n")
		case http.MethodPost:
			found, _ := sessions.Load(r.URL.Query().Get("sessionid"))
			if s, isKnown := found.(*session); !isKnown {
				refuse(w, http.StatusNotFound, jsonrpc.CodeInvalidRequest, "there is no such session; open one with GET")
			} else if message := readMessage(w, r); message != nil {
				p.receive(s, message, describe(r, "sse"), s.general)
				w.WriteHeader(http.StatusAccepted)
			}
		default:
			refuseMethod(w, "GET, POST")
		}
	})
}

func refuseMethod(w http.ResponseWriter, allowed string) {
	w.Header().Set("Allow", allowed)
	refuse(w, http.StatusMethodNotAllowed, jsonrpc.CodeInvalidRequest, "the methods here are "+allowed)
}
