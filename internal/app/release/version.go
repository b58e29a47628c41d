package release

import (
	"cmp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"toolkit/internal/app/contract"
	"toolkit/internal/base/fault"
)

// nextVersion is the lowest version after last that allows a change. Below 1.0.0, a break needs only a minor.
func nextVersion(last *semver.Version, bump contract.Level) *semver.Version {
	switch {
	case bump == contract.None:
		return last
	case bump == contract.Patch || last.Prerelease() != "":
		return new(last.IncPatch())
	case bump == contract.Minor || last.Major() == 0:
		return new(last.IncMinor())
	}
	return new(last.IncMajor())
}

// reaches reports whether a version is at least the demanded one. A pre-release counts as its final version.
func reaches(version, demanded *semver.Version) bool {
	return !semver.New(version.Major(), version.Minor(), version.Patch(), "", "").LessThan(demanded)
}

var bumps = map[string]func(semver.Version) semver.Version{
	"major": semver.Version.IncMajor, "minor": semver.Version.IncMinor, "patch": semver.Version.IncPatch,
}

// chooseVersion counts on from the declared version or the last release, whichever is higher. Either may be nil.
func chooseVersion(asked string, declared, last *semver.Version, bump contract.Level) (*semver.Version, error) {
	if asked != "" && bumps[asked] == nil {
		version, err := semver.StrictNewVersion(strings.TrimPrefix(asked, "v"))
		if err != nil {
			return nil,
				fault.New(fault.Usage, "%q is not a version\nGive major, minor, patch, or three numbers such as 1.2.0.", asked)
		}
		return version, nil
	}
	if declared == nil && last == nil {
		return nil, fault.New(fault.Usage, "the toolkit declares no version\nName one, as in: toolkit publish 0.1.0")
	}
	current := slices.MaxFunc([]*semver.Version{cmp.Or(declared, last), cmp.Or(last, declared)}, (*semver.Version).Compare)
	switch {
	case asked != "":
		return new(bumps[asked](*current)), nil
	case last == nil || current.GreaterThan(last) && reaches(current, nextVersion(last, bump)):
		return current, nil
	}
	return nextVersion(last, bump), nil
}
