//go:build unix

package mcpserve

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolkit/discover"
	"toolkit/internal/testing/testenv"
	"toolkit/runner"
)

const tools = `
import asyncio, os, pathlib, time

count, loops = 0, set()

def tally():
    global count
    count += 1
    return count

async def count_loops():
    loops.add(asyncio.get_running_loop())
    return len(loops)

def hold(name: str):
    pathlib.Path(name + ".tmp").write_text(str(os.getpid()))
    os.rename(name + ".tmp", name + ".held")
    while not os.path.exists("release"):
        time.sleep(0.01)
    return name

def crash():
    os._exit(9)

def leak(raising: bool = False):
    if raising:
        raise ValueError("bad key " + os.environ["SERVICE_KEY"])
    return {"key": os.environ["SERVICE_KEY"]}
`

type served struct {
	*testing.T
	folder   string
	endpoint Endpoint
}

func start(t *testing.T, endpoint Endpoint, workers int) served {
	s := served{t, t.TempDir(), endpoint}
	t.Setenv("TOOLKIT_HOME", t.TempDir())
	s.check(os.WriteFile(filepath.Join(s.folder, "tools.py"), []byte(tools), 0o600))
	tree, err := discover.Load(os.DirFS(s.folder), "tools.py")
	s.check(err)
	s.endpoint.Address = "0"
	s.check(s.endpoint.Check())
	listener, err := s.endpoint.Listen()
	s.check(err)
	server, err := New(t.Context(), Options{
		Options: runner.Options{Root: s.folder, Python: testenv.Python(t), Timeout: time.Minute, Set: map[string]string{
			"SERVICE_KEY": "real-secret-value",
		}},
		Name: "test", Tree: tree, Tools: tree.Tools, Workers: workers, Warn: func(string, ...any) {},
	})
	s.check(err)
	go func() { _ = server.Serve(t.Context(), listener, s.endpoint) }()
	t.Cleanup(server.Close)
	return s
}

func (s served) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s served) connect(path, revision string) *mcp.ClientSession {
	var transport mcp.Transport = &mcp.StreamableClientTransport{Endpoint: s.endpoint.URL(path), MaxRetries: -1}
	if path == "/sse" {
		transport = &mcp.SSEClientTransport{Endpoint: s.endpoint.URL(path)}
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(s.Context(), transport,
		&mcp.ClientSessionOptions{ProtocolVersion: revision})
	s.check(err)
	return session
}

// ask gives the text of a result, after "isError: " if it is that.
func ask(ctx context.Context, session *mcp.ClientSession, tool string, arguments map[string]any) string {
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		return err.Error()
	}
	return map[bool]string{true: "isError: "}[result.IsError] + result.Content[0].(*mcp.TextContent).Text
}

func (s served) expect(session *mcp.ClientSession, tool string, arguments map[string]any, opening string) {
	s.Helper()
	if got := ask(s.Context(), session, tool, arguments); !strings.HasPrefix(got, opening) {
		s.Errorf("%s gives %q, not %q", tool, got, opening)
	}
}

// holders waits for so many calls of hold to be under way, and returns their processes.
func (s served) holders(count int) (processes []int) {
	s.Helper()
	var files []string
	if !testenv.Eventually(func() bool {
		files, _ = filepath.Glob(filepath.Join(s.folder, "*.held"))
		return len(files) >= count
	}) {
		s.Fatalf("%d calls are under way, not %d", len(files), count)
	}
	for _, file := range files {
		text, _ := os.ReadFile(file)
		process, _ := strconv.Atoi(string(text))
		processes = append(processes, process)
	}
	return processes
}

func TestCallsThatDoNotOverlapShareAWorker(t *testing.T) {
	s := start(t, Endpoint{}, 4)
	session := s.connect("/mcp", "")
	for _, want := range []string{"1", "2", "3"} {
		s.expect(session, "tally", nil, want)
		s.expect(session, "count_loops", nil, "1")
	}
	var calls sync.WaitGroup
	for _, name := range []string{"a", "b", "c"} {
		calls.Go(func() { s.expect(session, "hold", map[string]any{"name": name}, name) })
	}
	s.holders(3)
	s.check(os.WriteFile(filepath.Join(s.folder, "release"), nil, 0o600))
	calls.Wait()
	s.expect(session, "tally", nil, "4")
}

func TestFailuresAreResultsWithoutSecrets(t *testing.T) {
	s := start(t, Endpoint{}, 1)
	session := s.connect("/sse", "")
	s.expect(session, "leak", nil, `{"key": "***"}`)
	s.expect(session, "leak", map[string]any{"raising": nil}, `{"key": "***"}`)
	s.expect(session, "leak", map[string]any{"raising": true},
		"isError: leak failed with ValueError: bad key ***\nIf that points")
	s.expect(session, "hold", map[string]any{"nam": "a"},
		"isError: Invalid arguments for hold:\n- name is required: give a string\n- there is no parameter \"nam\"")
}

func TestThePoolIsBoundedAndACrashFailsOneCall(t *testing.T) {
	s := start(t, Endpoint{}, 3)
	session := s.connect("/mcp", "2025-11-25")
	var calls sync.WaitGroup
	hold := func(name string) { calls.Go(func() { s.expect(session, "hold", map[string]any{"name": name}, name) }) }
	hold("a")
	hold("b")
	s.holders(2)
	s.expect(session, "crash", nil, "isError: crash crashed")
	for _, name := range []string{"c", "d", "e"} {
		hold(name)
	}
	s.holders(3)
	s.check(os.WriteFile(filepath.Join(s.folder, "release"), nil, 0o600))
	calls.Wait()
	distinct := map[int]bool{}
	for _, process := range s.holders(5) {
		distinct[process] = true
	}
	if len(distinct) != 3 {
		t.Errorf("five calls ran in %d workers", len(distinct))
	}
}

func TestCancellationStopsTheTool(t *testing.T) {
	for _, way := range []struct {
		path, revision string
		stateless      bool
	}{{"/mcp", "", false}, {"/mcp", "2025-11-25", false}, {"/mcp", "2025-11-25", true}, {"/sse", "2025-11-25", false}} {
		t.Run(fmt.Sprint(way), func(t *testing.T) {
			s := start(t, Endpoint{Stateless: way.stateless}, 1)
			session := s.connect(way.path, way.revision)
			ctx, cancel := context.WithCancel(t.Context())
			go ask(ctx, session, "hold", map[string]any{"name": "a"})
			worker := s.holders(1)[0]
			cancel()
			if !testenv.Eventually(func() bool { return syscall.Kill(worker, 0) != nil }) {
				t.Error("the tool is still running")
			}
			s.expect(session, "tally", nil, "1")
		})
	}
}

func TestWhoIsLetIn(t *testing.T) {
	s := start(t, Endpoint{Token: "right-token", Origins: []string{"https://Tools.test/"}, Stateless: true}, 1)
	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"tally"}}`
	for _, c := range []struct {
		path, header, value, body string
		status                    int
	}{
		{"/mcp", "", "", call, 200},
		{"/mcp", "Authorization", "", call, 401},
		{"/mcp", "Authorization", "Bearer wrong-token", call, 401},
		{"/sse", "Authorization", "right-token", call, 401},
		{"/sse", "", "", call, 404},
		{"/mcp", "Origin", "https://other.test", call, 403},
		{"/mcp", "Origin", "http://localhost.other.test", call, 403},
		{"/mcp", "Origin", "null", call, 403},
		{"/mcp", "Origin", "http://localhost:3000", call, 200},
		{"/mcp", "Origin", "https://tools.test", call, 200},
		{"/mcp", "Host", "other.test", call, 403},
		{"/mcp", "Host", "tools.test:443", call, 200},
		{"/mcp", "Expect", "100-continue", call + strings.Repeat(" ", MaxRequest), 413},
	} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, s.endpoint.URL(c.path),
			strings.NewReader(c.body))
		request.Header = http.Header{"Content-Type": {
			"application/json",
		}, "Accept": {"application/json, text/event-stream"}, "Authorization": {"Bearer right-token"}}
		if c.header == "Host" {
			request.Host = c.value
		} else if c.header != "" {
			request.Header.Set(c.header, c.value)
		}
		response, err := http.DefaultClient.Do(request)
		s.check(err)
		body, _ := io.ReadAll(response.Body)
		_ = response.Body.Close()
		if response.StatusCode != c.status || c.status == 200 && !strings.Contains(string(body), `"content"`) ||
			response.Header.Get("Mcp-Session-Id") != "" {
			t.Errorf("%s with %s %q gives %s: %s", c.path, c.header, c.value, response.Status, body)
		}
	}
}

func TestARequestWithTooManyValuesIsRefused(t *testing.T) {
	s := start(t, Endpoint{}, 1)
	dense := strings.NewReader("[" + strings.Repeat("1,", maxValues) + "1]")
	response, err := http.Post(s.endpoint.URL("/mcp"), "application/json", dense)
	s.check(err)
	body, _ := io.ReadAll(response.Body)
	s.check(response.Body.Close())
	if response.StatusCode != http.StatusRequestEntityTooLarge || !strings.Contains(string(body), "1000000 values") {
		t.Errorf("got %s: %.200s", response.Status, body)
	}
}
