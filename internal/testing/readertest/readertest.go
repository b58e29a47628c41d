// Package readertest runs one framework's reader on source in memory.
package readertest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"toolkit/internal/data/jsondata"
	"toolkit/internal/framework"
	"toolkit/internal/python"
)

// Source parses a tree, which is given as text by path.
func Source(t *testing.T, files map[string]string) *framework.Source {
	t.Helper()
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	paths := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool {
		return !strings.HasSuffix(name, ".py")
	})
	project := python.NewProject(tree)
	source := &framework.Source{Files: tree, Project: project, Modules: project.Preload(paths)}
	for _, module := range source.Modules {
		if module.Err != nil {
			t.Fatalf("%s: %s", module.Path, module.Err.Message)
		}
	}
	return source
}

// Read finds the tools in one file.
func Read(t *testing.T, f *framework.Framework, text string) []framework.Tool {
	t.Helper()
	return f.Discover(Source(t, map[string]string{"a.py": text}))
}

// Check compares each tool's summary with what is wanted, which is as in: name(required, optional?) "description".
// The name is the one that the model gets. Unresolved fields follow, each after a ~.
func Check(t *testing.T, tools []framework.Tool, want ...string) {
	t.Helper()
	var got []string
	for _, tool := range tools {
		var params []string
		for _, param := range tool.Params {
			if !param.Required {
				param.Name += "?"
			}
			params = append(params, param.Name)
		}
		summary := fmt.Sprintf("%s(%s) %q", tool.ModelName, strings.Join(params, ", "), tool.Description)
		got = append(got, strings.Join(append([]string{summary}, tool.Unresolved...), " ~"))
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// CheckJSON compares a value with compact JSON.
func CheckJSON(t *testing.T, value any, want string) {
	t.Helper()
	if got := strings.ReplaceAll(string(jsondata.Encode(value)), "\n", ""); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

// CheckMarked reads one file, and compares the tools' names with those wanted. The lines that end in "# gap" must be
// the ones with a gap. A name is followed by " if " and its condition, if it has one.
func CheckMarked(t *testing.T, f *framework.Framework, text string, want ...string) {
	t.Helper()
	source := Source(t, map[string]string{"a.py": text})
	var names []string
	for _, tool := range f.Discover(source) {
		if tool.Conditional {
			tool.Name = tool.ModelName + " if " + tool.Condition
		} else if tool.ModelName != "" {
			tool.Name = tool.ModelName
		}
		names = append(names, tool.Name)
	}
	if !slices.Equal(names, want) {
		t.Errorf("got the tools %q, want %q, in:\n%s", names, want, text)
	}
	for i, line := range strings.Split(text, "\n") {
		hasGap := slices.ContainsFunc(source.Gaps, func(gap framework.Gap) bool { return gap.Line == i+1 })
		if hasGap != strings.HasSuffix(line, "# gap") {
			t.Errorf("a gap is %v at %q, in:\n%s", hasGap, line, text)
		}
	}
}

// CheckEach is CheckMarked for several files with one opening. A case is the rest of a file, and its tools' names
// with commas between.
func CheckEach(t *testing.T, f *framework.Framework, opening string, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		CheckMarked(t, f, opening+c[0], strings.FieldsFunc(c[1], func(r rune) bool { return r == ',' })...)
	}
}
