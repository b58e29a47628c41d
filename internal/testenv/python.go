// Package testenv finds the real programs that tests and benchmarks run.
package testenv

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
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
