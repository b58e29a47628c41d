//go:build unix

package main

import (
	"os/exec"
	"strings"
	"testing"

	"toolkit/internal/testing/testenv"
)

const counter = `def count(%s) -> str:
    """Count the calls so far."""
    with open("calls", "a") as file:
        return f"call number {file.tell() + file.write('x')}"
`

// installedCounter gives a repository whose 1.0.0 is installed and whose 2.0.0 breaks it, and where it is installed.
func installedCounter(t *testing.T) (folder string, home []string) {
	folder, home = toolFolder(t, strings.Replace(counter, "%s", "", 1)), []string{"TOOLKIT_HOME=" + t.TempDir()}
	release := exec.Command("sh", "-ec", `printf 'format: 1\nname: kit\ntools: [tool.py]\n' > toolkit.yaml
		git init -q && git add -A && git commit -qm first && git tag v1.0.0
		printf %s "$1" > tool.py && git commit -qam second && git tag v2.0.0
		"$2" install . --ref 1.0.0`, "sh", strings.Replace(counter, "%s", "step: int", 1), testenv.Binary(t))
	release.Dir, release.Env = folder, append(newUser(t), home...)
	if output, err := release.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return folder, home
}

func TestCrossingAMajorVersionAsks(t *testing.T) {
	t.Parallel()
	folder, home := installedCounter(t)
	screen := onTerminal(t, folder, home, "install", ".").answer("Install kit 2.0.0?", "n").ends(1)
	if !strings.Contains(screen, "kit stays at 1.0.0") {
		t.Errorf("got %q", screen)
	}
	screen = onTerminal(t, folder, home, "update").answer("Install kit 2.0.0?", "y").ends(0)
	if !strings.Contains(screen, "Updated kit from 1.0.0 to 2.0.0") {
		t.Errorf("got %q", screen)
	}
}

func TestTheTesterKeepsMockedCallsFromInstalledData(t *testing.T) {
	t.Parallel()
	_, home := installedCounter(t)
	folder := t.TempDir()
	for range 3 {
		onTerminal(t, folder, home, "run", "--live", "kit/count").ends(0)
	}
	s := onTerminal(t, folder, home, "tui", "--live", "kit/count").answer("Count the calls", "\x0c")
	s.answer("", "\r").answer("call number 1", "\x0c").answer("Go live?", "y\r").answer("call number 4", "\x03").ends(0)
}
