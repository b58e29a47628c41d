package pydeps

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"toolkit/internal/base/bounded"
	"toolkit/internal/base/words"
)

// ReadProject reads the dependencies in a pyproject.toml of PEP 621 or Poetry.
func ReadProject(file string, read func(name string) (string, error)) (*List, error) {
	list := &List{File: file}
	text, err := read(file)
	if err != nil {
		return list, err
	}
	var document struct {
		Project struct {
			Dependencies []string
			Dynamic      []string
			Optional     map[string][]string `toml:"optional-dependencies"`
			Python       string              `toml:"requires-python"`
		}
		Tool struct {
			Poetry struct{ Dependencies map[string]any }
		}
	}
	if err := bounded.UnmarshalTOML(text, &document); err != nil {
		list.BadLine = 1
		if at, ok := errors.AsType[*toml.DecodeError](err); ok {
			list.BadLine, _ = at.Position()
		}
		return list, fmt.Errorf("%s:%d: %w", file, list.BadLine, err)
	}
	project, poetry := document.Project, document.Tool.Poetry.Dependencies
	list.Computed = slices.Contains(project.Dynamic, "dependencies") && len(poetry) == 0
	list.Python = project.Python
	lines := strings.Split(text, "\n")
	located := func(requirement string) Requirement {
		name, _, _ := strings.Cut(requirement, `"`) // What follows a quote may be escaped.
		line := lineOf(lines, name, func(line string) bool {
			return words.ContainsAny(line, strconv.Quote(requirement), "'"+requirement+"'")
		})
		return Requirement{requirement, file, line}
	}
	for _, requirement := range project.Dependencies {
		list.Packages = append(list.Packages, located(requirement))
	}
	for _, extra := range slices.Sorted(maps.Keys(project.Optional)) {
		for _, requirement := range project.Optional[extra] {
			list.Optional = append(list.Optional, located(requirement))
		}
	}
	if len(list.Packages) == 0 {
		list.addPoetry(poetry, lines)
	}
	return list, nil
}

// addPoetry adds the entries of [tool.poetry.dependencies].
func (l *List) addPoetry(table map[string]any, lines []string) {
	l.Python, _ = table["python"].(string)
	delete(table, "python")
	for _, name := range slices.Sorted(maps.Keys(table)) {
		details, isTable := table[name].(map[string]any)
		if !isTable {
			details = map[string]any{"version": table[name]}
		}
		line := lineOf(lines, name, func(line string) bool {
			key, _, _ := strings.Cut(line, "=")
			return strings.Trim(key, "\"' \t") == name
		})
		requirement := Requirement{name, l.File, line}
		if extras, ok := details["extras"].([]any); ok {
			requirement.Text += strings.ReplaceAll(fmt.Sprint(extras), " ", ",")
		}
		// PEP 440 has no alternatives, as in ^1 || ^3.
		if version, _ := details["version"].(string); !strings.Contains(version, "|") {
			requirement.Text += fromPoetry(version)
		}
		if details["optional"] == true {
			l.Optional = append(l.Optional, requirement)
			continue
		}
		l.Packages = append(l.Packages, requirement)
	}
}

// lineOf finds the first line that has the word, matches and is not a comment, since the decoder keeps no positions.
func lineOf(lines []string, word string, matches func(line string) bool) int {
	return 1 + max(0, slices.IndexFunc(lines, func(line string) bool {
		return strings.Contains(line, word) && !strings.HasPrefix(strings.TrimSpace(line), "#") && matches(line)
	}))
}
