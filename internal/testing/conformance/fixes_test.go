//go:build conformance

package conformance

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"gopkg.in/yaml.v3"

	"toolkit/internal/testing/testenv"
	"toolkit/internal/testing/testenv/property"
	"toolkit/validate"
)

// fixCase is the calls.yaml of a toolkit in fixes.txtar.
type fixCase struct {
	Framework string
	Calls     []fixCall
}

// fixCall is one use of a toolkit: arguments for "toolkit run" or for Python, or else SuperAGI's registration,
// which "toolkit test" repeats.
type fixCall struct {
	Run, Python []string
	Register    bool
	// Gives is the result after the fix. Before it, the result is the same unless Was is set, which it then holds.
	Gives, Was string
}

func (c fixCall) result(t *testing.T, folder, python string) string {
	t.Helper()
	if c.Run != nil {
		got := run(t, folder, python, c.Run...)
		if got.exit != 0 {
			return fmt.Sprintf("exit %d: %s\n%s", got.exit, got.ModelSees, got.stderr)
		}
		return got.ModelSees
	}
	command := isolated(python, append([]string{"-B"}, c.Python...)...)
	if c.Register {
		command = isolated(testenv.Binary(t), "test", "--no-faults", "--python", python)
	}
	var stderr strings.Builder
	command.Dir, command.Stderr = folder, &stderr
	command.Env = append(testenv.CleanEnvironment(t, testenv.Binary(t), t.TempDir()),
		"OTEL_SDK_DISABLED=true", "CREWAI_DISABLE_TELEMETRY=true")
	out, err := command.Output()
	switch {
	case err != nil:
		return fmt.Sprintf("%v: %s\n%s", err, out, &stderr)
	case c.Register:
		return "registered"
	}
	return strings.TrimSuffix(string(out), "\n")
}

func TestFixesKeepWhatWorkedAndMendWhatDidNot(t *testing.T) {
	mended := map[string]bool{}
	toolkits := map[string]map[string]string{}
	archives, _ := filepath.Glob("../../../validate/testdata/*fixes.txtar") // The pattern is valid.
	for _, archive := range archives {
		maps.Copy(toolkits, property.Toolkits(t, archive))
	}
	for name, files := range toolkits {
		if files["calls.yaml"] == "" {
			continue
		}
		var c fixCase
		decoder := yaml.NewDecoder(strings.NewReader(files["calls.yaml"]))
		decoder.KnownFields(true)
		if err := decoder.Decode(&c); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		rule, _, _ := strings.Cut(name, "+")
		mended[rule] = mended[rule] || slices.ContainsFunc(c.Calls, func(call fixCall) bool { return call.Was != "" })
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			checkFix(t, rule, files, c)
		})
	}
	rules, err := validate.Rules()
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range rules {
		if rule.Fixable && !mended[rule.Name] {
			t.Errorf("fixes.txtar has no call that the fix of %s mends", rule.Name)
		}
	}
}

func checkFix(t *testing.T, rule string, files map[string]string, c fixCase) {
	folder, python, tree := t.TempDir(), pythonFor(t, c.Framework), fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(folder, tree); err != nil {
		t.Fatal(err)
	}
	for _, call := range c.Calls {
		got := call.result(t, folder, python)
		if (got == call.Gives) != (call.Was == "") || !strings.Contains(got, call.Was) {
			t.Errorf("before the fix, %+v gives %q", call, got)
		}
	}
	// With one rule alone, its fix cannot count on another's. Exit code 1 is for the findings that are left.
	fix := exec.Command(testenv.Binary(t), "lint", "--fix", "--select", rule, folder)
	if out, err := fix.CombinedOutput(); err != nil && fix.ProcessState.ExitCode() != 1 {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, call := range c.Calls {
		if got := call.result(t, folder, python); got != call.Gives {
			t.Errorf("after the fix, %+v gives %q", call, got)
		}
	}
}
