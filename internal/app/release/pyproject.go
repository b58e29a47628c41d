package release

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"reflect"
	"regexp"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"toolkit/internal/base/textfile"
	"toolkit/internal/python/pydeps"
)

// versionTables gives PEP 621's table and Poetry's. Either may be nil.
func versionTables(document map[string]any) []map[string]any {
	project, _ := document["project"].(map[string]any)
	tools, _ := document["tool"].(map[string]any)
	poetry, _ := tools["poetry"].(map[string]any)
	// Poetry's is then a placeholder for a plugin.
	if dynamic, _ := project["dynamic"].([]any); slices.Contains(dynamic, any("version")) && poetry["version"] == "0.0.0" {
		return nil
	}
	return []map[string]any{project, poetry}
}

func parseProject(text []byte) (document map[string]any) {
	// A file that does not parse is lint's to report.
	_ = toml.Unmarshal(bytes.TrimPrefix(text, []byte("\uFEFF")), &document)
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

// withProjectVersion tries each place that looks like a version, and keeps an edit only if it changes the right key and
// no other.
func withProjectVersion(text []byte, version string) ([]byte, error) {
	places := regexp.MustCompile(`version["']?[ \t]*=[ \t]*["']+([^"'\n]+)`)
	for i := range 2 {
		want := parseProject(text)
		tables := versionTables(want)
		if want == nil {
			return nil, errors.New("it cannot be edited; save it as UTF-8")
		} else if i >= len(tables) || tables[i]["version"] == nil || tables[i]["version"] == version {
			continue
		}
		tables[i]["version"] = version
		isEdited := slices.ContainsFunc(places.FindAllSubmatchIndex(text, -1), func(at []int) bool {
			edited := slices.Concat(text[:at[2]], []byte(version), text[at[3]:])
			if !reflect.DeepEqual(parseProject(edited), want) {
				return false
			}
			text = edited
			return true
		})
		if !isEdited {
			return nil, errors.New("its version is written in a way that cannot be edited safely")
		}
	}
	return text, nil
}
