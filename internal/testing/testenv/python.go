// Package testenv finds the real programs that tests and benchmarks run.
package testenv

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/pyenv"
)

var findPython = sync.OnceValues(func() (string, error) {
	name := cmp.Or(os.Getenv("TOOLKIT_TEST_PYTHON"), "python3")
	// A version manager's shim is slow and depends on the home folder, so ask for the real program.
	out, err := exec.Command(name, "-c", "import sys; print(sys.executable)").Output()
	if err != nil {
		return "", fmt.Errorf("the tests need Python 3.10 or newer as %s: %w", name, err)
	}
	return strings.TrimSpace(string(out)), nil
})

// Python returns the interpreter named by TOOLKIT_TEST_PYTHON, else python3.
func Python(t testing.TB) string {
	t.Helper()
	python, err := findPython()
	if err != nil {
		t.Fatal(err)
	}
	return python
}

// FastMCP pins it, with the official SDK.
var FastMCP = []string{"fastmcp==4.2.11", "mcp==2.4.1", "pydantic==2.14.4"}

var environments sync.Map

// PythonWith builds an environment with some packages as run would, once.
func PythonWith(t testing.TB, packages ...string) string {
	t.Helper()
	root := t.TempDir()
	build, _ := environments.LoadOrStore(fmt.Sprint(packages), sync.OnceValues(func() (string, error) {
		if err := errors.Join(os.Unsetenv("TOOLKIT_PYTHON"), os.Unsetenv("VIRTUAL_ENV"),
			os.Unsetenv("CONDA_PREFIX")); err != nil {
			return "", err
		}
		// From 3.13 Python dedents docstrings, which changes what some of the frameworks send.
		var progress bytes.Buffer
		needs := pyenv.Framework{
			Title: "the test", Runtime: pydeps.Runtime{Packages: packages, Python: ">=3.11,<3.13", Preferred: ">=3.12"},
		}
		interpreters, err := pyenv.Choose(t.Context(), root, "", needs, &progress)
		if err != nil {
			return "", fmt.Errorf("%w\n%s", err, &progress)
		}
		return slices.Collect(interpreters)[0].Path, nil
	}))
	python, err := build.(func() (string, error))()
	if err != nil {
		t.Fatal(err)
	}
	return python
}
