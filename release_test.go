package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"gopkg.in/yaml.v3"

	"toolkit/internal/testing/testenv"
)

func readYAML(t *testing.T, file string, into any) {
	t.Helper()
	text, err := os.ReadFile(file)
	if err == nil {
		err = yaml.Unmarshal(text, into)
	}
	if err != nil {
		t.Fatalf("%s: %v", file, err)
	}
}

// GoReleaser takes a folder whole, whereas its docs/**/* matches only what is in sub-folders. .ci/packages compares a
// real archive.
func TestArchivesTakeTheWholeManual(t *testing.T) {
	var config struct{ Archives []struct{ Files []any } }
	readYAML(t, ".goreleaser.yaml", &config)
	if len(config.Archives) == 0 {
		t.Fatal("no archives")
	}
	for _, archive := range config.Archives {
		if !slices.Contains(archive.Files, any("docs")) {
			t.Errorf("the folder docs is not among %v", archive.Files)
		}
	}
}

// actionAsWorkflow puts the steps of action.yml into a workflow, since actionlint reads steps only there.
func actionAsWorkflow(t *testing.T) string {
	var action struct {
		Inputs map[string]map[string]string
		Runs   struct{ Steps []any }
	}
	readYAML(t, "action.yml", &action)
	for _, input := range action.Inputs {
		input["type"] = "string"
	}
	type object = map[string]any
	text, err := yaml.Marshal(object{
		"on":   object{"workflow_call": object{"inputs": action.Inputs}},
		"jobs": object{"action": object{"runs-on": "ubuntu-latest", "steps": action.Runs.Steps}},
	})
	if err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(t.TempDir(), "action.yml")
	if err := os.WriteFile(file, text, 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

// workflows lists ours, the action, and the one that new writes.
func workflows(t *testing.T) []string {
	kit := filepath.Join(t.TempDir(), "kit")
	scaffold := exec.Command(testenv.Binary(t), "new", kit, "--no-git")
	scaffold.Env = newUser(t)
	if output, err := scaffold.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	ours, _ := filepath.Glob(".github/workflows/*")
	return append(ours, actionAsWorkflow(t), filepath.Join(kit, ".github", "workflows", "toolkit.yml"))
}

func TestActionlintAcceptsTheWorkflows(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("actionlint"); err != nil {
		testenv.Skip(t, "needs actionlint")
	}
	if output, err := exec.Command("actionlint", workflows(t)...).CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, output)
	}
}

// actionlint does not yet object to Node 20, and does not read the manual.
func TestNoActionRunsOnADeprecatedNode(t *testing.T) {
	t.Parallel()
	firstOnNode24 := map[string]int{
		"actions/checkout": 5, "actions/setup-go": 6, "actions/setup-python": 6, "goreleaser/goreleaser-action": 7,
		"mamba-org/setup-micromamba": 3,
	}
	pages, _ := filepath.Glob("docs/*.md")
	for _, file := range slices.Concat(workflows(t), pages, []string{"README.md"}) {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, use := range regexp.MustCompile(`uses: ([\w./-]+)@v(\d+)`).FindAllStringSubmatch(string(text), -1) {
			major, _ := strconv.Atoi(use[2])
			if first, isKnown := firstOnNode24[use[1]]; !isKnown {
				t.Errorf("%s: add the first version of %s that runs on Node 24 to this test", file, use[1])
			} else if major < first {
				t.Errorf("%s: %s runs on a deprecated Node", file, use[0])
			}
		}
	}
}
