package git

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// Refs maps full names, and HEAD, to what they point at.
type Refs map[string]Ref

// Ref is the object that a ref names, and the commit behind it. They differ only for an annotated tag.
type Ref struct{ Object, Commit string }

// HasTag takes a tag's short name.
func (r Refs) HasTag(tag string) bool { return r["refs/tags/"+tag] != Ref{} }

// add records one line of a ref listing, in which NAME^{} is the commit behind a tag.
func (r Refs) add(name, hash string) {
	name, isPeeled := strings.CutSuffix(name, "^{}")
	ref := r[name]
	if isPeeled || ref.Commit == "" {
		ref.Commit = hash
	}
	if !isPeeled {
		ref.Object = hash
	}
	r[name] = ref
}

func parseRefs(listing string) Refs {
	refs := Refs{}
	for line := range strings.Lines(listing) {
		if fields := strings.Fields(line); len(fields) == 2 {
			refs.add(fields[1], fields[0])
		}
	}
	return refs
}

// Release is a tag that names a version.
type Release struct {
	*semver.Version
	Tag, Commit string
}

// TagPrefix is what comes before the version in the tags of a toolkit: "v" for the folder ".", else as in "geo/v".
func TagPrefix(folder string) string { return path.Join(strings.ReplaceAll(folder, " ", "-"), "v") }

// TagVersion gives the version in a tag, or nil if the tag is not a release of the toolkit in the folder.
func TagVersion(tag, folder string) *semver.Version {
	number, hasPrefix := strings.CutPrefix(tag, TagPrefix(folder))
	if version, err := semver.StrictNewVersion(number); hasPrefix && err == nil {
		return version
	}
	return nil
}

// Releases lists those of the toolkit in a folder, newest first, with all pre-releases after the stable ones.
func (r Refs) Releases(folder string) (releases []Release) {
	for name, ref := range r {
		tag, isTag := strings.CutPrefix(name, "refs/tags/")
		if version := TagVersion(tag, folder); isTag && version != nil {
			releases = append(releases, Release{version, tag, ref.Commit})
		}
	}
	slices.SortFunc(releases, func(a, b Release) int {
		stableFirst := min(len(a.Prerelease()), 1) - min(len(b.Prerelease()), 1)
		return cmp.Or(stableFirst, b.Compare(a.Version), strings.Compare(a.Tag, b.Tag))
	})
	return releases
}

// PossibleTags lists the tags that a user may mean by a name such as 1.2.0 or v1.2.0, with the folder's own first.
func PossibleTags(name, folder string) []string {
	return []string{TagPrefix(folder) + strings.TrimPrefix(name, "v"), name, "v" + name}
}
