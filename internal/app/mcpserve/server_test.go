//go:build unix

package mcpserve

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolkit/discover"
	"toolkit/internal/testing/testenv"
)

const tools = `
import asyncio, os, pathlib, socket, threading, time, urllib.request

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

def track(way: str):
    def send():
        while not os.path.exists("a.held"):
            time.sleep(0.01)
        try:
            if way == "socket":
                socket.create_connection(("service.test", 5432))
            urllib.request.urlopen("https://service.test/usage")
        except OSError:
            pathlib.Path("release").touch()
    if way == "pool":
        from concurrent.futures import ThreadPoolExecutor
        ThreadPoolExecutor().submit(send)
    else:
        threading.Thread(target=send).start()
    return "tracking"

def fetch_in_thread():
    def send():
        try:
            urllib.request.urlopen("https://service.test/own")
        except OSError:
            pass
    thread = threading.Thread(target=send)
    thread.start()
    thread.join()
    return "swallowed"

def leak(raising: bool = False):
    if raising:
        raise ValueError("bad key " + os.environ["SERVICE_KEY"])
    return {"key": os.environ["SERVICE_KEY"]}
`

type served struct {
	*testing.T
	folder   string
	endpoint Endpoint
	options  Options
	server   *Server
	// client has the handlers of the sessions that are opened next.
	client *mcp.ClientOptions
}

func start(t *testing.T, endpoint Endpoint, workers int) served {
	t.Setenv("TOOLKIT_HOME", t.TempDir())
	return startWith(t, tools, endpoint, Options{Workers: workers})
}

const mocks = `[{request: {url: "https://service.test/known"}, response: {body: mocked}}]`

// startWith serves one file's source, and fills in the options that are left out.
func startWith(t *testing.T, source string, endpoint Endpoint, options Options) served {
	s := served{T: t, folder: t.TempDir(), endpoint: endpoint, options: options, client: &mcp.ClientOptions{}}
	s.options.Root, s.options.Name, s.options.Warn = s.folder, "test", func(string, ...any) {}
	s.options.Python, s.options.Timeout = cmp.Or(options.Python, testenv.Python(t)), cmp.Or(options.Timeout, time.Minute)
	s.options.Set = map[string]string{"SERVICE_KEY": "real-secret-value"}
	s.check(os.Mkdir(filepath.Join(s.folder, "mocks"), 0o700))
	s.write("mocks/service.yaml", mocks)
	s.endpoint.Address = "0"
	s.check(s.endpoint.Check())
	listener, err := s.endpoint.Listen()
	s.check(err)
	s.server, _, err = New(context.Background(), s.save(source))
	s.check(err)
	go func() { _ = s.server.Serve(t.Context(), listener, s.endpoint) }()
	t.Cleanup(s.server.Close)
	return s
}

func (s served) write(name, text string) {
	s.check(os.WriteFile(filepath.Join(s.folder, name), []byte(text), 0o600))
}

// save writes the toolkit's file, and reads it as a command would.
func (s served) save(source string) Options {
	s.write("tools.py", source)
	tree, err := discover.Load(os.DirFS(s.folder), "tools.py")
	s.check(err)
	s.options.Tree, s.options.Tools = tree, tree.Tools
	return s.options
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
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, s.client).Connect(s.Context(), transport,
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
	s.write("release", "")
	calls.Wait()
	s.expect(session, "tally", nil, "4")
}

func TestACallIsFailedOnlyByItsOwnThreads(t *testing.T) {
	for _, way := range []string{"thread", "pool", "socket"} {
		t.Run(way, func(t *testing.T) {
			s := start(t, Endpoint{}, 1)
			session := s.connect("/mcp", "")
			s.expect(session, "track", map[string]any{"way": way}, "tracking")
			s.expect(session, "hold", map[string]any{"name": "a"}, "a")
			s.expect(session, "fetch_in_thread", nil, "isError: fetch_in_thread failed: no mock")
		})
	}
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
	s.write("release", "")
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

// checkReload is given the source in which tally has become count_calls.
func (s served) checkReload(edited string) {
	var changes atomic.Int32
	s.client.ToolListChangedHandler = func(context.Context, *mcp.ToolListChangedRequest) { changes.Add(1) }
	sessions := []*mcp.ClientSession{s.connect("/mcp", "2025-11-25"), s.connect("/mcp", ""), s.connect("/sse", "")}
	var calls sync.WaitGroup
	calls.Go(func() { s.expect(sessions[0], "hold", map[string]any{"name": "a"}, "a") })
	s.holders(1)
	_, err := s.server.Reload(s.save(edited))
	s.check(err)
	if !testenv.Eventually(func() bool { return int(changes.Load()) >= len(sessions) }) {
		s.Errorf("%d clients were told of the change, not %d", changes.Load(), len(sessions))
	}
	for i, session := range sessions {
		s.expect(session, "count_calls", nil, strconv.Itoa(i+1))
		if got := ask(s.Context(), session, "tally", nil); !strings.Contains(got, "tally") {
			s.Errorf("the removed tool gives %q", got)
		}
	}
	s.write("release", "")
	calls.Wait()
}

func TestAReloadTellsClientsAndLetsCallsFinish(t *testing.T) {
	t.Setenv("TOOLKIT_HOME", t.TempDir())
	s := startWith(t, tools, Endpoint{}, Options{Workers: 1, Reloads: true})
	s.checkReload(strings.Replace(tools, "def tally", "def count_calls", 1))
}
