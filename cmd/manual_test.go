package cmd

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"toolkit/internal/base/console"
)

var (
	update = flag.Bool("update", false, "write the command reference and the manifest's schema")
	extras = flag.String("extras", "", "keep the man pages and completions in this folder, for a release")
)

func rootForDocs() *cobra.Command {
	root := (&app{out: console.New(os.Stdout), err: console.New(os.Stderr)}).rootCommand()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	root.DisableAutoGenTag = true
	return root
}

func keepCurrent(t *testing.T, name string, want []byte) {
	path := filepath.Join("../docs", name)
	if *update {
		if err := os.WriteFile(path, want, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := os.ReadFile(path); !bytes.Equal(got, want) {
		t.Errorf("docs/%s is out of date; run: go test ./cmd -update", name)
	}
}

func TestCommandReferenceIsCurrent(t *testing.T) {
	var index, sections strings.Builder
	for _, command := range rootForDocs().Commands() {
		fmt.Fprintf(&index, "| [`%s`](#%[1]s) | %s |\n", command.Name(), command.Short)
		parts := []string{command.UseLine(), cmp.Or(command.Long, command.Short+"."), command.Example}
		usages := command.NonInheritedFlags().FlagUsages()
		for _, sub := range command.Commands() {
			usages += "  " + sub.CommandPath() + "\n"
		}
		parts = append(parts, usages)
		fmt.Fprintf(&sections, "\n## %s\n\n```text", command.Name())
		for _, part := range parts {
			if part != "" {
				fmt.Fprintf(&sections, "\n%s\n", strings.TrimRight(part, "\n"))
			}
		}
		sections.WriteString("```\n")
	}
	const heading = "<!-- Generated from the commands by: go test ./cmd -update -->\n# Command reference\n\n" +
		"Every command takes `-C DIR` and `--help`. [Commands](commands.md) has the exit codes and the JSON output.\n\n" +
		"| Command | Does |\n|---|---|\n"
	keepCurrent(t, "reference.md", []byte(heading+index.String()+sections.String()))
}

func TestSchemaFileIsCurrent(t *testing.T) {
	code, printed, stderr := invocation{args: []string{"schema"}, folder: "."}.run(t)
	if code != 0 {
		t.Fatal(stderr)
	}
	keepCurrent(t, "toolkit.schema.json", []byte(printed))
}

// asMarkdown keeps help text as it is, since man pages are made by way of Markdown.
func asMarkdown(command *cobra.Command) {
	escape := strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "<", `\<`, "\n  ", "\n\n").Replace
	command.Long = escape(command.Long)
	for _, sub := range command.Commands() {
		asMarkdown(sub)
	}
}

func TestManPagesAndCompletions(t *testing.T) {
	folder := cmp.Or(*extras, t.TempDir())
	man, completions := filepath.Join(folder, "man"), filepath.Join(folder, "completions")
	root := rootForDocs()
	asMarkdown(root)
	if err := cmp.Or(
		os.MkdirAll(man, 0o755), os.MkdirAll(completions, 0o755),
		doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "toolkit", Manual: "toolkit manual"}, man),
		root.GenBashCompletionFileV2(filepath.Join(completions, "toolkit.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "_toolkit")),
		root.GenFishCompletionFile(filepath.Join(completions, "toolkit.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(completions, "toolkit.ps1")),
	); err != nil {
		t.Fatal(err)
	}
	page, _ := os.ReadFile(filepath.Join(man, "toolkit-test.1"))
	if !bytes.Contains(page, []byte(`tests/*\&.cases.yaml`)) {
		t.Errorf("the page for test has lost a part of its help:\n%s", page)
	}
}
