package bench

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"toolkit/internal/testing/scripts"
	"toolkit/internal/testing/testenv"
)

type ownServer struct {
	name, imports, application string
	packages                   []string
}

var ownServers = []ownServer{
	{"fastmcp", "from fastmcp import FastMCP as Server", "http_app", testenv.FastMCP},
	{"sdk2", "from mcp.server.mcpserver import MCPServer as Server", "streamable_http_app", testenv.FastMCP},
	{"sdk1", "from mcp.server.fastmcp import FastMCP as Server", "streamable_http_app", []string{"mcp==1.30.0"}},
}

func (s ownServer) source() string {
	// The SDK would log each request.
	return s.imports + "\nimport logging\n\nlogging.disable()\nmcp = Server('add')\n\n@mcp.tool()\n" + addition +
		"\nif __name__ == '__main__':\n    mcp.run()\n"
}

// overHTTP serves the application that a method of the server gives.
const overHTTP = `
import socket, sys, uvicorn, server
listener = socket.create_server(("127.0.0.1", 0))
listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
print(f"http://127.0.0.1:{listener.getsockname()[1]}", file=sys.stderr, flush=True)
uvicorn.Server(uvicorn.Config(getattr(server.mcp, sys.argv[1])())).run([listener])
`

// httpServer has a session for each client.
type httpServer struct {
	url      string
	client   *http.Client
	sessions []string
	calls    int
	elapsed  time.Duration
}

func startHTTP(b *testing.B, clients int, folder string, words ...string) *httpServer {
	address, stop, err := scripts.StartServing(serverCommand(b, folder, words...))
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(stop)
	s := &httpServer{url: address + "/mcp", client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}}}
	for range clients {
		session := s.post(b, "", initialize, "serverInfo")
		s.post(b, session, initialized, "")
		s.sessions = append(s.sessions, session)
	}
	s.add(b)
	s.elapsed = 0
	return s
}

// post returns the id of the session.
func (s *httpServer) post(b *testing.B, session, message, wanted string) string {
	request, _ := http.NewRequestWithContext(b.Context(), http.MethodPost, s.url, strings.NewReader(message))
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	if session != "" {
		request.Header.Set("Mcp-Session-Id", session)
		request.Header.Set("Mcp-Protocol-Version", "2025-11-25")
	}
	response, err := s.client.Do(request)
	if err != nil {
		b.Error(err)
		return ""
	}
	defer func() { _ = response.Body.Close() }()
	if body, _ := io.ReadAll(response.Body); !strings.Contains(string(body), wanted) {
		b.Errorf("the answer lacks %s: %s", wanted, body)
	}
	return response.Header.Get("Mcp-Session-Id")
}

// add shares a batch of calls among the clients.
func (s *httpServer) add(b *testing.B) {
	start := time.Now()
	var clients sync.WaitGroup
	for _, session := range s.sessions {
		clients.Go(func() {
			for i := range batch / len(s.sessions) {
				s.post(b, session, fmt.Sprintf(callAdd, s.calls+i+1), fmt.Sprintf(`"text":"%d"`, s.calls+i+3))
			}
		})
	}
	clients.Wait()
	s.calls += batch
	s.elapsed += time.Since(start)
}

// BenchmarkServeProxy should give ratios of at least 0.85.
func BenchmarkServeProxy(b *testing.B) {
	for _, server := range ownServers {
		python := testenv.PythonWith(b, server.packages...)
		folder := folderWith(b, map[string]string{"server.py": server.source()})
		b.Run(server.name+"/stdio", func(b *testing.B) {
			theirs := startPiped(b, folder, python, "server.py")
			ours := startPiped(b, folder, testenv.Binary(b), "serve", "--python", python)
			for b.Loop() {
				theirs.add(b, batch)
				ours.add(b, batch)
			}
			reportRates(b, theirs.elapsed, ours.elapsed)
		})
		for _, clients := range []int{1, 8} {
			b.Run(fmt.Sprint(server.name, "/http-", clients), func(b *testing.B) {
				theirs := startHTTP(b, clients, folder, python, "-c", overHTTP, server.application)
				ours := startHTTP(b, clients, folder, testenv.Binary(b), "serve", "--python", python, "--http", "0")
				for b.Loop() {
					theirs.add(b)
					ours.add(b)
				}
				reportRates(b, theirs.elapsed, ours.elapsed)
			})
		}
	}
}
