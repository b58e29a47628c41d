//go:build unix

package main

import (
	"encoding/base64"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/term"

	"toolkit/internal/base/shell"
	"toolkit/internal/testing/testenv"
)

func TestTheTesterCallsRepeatsAndRemembers(t *testing.T) {
	t.Parallel()
	folder, home := copyOf(t, "examples/weather"), []string{"TOOLKIT_HOME=" + testenv.Home(t)}
	s := onTerminal(t, folder, home, "tui").answer("Tools", "\rLondon\r").answer("light rain, 11.2°C", "")
	mocks := filepath.Join(folder, "mocks", "weather.yaml")
	text, _ := os.ReadFile(mocks)
	if err := os.WriteFile(mocks, []byte(strings.Replace(string(text), "light rain", "hail", 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	s.answer("saved: output +1 -1", "\x13hailstorm\r").answer("Saved", "")
	if err := pty.Setsize(s.file, &pty.Winsize{Rows: 60, Cols: 200}); err != nil {
		t.Fatal(err)
	}
	s.answer("WEATHER_API_URL", "\x14").answer("9 passed, 0 failed", "\x03").ends(0)
	onTerminal(t, folder, home, "test", "hailstorm", "--no-faults").ends(0)
	again := onTerminal(t, folder, home, "tui", "weather")
	again.answer("London", "\r").answer("hail, 11.2°C", "\x1b").answer("Tools", "q").ends(0)
}

func TestHoweverTheTesterEndsItCleansUp(t *testing.T) {
	t.Parallel()
	folder := toolFolder(t,
		"import os, time\ndef nap():\n    print('asleep in', os.getpid(), 'now')\n    time.sleep(90)\n")
	for _, end := range []func(*terminal){
		func(s *terminal) { s.answer("", "\x03") },
		func(s *terminal) { s.answer("", "\x0c").answer("Go live?", "\x03") },
		func(s *terminal) { _ = s.command.Process.Signal(syscall.SIGTERM) },
	} {
		fresh, _, err := pty.Open()
		if err != nil {
			t.Fatal(err)
		}
		usual, _ := term.GetState(int(fresh.Fd()))
		s := onTerminal(t, folder, nil, "tui", "tool.py").answer("Tools", "\r\r")
		asleep := regexp.MustCompile(`asleep in (\d+) now`)
		if !testenv.Eventually(func() bool { return asleep.MatchString(s.text()) }) {
			t.Fatalf("got %q", s.text())
		}
		worker, _ := strconv.Atoi(asleep.FindStringSubmatch(s.text())[1])
		end(s)
		if screen := s.ends(130); !strings.Contains(screen, "\x1b[?1049l") || !strings.Contains(screen, "\x1b[?25h") {
			t.Errorf("the screen was not restored: %q", screen)
		}
		if after, _ := term.GetState(int(s.file.Fd())); !reflect.DeepEqual(after, usual) {
			t.Errorf("the terminal was left as %v, not %v", after, usual)
		}
		if !testenv.Eventually(func() bool { return syscall.Kill(worker, 0) != nil }) {
			t.Errorf("process %d lives on", worker)
		}
	}
}

func TestTheCopiedCommandMakesTheSameCall(t *testing.T) {
	t.Parallel()
	folder := toolFolder(t, "def echo(text: str, live: bool = False, tags: list[str] | None = None, format: str = ''):\n"+
		"    return [text, live, tags, format]\n")
	paste := func(text string) string { return "\x1b[200~" + text + "\x1b[201~" }
	for keys, want := range map[string]string{
		paste(`it's "$HOME" ` + "`id`; 北京 \\ !x"): `["it's \"$HOME\" ` + "`id`" + `; 北京 \\ !x",false,null,""]`,
		paste("two\r\tlines\u202e"):               `["two\n\tlines\u202e",false,null,""]`,
		"-C\t \ta b, --live":                      `["-C",true,["a b","--live"],""]`,
		"\x18\t\t\x18\x18\tjson":                  `["",false,null,"json"]`,
	} {
		s := onTerminal(t, folder, nil, "tui", "tool.py").answer("Tools", "\r"+keys+"\x19")
		clipboard := regexp.MustCompile(`\x1b]52;c;([\w+/=]+)\a`)
		if !testenv.Eventually(func() bool { return clipboard.MatchString(s.text()) }) {
			t.Fatalf("nothing was copied: %q", s.text())
		}
		line, _ := base64.StdEncoding.DecodeString(clipboard.FindStringSubmatch(s.text())[1])
		s.answer("", "\x03").ends(0)
		shell := exec.Command("sh", "-c", string(line))
		shell.Dir, shell.Env = folder, newUser(t)
		out, err := shell.Output()
		var got, wanted any
		_, _ = json.Unmarshal(out, &got), json.Unmarshal([]byte(want), &wanted)
		if err != nil || wanted == nil || !reflect.DeepEqual(got, wanted) {
			t.Errorf("%s\ngave %s (%v), want %s", line, out, err, want)
		}
	}
}

func TestTheTesterSaysWhyItCannotOpen(t *testing.T) {
	t.Parallel()
	piped := exec.Command(testenv.Binary(t), "-C", "examples/weather", "tui")
	out, _ := piped.CombinedOutput()
	if piped.ProcessState.ExitCode() != 2 || !strings.Contains(string(out), "toolkit -C examples/weather run TOOL") {
		t.Errorf("exit code %d: %s", piped.ProcessState.ExitCode(), out)
	}
	for want, s := range map[string]*terminal{
		"no tools found":       onTerminal(t, t.TempDir(), nil, "tui"),
		"did you mean weather": onTerminal(t, "examples/weather", nil, "tui", "wether"),
	} {
		if screen := s.ends(2); !strings.Contains(screen, want) {
			t.Errorf("got %q", screen)
		}
	}
}

func TestTheTesterCallsAnMCPServer(t *testing.T) {
	t.Parallel()
	s := onTerminal(t, copyOf(t, "examples/weather"), []string{"TOOLKIT_HOME=" + testenv.Home(t)}, "tui", "--mcp",
		shell.Quote(testenv.Binary(t))+" serve")
	s.answer("LIVE", "\rLondon\r").answer("light rain, 11.2°C", "\x0c").answer("need a toolkit's source", "\x03").ends(0)
}
