// Package testenv gives tests and benchmarks the real programs that they run, and a clean place to run them in.
package testenv

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// All reports whether TOOLKIT_TEST_ALL is set, as in CI. Then slow tests run too, and a missing package is a failure.
func All() bool { return os.Getenv("TOOLKIT_TEST_ALL") != "" }

// Skip ends a test that lacks something, or fails it if all tests must run.
func Skip(t testing.TB, reason string) {
	t.Helper()
	if All() {
		t.Fatal("TOOLKIT_TEST_ALL is set, but " + reason)
	}
	t.Skip(reason)
}

// Slow skips a test unless all tests must run.
func Slow(t testing.TB) {
	t.Helper()
	if !All() {
		t.Skip("this is slow; set TOOLKIT_TEST_ALL=1 to run it")
	}
}

// userCache is found before any test changes HOME.
var userCache, userCacheErr = os.UserCacheDir()

// Home makes a new folder for TOOLKIT_HOME.
func Home(t testing.TB) string { return shareWorker(t.TempDir()) }

// shareWorker links a TOOLKIT_HOME to the unpacked worker that all tests share, so that Python compiles it only once.
// It cannot go stale, since each version of the worker is in a folder named by a hash of its files.
func shareWorker(toolkitHome string) string {
	shared := filepath.Join(userCache, "toolkit-tests", "worker")
	link := filepath.Join(toolkitHome, "cache", "worker")
	if errors.Join(userCacheErr, os.MkdirAll(shared, 0o700), os.MkdirAll(filepath.Dir(link), 0o700)) == nil {
		_ = os.Symlink(shared, link) // Without the link the test is only slower.
	}
	return toolkitHome
}

// CleanEnvironment returns the variables of a new user who has the binary, Python, git and a Git identity.
func CleanEnvironment(t testing.TB, binary, home string) []string {
	t.Helper()
	path := []string{filepath.Dir(binary), filepath.Dir(Python(t)), os.Getenv("PATH")}
	identity := []byte("[user]\n\tname = Test\n\temail = test@example.test\n")
	err := errors.Join(os.MkdirAll(home, 0o700), os.WriteFile(filepath.Join(home, ".gitconfig"), identity, 0o600))
	if err != nil {
		t.Fatal(err)
	}
	return []string{
		"PATH=" + strings.Join(path, string(os.PathListSeparator)), "HOME=" + home,
		"TOOLKIT_HOME=" + shareWorker(filepath.Join(home, "state")), "GIT_CONFIG_NOSYSTEM=1", "PYTHON=" + Python(t),
		"UV_PYTHON_DOWNLOADS=never", "TOOLKIT_RESIDENT=0",
	}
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
