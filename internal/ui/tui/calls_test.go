package tui

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"toolkit/spec"
)

func write(t testing.TB, root, file, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(root, file), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func (d *driver) stillCalls() {
	d.t.Helper()
	d.open("shout").keys("ctrl+u", "ab", "tab", "ctrl+u", "2", "enter").settle().sees("abab", "✓ ok")
}

func TestTroubleIsAResultAndTheNextCallWorks(t *testing.T) {
	t.Parallel()
	d := drive(t, trips(t), 80, 24)
	d.open("crash").keys("enter").sees("exit status 7", "✗ crash").stillCalls()

	d.open("nap").keys("enter").sees("running nap", "asleep in").keys("shift+right").sees("[Model]")
	d.keys("shift+left", "esc").sees("The call was cancelled.", "Logs 1").stillCalls()

	d.Timeout = 300 * time.Millisecond
	d.open("nap").keys("enter").sees("✗ timeout", "time.sleep(seconds)")
	d.Timeout = 0
	d.stillCalls()

	d.open("find_trains").keys("Leeds", "enter").sees("no mock matches", "✗ mock miss").stillCalls()
}

func TestSavingRepeatsTheLastCall(t *testing.T) {
	t.Parallel()
	d := drive(t, trips(t), 80, 24).open("find_trains").keys("London", "enter").settle().keys("ctrl+u", "half typed")
	d.save("mocks/rail.yaml", "07:01", "07:05").sees(`-       "leaves": "07:01"`, `+       "leaves": "07:05"`,
		"rail.yaml saved: output +1 -1", "half typed")
	d.save("trips.py", "asking", "looking").sees("trips.py saved: logs changed")
	d.save("trouble.py", "Sleep.", "Doze.").sees("no change")

	d.save("trips.py", "-> dict:", "-> dict").sees("SyntaxError", "✗ trips.py:13:", "was ok", "half typed")
	d.save("trips.py", "-> dict\n", "-> dict:\n").sees("✓ ok", "was exception").lacks("✗ trips.py")
}

func TestABrokenYAMLFileIsAResultUntilItIsMended(t *testing.T) {
	t.Parallel()
	d := drive(t, trips(t), 80, 24).open("find_trains").keys("London", "enter").settle()
	d.save("toolkit.yaml", "version:", "versio:").sees("✗ invalid YAML", `toolkit.yaml:3`)
	d.save("toolkit.yaml", "versio:", "version:").sees("✓ ok")
	d.save("mocks/rail.yaml", "status: 200", "status: [").sees("✗ invalid YAML", "mocks/rail.yaml")
	d.save("mocks/rail.yaml", "status: [", "status: 200").sees("✓ ok")

	d.save("trips.py", "origin: str,", "origin: str, day: int,").sees("no longer fits: day is required", "day*")
	d.save("trips.py", "day: int,", "week: int,")
	d.sees("│ the last call no longer fits: week is required", "another error").lacks("day is")
	d.stillCalls()
}

func TestTheLastCallFollowsRenamesAndSurvivesAnAbsence(t *testing.T) {
	t.Parallel()
	d := drive(t, trips(t), 80, 24).open("shout").keys("hello", "enter").settle()
	d.save("trouble.py", "def shout(text: str,", "def yell(text: str,").sees("━ yell ━", "no change")
	d.save("trouble.py", "def yell(text: str,", "def _yell(text: str,").sees("yell is no longer in the toolkit", "Tools")
	d.save("trouble.py", "def _yell(text: str,", "def yell(text: str,").sees("━ yell ━", "no change").lacks("no longer")
	d.save("trouble.py", "text: str,", "words: str,").sees("› words*  hello", "NameError")
	d.save("trouble.py", "words: str, ", "").lacks("hello")
	d.save("trouble.py", "def yell(", "def yell(text: str, ").sees("text*   hello", "✓ ok")
}

func TestAToolThatWritesSourceIsNotRepeatedForEver(t *testing.T) {
	t.Parallel()
	root := trips(t)
	write(t, root, "trouble.py",
		"def scribble() -> str:\n    with open('made.py', 'a') as file:\n        file.write('#')\n    return 'done'\n")
	drive(t, root, 80, 24).open("scribble").keys("enter").sees("made.py changes whenever the tool runs")
}

const realKey = "real-rail-key-0042"

// timetable is the real service, and counts its requests.
func timetable(t *testing.T, root string) *atomic.Int32 {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"trains": ["number %d", %q]}`, requests.Add(1), r.Header.Get("X-Key"))
	}))
	t.Cleanup(server.Close)
	write(t, root, ".env", "RAIL_API_KEY="+realKey+"\nRAIL_API_URL="+server.URL+"\n")
	return &requests
}

func TestLiveCallsAreAskedFor(t *testing.T) {
	t.Parallel()
	root := trips(t)
	requests := timetable(t, root)
	d := drive(t, root, 80, 24).open("find_trains").keys("London", "enter").settle()
	d.keys("ctrl+l", "enter").sees("Still in mock mode", " MOCK ")
	d.keys("ctrl+l", "y").settle().sees(" LIVE ").save("trips.py", "asking", "looking").sees("not repeated")
	if requests.Load() != 0 {
		t.Fatal("a live call was made unasked")
	}
	d.keys("enter").settle().sees("number 1").save("trips.py", "[:1]", "[:2]").sees("from before the last save")
	d.keys("enter").settle().sees("number 2", `"***"`, "holds a secret").lacks(realKey)
	d.keys("shift+right", "shift+right", "shift+right").sees(" LIVE  GET 200 OK")
	d.keys("ctrl+l").save("trips.py", "looking", "asking").sees("mocked GET 200 OK")
	if requests.Load() != 2 {
		t.Fatalf("%d requests", requests.Load())
	}

	d.keys("ctrl+l", "r", "ctrl+u", "York", "enter").settle().sees("RECORDING", "LIVE  GET")
	d.keys("ctrl+l", "enter").settle().sees("mocked GET 200 OK", "number 3")
}

func TestConfigShowsOriginsAndTakesOverrides(t *testing.T) {
	root := trips(t)
	d := drive(t, root, 80, 24).open("find_trains").keys("London", "ctrl+l", "y", "ctrl+o").sees("missing", "default")
	d.keys("esc", "enter").sees("needs config that is not set", "RAIL_API_KEY", "ctrl+o sets a key")
	timetable(t, root)
	d.keys("ctrl+o").sees(".env").lacks(realKey)
	t.Setenv("RAIL_API_KEY", "from-the-shell-77")
	d.keys("ctrl+l", "ctrl+l", "y").sees("environment").lacks("from-the-shell-77")

	d.keys("enter", "typed-secret-99").lacks("typed-secret").keys("enter").sees("1 override").lacks("typed-secret")
	d.save("trips.py", "[:1]", "[1:]").keys("ctrl+l", "down", "enter", "https://other.test", "enter", "esc", "enter")
	d.sees("no mock matches GET https://other.test/trains")
	d.keys("ctrl+y").sees("It holds no secret", `RAIL_API_KEY="$RAIL_API_KEY"`).lacks("typed-secret")
	d.keys("ctrl+o", "x", "up", "x", "esc", "enter").sees("09:31")
	d.open("shout").keys("it was typed-secret-99", "enter").sees("│ it was ***").keys("ctrl+r").sees("text=***")
}

func TestATypedPasswordIsMaskedEverywhere(t *testing.T) {
	t.Parallel()
	root := trips(t)
	write(t, root, "trouble.py", "def log_in(password: str) -> str:\n    print(password)\n    return 'used ' + password\n")
	d := drive(t, root, 200, 60).open("log_in").keys("correct-horse", "enter").sees("used ***")
	d.keys("ctrl+y").sees(`--password="$SECRET_PASSWORD"`).keys("ctrl+s", "enter").sees("Saved").lacks("correct-horse")
	text, _ := os.ReadFile(filepath.Join(root, "tests", "log_in.cases.yaml"))
	if !strings.Contains(string(text), "password: mock-placeholder-password") {
		t.Errorf("the case is:\n%s", text)
	}
}

func TestInputsOutliveTheTesterAndSecretsDoNot(t *testing.T) {
	t.Parallel()
	root := trips(t)
	timetable(t, root)
	d := drive(t, root, 80, 24).open("shout").keys("use "+realKey, "tab", "3", "enter").settle()
	d.open("plan_trip").keys("Rome", "tab", "tab", " ", "tab", "tab", "art, food", "tab", "tab", "hunter2", "enter")
	d.settle().lacks("hunter2").close()

	stored, _ := filepath.Glob(filepath.Join(os.Getenv("TOOLKIT_HOME"), "data", "history", "*.json"))
	var all string
	for _, file := range stored {
		text, _ := os.ReadFile(file)
		all += string(text)
	}
	if !strings.Contains(all, "food") || strings.Contains(all, "hunter2") || strings.Contains(all, realKey) {
		t.Fatalf("stored: %s", all)
	}
	d = drive(t, root, 80, 40).keys("enter").sees("Rome", "[x] true", "art, food")
	d.keys("Oslo", "enter").sees(`"city": "Oslo"`, `"flexible": true`)
	d.keys("ctrl+r").sees("shout times=3 text=***").keys("end", "enter")
	d.sees("Not remembered, as secret or too long: text.", "› text*")
}

func TestSavingACase(t *testing.T) {
	t.Parallel()
	root := trips(t)
	d := drive(t, root, 80, 24).open("find_trains").keys("ctrl+s").sees("Run the tool first")
	d.keys("London", "enter").settle().keys("ctrl+s", "enter").sees(`Saved "London" in tests/find_trains.cases.yaml`)
	d.keys("ctrl+s", "enter").sees("already has a case")
	cases, err := spec.ReadCases(os.DirFS(root))
	if err != nil || len(cases) != 1 || cases[0].Args.Text("origin") != "London" ||
		!strings.Contains(string(cases[0].Expect.Equals), "07:01") {
		t.Fatalf("%+v, %v", cases, err)
	}
}

func TestKeysThatArriveTogether(t *testing.T) {
	t.Parallel()
	d := drive(t, trips(t), 80, 24).keys("/shou", "ctrl+j", "hi?q", "ctrl+j").settle().sees("│ hi?q")
	d.send(tea.KeyMsg{Type: tea.KeyEsc, Alt: true})
	d.sees("Tools").lacks("1 of 6").keys("enter").send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("/"), Alt: true})
	d.keys("nap").sees("1 of 6")
	for _, before := range []string{"f1", "ctrl+l", "ctrl+s"} {
		d.hasQuit = false
		d.keys(before, "ctrl+c").until("the end", func() bool { return d.hasQuit }).keys("esc")
	}
}
