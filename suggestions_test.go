//go:build unix

package main

import (
	"cmp"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"toolkit/internal/testing/testenv"
)

// user types commands in a shell, in a folder that holds the toolkit "my kit".
type user struct {
	*testing.T
	folder      string
	environment []string
}

func (u user) run(command string) (output string, ok bool) {
	shell := exec.Command("sh", "-c", command)
	shell.Dir, shell.Env = u.folder, u.environment
	printed, err := shell.CombinedOutput()
	return string(printed), err == nil
}

func (u user) write(file, text string) {
	if !filepath.IsAbs(file) {
		file = filepath.Join(u.folder, file)
	}
	if err := cmp.Or(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text), 0o600)); err != nil {
		u.Fatal(err)
	}
}

func (u user) find(pattern, output string) []string {
	u.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(output)
	if match == nil {
		u.Fatalf("there is no suggestion like %s in:\n%s", pattern, output)
	}
	return match
}

// A paste takes a suggestion from a command's output, and gives the command that must now succeed.
type paste func(u user, command, output string) string

func addFlags(u user, command, output string) string {
	return command + strings.TrimRight(u.find(`( --(set|allow-host) ('[^']*'|\S+))+`, output)[0], ",.")
}

func typeCommand(u user, _, output string) string {
	return u.find(`(?ms)(?:error:|FAIL).*(?:^  |: )(toolkit [^\n]*)$`, output)[1]
}

func typeCommandFirst(u user, command, output string) string {
	return typeCommand(u, command, output) + " && " + command
}

func createFile(u user, command, output string) string {
	match := u.find(`[Ss]tart (.*) with:\n((?:  .*\n)+)`, output)
	u.write(match[1], match[2])
	return command
}

func editFile(u user, command, output string) string {
	match := u.find(`(?s)\nIn (.*?), (?:after line (\d+), add|replace lines? (\d+)(?: to (\d+))? with):\n(.*)`, output)
	file := match[1]
	if !filepath.IsAbs(file) {
		file = filepath.Join(u.folder, file)
	}
	text, err := os.ReadFile(file)
	if err != nil {
		u.Fatal(err)
	}
	from, _ := strconv.Atoi(cmp.Or(match[2], match[3]))
	to, _ := strconv.Atoi(cmp.Or(match[4], match[3], match[2]))
	if match[2] == "" {
		from--
	}
	u.write(file, strings.Join(slices.Replace(strings.SplitAfter(string(text), "\n"), from, to, match[5]), ""))
	return command
}

const suggestionTools = `
import os, socket, urllib.request

def indexes(): return os.environ["YEK DDO"[::-1]]
def looks_up(): return os.getenv("SHOP").upper() + os.getenv("AISLE", "")
def needs_both(): return os.environ["A_KEY"] + os.environ["B_KEY"]
def fetches(url: str): return urllib.request.urlopen(url).status
def connects(port: int): socket.create_connection(("127.0.0.1", port)).close()
def connects_by_file(): socket.socket(socket.AF_UNIX).connect("s")

class Shop:
    def __init__(self, name, on): self.name = name
    def opens(self): return self.name
`

// Each command fails, and works once the suggestion in its output has been pasted. All run in the toolkit's folder and,
// with -C, outside it.
func TestSuggestionsWorkWhenPasted(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(server.Close)
	port := strconv.Itoa(server.Listener.Addr().(*net.TCPAddr).Port)
	const header = "-- toolkit.yaml --\nformat: 1\nname: shop\n"
	for name, test := range map[string]struct {
		files, command string
		paste          paste
	}{
		"an unset key":       {"", "run t.py:indexes", addFlags},
		"a lookup in vain":   {"", "run t.py:looks_up", addFlags},
		"keys for live mode": {"", "run t.py:needs_both --live", addFlags},
		"a socket":           {"", "run t.py:connects --port " + port, addFlags},
		"a socket's file":    {"", "run t.py:connects_by_file", addFlags},
		"a local server":     {"", "run t.py:fetches --url " + server.URL, addFlags},
		"the first mock":     {"", "run t.py:fetches --url 'https://a.test/x%20y/a&b,c?q=1'", createFile},
		"a further mock": {
			"-- mocks/api.yaml --\n[{request: {url: 'https://b.test'}, response: {}}]",
			"run t.py:fetches --url https://a.test", createFile,
		},
		"init with no manifest": {"", "run t.py:Shop.opens", createFile},
		"init with no tools":    {header, "run t.py:Shop.opens", editFile},
		"init in a flow list":   {header + "tools: [t.py]  # all\nconfig: {}", "run t.py:Shop.opens", editFile},
		"init in a block list":  {header + "tools:\n- t.py:Shop.opens\n- t.py\nconfig: {}", "run opens", editFile},
		"init that lacks one":   {header + "tools:\n  - use: t.py:Shop.opens\n    init: {name: a}", "run opens", editFile},
		"a function to adopt": {
			"-- u.py --\ndef find(city: str):\n  'Find a city.'\n  return city", "list", typeCommandFirst,
		},
		"a tool's help":        {"", "run t.py:fetches", typeCommand},
		"a listed tool's help": {header + "tools: [t.py]", "run fetches", typeCommand},
		"the list of tools":    {header + "tools: [t.py]", "run", typeCommand},
		"an update of the result": {
			header + "tools: [t.py]\n-- tests/a.cases.yaml --\n" +
				"- {name: a, tool: looks_up, config: {SHOP: a}, expect: {equals: b}}",
			"test --no-faults", typeCommandFirst,
		},
	} {
		for place, program := range map[string]string{"my kit": "toolkit ", ".": "toolkit -C 'my kit' "} {
			t.Run(name+" from "+place, func(t *testing.T) {
				t.Parallel()
				// A socket's path must be short, and the test's own folder is named after it.
				work, err := os.MkdirTemp("", "") //nolint:usetesting // See above.
				if err != nil {
					t.Fatal(err)
				}
				defer os.RemoveAll(work)
				u := user{t, filepath.Join(work, place), testenv.CleanEnvironment(t, testenv.Binary(t), t.TempDir())}
				for _, file := range txtar.Parse([]byte("-- t.py --" + suggestionTools + test.files)).Files {
					u.write(filepath.Join(work, "my kit", file.Name), string(file.Data))
				}
				listener, err := net.Listen("unix", filepath.Join(work, "my kit", "s"))
				if err != nil {
					t.Fatal(err)
				}
				defer func() { _ = listener.Close() }()

				output, ok := u.run(program + test.command)
				if ok {
					t.Fatalf("it did not fail:\n%s", output)
				}
				next := test.paste(u, program+test.command, output)
				if again, ok := u.run(next); !ok {
					t.Errorf("after this:\n%s\n%s gave:\n%s", output, next, again)
				}
			})
		}
	}
}
