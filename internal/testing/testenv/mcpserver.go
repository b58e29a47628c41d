package testenv

import (
	"bufio"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"

	"github.com/rogpeppe/go-internal/testscript"
)

// StartServing starts a command that serves HTTP, and returns the first address on loopback that it writes to standard
// error.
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
	var said strings.Builder
	for lines := bufio.NewScanner(io.TeeReader(pipe, &said)); lines.Scan(); {
		if address = regexp.MustCompile(`http://127\.0\.0\.1:[1-9]\d*`).FindString(lines.Text()); address != "" {
			go func() { _, _ = io.Copy(io.Discard, pipe) }()
			return address, stop, nil
		}
	}
	stop()
	return "", nil, fmt.Errorf("%v gave no address:\n%s", command.Args, &said)
}

// listening NAME PROGRAM ARGS... starts such a command until the script ends, and puts its address in the variable
// NAME.
func listening(ts *testscript.TestScript, _ bool, args []string) {
	program := args[1]
	if program == "toolkit" {
		program = filepath.Join(filepath.SplitList(ts.Getenv("PATH"))[0], program)
	}
	command := exec.Command(program, args[2:]...)
	command.Dir = ts.MkAbs(".")
	for _, name := range []string{
		"PATH", "HOME", "TOOLKIT_HOME", "TOOLKIT_PYTHON", "TOOLKIT_TOKEN", "FASTMCP_CHECK_FOR_UPDATES",
	} {
		if value := ts.Getenv(name); value != "" {
			command.Env = append(command.Env, name+"="+value)
		}
	}
	address, stop, err := StartServing(command)
	ts.Check(err)
	ts.Defer(stop)
	ts.Setenv(args[0], address)
}
