package validate

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"toolkit/discover"
	"toolkit/internal/framework/toollist"
	"toolkit/internal/testing/testenv/property"
)

type files map[string]string

// toolkitsIn reads archives whose top folders are toolkits.
func toolkitsIn(t *testing.T, paths ...string) map[string]files {
	t.Helper()
	toolkits := map[string]files{}
	for _, path := range paths {
		for name, toolkit := range property.Toolkits(t, path) {
			toolkits[name] = toolkit
		}
	}
	return toolkits
}

// toolkitsOfKind reads an archive such as samples.txtar, and those of single frameworks, such as strands.samples.txtar.
func toolkitsOfKind(t *testing.T, kind string) map[string]files {
	t.Helper()
	paths, _ := filepath.Glob("testdata/*" + kind + ".txtar") // The pattern is valid.
	return toolkitsIn(t, paths...)
}

func (f files) with(name, text string) files {
	changed := maps.Clone(f)
	changed[name] = text
	return changed
}

func (f files) load(t rapid.TB) *discover.Tree {
	t.Helper()
	tree := fstest.MapFS{}
	for name, text := range f {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if f["tools.json"] != "" {
		toolkit, code, err := toollist.Read(tree, "tools.json", "tools.json")
		if err != nil {
			t.Fatal(err)
		}
		return &discover.Tree{Toolkit: toolkit, Code: code}
	}
	loaded, err := discover.Load(tree)
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

func (f files) lint(t rapid.TB, options Options) *Report {
	t.Helper()
	report, err := Lint(f.load(t), options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func (f files) fixed(t rapid.TB, options Options) files {
	t.Helper()
	fixes, err := Fix(f.load(t), options, func(string) bool { return true })
	if err != nil {
		t.Fatal(err)
	}
	for name, data := range fixes.Files {
		f = f.with(name, string(data))
	}
	return f
}

func describe(findings []Finding) string {
	var lines []string
	for _, f := range findings {
		lines = append(lines, fmt.Sprintf("%s:%d: %s: %s [%s]", f.File, f.Line, f.Severity, f.Message, f.Rule))
	}
	return strings.Join(lines, "\n")
}

func of(report *Report, rule string) []Finding {
	return slices.DeleteFunc(slices.Clone(report.Findings), func(f Finding) bool { return f.Rule != rule })
}

func without(all, others []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(s string) bool { return slices.Contains(others, s) })
}
