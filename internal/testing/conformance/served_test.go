//go:build conformance

package conformance

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"toolkit/internal/testing/scripts"
	"toolkit/internal/testing/testenv"
)

// passedChecks runs the official suite against a server, and names each check that passed.
func passedChecks(t *testing.T, server *exec.Cmd) map[string]bool {
	server.Dir = filepath.Join("testdata", "whole_server")
	server.Env = append(testenv.CleanEnvironment(t, testenv.Binary(t), t.TempDir()),
		"FASTMCP_CHECK_FOR_UPDATES=off", "PYTHONDONTWRITEBYTECODE=1")
	address, stop, err := scripts.StartServing(server)
	if err != nil {
		t.Fatal(err)
	}
	defer stop()
	results := t.TempDir()
	// It exits 1 if any check fails, as some do that the server has nothing for.
	out, _ := exec.Command("conformance", "server", "--url", address+"/mcp", "--suite", "all", "-o", results).Output()
	runs, _ := os.ReadDir(results)
	if len(runs) == 0 {
		t.Fatalf("the suite gave no results:\n%s", out)
	}
	passed, date := map[string]bool{}, regexp.MustCompile(`-\d{4}-\d\d-\d\dT.*`)
	for _, run := range runs {
		for _, check := range readJSON[[]struct{ ID, Status string }](t, results, run.Name(), "checks.json") {
			if check.Status == "SUCCESS" {
				passed[date.ReplaceAllString(run.Name(), "")+": "+check.ID] = true
			}
		}
	}
	return passed
}

func TestWhatAServerPassesItPassesThroughServe(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("conformance"); err != nil {
		testenv.Skip(t, "this needs the program conformance, from @modelcontextprotocol/conformance on npm")
	}
	python := pythonFor(t, "mcp")
	direct := passedChecks(t, exec.Command(python, "server.py", "http"))
	through := passedChecks(t, exec.Command(testenv.Binary(t), "serve", "--http", "0", "--python", python))
	t.Logf("%d checks pass directly, and %d through serve", len(direct), len(through))
	if len(direct) < 35 {
		t.Errorf("the server passes too few checks to show much: %v", direct)
	}
	for check := range direct {
		if !through[check] {
			t.Errorf("%s passes only without serve", check)
		}
	}
}
