package testenv

import (
	"bytes"
	"cmp"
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

// NeedModules skips a test unless that Python has the top-level modules.
func NeedModules(t testing.TB, modules ...string) {
	t.Helper()
	const check = "import importlib.util, sys; sys.exit(not all(map(importlib.util.find_spec, sys.argv[1:])))"
	if exec.Command(Python(t), slices.Concat([]string{"-c", check}, modules)...).Run() != nil {
		Skip(t, "this needs the Python packages "+strings.Join(modules, ", "))
	}
}

// FastMCP is the pinned versions of FastMCP and the official SDK.
var FastMCP = []string{"fastmcp==4.2.11", "mcp==2.4.1", "pydantic==2.14.4"}

var environments sync.Map

// PythonWith returns the Python of a cached environment that has the packages, built as "toolkit run" would build it.
func PythonWith(t testing.TB, packages ...string) string {
	t.Helper()
	root := t.TempDir()
	build, _ := environments.LoadOrStore(fmt.Sprint(packages), sync.OnceValues(func() (string, error) {
		for _, name := range []string{"TOOLKIT_PYTHON", "VIRTUAL_ENV", "CONDA_PREFIX"} {
			_ = os.Unsetenv(name) // Each would be chosen in place of a new environment.
		}
		// From 3.13 Python dedents docstrings, which changes what some of the frameworks send.
		runtime := pydeps.Runtime{Packages: packages, Python: ">=3.11,<3.13", Preferred: ">=3.12"}
		needs := pyenv.Framework{Title: "the test", Runtime: runtime}
		var progress bytes.Buffer
		interpreters, err := pyenv.Choose(t.Context(), pyenv.Request{Root: root, Framework: needs}, &progress)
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
