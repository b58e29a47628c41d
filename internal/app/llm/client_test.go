package llm

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"toolkit/internal/base/fault"
)

const testKey = "sk-0123456789abcdef"

// clientOf starts a server on loopback, and returns a client of it with the notes that the client makes.
func clientOf(t *testing.T, handler http.HandlerFunc) (*Client, *[]string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	var notes []string
	endpoint := Endpoint{Model: "m", URL: server.URL + "/v1?api-version=1", Key: testKey}
	return New(endpoint, time.Minute, func(note string) { notes = append(notes, note) }), &notes
}

func answering(status int, retryAfter, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", retryAfter)
		w.Header().Set("Location", "/moved")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func TestAToolsQuestionReachesTheModel(t *testing.T) {
	client, _ := clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.RequestURI != "/v1/chat/completions?api-version=1" || r.Header.Get("Authorization") != "Bearer "+testKey ||
			string(body) != `{"model":"m","messages":[{"role":"user","content":"Hi"}],"stream":false}` {
			t.Errorf("got %s, %v, %s", r.RequestURI, r.Header, body)
		}
		fmt.Fprint(w, `{"choices": [{"message": {"content": "Hello"}}],
			"usage": {"prompt_tokens": "3", "completion_tokens": 2.0}}`)
	})
	for range 2 {
		answer, err := client.ForTools().Chat(t.Context(), []byte(`[{"role": "user", "content": "Hi"}]`))
		if answer != "Hello" || err != nil {
			t.Errorf("got %q, %v", answer, err)
		}
	}
	if client.Used != (Tokens{6, 4, 10}) {
		t.Errorf("it used %v", client.Used)
	}
}

func TestNearlyCompatibleAnswersAreReadWithoutTheKey(t *testing.T) {
	for choice, want := range map[string]string{
		`"message": {"content": [{"type": "text", "text": "a"}, {"type": "text", "text": "b"}]}`:   "ab",
		`"message": {"refusal": "No.", "tool_calls": {}}, "logprobs": []`:                          "No.",
		`"message": {"content": "use ` + testKey + `"}`:                                            "use ***",
		`"message": {"content": "a"}, "finish_reason": "length"`:                                   "a (cut)",
		`"message": {"tool_calls": [{"id": 7, "function": {"name": "f", "arguments": {"a": 1}}}]}`: ` 7:f{"a":1}`,
		`"message": {"function_call": {"arguments": "` + testKey + `"}}`:                           " call_0_0:unnamed***",
	} {
		client, _ := clientOf(t, answering(200, "", `{"created": "today", "choices": [{`+choice+`}]}`))
		reply, err := client.Ask(t.Context(), nil, nil)
		got := reply.Content
		for _, call := range reply.ToolCalls {
			got += " " + call.ID + ":" + call.Function.Name + call.Function.Arguments
		}
		if reply.CutShort != "" {
			got += " (cut)"
		}
		if err != nil || got != want {
			t.Errorf("%s: got %q, %v", choice, got, err)
		}
	}
}

func TestAFailureSaysWhatToDo(t *testing.T) {
	for _, c := range []struct {
		status           int
		retryAfter, body string
		retries          int
		kind             fault.Kind
		want             string
	}{
		{401, "", `{"error": {"message": "bad ` + testKey + `"}}`, 0, fault.Config, "Unauthorized: bad ***\nCheck the key."},
		{404, "", "<html>", 0, fault.Config, "404 Not Found\nCheck that it has the model \"m\"."},
		{422, "", `{"detail": [{"msg": "no tools"}]}`, 0, fault.Environment, `: [{"msg":"no tools"}]`},
		{307, "", "", 0, fault.Environment, "A redirect is not followed"},
		{429, "0.0", `{"error": "slow down"}`, retries, fault.Environment, ": slow down\nTry again later"},
		{429, "3600", "", 0, fault.Environment, "Try again later"},
		{503, "0", "busy\n now", retries, fault.Environment, ": busy now\nSee the server's log"},
		{200, "", `{"error": {"code": 403, "message": "no"}}`, 0, fault.Config, "403 Forbidden: no"},
		{200, "", `{"choices": [{"error": {"message": "lost"}}]}`, 0, fault.Environment, "with an error: lost"},
		{200, "", `{}`, 0, fault.Environment, "not a chat completion: it has no choices"},
	} {
		client, notes := clientOf(t, answering(c.status, c.retryAfter, c.body))
		_, err := client.Ask(t.Context(), nil, nil)
		if err == nil || fault.Of(err).Kind != c.kind || !strings.Contains(err.Error(), c.want) || len(*notes) != c.retries {
			t.Errorf("%d %s: got %v, after %q", c.status, c.body, err, *notes)
		}
	}
}

func TestARefusedConnectionIsNotRetried(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	server.Close()
	client := New(Endpoint{Model: "m", URL: server.URL}, time.Minute, func(note string) { t.Error(note) })
	if _, err := client.Ask(t.Context(), nil, nil); !strings.Contains(fmt.Sprint(err), "cannot be reached") {
		t.Errorf("got %v", err)
	}
}

func TestADenseAnswerIsRefusedWithNoRetry(t *testing.T) {
	call := `{"function": {"arguments": "[` + strings.Repeat("1,", MaxValues/2) + `1]"}}`
	for _, choices := range []string{
		strings.Repeat("{},", MaxValues) + "{}", `{"message": {"tool_calls": [` + call + "," + call + "]}}",
	} {
		client, notes := clientOf(t, answering(http.StatusOK, "", `{"choices": [`+choices+"]}"))
		_, err := client.Ask(t.Context(), nil, nil)
		if err == nil || !strings.Contains(err.Error(), "limit of 32 MB or 250000 values") || len(*notes) > 0 {
			t.Errorf("got %v after %q", err, *notes)
		}
	}
}
