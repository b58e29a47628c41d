package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// A block of Python or YAML is the file that its first line names. In a console block, "..." stands for any lines.
func TestTheTutorialGoesAsItSays(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("docs/tutorial.md")
	blocks := regexp.MustCompile("(?s)```(\\w+)\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	if len(blocks) == 0 {
		t.Fatal("the tutorial has no blocks", err)
	}
	folder, environment := t.TempDir(), newUser(t)
	for _, block := range blocks {
		if block[1] != "console" {
			name, _, _ := strings.Cut(strings.TrimPrefix(block[2], "# "), "\n")
			if err := os.WriteFile(filepath.Join(folder, name), []byte(block[2]), 0o600); err != nil {
				t.Fatal(err)
			}
			continue
		}
		for _, step := range regexp.MustCompile(`(?m)^\$ `).Split(block[2], -1)[1:] {
			line, shown, _ := strings.Cut(step, "\n")
			if next, ok := strings.CutPrefix(line, "cd "); ok {
				folder = filepath.Join(folder, next)
				continue
			}
			command := exec.Command("sh", "-c", line)
			command.Dir, command.Env = folder, environment
			output, _ := command.CombinedOutput()
			pattern := strings.ReplaceAll(regexp.QuoteMeta(shown), "\\.\\.\\.\n", "(.*\n)+")
			if !regexp.MustCompile("^" + pattern + "$").Match(output) {
				t.Fatalf("$ %s\n%s\nThe tutorial shows:\n%s", line, output, shown)
			}
		}
	}
}
