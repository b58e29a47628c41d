package mcpclient

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"toolkit/internal/exec"
	"toolkit/spec"
)

func logsOfF(t *testing.T, client *Client) string {
	var shown strings.Builder
	request := exec.Request{Tool: &spec.Tool{ModelName: "f"}, Logs: &shown}
	result, err := client.Call(t.Context(), request)
	if err := exec.ErrorOf(result, err); err != nil {
		t.Fatal(err)
	}
	if shown.String() != result.Logs {
		t.Errorf("%.200q was shown, and %.200q kept", &shown, result.Logs)
	}
	return result.Logs
}

func logEvent(data string) string {
	return `data: {"jsonrpc": "2.0", "method": "notifications/message", "params": {"level": "error", "data": ` +
		data + "}}\n\n"
}

func answerEvent(to message) string {
	return `data: {"jsonrpc": "2.0", "id": ` + string(to.ID) + `, "result": {"content": []}}` + "\n\n"
}

// Go's servers send no log unless they are asked, which each revision does in its own way.
//
//nolint:staticcheck // The newer revision deprecates logging, which servers still use.
func TestACallHasItsOwnLogsInOrder(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "logs"}, nil)
	server.AddTool(&mcp.Tool{Name: "f", InputSchema: json.RawMessage(`{"type":"object"}`)},
		func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			for _, data := range []string{
				`"got ` + token + `\n"`, `{"msg":"a","extra":null}`, `{"msg":"b","extra":{"n":1}}`, `{"z":1,"a":[2]}`,
			} {
				params := &mcp.LoggingMessageParams{Level: "debug", Data: json.RawMessage(data)}
				if err := request.Session.Log(ctx, params); err != nil {
					return nil, err
				}
			}
			return &mcp.CallToolResult{}, nil
		})
	own := func(*http.Request) *mcp.Server { return server }
	routes := http.NewServeMux()
	routes.Handle("/mcp", mcp.NewStreamableHTTPHandler(own, nil))
	routes.Handle("/newer", mcp.NewStreamableHTTPHandler(own, &mcp.StreamableHTTPOptions{Stateless: true}))
	routes.Handle("/sse", mcp.NewSSEHandler(own, nil))
	web := httptest.NewServer(routes)
	t.Cleanup(web.Close)
	const want = "DEBUG: got ***\nDEBUG: a\n" + `DEBUG: b {"extra":{"n":1}}` + "\n" + `DEBUG: {"z":1,"a":[2]}` + "\n"
	for _, path := range []string{"/mcp", "/newer", "/sse"} {
		client := newClient(t, web.URL+path, token)
		for range 2 {
			if got := logsOfF(t, client); got != want {
				t.Errorf("%s: %q", path, got)
			}
		}
	}
}

// signalling passes on each write.
type signalling chan string

func (s signalling) Write(text []byte) (int, error) {
	s <- string(text)
	return len(text), nil
}

func TestALogOnTheServersOwnStreamIsShown(t *testing.T) {
	called, shown, got := make(chan struct{}), make(signalling), ""
	web := httptest.NewServer(withHandshake(`"logging": {}`, func(w http.ResponseWriter, r *http.Request, m message) {
		w.Header().Set("Content-Type", "text/event-stream")
		switch {
		case r.Method == http.MethodGet:
			_ = http.NewResponseController(w).Flush()
			<-called
			fmt.Fprint(w, logEvent(`"aside"`))
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
			return
		case m.Method == "tools/call":
			close(called)
			select {
			case got = <-shown:
			case <-r.Context().Done():
			}
		}
		fmt.Fprint(w, answerEvent(m))
	}))
	t.Cleanup(web.Close)
	result, err := newClient(t, web.URL, "").Call(t.Context(), exec.Request{Tool: &spec.Tool{ModelName: "f"}, Logs: shown})
	if err := exec.ErrorOf(result, err); err != nil || got != "ERROR: aside\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestACallGoesOnWhereTheLevelIsNotAccepted(t *testing.T) {
	for _, status := range []int{http.StatusOK, http.StatusBadRequest, http.StatusInternalServerError} {
		web := httptest.NewServer(withHandshake(`"logging": {}`, func(w http.ResponseWriter, _ *http.Request, m message) {
			switch {
			case m.Method == "tools/call":
				w.Header().Set("Content-Type", "text/event-stream")
				fmt.Fprint(w, logEvent(`"unasked"`), answerEvent(m))
			case status == http.StatusOK:
				reply(w, m, `"error": {"code": -32601, "message": "Method not found"}`)
			default:
				w.WriteHeader(status)
			}
		}))
		t.Cleanup(web.Close)
		if got := logsOfF(t, newClient(t, web.URL, "")); got != "ERROR: unasked\n" {
			t.Errorf("after status %d: %q", status, got)
		}
	}
}

func TestALongLogSaysThatItIsCut(t *testing.T) {
	got := logsOfF(t, newClient(t, scripted(t, func(w http.ResponseWriter, _ *http.Request, m message) {
		fmt.Fprint(w, logEvent(`"`+strings.Repeat("é", maxLogs)+`"`), logEvent(`"later"`), answerEvent(m))
	}), ""))
	if !strings.HasSuffix(got, "é\n[the log is cut at 1 MB]\n") || len(got) > maxLogs+100 {
		t.Errorf("%d bytes, ending in %q", len(got), got[max(len(got)-50, 0):])
	}
}
