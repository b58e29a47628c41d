package pydeps

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/pelletier/go-toml/v2"
)

// ErrPoetryOnly marks a list that was read whole but that pip cannot install.
var ErrPoetryOnly = errors.New("only Poetry can install")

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
	if err := toml.Unmarshal([]byte(text), &document); err != nil {
		line := 1
		if at, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = at.Position()
		}
		return list, fmt.Errorf("%s:%d: %w", file, line, err)
	}
	list.Computed = slices.Contains(document.Project.Dynamic,
		"dependencies") && len(document.Tool.Poetry.Dependencies) == 0
	located := func(requirement, written string) Requirement {
		return Requirement{requirement, file, strings.Count(text[:strings.Index(text, written)+1], "\n") + 1}
	}
	for _, requirement := range document.Project.Dependencies {
		list.Packages = append(list.Packages, located(requirement, cmp.Or(quotedIn(text, requirement), requirement)))
	}
	for _, extra := range slices.Sorted(maps.Keys(document.Project.Optional)) {
		for _, requirement := range document.Project.Optional[extra] {
			list.Optional = append(list.Optional, located(requirement, requirement))
		}
	}
	list.Python = document.Project.Python
	if len(list.Packages) > 0 {
		return list, nil
	}
	table := document.Tool.Poetry.Dependencies
	list.Python, _ = table["python"].(string)
	for _, name := range slices.Sorted(maps.Keys(table)) {
		requirement, optional, plain := poetryRequirement(name, table[name])
		switch entry := located(requirement, "\n"+name); {
		case name == "python":
		case optional:
			list.Optional = append(list.Optional, entry)
		default:
			list.Packages = append(list.Packages, entry)
			if !plain && err == nil {
				err = fmt.Errorf("%s: %w %s as it is written\nRun \"poetry install\", then \"poetry run toolkit ...\"", file,
					ErrPoetryOnly, name)
			}
		}
	}
	return list, err
}

func quotedIn(text, requirement string) string {
	if quoted := `"` + requirement + `"`; strings.Contains(text, quoted) {
		return quoted
	}
	return ""
}

// poetryRequirement is not plain for an entry that has a source in place of a version.
func poetryRequirement(name string, entry any) (requirement string, optional, plain bool) {
	details, _ := entry.(map[string]any)
	version, plain := entry.(string)
	if !plain {
		version, plain = details["version"].(string)
	}
	if extras, ok := details["extras"].([]any); ok {
		name += strings.ReplaceAll(fmt.Sprint(extras), " ", ",")
	}
	return name + pipRange(strings.TrimSpace(version)), details["optional"] == true, plain
}

// pipRange rewrites Poetry's ^1.2, ~1.2, * and bare versions.
func pipRange(version string) string {
	if version == "" || version == "*" {
		return ""
	}
	if version[0] >= '0' && version[0] <= '9' {
		return "==" + version
	}
	low, err := semver.NewVersion(version[1:])
	if err != nil || version[0] != '^' && version[0] != '~' {
		return version
	}
	high, dots := low.IncMinor(), strings.Count(version, ".")
	if dots == 0 || version[0] == '^' && low.Major() > 0 {
		high = low.IncMajor()
	} else if version[0] == '^' && low.Minor() == 0 && dots == 2 {
		high = low.IncPatch()
	}
	return fmt.Sprintf(">=%s,<%s", version[1:], high.String())
}
