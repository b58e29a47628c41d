package pydeps

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"toolkit/internal/base/bounded"
	"toolkit/internal/base/textfile"
)

// packingKeys are the settings under [tool] with which build backends are told what to pack.
const packingKeys = "hatch.build setuptools poetry.packages poetry.include pdm.build flit.module " +
	"uv.build-backend maturin"

// MayPack judges a project without building it. The test that it returns is false only for a file that lies beside
// the project's code, and that no setting of a build backend may name.
func MayPack(files fs.FS) func(file string) bool {
	folders := CodeFolders(files)
	hasOtherSettings := slices.ContainsFunc([]string{"setup.py", "setup.cfg", "hatch.toml", "hatch_build.py"},
		func(name string) bool { return textfile.Exists(files, name) })
	if len(folders) == 0 || hasOtherSettings {
		return func(string) bool { return true }
	}
	patterns := append(packingPatterns(files), folders[0])
	return func(file string) bool {
		top, _, _ := strings.Cut(strings.TrimSuffix(file, ".py"), "/")
		// Where there is no src, some backends take every package at the top.
		if !strings.HasPrefix(folders[0], "src/") && textfile.Exists(files, path.Join(top, "__init__.py")) {
			return true
		}
		return slices.ContainsFunc(patterns, func(pattern string) bool { return mayName(pattern, top) })
	}
}

// mayName reports whether a path, a glob or a dotted name may lead into a folder or a module at the top.
func mayName(pattern, top string) bool {
	steps := strings.FieldsFunc(pattern, func(r rune) bool { return r == '/' || r == '.' })
	if len(steps) == 0 {
		return pattern != ""
	}
	isMatch, _ := path.Match(steps[0], top)
	return isMatch
}

// packingPatterns lists every key and text under the packingKeys, but for those about exclusions and data.
func packingPatterns(files fs.FS) (patterns []string) {
	var collect func(value any)
	collect = func(value any) {
		switch v := value.(type) {
		case string:
			patterns = append(patterns, v)
		case []any:
			for _, item := range v {
				collect(item)
			}
		case []map[string]any:
			for _, item := range v {
				collect(item)
			}
		case map[string]any:
			for key, item := range v {
				if !strings.Contains(key, "exclude") && key != "sdist" && key != "package-data" {
					collect(key)
					collect(item)
				}
			}
			// Unless told where, setuptools searches from the top.
			if find, isSearch := v["find"].(map[string]any); isSearch && find["where"] == nil && find["include"] == nil {
				collect(".")
			}
		}
	}
	var document map[string]any
	text, _ := textfile.Read(files, ProjectFile)
	_ = bounded.UnmarshalTOML(text, &document)
	for key := range strings.FieldsSeq(packingKeys) {
		value := document["tool"]
		for step := range strings.SplitSeq(key, ".") {
			table, _ := value.(map[string]any)
			value = table[step]
		}
		collect(value)
	}
	return patterns
}
