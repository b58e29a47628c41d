package mcpserve

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolkit/internal/base/bounded"
)

const (
	// idleSession is how long a client that never said goodbye is remembered.
	idleSession = time.Hour
	// firstStateless is the revision that has no sessions.
	firstStateless = "2026-07-28"
	sendLess       = "Send less in each call."
)

// Serve answers on the listener until ctx ends.
func (s *Server) Serve(ctx context.Context, listener net.Listener, endpoint Endpoint) error {
	server := &http.Server{
		Handler: s.routes(endpoint), ReadHeaderTimeout: 30 * time.Second, IdleTimeout: 2 * time.Minute,
		ErrorLog: log.New(io.Discard, "", 0),
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// transports gives the handlers of streamable HTTP and of SSE.
func (s *Server) transports(isStateless bool) (streamable, events http.Handler) {
	if s.proxy != nil {
		return s.proxy.StreamableHandler(isStateless, idleSession), s.proxy.SSEHandler()
	}
	own := func(*http.Request) *mcp.Server { return s.mcp }
	// The guard checks Host, and knows the names that the user has allowed.
	options := mcp.StreamableHTTPOptions{
		DisableLocalhostProtection: true, MaxRequestBodyBytes: MaxRequest, SessionTimeout: idleSession, JSONResponse: true,
	}
	withSessions := mcp.NewStreamableHTTPHandler(own, new(options))
	options.Stateless = true
	stateless := mcp.NewStreamableHTTPHandler(own, &options)
	events = mcp.NewSSEHandler(own, &mcp.SSEOptions{DisableLocalhostProtection: true, MaxRequestBodyBytes: MaxRequest})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if isStateless || r.Header.Get("Mcp-Protocol-Version") >= firstStateless {
			stateless.ServeHTTP(w, tiedToClient(r))
		} else {
			withSessions.ServeHTTP(w, r)
		}
	}), events
}

func (s *Server) routes(endpoint Endpoint) http.Handler {
	streamable, events := s.transports(endpoint.Stateless)
	guarded := http.NewServeMux()
	guarded.Handle("/mcp", streamable)
	guarded.Handle("/mcp/{$}", streamable)
	guarded.HandleFunc("/sse", func(w http.ResponseWriter, r *http.Request) {
		if endpoint.Stateless {
			http.Error(w, "SSE needs sessions, and this server is --stateless. Use streamable HTTP at /mcp.",
				http.StatusNotFound)
		} else {
			events.ServeHTTP(w, tiedToClient(r))
		}
	})
	guarded.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "This is an MCP server. Use streamable HTTP at /mcp, or SSE at /sse.", http.StatusNotFound)
	})
	all := http.NewServeMux()
	all.Handle("/", endpoint.guard(guarded))
	// A load balancer asks by any name, and has no token.
	all.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") })
	return all
}

// serveWithinLimits counts a request's values before the SDK builds them.
func serveWithinLimits(next http.Handler, w http.ResponseWriter, r *http.Request) {
	var body []byte
	var err error
	if r.ContentLength <= MaxRequest {
		body, err = io.ReadAll(io.LimitReader(r.Body, MaxRequest+1))
	}
	switch {
	case err != nil:
		http.Error(w, "The request broke off. Send it again.", http.StatusBadRequest)
	case r.ContentLength > MaxRequest || len(body) > MaxRequest:
		http.Error(w, fmt.Sprintf("A request may have at most %d MB.", MaxRequest>>20), http.StatusRequestEntityTooLarge)
	case bounded.CountJSON(body) > maxValues:
		http.Error(w, fmt.Sprintf("A request may have at most %d values. %s", maxValues, sendLess),
			http.StatusRequestEntityTooLarge)
	default:
		r.Body = io.NopCloser(bytes.NewReader(body))
		next.ServeHTTP(w, r)
	}
}

type clientKey struct{}

// tiedToClient is for a request that is a whole session. The SDK passes on a request's values, but not its end.
func tiedToClient(r *http.Request) *http.Request {
	return r.WithContext(context.WithValue(r.Context(), clientKey{}, r.Context()))
}

// whileConnected also ends when the client of such a request hangs up.
func whileConnected(ctx context.Context) (context.Context, func()) {
	client, isTied := ctx.Value(clientKey{}).(context.Context)
	if !isTied {
		return ctx, func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	forget := context.AfterFunc(client, cancel)
	return ctx, func() { forget(); cancel() }
}
