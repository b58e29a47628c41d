package installed

import (
	"context"
	"path"

	"toolkit/internal/git"
)

// Update installs what has come after a toolkit's version: a newer release, or the head of its branch. If nothing has,
// the Result is nil, and pinned says whether it was installed at a commit, or at a tag that is no release.
func Update(ctx context.Context, t *Toolkit, request Request) (r *Result, pinned bool, err error) {
	from, err := openSource(ctx, Wanted{Source: t.Source, Path: t.Path})
	if err != nil {
		return nil, false, err
	}
	defer from.Close()
	ref := t.Ref
	_, isBranch := from.Refs["refs/heads/"+t.Ref]
	_, isTag := from.Refs["refs/tags/"+t.Ref]
	switch version := git.TagVersion(t.Ref, path.Dir(t.Ref)); {
	case t.Unreleased:
		ref = ""
	case isBranch && !isTag:
	case version != nil:
		ref = from.releaseAfter(git.Release{Version: version, Tag: t.Ref})
		if ref == "" {
			return nil, false, nil
		}
	case isTag || t.Ref == t.Commit:
		return nil, true, nil
	}
	if ref == t.Ref && from.commitOf(ref) == t.Commit {
		return nil, false, nil
	}
	if err := from.download(ctx, ref); err != nil {
		return nil, false, err
	}
	if from.Ref == t.Ref && from.Commit == t.Commit {
		return nil, false, nil
	}
	request.name = t.Name
	r, err = install(ctx, from, request)
	return r, false, err
}

// releaseAfter gives the tag of the newest release after one, or "". Only a pre-release is followed by another.
func (s *source) releaseAfter(current git.Release) string {
	releases := s.Refs.Releases(s.Path)
	if len(releases) == 0 {
		releases = s.Refs.Releases(".")
	}
	// A folder that has gained releases of its own numbers them anew.
	isOtherSeries := len(releases) > 0 && path.Dir(current.Tag) == "." && path.Dir(releases[0].Tag) != "."
	for _, release := range releases {
		if (isOtherSeries || release.GreaterThan(current.Version)) &&
			(release.Prerelease() == "" || current.Prerelease() != "") {
			return release.Tag
		}
	}
	return ""
}

// commitOf gives the commit of a tag or branch, or "".
func (s *source) commitOf(ref string) string {
	if names := s.candidates(ref); len(names) > 0 {
		return s.Refs[names[0]].Commit
	}
	return ""
}
