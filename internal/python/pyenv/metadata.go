package pyenv

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"toolkit/internal/base/bounded"
	"toolkit/internal/base/textfile"
	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/uv"
)

// metadata is as much of a pyproject.toml as it takes to choose uv's commands, and to know which files they read.
type metadata struct {
	Project *struct {
		Name, Version string
		Dependencies  []string
		Dynamic       []string
		Optional      map[string][]string `toml:"optional-dependencies"`
		Python        string              `toml:"requires-python"`
	}
	BuildSystem *struct{}        `toml:"build-system"`
	Groups      map[string][]any `toml:"dependency-groups"`
	Tool        struct {
		UV struct {
			uv.Settings
			Package   *bool
			Sources   map[string]any
			Overrides []any `toml:"override-dependencies"`
			Workspace *struct{ Members, Exclude []string }
		}
		Poetry                 poetrySettings
		Setuptools, Hatch, PDM map[string]any
	}
}

func exists(folder, name string) bool { return textfile.Exists(os.DirFS(folder), name) }

func readText(path string) (string, error) {
	return textfile.Read(os.DirFS(filepath.Dir(path)), filepath.Base(path))
}

// decodeTOML puts the file's name and line in its error.
func decodeTOML(name, text string, into any) error {
	err := bounded.UnmarshalTOML(text, into)
	if at, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := at.Position()
		return fmt.Errorf("%s:%d: %w", name, line, err)
	} else if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// readMetadata is empty for a folder with no pyproject.toml.
func readMetadata(folder string) (*metadata, error) {
	m := &metadata{}
	if !exists(folder, pydeps.ProjectFile) {
		return m, nil
	}
	text, err := readText(filepath.Join(folder, pydeps.ProjectFile))
	if err != nil {
		return m, err
	}
	return m, decodeTOML(pydeps.ProjectFile, text, m)
}

// scriptMetadata reads inline metadata, which has the keys of [project] at its top.
func scriptMetadata(name, block string) (*metadata, error) {
	m := &metadata{}
	return m, cmp.Or(decodeTOML(name, block, m), decodeTOML(name, block, &m.Project))
}

func (m *metadata) name() string {
	if m.Project != nil && m.Project.Name != "" {
		return pydeps.Name(m.Project.Name)
	}
	return pydeps.Name(m.Tool.Poetry.Name)
}

// python is the range of versions that the project runs on, or "".
func (m *metadata) python() string {
	if m.Project != nil && m.Project.Python != "" {
		return m.Project.Python
	}
	poetry, _ := m.Tool.Poetry.Dependencies["python"].(string)
	return poetry
}

func (m *metadata) isDynamic(field string) bool {
	return m.Project != nil && slices.Contains(m.Project.Dynamic, field)
}

// dependencies gives the requirements that are written out, with those of some extras and groups.
func (m *metadata) dependencies(options ...option) (lines []string) {
	if m.Project != nil {
		lines = slices.Clone(m.Project.Dependencies)
	}
	if len(lines) == 0 {
		lines = m.Tool.Poetry.requirements()
	}
	for _, chosen := range options {
		lines = append(lines, chosen.requirements...)
	}
	return lines
}

// option is an extra or a dependency group.
type option struct {
	flag, name   string
	requirements []string
}

// options lists the extras and then the groups, each with the smallest first.
func (m *metadata) options() []option {
	var extras, groups []option
	if m.Project != nil {
		for name, lines := range m.Project.Optional {
			extras = append(extras, option{"--extra", name, lines})
		}
	}
	for name, entries := range m.Groups {
		groups = append(groups, option{"--group", name, stringsIn(entries, false)})
	}
	bySize := func(a, b option) int {
		return cmp.Or(cmp.Compare(len(a.requirements), len(b.requirements)), cmp.Compare(a.name, b.name))
	}
	slices.SortFunc(extras, bySize)
	slices.SortFunc(groups, bySize)
	return slices.Concat(extras, m.Tool.Poetry.options(), groups)
}

// source is where a package comes from, as an entry of [tool.uv.sources] or a Poetry dependency says.
type source map[string]any

func (s source) text(key string) string {
	text, _ := s[key].(string)
	return text
}

func (s source) revision() string { return cmp.Or(s.text("rev"), s.text("tag"), s.text("branch")) }

// tables gives a table or a list of tables as a list.
func tables(value any) (found []source) {
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	for _, entry := range list {
		if table, isTable := entry.(map[string]any); isTable {
			found = append(found, table)
		}
	}
	return found
}

// kind is "path", "git", "url" or "index", or "" for the default index.
func (s source) kind() string {
	for _, key := range []string{"git", "url", "path", "index"} {
		if s[key] != nil {
			return key
		}
	}
	switch {
	case s["workspace"] != nil && s["workspace"] != false, s["file"] != nil:
		return "path"
	case s["source"] != nil && !strings.EqualFold(s.text("source"), "pypi"):
		return "index"
	}
	return ""
}

// sources has the packages that do not come from the default index, by their normalised names.
func (m *metadata) sources() map[string][]source {
	found := map[string][]source{}
	for _, table := range []map[string]any{m.Tool.Poetry.allDependencies(), m.Tool.UV.Sources} {
		for name, value := range table {
			if entries := slices.DeleteFunc(tables(value), func(s source) bool { return s.kind() == "" }); len(entries) > 0 {
				found[pydeps.Name(name)] = entries
			}
		}
	}
	return found
}

// stringsIn lists the strings in a TOML value, and if deep those in its tables too.
func stringsIn(value any, deep bool) (found []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, entry := range value {
			found = append(found, stringsIn(entry, deep)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if deep {
				found = append(found, stringsIn(value[key], deep)...)
			}
		}
	}
	return found
}

// hasSetup reports whether a folder is a package of setuptools' older kind. A setup.py may be any other script, and a
// setup.cfg may hold only a linter's settings.
func hasSetup(folder string) bool {
	script, _ := readText(filepath.Join(folder, "setup.py"))
	config, _ := readText(filepath.Join(folder, "setup.cfg"))
	const importsBuilder = `(?m)^\s*(from|import)\s+(setuptools|distutils|skbuild)`
	return script != "" && regexp.MustCompile(importsBuilder).MatchString(script) ||
		strings.Contains(config, "[metadata]") && strings.Contains(config, "[options")
}
