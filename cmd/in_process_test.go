package cmd

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"toolkit/internal/testing/scripts"
)

// invocation is a command to run in the test's own process.
type invocation struct {
	args   []string
	folder string
	// environment is the whole of it, as NAME=VALUE.
	environment []string
	stdin       string
}

func setEnvironment(variables []string) {
	os.Clearenv()
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		_ = os.Setenv(name, value)
	}
}

// run borrows the process's working directory and environment, so no other test may run beside it.
func (in invocation) run(t testing.TB) (code int, stdout, stderr string) {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	streams := t.TempDir()
	open := func(name, text string) *os.File {
		path := filepath.Join(streams, name)
		check(os.WriteFile(path, []byte(text), 0o600))
		file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND, 0)
		check(err)
		return file
	}
	input, output, errorOutput := open("stdin", in.stdin), open("stdout", ""), open("stderr", "")

	previous, err := os.Getwd()
	check(errors.Join(err, os.Chdir(in.folder))) //nolint:usetesting // t.Chdir would last until the test ends.
	defer func() { check(os.Chdir(previous)) }() //nolint:usetesting // See above.
	defer setEnvironment(os.Environ())
	setEnvironment(in.environment)

	code = execute(in.args, input, output, errorOutput)
	printed, outErr := os.ReadFile(output.Name())
	errorsPrinted, errErr := os.ReadFile(errorOutput.Name())
	check(errors.Join(outErr, errErr, input.Close(), output.Close(), errorOutput.Close()))
	return code, string(printed), string(errorsPrinted)
}

// TestCommandScripts checks flags, output and exit codes. In these scripts "toolkit ARGS..." and
// "exits CODE toolkit ARGS..." run in-process, and a last "< FILE" gives standard input.
func TestCommandScripts(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("there are no scripts")
	}
	for _, path := range paths {
		// testscript makes each script a parallel test. With a parent of its own, each runs alone.
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			testscript.Run(t, inProcessParams(t, path))
		})
	}
}

func inProcessParams(t *testing.T, path string) testscript.Params {
	script, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	// testscript cannot list a script's variables, so they are asked for by name.
	names := []string{"PATH", "HOME", "TMPDIR", "TOOLKIT_HOME", "GIT_CONFIG_NOSYSTEM"}
	for _, line := range regexp.MustCompile(`(?m)^env .*`).FindAll(script, -1) {
		for _, assignment := range regexp.MustCompile(` '?(\w+)=`).FindAllSubmatch(line, -1) {
			names = append(names, string(assignment[1]))
		}
	}
	expectExit := func(ts *testscript.TestScript, want string, args []string) {
		in := invocation{args: args, folder: ts.MkAbs(".")}
		if last := len(args) - 1; last > 0 && args[last-1] == "<" {
			in.args, in.stdin = args[:last-1], ts.ReadFile(args[last])
		}
		for _, name := range names {
			if value := ts.Getenv(name); value != "" {
				in.environment = append(in.environment, name+"="+value)
			}
		}
		code, stdout, stderr := in.run(ts.Value("test").(testing.TB))
		_, outErr := ts.Stdout().Write([]byte(stdout))
		_, errErr := ts.Stderr().Write([]byte(stderr))
		ts.Check(errors.Join(outErr, errErr))
		if strconv.Itoa(code) != want {
			ts.Fatalf("exit code %d, want %s", code, want)
		}
	}

	noBinary := filepath.Join(t.TempDir(), "toolkit")
	params := scripts.Params("", noBinary)
	params.Files = []string{path}
	params.Cmds["toolkit"] = func(ts *testscript.TestScript, negated bool, args []string) {
		if negated {
			ts.Fatalf("name the exit code, with exits")
		}
		expectExit(ts, "0", args)
	}
	params.Cmds["exits"] = func(ts *testscript.TestScript, _ bool, args []string) { expectExit(ts, args[0], args[2:]) }
	return params
}
