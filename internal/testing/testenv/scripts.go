package testenv

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// CleanEnvironment is a user with an empty home, our binary, Python, git and a Git identity.
func CleanEnvironment(t testing.TB, binary, home string) []string {
	path := []string{filepath.Dir(binary), filepath.Dir(Python(t)), os.Getenv("PATH")}
	identity := "[user]\n\tname = Test\n\temail = test@example.test\n"
	err := errors.Join(os.MkdirAll(home, 0o700), os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(identity), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	return []string{
		"PATH=" + strings.Join(path, string(os.PathListSeparator)), "HOME=" + home,
		"TOOLKIT_HOME=" + filepath.Join(home, "state"), "GIT_CONFIG_NOSYSTEM=1", "PYTHON=" + Python(t),
	}
}

// RunScripts runs the txtar scripts in a folder against the binary, with further variables as NAME=VALUE.
func RunScripts(t *testing.T, folder, binary string, variables ...string) {
	testscript.Run(t, testscript.Params{
		Dir:                 folder,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Vars = slices.Concat(env.Vars, CleanEnvironment(t, binary, filepath.Join(env.WorkDir, ".home")), variables)
			return nil
		},
		Condition: func(condition string) (bool, error) {
			if modules, ok := strings.CutPrefix(condition, "import:"); ok {
				return exec.Command(Python(t), "-c", "import "+modules).Run() == nil, nil
			}
			return false, fmt.Errorf("unknown condition %q", condition)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "json": jsonField, "serve": serve, "service": service, "await": awaitFile, "gone": gone,
			"only":      onlyPrograms,
			"gitserver": gitServer, "put": put, "swap": swap, "listening": listening, "model": model,
		},
	})
}

// exits CODE PROGRAM ARGS... runs a program and demands that exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		code = exit.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// json PATH WANT compares a field of standard output, which must be one JSON document. A list also has a "length".
func jsonField(ts *testscript.TestScript, _ bool, args []string) {
	decode := func(text string) (value any) {
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		ts.Check(decoder.Decode(&value))
		if decoder.More() {
			ts.Fatalf("more than one JSON document")
		}
		return value
	}
	value := decode(ts.ReadFile("stdout"))
	for step := range strings.SplitSeq(args[0], ".") {
		list, _ := value.([]any)
		object, _ := value.(map[string]any)
		index, err := strconv.Atoi(step)
		switch field, present := object[step]; {
		case present:
			value = field
		case list != nil && step == "length":
			value = len(list)
		case err == nil && index < len(list):
			value = list[index]
		default:
			ts.Fatalf("there is no %s in %s", step, args[0])
		}
	}
	got, _ := json.Marshal(value)
	if want, _ := json.Marshal(decode(args[1])); !bytes.Equal(got, want) {
		ts.Fatalf("%s is %s, want %s", args[0], got, want)
	}
}

// serve starts a loopback server at $SERVER. /weather is a weather service; other paths echo their query.
func serve(ts *testscript.TestScript, _ bool, _ []string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		switch status, err := strconv.Atoi(query.Get("q")); {
		case r.URL.Path != "/weather":
			fmt.Fprint(w, "real:", r.URL.RawQuery)
		case query.Get("appid") != "real-key-12345":
			w.WriteHeader(http.StatusUnauthorized)
		case err == nil:
			w.WriteHeader(status)
		default:
			fmt.Fprintf(w, `{"name": %q, "sys": {"country": "FR"}, "weather": [{"description": "sun"}],
				"main": {"temp": 20, "feels_like": 19, "humidity": 40}, "wind": {"speed": 2}}`, query.Get("q"))
		}
	}))
	ts.Defer(server.Close)
	ts.Setenv("SERVER", server.Listener.Addr().String())
}

// Eventually waits for a condition, and reports whether it came to hold.
func Eventually(holds func() bool) bool {
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if holds() {
			return true
		}
	}
	return false
}

// await PATTERN waits for a background program to write a file.
func awaitFile(ts *testscript.TestScript, _ bool, args []string) {
	if !Eventually(func() bool {
		paths, _ := filepath.Glob(ts.MkAbs(args[0]))
		return len(paths) > 0 && ts.ReadFile(paths[0]) != ""
	}) {
		ts.Fatalf("%s was never written", args[0])
	}
}

// gone FILE demands that the processes whose ids the file lists have ended.
func gone(ts *testscript.TestScript, _ bool, args []string) {
	ids := strings.Fields(ts.ReadFile(args[0]))
	if len(ids) == 0 {
		ts.Fatalf("%s lists no process", args[0])
	}
	for _, id := range ids {
		if !Eventually(func() bool {
			stat, err := os.ReadFile("/proc/" + id + "/stat")
			return err != nil || bytes.Contains(stat, []byte(") Z "))
		}) {
			ts.Fatalf("process %s is still running", id)
		}
	}
}

// only PROGRAM... leaves nothing on PATH but toolkit and those programs.
func onlyPrograms(ts *testscript.TestScript, _ bool, names []string) {
	folder, err := os.MkdirTemp(ts.Getenv("HOME"), "bin")
	ts.Check(err)
	for _, name := range names {
		target := ts.Getenv("PYTHON")
		if name != "python3" {
			target, err = exec.LookPath(name)
			ts.Check(err)
		}
		ts.Check(os.Symlink(target, filepath.Join(folder, name)))
	}
	ts.Setenv("PATH", filepath.SplitList(ts.Getenv("PATH"))[0]+string(os.PathListSeparator)+folder)
}

// put FILE WORD... writes one line.
func put(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Join(args[1:], " ")+"\n"), 0o600))
}

// swap FILE OLD NEW edits a file, which must hold the old text.
func swap(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s lacks %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, args[1], args[2])), 0o600))
}
