package mcpclient

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"

	"toolkit/internal/exec"
	"toolkit/spec"
)

type message struct {
	ID     json.RawMessage
	Method string
	Params struct{ Cursor *string }
}

type script func(http.ResponseWriter, *http.Request, message)

// withHandshake leaves all else to a script.
func withHandshake(capabilities string, handle script) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var got message
		body, _ := io.ReadAll(r.Body)
		_ = json.Unmarshal(body, &got)
		switch {
		case got.Method == "initialize":
			reply(w, got, `"result": {"protocolVersion": "2025-11-25", "capabilities": {`+capabilities+
				`}, "serverInfo": {"name": "s"}}`)
		case got.Method == "server/discover":
			reply(w, got, `"error": {"code": -32601, "message": "Method not found"}`)
		case strings.HasPrefix(got.Method, "notifications/"):
			w.WriteHeader(http.StatusAccepted)
		default:
			handle(w, r, got)
		}
	}
}

// scripted starts such a server, which takes one request at a time.
func scripted(t *testing.T, handle script) string {
	var mutex sync.Mutex
	web := httptest.NewServer(withHandshake("", func(w http.ResponseWriter, r *http.Request, got message) {
		mutex.Lock()
		defer mutex.Unlock()
		w.Header().Set("Content-Type", "text/event-stream")
		handle(w, r, got)
	}))
	t.Cleanup(web.Close)
	return web.URL
}

// reply spans lines, as the JSON of some servers does.
func reply(w http.ResponseWriter, to message, member string) {
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, "{\"jsonrpc\": \"2.0\", \"id\": %s,\n%s}", to.ID, member)
}

func TestAnEmptyCursorIsFollowedWhileItLeadsOn(t *testing.T) {
	// A page is TOOLS or TOOLS>CURSOR. They are given in turn, and then again from the first.
	for _, test := range []struct{ pages, cursors, want string }{
		{"a> b>x c", `- "" "x"`, "abc"},
		{"a> b> c", `- "" ""`, "abc"},
		{"a> >x b", `- "" "x"`, "ab"},
		{"ab>", `- ""`, "ab"},
		{"a>x b>", `- "x" ""`, "ab"},
		{"a> >", `- ""`, "a"},
		{">x a>", `- "x" ""`, "a"},
		{"a> refuse", `- ""`, "a, with a note"},
	} {
		var cursors []string
		pages := strings.Fields(test.pages)
		address := scripted(t, func(w http.ResponseWriter, _ *http.Request, got message) {
			names, next, hasNext := strings.Cut(pages[len(cursors)%len(pages)], ">")
			cursor, _ := json.Marshal(got.Params.Cursor)
			cursors = append(cursors, strings.Replace(string(cursor), "null", "-", 1))
			if names == "refuse" {
				reply(w, got, `"error": {"code": -32602, "message": "Invalid cursor"}`)
				return
			}
			var tools []map[string]string
			for _, name := range names {
				tools = append(tools, map[string]string{"name": string(name)})
			}
			page := map[string]any{"tools": append([]map[string]string{}, tools...)}
			if hasNext {
				page["nextCursor"] = next
			}
			result, _ := json.Marshal(page)
			reply(w, got, `"result": `+string(result))
		})
		listing, err := newClient(t, address, "").List(t.Context())
		got := regexp.MustCompile(`"tools"|"name"|\W`).ReplaceAllString(listing.Document, "")
		if len(listing.Notes) > 0 {
			got += ", with a note"
		}
		if err != nil || got != test.want || strings.Join(cursors, " ") != test.cursors {
			t.Errorf("%s: got %q after %s, %v", test.pages, got, cursors, err)
		}
	}
}

func TestABrokenStreamIsResumed(t *testing.T) {
	const (
		opening = "id: 1\nretry: 1\ndata:\n\n"
		answer  = "id: 9\ndata: {\"jsonrpc\": \"2.0\", \"id\": ID,\n" +
			`data: "result": {"content": [], "structuredContent": {"z": 12345678901234567891, "a": 1}}}`
		whole = `{"z":12345678901234567891,"a":1}`
	)
	// Each stream answers one request. "!" at its end cuts the connection, and a number is a status.
	for name, test := range map[string]struct {
		streams   []string
		ids, want string
	}{
		"closed":       {[]string{opening, answer + "\n\n"}, "1", whole},
		"cut":          {[]string{opening + answer[:60] + "!", answer + "\n\n"}, "1", whole},
		"closed early": {[]string{opening + answer[:60], answer + "\n\n"}, "1", whole},
		"no last line": {[]string{opening + answer}, "", whole},
		"polled":       {[]string{opening, "", "", "", "", "", "", "id: 2\n\n", answer + "\n\n"}, "11111112", whole},
		"busy":         {[]string{opening, "503", answer + "\n\n"}, "11", whole},
		"refused":      {[]string{opening, "405"}, "1", "asked for the rest of its answer, it said 405"},
		"no id":        {[]string{"data:\n\n"}, "", "broke off in the call of f"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var id json.RawMessage
			ids, streams := "", test.streams
			address := scripted(t, func(w http.ResponseWriter, r *http.Request, got message) {
				stream, isCut := strings.CutSuffix(streams[0], "!")
				ids, streams = ids+r.Header.Get("Last-Event-ID"), streams[1:]
				if got.ID != nil {
					id = got.ID
				}
				var status int
				if _, err := fmt.Sscan(stream, &status); err == nil {
					w.WriteHeader(status)
				}
				fmt.Fprint(w, strings.Replace(stream, "ID", string(id), 1))
				if isCut {
					_ = http.NewResponseController(w).Flush()
					panic(http.ErrAbortHandler)
				}
			})
			if got := callF(t, newClient(t, address, "")); !strings.Contains(got, test.want) || ids != test.ids {
				t.Errorf("got %s after the ids %q", got, ids)
			}
		})
	}
}

func callF(t *testing.T, client *Client) string {
	result, err := client.Call(t.Context(), exec.Request{Tool: &spec.Tool{ModelName: "f"}})
	if err = exec.ErrorOf(result, err); err != nil {
		return err.Error()
	}
	return string(result.Output)
}

func TestACallNeedsNoStreamForQuestions(t *testing.T) {
	for _, status := range []int{http.StatusMethodNotAllowed, http.StatusInternalServerError, http.StatusOK} {
		client := newClient(t, scripted(t, func(w http.ResponseWriter, r *http.Request, got message) {
			if r.Method == http.MethodGet {
				w.WriteHeader(status)
				return
			}
			reply(w, got, `"result": {"content": [{"type": "text", "text": "done"}]}`)
		}), "")
		client.Ask = func(context.Context, Question) Answer { return Answer{Action: Cancel} }
		if got := callF(t, client); got != `"done"` {
			t.Errorf("after status %d: %s", status, got)
		}
	}
}

func TestAToolWithAnInvalidHeaderIsLeftOutOnlyWhereHeadersAreSent(t *testing.T) {
	older := withHandshake("", func(w http.ResponseWriter, _ *http.Request, got message) {
		reply(w, got, `"result": {"tools": [
			{"name": "fine", "inputSchema": {"properties": {"a": {"type": "string", "x-mcp-header": "A"}}}},
			{"name": "odd", "inputSchema": {"properties": {"a": {"type": "string", "x-mcp-header": "A B"}}}}]}`)
	})
	routes := http.NewServeMux()
	routes.Handle("/older", older)
	routes.HandleFunc("/newer", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Method") != "server/discover" {
			older(w, r)
			return
		}
		var got message
		_ = json.NewDecoder(r.Body).Decode(&got)
		reply(w, got, `"result": {"supportedVersions": ["2026-07-28"], "capabilities": {}}`)
	})
	web := httptest.NewServer(routes)
	t.Cleanup(web.Close)
	for path, isLeftOut := range map[string]bool{"/older": false, "/newer": true} {
		listing, err := newClient(t, web.URL+path, "").List(t.Context())
		if err != nil || !strings.Contains(listing.Document, `"fine"`) ||
			strings.Contains(listing.Document, `"odd"`) == isLeftOut ||
			strings.Contains(strings.Join(listing.Notes, ""), `"odd" is left out`) != isLeftOut {
			t.Errorf("%s: %+v, %v", path, listing, err)
		}
	}
}
