//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"

	"toolkit/internal/testing/testenv"
)

// terminal is toolkit running on a real pseudo-terminal that answers no queries.
type terminal struct {
	t       *testing.T
	command *exec.Cmd
	file    *os.File
	drained chan struct{}
	mutex   sync.Mutex
	screen  strings.Builder
}

func (s *terminal) Write(text []byte) (int, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.screen.Write(text)
}

func (s *terminal) text() string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.screen.String()
}

func onTerminal(t *testing.T, folder string, variables []string, args ...string) *terminal {
	t.Helper()
	s := &terminal{t: t, command: exec.Command(testenv.Binary(t), args...), drained: make(chan struct{})}
	s.command.Dir = folder
	s.command.Env = append(append(newUser(t), "TERM=xterm-256color"), variables...)
	var err error
	if s.file, err = pty.StartWithSize(s.command, &pty.Winsize{Rows: 40, Cols: 100}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.command.Process.Kill(); _ = s.file.Close() })
	go func() {
		_, _ = io.Copy(s, s.file)
		close(s.drained)
	}()
	return s
}

// answer types keys once the text is on the screen.
func (s *terminal) answer(prompt, keys string) *terminal {
	s.t.Helper()
	if !testenv.Eventually(func() bool { return strings.Contains(s.text(), prompt) }) {
		s.t.Fatalf("never saw %q in %q", prompt, s.text())
	}
	s.mutex.Lock()
	s.screen.Reset()
	s.mutex.Unlock()
	if _, err := s.file.WriteString(keys); err != nil {
		s.t.Fatal(err)
	}
	return s
}

func (s *terminal) ends(code int) string {
	s.t.Helper()
	stuck := time.AfterFunc(time.Minute, func() { _ = s.command.Process.Kill() })
	defer stuck.Stop()
	_ = s.command.Wait()
	<-s.drained
	if got := s.command.ProcessState.ExitCode(); got != code {
		s.t.Fatalf("exit code %d, want %d: %q", got, code, s.text())
	}
	return s.text()
}

func TestCommandsDoNotQueryTheTerminal(t *testing.T) {
	t.Parallel()
	if screen := onTerminal(t, ".", nil, "--version").ends(0); strings.Contains(screen, "\x1b") {
		t.Errorf("wrote an escape sequence: %q", screen)
	}
}

func TestToolsSeeTheRealTERM(t *testing.T) {
	t.Parallel()
	folder := toolFolder(t, "import os\ndef show_term():\n    return 'term=' + os.environ['TERM']\n")
	screen := onTerminal(t, folder, nil, "run", "--live", "tool.py").ends(0)
	if !strings.Contains(screen, "term=xterm-256color") {
		t.Errorf("got %q", screen)
	}
}

func toolFolder(t *testing.T, source string) string {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "tool.py"), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	return folder
}

func TestColourAndControlCharacters(t *testing.T) {
	t.Parallel()
	folder := toolFolder(t, "def shout():\n    print('\\x1b[2J')\n    return '\\x1b]0;title\\x07'\n")
	if screen := onTerminal(t, folder, nil, "lint", "tool.py").ends(1); !strings.Contains(screen, "\x1b[1;31merror") {
		t.Errorf("no colour in %q", screen)
	}
	screen := onTerminal(t, folder, []string{"NO_COLOR=1"}, "run", "tool.py").ends(0)
	if strings.ContainsAny(screen, "\x1b\x07") || !strings.Contains(screen, `\u001b]0;title\u0007`) {
		t.Errorf("not escaped: %q", screen)
	}
}

func TestFormsAskAndPublishConfirms(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	onTerminal(t, folder, nil, "new").answer("What is the toolkit called?", "\x03").ends(130)
	if entries, _ := os.ReadDir(folder); len(entries) > 0 {
		t.Fatalf("an aborted form left %v", entries)
	}

	const answers = "news\rHeadlines: all of them\r\x1b[B\x1b[B\r\r"
	onTerminal(t, folder, nil, "new").answer("What is the toolkit called?", answers).ends(0)
	folder = filepath.Join(folder, "news")
	manifest, _ := os.ReadFile(filepath.Join(folder, "toolkit.yaml"))
	if !strings.Contains(string(manifest), "description: \"Headlines: all of them\"\nframework: crewai") {
		t.Fatalf("manifest:\n%s", manifest)
	}

	tag := filepath.Join(folder, ".git", "refs", "tags", "v0.1.0")
	onTerminal(t, folder, nil, "publish", "--no-push", "--skip=tests").answer("Publish v0.1.0?", "n").ends(1)
	if _, err := os.Stat(tag); err == nil {
		t.Fatal("tagged after a no")
	}
	waiting := onTerminal(t, folder, nil, "publish", "--no-push", "--skip=tests").answer("Publish v0.1.0?", "")
	commit := exec.Command("git", "commit", "--allow-empty", "-m", "while it asks")
	commit.Dir, commit.Env = folder, newUser(t)
	if err := commit.Run(); err != nil {
		t.Fatal(err)
	}
	if screen := waiting.answer("", "y").ends(1); !strings.Contains(screen, "HEAD has moved") {
		t.Fatalf("got %q", screen)
	}
	onTerminal(t, folder, nil, "publish", "--no-push", "--skip=tests").answer("Publish v0.1.0?", "y").ends(0)
	if _, err := os.Stat(tag); err != nil {
		t.Fatal(err)
	}

	onTerminal(t, folder, nil, "add").answer("What is the tool called?", "top stories\rcount:int=5\r").ends(0)
	source, _ := os.ReadFile(filepath.Join(folder, "src", "news", "top_stories_tool.py"))
	if !strings.Contains(string(source), "def _run(self, count: int = 5)") {
		t.Errorf("tool:\n%s", source)
	}
}

func TestNewOffersTheFrameworks(t *testing.T) {
	t.Parallel()
	const question = "Which framework is it for?"
	folder := t.TempDir()
	start := func(name string, variables ...string) *terminal {
		return onTerminal(t, folder, variables, "new", name, "--no-git")
	}
	start("cancelled").answer(question, "\x1b").ends(130)
	start("interrupted").answer(question, "crew\x03").ends(130)
	if entries, _ := os.ReadDir(folder); len(entries) > 0 {
		t.Fatalf("a cancelled list left %v", entries)
	}

	start("usual").answer(question, "\r").ends(0)
	start("searched").answer(question, "django\r").answer("Nothing matches", "\x15LangGraph\r").ends(0)
	start("moved").answer(question, "\x1b[B\x1b[B").answer("> crewai", "\r").ends(0)
	start("in-ci", "CI=true").ends(0)
	start("dumb", "TERM=dumb").ends(0)
	onTerminal(t, folder, nil, "new", "flagged", "--no-git", "--framework", "python").ends(0)
	for name, want := range map[string]string{
		"usual": "python", "searched": "langchain", "moved": "crewai", "in-ci": "python", "dumb": "python",
	} {
		manifest, _ := os.ReadFile(filepath.Join(folder, name, "toolkit.yaml"))
		if !strings.Contains(string(manifest), "framework: "+want) {
			t.Errorf("%s is not for %s:\n%s", name, want, manifest)
		}
	}

	for _, refused := range []string{"usual", "%%"} {
		if screen := start(refused).ends(2); strings.Contains(screen, question) {
			t.Errorf("asked before it refused %s: %q", refused, screen)
		}
	}
}

func TestTheListOfFrameworksHonoursNoColor(t *testing.T) {
	t.Parallel()
	s := onTerminal(t, t.TempDir(), []string{"NO_COLOR=1"}, "new", "plain")
	testenv.Eventually(func() bool { return strings.Contains(s.text(), "cancel") })
	colour := regexp.MustCompile(`\x1b\[(\d+;)*[349]\d[;m]`)
	if screen := s.text(); !strings.Contains(screen, "> python") || colour.MatchString(screen) {
		t.Errorf("got %q", screen)
	}
}

func TestCtrlCEndsARun(t *testing.T) {
	t.Parallel()
	folder := toolFolder(t, "import time\ndef nap():\n    print('asleep')\n    time.sleep(90)\n")
	onTerminal(t, folder, nil, "run", "tool.py").answer("asleep", "\x03").ends(130)
}

func TestALiveTestAsksBeforeItWrites(t *testing.T) {
	t.Parallel()
	folder, python := startHelpdesk(t), []string{"TOOLKIT_PYTHON=" + testenv.Python(t)}
	isThere := func() bool {
		_, code := inFolder(t, folder, "run", "--live", "get_ticket", "--ticket-id", "3")
		return code == 0
	}
	s := onTerminal(t, folder, python, "test", "--live", "--no-faults", "spam")
	if !testenv.Eventually(func() bool { return strings.Contains(s.text(), "DELETE https://desk.test/api/tickets/3") }) {
		t.Fatalf("the request is not listed in %q", s.text())
	}
	if out := s.answer("Send them?", "n").ends(1); !strings.Contains(out, "nothing was sent") || !isThere() {
		t.Errorf("it was sent after a no: %q", out)
	}
	onTerminal(t, folder, python, "test", "--live", "--no-faults", "first page").ends(0)
	onTerminal(t, folder, python, "test", "--live", "--no-faults", "spam").answer("Send them?", "y").ends(0)
	if isThere() {
		t.Error("it was not sent after a yes")
	}
}
