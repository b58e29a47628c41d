package eval

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"toolkit/discover"
	"toolkit/internal/app/llm"
	"toolkit/internal/testing/testenv"
	"toolkit/runner"
	"toolkit/spec"
)

var files = map[string]string{
	"a.py": `
calls = []
def weather(city: str, days: int = 1):
    """Gives a forecast."""
    calls.append(city)
    return f"{city} {len(calls)}"
def news():
    """Gives the news."""
`,
	"b.py": "def news():\n    '''Gives other news.'''\n    return 'other'\n",
}

// newAgent has a model that gives these replies in turn: text, or calls as "!NAME ARGUMENTS", with " & " between them.
func newAgent(t *testing.T, replies ...string) *Agent {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		message := map[string]any{"role": "assistant", "content": replies[0]}
		if written, isCall := strings.CutPrefix(replies[0], "!"); isCall {
			var calls []any
			for i, call := range strings.Split(written, " & ") {
				name, arguments, _ := strings.Cut(call, " ")
				function := map[string]any{"name": name, "arguments": arguments}
				calls = append(calls, map[string]any{"id": fmt.Sprint(i), "type": "function", "function": function})
			}
			message = map[string]any{"role": "assistant", "tool_calls": calls}
		}
		replies = replies[1:]
		_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"message": message}}})
	}))
	t.Cleanup(server.Close)
	root := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	tree, err := discover.Load(os.DirFS(root), "a.py", "b.py")
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("TOOLKIT_HOME", testenv.Home(t))
	ignore := func(string) {}
	agent, err := NewAgent(t.Context(), Options{
		Options: runner.Options{Root: root, Python: testenv.Python(t)}, Tree: tree, Note: ignore,
		Model: llm.New(llm.Endpoint{Model: "scripted", URL: server.URL}, time.Minute, ignore),
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(agent.Close)
	return agent
}

func measure(t *testing.T, agent *Agent, written string, runs int) (*Report, error) {
	evals, err := spec.ReadEvals(fstest.MapFS{"tests/a.evals.yaml": {Data: []byte("- {prompt: Go, " + written + "}")}})
	if err != nil {
		t.Fatal(err)
	}
	return agent.Measure(t.Context(), evals,
		Measurement{Runs: runs, Show: filepath.ToSlash, Progress: func(string) {}, Found: func(Result) {}})
}

func TestTheFirstReplyIsJudged(t *testing.T) {
	const oslo = "tool: weather, args: {city: Oslo, days: 1}"
	for _, test := range []struct{ eval, reply, problem string }{
		{oslo, `!weather {"city": "Oslo"}`, ""},
		{oslo, `!news {} & weather {"city": "Rome"} & weather {"city": "Oslo"}`, ""},
		{oslo, `!weather {"city": "Rome"}`, `city was "Rome", not "Oslo"`},
		{oslo, `!weather {}`, `city was left out, and should be "Oslo"`},
		{oslo, `!weather [1]`, "its arguments are not a JSON object: [1]"},
		{oslo, `!news {} & wether {}`, `chose news and "wether", which does not exist`},
		{oslo, "It is cold.", "chose no tool"},
		{"tool: null", "Hello.", ""},
		{"tool: null", "!news {}", "chose news"},
		{"tool: null", "", "the reply is empty"},
		{"tool: 'b.py:news'", "!news_2 {}", ""},
	} {
		report, err := measure(t, newAgent(t, test.reply), test.eval, 1)
		if err != nil || report.Error != nil {
			t.Fatal(err, report)
		}
		got := ""
		for _, failure := range report.Results[0].Failures {
			got += failure.Message
		}
		if got != test.problem || (report.Passed == 1) != (got == "") {
			t.Errorf("%s for {%s}: %q", test.reply, test.eval, got)
		}
	}
}

func TestRunsAreCountedAndConfusionsRanked(t *testing.T) {
	report, err := measure(t, newAgent(t, "No.", "!news {}", `!weather {"city": 1}`, "!news {}"), "tool: weather", 4)
	if err != nil {
		t.Fatal(err)
	}
	confusions, _ := json.Marshal(report.Confusions)
	want := `[{"expected":"weather","chosen":"news","count":2},{"expected":"weather","chosen":null,"count":1}]`
	if report.PassRate != 0.25 || string(confusions) != want || len(report.Results[0].Warnings) != 1 {
		t.Errorf("%+v, %s", report, confusions)
	}
}

func TestAnEvalThatNoModelCouldPassIsRefused(t *testing.T) {
	for written, want := range map[string]string{
		"tool: none":                        "write tool: null",
		"tool: weather, args: {town: Oslo}": `has no parameter "town"`,
		"tool: weather, args: {days: many}": "in args, ",
	} {
		if _, err := measure(t, newAgent(t), written, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", written, err)
		}
	}
}

type unwatched struct{}

func (unwatched) Began(int, Step) {}
func (unwatched) Called(Call)     {}

func TestTheLoopKeepsStateAndTellsTheModelItsMistakes(t *testing.T) {
	agent := newAgent(t, `!weather {"city": "Oslo"} & weather {}`, `!weather {"city": "Rome"} & news_2 {}`, "Done.")
	transcript := agent.Run(t.Context(), "Go.", 3, unwatched{})
	var seen []string
	for _, step := range transcript.Steps {
		for _, call := range step.Calls {
			seen = append(seen, call.ModelSees)
		}
	}
	want := "Oslo 1|Error: invalid arguments for weather: city is required: give a string|Rome 2|other"
	if got := strings.Join(seen, "|"); got != want || transcript.Answer != "Done." || !transcript.Finished {
		t.Errorf("the model saw %q in %+v", got, transcript)
	}
}

func TestAWrittenReplyIsFoundAmongOtherText(t *testing.T) {
	for text, want := range map[string]string{
		`{"tool": {"name": "a"}}`: "a",
		"Maybe {\"x\": 1}.\n```json\n{\"thoughts\": \"t\", \"tool\": {\"name\": \"b\"}}\n```": "b",
		`<think>{"tool": {"name": "draft"}}</think>{"tool": {"name": "c"}}`:                   "c",
		`Just prose, with {braces}.`: "",
	} {
		if written, found := findPromptedReply(text); found != (want != "") || found && written.Tool.Name != want {
			t.Errorf("%s: %+v", text, written)
		}
	}
}
