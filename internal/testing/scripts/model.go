package scripts

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"
)

// scriptedModel is a chat completions endpoint with fixed replies. It refuses the requests that OpenAI's API would.
type scriptedModel struct {
	mutex   sync.Mutex
	replies []string
	log     string
	calls   int
}

// model REPLY... starts one at $MODEL, which logs each request's Authorization and body on a line of $WORK/sent.txt.
// A reply is "say TEXT", "call NAME ARGUMENTS" with " & " between parallel calls, "status CODE RETRY-AFTER BODY", or
// "hang". The last is repeated.
func modelServer(ts *testscript.TestScript, _ bool, replies []string) {
	m := &scriptedModel{replies: replies, log: ts.Getenv("WORK") + "/sent.txt"}
	ts.Check(os.WriteFile(m.log, nil, 0o600))
	routes := http.NewServeMux()
	routes.Handle("POST /v1/chat/completions", m)
	server := httptest.NewServer(routes)
	ts.Defer(server.Close)
	ts.Setenv("MODEL", server.URL+"/v1")
}

// next logs a request and returns the reply to it.
func (m *scriptedModel) next(request string) string {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	logged, _ := os.ReadFile(m.log)
	_ = os.WriteFile(m.log, append(logged, request+"\n"...), 0o600) // If this fails, so does the script's grep.
	m.calls++
	return m.replies[min(m.calls, len(m.replies))-1]
}

func (m *scriptedModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	reply := m.next(fmt.Sprintf("[%s] %s", r.Header.Get("Authorization"), strings.TrimSpace(string(body))))
	kind, rest, _ := strings.Cut(reply, " ")
	message := map[string]any{"role": "assistant", "content": nil}
	if problem := requestProblem(body); problem != "" {
		kind, rest = "status", fmt.Sprintf(`400 0 {"error": {"message": %q}}`, problem)
	}
	switch kind {
	case "hang":
		<-r.Context().Done()
		return
	case "status":
		parts := append(strings.SplitN(rest, " ", 3), "")
		code, _ := strconv.Atoi(parts[0])
		w.Header().Set("Retry-After", parts[1])
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(code)
		fmt.Fprint(w, parts[2])
		return
	case "say":
		message["content"] = rest
	case "call":
		var calls []any
		for i, call := range strings.Split(rest, " & ") {
			name, arguments, _ := strings.Cut(call, " ")
			function := map[string]any{"name": name, "arguments": arguments}
			calls = append(calls, map[string]any{"id": fmt.Sprint("call_", i), "type": "function", "function": function})
		}
		message["tool_calls"] = calls
	}
	finish := map[string]string{"say": "stop", "call": "tool_calls"}[kind]
	_ = json.NewEncoder(w).Encode(map[string]any{
		"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": "scripted",
		"choices": []any{map[string]any{"index": 0, "message": message, "finish_reason": finish}},
		"usage":   map[string]int{"prompt_tokens": 10, "completion_tokens": 2, "total_tokens": 12},
	})
}

// requestProblem says how a request breaks the API, or is "".
func requestProblem(body []byte) string {
	var request struct {
		Model    string
		Messages []struct {
			Role      string
			Content   *string
			CallID    string                `json:"tool_call_id"`
			ToolCalls []struct{ ID string } `json:"tool_calls"`
		}
		Tools []struct {
			Type     string
			Function struct {
				Name       string
				Parameters struct{ Type string }
			}
		}
	}
	if json.Unmarshal(body, &request) != nil || request.Model == "" || len(request.Messages) == 0 {
		return "model and messages are required"
	}
	for _, tool := range request.Tools {
		if tool.Type != "function" || tool.Function.Parameters.Type != "object" ||
			!regexp.MustCompile(`^[\w-]{1,64}$`).MatchString(tool.Function.Name) {
			return "invalid tool " + tool.Function.Name
		}
	}
	var unanswered []string
	for _, message := range request.Messages {
		if message.Content == nil && len(message.ToolCalls) == 0 || (message.Role == "tool") != (len(unanswered) > 0) {
			return "a message lacks its content, or is out of turn"
		}
		unanswered = slices.DeleteFunc(unanswered, func(id string) bool { return id == message.CallID })
		for _, call := range message.ToolCalls {
			unanswered = append(unanswered, call.ID)
		}
	}
	if len(unanswered) > 0 {
		return "a tool call has no answer"
	}
	return ""
}
