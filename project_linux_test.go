package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"toolkit/internal/testing/testenv"
	"toolkit/runner"
)

// project is a toolkit of a new user's, for the tests of the kernel's guard and of resident workers.
type project struct {
	t          *testing.T
	root, home string
	// prefix comes before the binary in each command, as nsenter does.
	prefix, environment []string
}

func newProject(t *testing.T, manifest string, files map[string]string) *project {
	t.Helper()
	if _, err := new(runner.Session).KernelGuard(); err != nil {
		testenv.Skip(t, "this needs the kernel's guard: "+err.Error())
	}
	folder := t.TempDir()
	p := &project{t: t, root: filepath.Join(folder, "kit"), home: filepath.Join(folder, "home")}
	p.environment = append(testenv.CleanEnvironment(t, testenv.Binary(t), p.home), "TOOLKIT_PYTHON="+testenv.Python(t))
	p.write("toolkit.yaml", "format: 1\nname: kit\n"+manifest)
	for name, text := range files {
		p.write(name, text)
	}
	return p
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// write takes a path from the toolkit's folder, and returns the whole of it.
func (p *project) write(name, text string) string {
	p.t.Helper()
	path := filepath.Join(p.root, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		p.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		p.t.Fatal(err)
	}
	return path
}

// with gives the same project with further variables.
func (p *project) with(variables ...string) *project {
	changed := *p
	changed.environment = slices.Concat(p.environment, variables)
	return &changed
}

func (p *project) command(words ...string) *exec.Cmd {
	words = slices.Concat(p.prefix, []string{testenv.Binary(p.t), "-C", p.root}, words)
	command := exec.Command(words[0], words[1:]...)
	command.Env = p.environment
	return command
}

// output gives all that a command prints, however it ends.
func (p *project) output(words ...string) string {
	out, _ := p.command(words...).CombinedOutput()
	return string(out)
}

func (p *project) decode(document any, words ...string) {
	p.t.Helper()
	var stderr bytes.Buffer
	command := p.command(slices.Concat(words[:1], []string{"--format", "json"}, words[1:])...)
	command.Stderr = &stderr
	out, _ := command.Output()
	if err := json.Unmarshal(out, document); err != nil {
		p.t.Fatalf("%v: %v\n%s%s", words, err, out, &stderr)
	}
}

func (p *project) run(words ...string) (result runner.Result) {
	p.t.Helper()
	p.decode(&result, append([]string{"run"}, words...)...)
	return result
}

func wantBlocked(t *testing.T, result runner.Result, parts ...string) {
	t.Helper()
	if result.Error == nil || result.Error.Kind != "blocked" {
		t.Fatalf("it was not blocked: %s %+v\n%s", result.Output, result.Error, result.Logs)
	}
	wantParts(t, result.Error.Message, parts...)
}

func wantOK(t *testing.T, result runner.Result, parts ...string) {
	t.Helper()
	if !result.OK {
		t.Fatalf("it failed: %+v\n%s", result.Error, result.Logs)
	}
	wantParts(t, result.ModelSees, parts...)
}

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("there is no %q in:\n%s", part, text)
		}
	}
}
