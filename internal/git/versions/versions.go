// Package versions knows which tags are a toolkit's releases.
package versions

import (
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// Release is a tag that names a version.
type Release struct {
	*semver.Version
	Tag, Commit string
}

// Prefix opens the tags of the toolkit in a folder of its repository, which is "." at the top.
func Prefix(folder string) string { return path.Join(strings.ReplaceAll(folder, " ", "-"), "v") }

// Releases picks a folder's from the commits by tag. The newest is first, but every pre-release comes after the others.
func Releases(tags map[string]string, folder string) (releases []Release) {
	for tag, commit := range tags {
		number, isOurs := strings.CutPrefix(tag, Prefix(folder))
		if version, err := semver.StrictNewVersion(number); isOurs && err == nil {
			releases = append(releases, Release{version, tag, commit})
		}
	}
	slices.SortFunc(releases, func(a, b Release) int {
		if stable := min(len(a.Prerelease()), 1) - min(len(b.Prerelease()), 1); stable != 0 {
			return stable
		} else if order := b.Compare(a.Version); order != 0 {
			return order
		}
		return strings.Compare(a.Tag, b.Tag)
	})
	return releases
}

// Spellings lists the tags that a user may mean by a name such as 1.2.0 or v1.2.0, with a folder's own first.
func Spellings(name, folder string) []string {
	return []string{Prefix(folder) + strings.TrimPrefix(name, "v"), name, "v" + name}
}
