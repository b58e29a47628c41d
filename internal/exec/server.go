package exec

import (
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"toolkit/spec"
)

// Server is a toolkit's own MCP server in a worker. It has any number of sessions, each opened by its first message.
type Server interface {
	// Tools gives the Name, File and Symbol of those that had a function behind them at the start.
	Tools() []Definition
	// Send does not wait for the server.
	Send(ToServer)
	// Listen starts to deliver what the server sends, one event at a time. The last is ServerEnded.
	Listen(hear func(FromServer))
	// Close lets the server's lifespan end, if it does so soon.
	Close()
}

// The kinds of ToServer.
const (
	// Message is one of JSON-RPC. It is a kind of FromServer too.
	Message = "message"
	// LoneRequest is one that is a whole session, as over HTTP from revision 2026-07-28.
	LoneRequest = "exchange"
	// EndSession also cancels that session's requests.
	EndSession = "end"
	// Probe asks for LoopFree, which comes once the requests so far do not block the event loop.
	Probe = "probe"
	// Forget is for a request whose answer is no longer wanted.
	Forget = "forget"
)

// The other kinds of FromServer.
const (
	LoopFree = "free"
	// PauseStream asks that the client of a request reconnect for the rest of its messages.
	PauseStream = "pause"
	// Failed takes the place of a request's answer.
	Failed       = "failed"
	SessionEnded = "ended"
	ServerEnded  = "exited"
)

// ToServer is something for a Server.
type ToServer struct {
	Kind    string `json:"kind"`
	Session int    `json:"session"`
	// Number identifies a request among those of all sessions. It is 0 for any other message.
	Number  int    `json:"number"`
	Message string `json:"message"`
	// HTTP is nil for a client on stdio.
	HTTP *HTTPRequest `json:"http"`
	// Tool and Arguments choose the recordings that answer a call. Both may be nil.
	Tool      *spec.Tool      `json:"-"`
	Arguments json.RawMessage `json:"-"`
}

// HTTPRequest is the one that carried a client's message.
type HTTPRequest struct {
	// Transport is "streamable-http" or "sse".
	Transport string      `json:"transport"`
	Path      string      `json:"path"`
	Query     string      `json:"query"`
	Client    string      `json:"client"`
	Headers   [][2]string `json:"headers"`
}

// FromServer is something that a Server did. Secrets in it are masked.
type FromServer struct {
	Kind    string
	Session int
	// Number is the request that it answers or is about, or 0.
	Number  int
	Message jsonrpc.Message
	// Status is the one of HTTP that a LoneRequest was given, or 0.
	Status int
	// IsMasked is set if the message held a secret.
	IsMasked bool
	// Failure is for Failed and ServerEnded.
	Failure *Result
}
