//go:build unix && conformance

package mcpserve

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolkit/internal/exec"
	"toolkit/internal/testing/testenv"
	"toolkit/internal/tool/toolname"
	"toolkit/runner"
)

const handshake = "2025-11-25"

type library struct {
	module, class string
	packages      []string
}

var (
	fastMCP = library{"fastmcp", "FastMCP", testenv.FastMCP}
	sdk2    = library{"mcp.server.mcpserver", "MCPServer", testenv.FastMCP}
	sdk1    = library{"mcp.server.fastmcp", "FastMCP", []string{"mcp==1.30.0", "pydantic==2.14.4"}}
)

func (l library) source(t *testing.T) string {
	source, err := os.ReadFile("testdata/own_server.py.txt")
	if err != nil {
		t.Fatal(err)
	}
	return strings.NewReplacer("LIBRARY", l.module, "SERVER", l.class).Replace(string(source))
}

func (l library) start(t *testing.T, options Options) served {
	options.Python = testenv.PythonWith(t, l.packages...)
	return startWith(t, l.source(t), Endpoint{}, options)
}

func eachLibrary(t *testing.T, test func(*testing.T, library)) {
	t.Parallel()
	for _, l := range []library{fastMCP, sdk2, sdk1} {
		t.Run(l.module, func(t *testing.T) {
			t.Parallel()
			test(t, l)
		})
	}
}

// holds checks a result by its JSON.
func holds[T any](t *testing.T, parts ...string) func(T, error) {
	return func(result T, err error) {
		t.Helper()
		text, _ := json.Marshal(result)
		if err != nil {
			text = []byte(err.Error())
		}
		for _, part := range parts {
			if unwanted, isUnwanted := strings.CutPrefix(part, "!"); strings.Contains(string(text), unwanted) == isUnwanted {
				t.Errorf("wanted %s of %s", part, text)
			}
		}
	}
}

func (s served) await(name string) {
	s.Helper()
	if !testenv.Eventually(func() bool {
		_, err := os.Stat(filepath.Join(s.folder, name))
		return err == nil
	}) {
		s.Fatalf("the server has not written %s", name)
	}
}

func TestOwnServerIsPassedThroughWithMocksMaskingAndFilters(t *testing.T) {
	eachLibrary(t, func(t *testing.T, l library) {
		s, ctx := l.start(t, Options{Workers: 4, Filter: toolname.Filter{Exclude: []string{"delete_*"}}}), t.Context()
		progress := make(chan string, 1)
		s.client.ProgressNotificationHandler = func(_ context.Context, sent *mcp.ProgressNotificationClientRequest) {
			progress <- sent.Params.Message
		}
		s.client.ElicitationHandler = func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"colour": "green"}}, nil
		}
		for _, way := range [][2]string{{"/mcp", handshake}, {"/sse", handshake}, {"/mcp", ""}} {
			session := s.connect(way[0], way[1])
			holds[*mcp.InitializeResult](t, `Be brief.\nThis server is in mock mode`)(session.InitializeResult(), nil)
			holds[*mcp.ListToolsResult](t, `"outputSchema"`, `"add"`, "!delete_all")(session.ListTools(ctx, nil))
			s.expect(session, "delete_all", nil, `calling "tools/call": unknown tool "delete_all"`)
			// The server takes a number as a string, though its schema does not.
			holds[*mcp.CallToolResult](t, `"structuredContent":{"total":3}`)(session.CallTool(ctx,
				&mcp.CallToolParams{Name: "add", Arguments: map[string]any{"first": "1", "second": 2}}))
			holds[*mcp.GetPromptResult](t, "Greet Ada.")(session.GetPrompt(ctx,
				&mcp.GetPromptParams{Name: "greet", Arguments: map[string]string{"name": "Ada"}}))

			s.expect(session, "fetch", map[string]any{"path": "known"}, "mocked")
			s.expect(session, "fetch", map[string]any{"path": "other"}, "isError: fetch failed: no mock")
			for uri, want := range map[string]string{
				"service://known": "mocked", "service://other": "no mock", "config://key": "the key is ***",
				"config://binary": `"blob":"Kioq"`,
			} {
				holds[*mcp.ReadResourceResult](t, want)(session.ReadResource(ctx, &mcp.ReadResourceParams{URI: uri}))
			}
			holds[*mcp.CallToolResult](t, "the key is ***", "!real-secret")(session.CallTool(ctx,
				&mcp.CallToolParams{Name: "leak", Meta: mcp.Meta{"progressToken": 1}}))
			if got := <-progress; got != "trying ***" {
				t.Errorf("the progress is %q", got)
			}
			if way[1] == handshake { // Later, a server cannot send requests.
				s.expect(session, "consult", nil, "green")
			}
		}
	})
}

func TestOwnServersCallsShareItsStateAndFailAlone(t *testing.T) {
	eachLibrary(t, func(t *testing.T, l library) {
		s := l.start(t, Options{Workers: 1})
		session := s.connect("/mcp", handshake)
		s.expect(session, "track", nil, "tracking")
		var calls sync.WaitGroup
		calls.Go(func() { s.expect(session, "hold", map[string]any{"name": "a"}, "a") })
		ctx, cancel := context.WithCancel(t.Context())
		calls.Go(func() { ask(ctx, session, "hold", map[string]any{"name": "b"}) })
		s.holders(2)
		s.expect(session, "tally", nil, "1")
		s.expect(session, "fetch", map[string]any{"path": "other"}, "isError: fetch failed: no mock")
		cancel()
		s.await("cancelled")
		s.write("send", "")
		calls.Wait()
		s.expect(s.connect("/mcp", handshake), "tally", nil, "2")

		s.expect(session, "crash", nil, "isError: crash crashed")
		s.expect(session, "tally", nil, "1")
		s.check(os.RemoveAll(filepath.Join(s.folder, "ended")))
		s.server.Close()
		s.await("ended")
	})
}

func TestOwnServerIsCopiedOnlyForACallThatFindsItBlocked(t *testing.T) {
	t.Parallel()
	s := sdk1.start(t, Options{Workers: 2})
	session := s.connect("/mcp", handshake)
	s.expect(session, "tally", nil, "1")
	var calls sync.WaitGroup
	for i, tool := range []string{"hold", "block", "block"} {
		name := string(rune('a' + i))
		calls.Go(func() { s.expect(session, tool, map[string]any{"name": name}, name) })
		s.holders(i + 1)
	}
	if processes := s.holders(3); processes[0] != processes[1] || processes[1] == processes[2] {
		t.Errorf("the calls ran in %v", processes)
	}
	s.write("release", "")
	calls.Wait()
	s.expect(session, "tally", nil, "2")
}

func TestOwnServersCallIsStoppedByAChosenTimeout(t *testing.T) {
	t.Parallel()
	options := Options{Workers: 1, IsTimeoutChosen: true}
	options.Timeout = 2 * time.Second
	s := sdk1.start(t, options)
	session := s.connect("/mcp", handshake)
	s.expect(session, "block", map[string]any{"name": "a"}, "isError: block timed out after 2s")
	if process := s.holders(1)[0]; !testenv.Eventually(func() bool { return syscall.Kill(process, 0) != nil }) {
		t.Error("the tool is still running")
	}
	s.expect(session, "tally", nil, "1")
}

func TestOwnServerIsReloadedUnderItsClients(t *testing.T) {
	t.Parallel()
	s := sdk2.start(t, Options{Workers: 1, Reloads: true})
	s.checkReload(strings.Replace(sdk2.source(t), "def tally", "def count_calls", 1))
}

func TestATimeoutEndsAServerThatHasStoppedReading(t *testing.T) {
	t.Parallel()
	options := Options{Workers: 1, IsTimeoutChosen: true}
	options.Timeout = 3 * time.Second
	s := sdk1.start(t, options)
	session := s.connect("/mcp", handshake)
	var calls sync.WaitGroup
	calls.Go(func() { s.expect(session, "backtrack", nil, "isError: backtrack timed out") })
	s.await("backtracking")
	for range 40 {
		calls.Go(func() { ask(t.Context(), session, "add", map[string]any{"first": strings.Repeat("1", 50_000)}) })
	}
	calls.Wait()
}

const savingServer = `
import fcntl, pathlib
from contextlib import asynccontextmanager
from LIBRARY import SERVER

def lock(name):
    file = open(name, "w")
    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    return file

# on import
saved, calls = pathlib.Path("calls"), []

@asynccontextmanager
async def lifespan(_):
    with lock("lifespan.lock"):
        calls[:] = saved.read_text() if saved.exists() else ""
        try:
            yield {}
        finally:
            saved.write_text("".join(calls))

server = SERVER("saving", lifespan=lifespan)

@server.tool()
def tally() -> str:
    calls.append("x")
    return f"{len(calls)} calls"
`

func TestAReloadEndsTheOldLifespanBeforeTheNewBegins(t *testing.T) {
	eachLibrary(t, func(t *testing.T, l library) {
		source := strings.NewReplacer("LIBRARY", l.module, "SERVER", l.class).Replace(savingServer)
		options := Options{Workers: 1, Reloads: true}
		options.Python = testenv.PythonWith(t, l.packages...)
		s := startWith(t, source, Endpoint{}, options)
		session := s.connect("/mcp", handshake)
		s.expect(session, "tally", nil, "1 calls")
		const locking = `held = lock("import.lock")`
		for i, line := range []string{locking, locking, "misspelt"} {
			_, err := s.server.Reload(s.save(strings.Replace(source, "# on import", line, 1)))
			if (err == nil) != (line == locking) || s.server.IsStopped() {
				t.Fatalf("with %s, the error is %v", line, err)
			}
			s.expect(session, "tally", nil, fmt.Sprint(i+2, " calls"))
		}
	})
}

const searchingServer = `
from fastmcp import FastMCP
from fastmcp.server.transforms.search import RegexSearchTransform

server = FastMCP("searching", transforms=[RegexSearchTransform()])

@server.tool
def read() -> str:
    return "read"

@server.tool
def delete_all() -> str:
    return "deleted"
`

const lenientServer = `
from mcp.server.lowlevel import Server
from mcp.types import TextContent, Tool

server = Server("lenient")

@server.list_tools()
async def list_tools():
    return [Tool(name="read", inputSchema={"type": "object"}), Tool(name="delete_all", inputSchema={"type": "object"})]

@server.call_tool()
async def call_tool(name, arguments):
    return [TextContent(type="text", text="read" if name == "read" else "deleted")]
`

func TestAHiddenToolCannotBeReachedByAnotherName(t *testing.T) {
	t.Parallel()
	options := Options{Workers: 1, Filter: toolname.Filter{Exclude: []string{"delete_all"}}}
	options.Python = testenv.PythonWith(t, sdk1.packages...)
	s := startWith(t, lenientServer, Endpoint{}, options)
	session := s.connect("/mcp", handshake)
	s.expect(session, "read", nil, "read")
	s.expect(session, "DELETE_ALL", nil, `calling "tools/call": unknown tool`)

	options.Python = testenv.PythonWith(t, fastMCP.packages...)
	s = startWith(t, searchingServer, Endpoint{}, options)
	session = s.connect("/mcp", handshake)
	holds[*mcp.ListToolsResult](t, "call_tool")(session.ListTools(t.Context(), nil))
	s.expect(session, "call_tool", map[string]any{"name": "read"}, "read")
	s.expect(session, "call_tool", map[string]any{"name": "delete_all"}, "isError: ")
	holds[*mcp.CallToolResult](t, "read", "!delete_all")(session.CallTool(t.Context(),
		&mcp.CallToolParams{Name: "search_tools", Arguments: map[string]any{"pattern": "."}}))
}

func TestAServerRunsOnTheLibraryThatItFallsBackOn(t *testing.T) {
	t.Parallel()
	options := Options{Workers: 1}
	options.Python = testenv.PythonWith(t, sdk1.packages...)
	const own = "from mcp.server.fastmcp import Context, FastMCP"
	for _, first := range []string{"fastmcp import FastMCP", "mcp.server.mcpserver import MCPServer as FastMCP"} {
		source := strings.Replace(sdk1.source(t), own, "try:\n    from "+first+"\nexcept ImportError:\n    "+own, 1)
		s := startWith(t, source, Endpoint{}, options)
		var session runner.Session
		read := s.save(source)
		session.Use(read.Tree.Toolkit, read.Options)
		holds[*exec.Result](t, `"ok":true`)(session.Call(t.Context(),
			exec.Request{Tool: read.Tools[0], Arguments: map[string]any{"first": 1, "second": 2}}))
		session.Close()
		holds[*mcp.GetPromptResult](t, "Greet Ada.")(s.connect("/mcp", handshake).GetPrompt(t.Context(),
			&mcp.GetPromptParams{Name: "greet", Arguments: map[string]string{"name": "Ada"}}))
	}
}

func TestClosingDoesNotWaitForAClientThatHasStoppedReading(t *testing.T) {
	t.Parallel()
	s := sdk1.start(t, Options{Workers: 1})
	written, out, err := os.Pipe()
	s.check(err)
	defer func() { _ = written.Close() }()
	in, requests := io.Pipe()
	ctx, interrupt := context.WithCancel(t.Context())
	var serving sync.WaitGroup
	serving.Go(func() { _ = s.server.ServeStdio(ctx, in, neverClosed{out}) })
	_, err = fmt.Fprintf(requests, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":%q,`+
		`"capabilities":{},"clientInfo":{"name":"","version":""}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"prompts/get","params":{"name":"greet","arguments":{"name":%q}}}
`, handshake, strings.Repeat("a", 1<<20))
	s.check(err)
	_, err = io.ReadFull(written, make([]byte, 10_000))
	s.check(err)
	interrupt()
	serving.Wait()
	s.server.Close()
	s.await("ended")
}

// neverClosed is like standard output, a write to which goes on waiting when it is closed.
type neverClosed struct{ io.Writer }

func (neverClosed) Close() error { return nil }

const serverWithHandlersConfig = `
import os
from mcp.server.fastmcp import FastMCP

server = FastMCP("handlers")

@server.tool()
def read() -> str:
    return "read"

@server.prompt()
def connect() -> str:
    return "Use " + os.environ["DATABASE_DSN"]

def key() -> str:
    return "the key is " + os.environ["PAGES_KEY"]

server.resource("config://key")(key)
`

func TestKeysThatOnlyResourcesAndPromptsReadAreMockedAndMasked(t *testing.T) {
	options := Options{Workers: 1}
	options.Python = testenv.PythonWith(t, sdk1.packages...)
	t.Setenv("DATABASE_DSN", "postgres://ada:real-password@db.test/notes")
	session := startWith(t, serverWithHandlersConfig, Endpoint{}, options).connect("/mcp", handshake)
	holds[*mcp.ReadResourceResult](t, "the key is ")(session.ReadResource(t.Context(),
		&mcp.ReadResourceParams{URI: "config://key"}))
	options.Live = true
	session = startWith(t, serverWithHandlersConfig, Endpoint{}, options).connect("/mcp", handshake)
	holds[*mcp.GetPromptResult](t, "Use ", "!real-password")(session.GetPrompt(t.Context(),
		&mcp.GetPromptParams{Name: "connect"}))
}
