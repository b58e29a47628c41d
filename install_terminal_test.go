//go:build unix

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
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

// installedRoot gives the folder of the only toolkit that is installed.
func installedRoot(t *testing.T, home []string) string {
	var list struct{ Toolkits []struct{ Root string } }
	screen := onTerminal(t, t.TempDir(), home, "list", "--installed", "--format", "json").ends(0)
	if err := json.Unmarshal([]byte(screen), &list); err != nil || len(list.Toolkits) != 1 {
		t.Fatalf("%v in %q", err, screen)
	}
	return list.Toolkits[0].Root
}

func TestTheTesterSavesNothingInAnInstalledFolder(t *testing.T) {
	t.Parallel()
	_, home := installedCounter(t)
	s := onTerminal(t, t.TempDir(), home, "-C", installedRoot(t, home), "tui", "count").answer("Count the calls", "\r")
	s.answer("call number 1", "\x13mine\r").answer("an installed toolkit is replaced", "\x0c")
	s.answer("Go live?", "r").answer("takes no recordings", "\x03").ends(0)
	if screen := onTerminal(t, t.TempDir(), home, "uninstall", "kit").ends(0); strings.Contains(screen, "data") {
		t.Errorf("got %q", screen)
	}
}

func TestAKilledInstallLeavesNothingThatCountsAsData(t *testing.T) {
	t.Parallel()
	folder, home := installedCounter(t)
	release := exec.Command("sh", "-ec", `for n in $(seq 100 299); do seq 20000 > $n.txt; done
		git add -A && git commit -qm third && git tag v3.0.0`)
	release.Dir, release.Env = folder, newUser(t)
	if output, err := release.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	// A kill may fall between two files, so there are several.
	for range 5 {
		first := filepath.Join(installedRoot(t, home), "100.txt")
		install := onTerminal(t, folder, home, "install", ".", "--yes")
		for _, err := os.Stat(first); err != nil; _, err = os.Stat(first) {
			select {
			case <-install.drained:
				if _, err := os.Stat(first); err != nil {
					t.Fatalf("nothing was installed: %q", install.text())
				}
			default:
			}
		}
		_ = install.command.Process.Kill()
		_ = install.command.Wait()
		if screen := onTerminal(t, folder, home, "uninstall", "kit").ends(0); strings.Contains(screen, "data") {
			t.Fatalf("got %q", screen)
		}
		onTerminal(t, folder, home, "install", ".", "--ref", "1.0.0").ends(0)
	}
}
