package scripts

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"

	"github.com/rogpeppe/go-internal/testscript"

	"toolkit/internal/testing/testenv"
)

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

// await PATTERN [TEXT] waits for a background program to write a file, or that text in it.
func awaitFile(ts *testscript.TestScript, _ bool, args []string) {
	written := func() bool {
		paths, _ := filepath.Glob(ts.MkAbs(args[0]))
		if len(paths) == 0 {
			return false
		}
		text := ts.ReadFile(paths[0])
		return text != "" && strings.Contains(text, strings.Join(args[1:], " "))
	}
	if !testenv.Eventually(written) {
		ts.Fatalf("%s was never written", strings.Join(args, ": "))
	}
}

// gone FILE demands that the processes whose ids the file lists have ended.
func gone(ts *testscript.TestScript, _ bool, args []string) {
	ids := strings.Fields(ts.ReadFile(args[0]))
	if len(ids) == 0 {
		ts.Fatalf("%s lists no process", args[0])
	}
	for _, id := range ids {
		ended := func() bool {
			stat, err := os.ReadFile("/proc/" + id + "/stat")
			return err != nil || bytes.Contains(stat, []byte(") Z "))
		}
		if !testenv.Eventually(ended) {
			ts.Fatalf("process %s is still running", id)
		}
	}
}

// StartServing starts a command that serves HTTP, and returns the first loopback address on its standard error.
func StartServing(command *exec.Cmd) (address string, stop func(), err error) {
	pipe, err := command.StderrPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return "", nil, err
	}
	stop = func() {
		if command.Process.Signal(syscall.SIGTERM) != nil {
			_ = command.Process.Kill()
		}
		_ = command.Wait() // How it ends is not the test's concern.
	}
	var stderr strings.Builder
	loopback := regexp.MustCompile(`http://127\.0\.0\.1:[1-9]\d*`)
	for lines := bufio.NewScanner(io.TeeReader(pipe, &stderr)); lines.Scan(); {
		if address = loopback.FindString(lines.Text()); address != "" {
			go func() { _, _ = io.Copy(io.Discard, pipe) }()
			return address, stop, nil
		}
	}
	stop()
	return "", nil, fmt.Errorf("%v gave no address:\n%s", command.Args, &stderr)
}

// listening NAME PROGRAM ARGS... runs such a command until the script ends, with its address in $NAME.
func listening(ts *testscript.TestScript, _ bool, args []string) {
	program := args[1]
	if program == "toolkit" {
		program = filepath.Join(filepath.SplitList(ts.Getenv("PATH"))[0], program)
	}
	command := exec.Command(program, args[2:]...)
	command.Dir = ts.MkAbs(".")
	passed := []string{"PATH", "HOME", "TOOLKIT_HOME", "TOOLKIT_PYTHON", "TOOLKIT_TOKEN", "FASTMCP_CHECK_FOR_UPDATES"}
	for _, name := range passed {
		if value := ts.Getenv(name); value != "" {
			command.Env = append(command.Env, name+"="+value)
		}
	}
	address, stop, err := StartServing(command)
	ts.Check(err)
	ts.Defer(stop)
	ts.Setenv(args[0], address)
}
