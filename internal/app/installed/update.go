package installed

import (
	"cmp"
	"context"
	"path"

	"toolkit/internal/git"
)

// Update installs what has come after a toolkit's version: a newer release, or the head of its branch. If nothing has,
// the Result is nil, and pinned says whether it was installed at a commit, or at a tag that is no release.
func Update(ctx context.Context, current Found, request Request) (r *Result, pinned bool, err error) {
	from, err := openSource(ctx, Wanted{Source: current.Source, Path: current.Path})
	if err != nil {
		return nil, false, err
	}
	defer from.Close()
	ref, pinned := from.refToFollow(current.Toolkit)
	isCurrent := pinned || ref == current.Ref && (from.commitOf(ref) == current.Commit || from.isRelease(ref))
	if !isCurrent {
		if err := from.download(ctx, ref); err != nil {
			return nil, false, err
		}
		isCurrent = from.Ref == current.Ref && from.Commit == current.Commit
	}
	if isCurrent {
		// If this fails, mocked calls go on starting from a copy of the data.
		_ = current.recoverShipped(ctx, from.Address)
		return nil, pinned, nil
	}
	request.name = current.Name
	r, err = install(ctx, from, request)
	return r, false, err
}

// refToFollow gives the ref to update a toolkit to, where "" is the newest release or else the default branch.
func (s *source) refToFollow(t *Toolkit) (ref string, pinned bool) {
	_, isTag := s.Refs["refs/tags/"+t.Ref]
	switch {
	case t.Unreleased:
		return "", false
	case s.isRelease(t.Ref):
		current := git.Release{Version: git.TagVersion(t.Ref, path.Dir(t.Ref)), Tag: t.Ref}
		return cmp.Or(s.releaseAfter(current), t.Ref), false
	}
	return t.Ref, isTag || t.Ref == t.Commit
}

// isRelease reports whether a ref is named as a release and is no branch. Its tag may have been deleted.
func (s *source) isRelease(ref string) bool {
	_, isBranch := s.Refs["refs/heads/"+ref]
	_, isTag := s.Refs["refs/tags/"+ref]
	return git.TagVersion(ref, path.Dir(ref)) != nil && (isTag || !isBranch)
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
