package pyenv

import (
	"cmp"
	"fmt"
	"os"

	"github.com/Masterminds/semver/v3"

	"toolkit/internal/base/bounded"
	"toolkit/internal/base/textfile"
	"toolkit/internal/python/pydeps"
)

// Project returns the name and version in pyproject.toml, for a new manifest. Either may be "", and the version is
// unless it is a semantic version, which a manifest needs.
func Project(root string) (name, version string, err error) {
	type identity struct{ Name, Version string }
	var file struct {
		Project identity
		Tool    struct{ Poetry identity }
	}
	text, _ := textfile.Read(os.DirFS(root), pydeps.ProjectFile)
	if err := bounded.UnmarshalTOML(text, &file); err != nil {
		return "", "", fmt.Errorf("%s: %w", pydeps.ProjectFile, err)
	}
	found := cmp.Or(file.Project, file.Tool.Poetry)
	if parsed, _ := semver.StrictNewVersion(found.Version); parsed == nil {
		found.Version = ""
	}
	return found.Name, found.Version, nil
}
