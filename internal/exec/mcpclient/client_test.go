package mcpclient

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolkit/internal/base/bounded"
	"toolkit/internal/base/fault"
	"toolkit/internal/exec"
	"toolkit/spec"
)

const token = "token-of-this-test"

// serve starts a real server, with a page for each tool. Its tools answer with the result that they are given.
func serve(t *testing.T) string {
	server := mcp.NewServer(&mcp.Implementation{Name: "echoes", Version: "1.2"}, &mcp.ServerOptions{PageSize: 1})
	schema := json.RawMessage(`{"type":"object","properties":{"z":{},"a":{"maximum":12345678901234567890}}}`)
	for _, name := range []string{"echo", "other"} {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: schema},
			func(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				var result mcp.CallToolResult
				return &result, json.Unmarshal(request.Params.Arguments, &result)
			})
	}
	own := func(*http.Request) *mcp.Server { return server }
	routes := http.NewServeMux()
	routes.Handle("/mcp", mcp.NewStreamableHTTPHandler(own, nil))
	routes.Handle("/sse", mcp.NewSSEHandler(own, nil))
	routes.HandleFunc("/page", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<html>")) })
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+token {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		routes.ServeHTTP(w, r)
	}))
	t.Cleanup(web.Close)
	return web.URL
}

func newClient(t *testing.T, address, bearer string) *Client {
	target, err := Parse(address, "", nil)
	if err == nil && bearer != "" {
		err = target.AddHeader("Authorization: Bearer " + bearer)
	}
	if err != nil {
		t.Fatal(err)
	}
	client := &Client{Target: target, Timeout: time.Minute}
	t.Cleanup(client.Close)
	return client
}

func TestAListHasEveryPageAsTheServerWroteIt(t *testing.T) {
	address := serve(t)
	for _, path := range []string{"/mcp", "/sse"} {
		listing, err := newClient(t, address+path, token).List(t.Context())
		document := strings.Join(strings.Fields(listing.Document), "")
		if err != nil || listing.Name != "echoes" || listing.Version != "1.2" ||
			strings.Count(document, `{"z":{},"a":{"maximum":12345678901234567890}}`) != 2 {
			t.Errorf("%s: %+v, %v", path, listing, err)
		}
	}
}

func TestAnAnswerBecomesAResult(t *testing.T) {
	var executor exec.Executor = newClient(t, serve(t)+"/mcp", token)
	text := func(text string) string { return `"content":[{"type":"text","text":"` + text + `"}]` }
	for _, test := range []struct{ tool, answer, output, kind string }{
		{"echo", text("hi"), `"hi"`, ""},
		{"echo", text("no") + `,"isError":true`, `"no"`, "tool_error"},
		{"echo", text("3") + `,"structuredContent":{"result":3}`, `3`, ""},
		{"echo", `"content":[],"structuredContent":{"a":1}`, `{"a":1}`, ""},
		{"echo", `"content":[{"type":"image","mimeType":"image/png","data":"AAAA"}]`, `"[image/png, 3 bytes]"`, ""},
		{"echo", text("got " + token), `"got ***"`, ""},
		{"absent", text("hi"), ``, "usage"},
	} {
		request := exec.Request{Tool: &spec.Tool{ModelName: test.tool}}
		if err := json.Unmarshal([]byte("{"+test.answer+"}"), &request.Arguments); err != nil {
			t.Fatal(err)
		}
		result, err := executor.Call(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		kind := ""
		if !result.OK {
			kind = result.Error.Kind
		}
		if string(result.Output) != test.output || kind != test.kind {
			t.Errorf("%s gives %s, %+v", test.answer, result.Output, result.Error)
		}
	}
}

func TestAFailureToConnectNamesItsCause(t *testing.T) {
	address := serve(t)
	closed := httptest.NewServer(nil)
	closed.Close()
	for _, test := range []struct {
		address, bearer string
		kind            fault.Kind
		advice          string
	}{
		{address + "/mcp", "", fault.Config, "Give its token with --header"},
		{address + "/mcp", "a-wrong-token", fault.Config, "check the token"},
		{address + "/nothing", token, fault.Environment, "answered 404"},
		{address + "/page", token, fault.Environment, "that is not MCP"},
		{closed.URL, "", fault.Environment, "cannot be reached"},
		{"absent.py", "", fault.Environment, "Name the Python too"},
	} {
		_, err := newClient(t, test.address, test.bearer).List(t.Context())
		if err == nil || fault.Of(err).Kind != test.kind || !strings.Contains(err.Error(), test.advice) {
			t.Errorf("%s: %v", test.address, err)
		}
	}
}

func TestAMessageWithTooManyValuesIsRefused(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "dense"}, nil)
	server.AddTool(&mcp.Tool{Name: "f", InputSchema: json.RawMessage(`{"type":"object"}`)},
		func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			dense := `{"a":[` + strings.Repeat("1,", bounded.MaxValues) + "1]}"
			return &mcp.CallToolResult{StructuredContent: json.RawMessage(dense)}, nil
		})
	own := func(*http.Request) *mcp.Server { return server }
	routes := http.NewServeMux()
	routes.Handle("/mcp", mcp.NewStreamableHTTPHandler(own, nil))
	routes.Handle("/json", mcp.NewStreamableHTTPHandler(own, &mcp.StreamableHTTPOptions{JSONResponse: true}))
	routes.Handle("/sse", mcp.NewSSEHandler(own, nil))
	web := httptest.NewServer(routes)
	t.Cleanup(web.Close)
	for _, path := range []string{"/mcp", "/json", "/sse"} {
		result, err := newClient(t, web.URL+path, "").Call(t.Context(), exec.Request{Tool: &spec.Tool{ModelName: "f"}})
		if err = exec.ErrorOf(result, err); err == nil || !strings.Contains(err.Error(), "2000000 values\nAsk it for less") {
			t.Errorf("%s: %.300v", path, err)
		}
	}
}
