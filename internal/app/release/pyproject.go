package release

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"reflect"
	"regexp"
	"slices"

	"toolkit/internal/base/bounded"
	"toolkit/internal/base/textfile"
	"toolkit/internal/python/pydeps"
)

// versionTables gives PEP 621's table and Poetry's. Either may be nil.
func versionTables(document map[string]any) []map[string]any {
	project, _ := document["project"].(map[string]any)
	tools, _ := document["tool"].(map[string]any)
	poetry, _ := tools["poetry"].(map[string]any)
	// With a dynamic version, Poetry's 0.0.0 is a placeholder that a plugin fills in.
	if dynamic, _ := project["dynamic"].([]any); slices.Contains(dynamic, any("version")) && poetry["version"] == "0.0.0" {
		return nil
	}
	return []map[string]any{project, poetry}
}

func parseProject(text []byte) (document map[string]any) {
	// A file that does not parse is lint's to report.
	_ = bounded.UnmarshalTOML(string(bytes.TrimPrefix(text, []byte("\uFEFF"))), &document)
	return document
}

// projectVersion is "" if pyproject.toml has none, or leaves it to its build tool.
func projectVersion(files fs.FS) (version string) {
	text, _ := textfile.Read(files, pydeps.ProjectFile)
	for _, table := range versionTables(parseProject([]byte(text))) {
		own, _ := table["version"].(string)
		version = cmp.Or(version, own)
	}
	return version
}

// withProjectVersion sets the version and keeps the file's formatting. It tries each place that looks like a version,
// and keeps the edit after which the file parses to the wanted document.
func withProjectVersion(text []byte, version string) ([]byte, error) {
	places := regexp.MustCompile(`version["']?[ \t]*=[ \t]*["']+([^"'\n]+)`)
	for i := range 2 {
		want := parseProject(text)
		tables := versionTables(want)
		if want == nil {
			return nil, errors.New("it cannot be edited; save it as UTF-8")
		}
		if i >= len(tables) || tables[i]["version"] == nil || tables[i]["version"] == version {
			continue
		}
		tables[i]["version"] = version
		edit := func(at []int) []byte { return slices.Concat(text[:at[2]], []byte(version), text[at[3]:]) }
		candidates := places.FindAllSubmatchIndex(text, -1)
		right := slices.IndexFunc(candidates, func(at []int) bool { return reflect.DeepEqual(parseProject(edit(at)), want) })
		if right < 0 {
			return nil, errors.New("its version is written in a way that cannot be edited safely")
		}
		text = edit(candidates[right])
	}
	return text, nil
}
