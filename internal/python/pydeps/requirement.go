// Package pydeps reads a Python project's dependency list, and knows which package gives which import.
package pydeps

import (
	"slices"
	"strconv"
	"strings"

	"deps.dev/util/semver"
)

// Requirement is one entry of a dependency list.
type Requirement struct {
	// Text is the entry as pip takes it.
	Text string
	File string
	Line int
}

// Name gives the normalised name of the package that a requirement starts with.
func Name(requirement string) string {
	end := strings.IndexAny(requirement+" ", " <>=!~;[@(")
	return strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(requirement[:end]), "_", "-"), ".", "-")
}

// Name is "" for a path or a URL that does not say which package it holds.
func (r Requirement) Name() string {
	if _, egg, found := strings.Cut(r.Text, "#egg="); found {
		name, _, _ := strings.Cut(egg, "&")
		return Name(name)
	}
	first, _, _ := strings.Cut(strings.ReplaceAll(r.Text, "@", " "), " ")
	isPath := strings.ContainsAny(first, `/\:$`) || strings.IndexAny(first, "-.") == 0
	if isPath || strings.HasSuffix(first, ".whl") || strings.HasSuffix(first, ".gz") {
		return ""
	}
	return Name(r.Text)
}

// bundles has the packages that install another at their own version.
var bundles = map[string]string{"pydantic-ai": "pydantic-ai-slim", "llama-index": "llama-index-core"}

// Decides reports whether the requirement's versions are those of a package.
func (r Requirement) Decides(name string) bool {
	return r.Name() == name || name != "" && bundles[r.Name()] == name
}

// IsConditional reports whether it has a marker, and so may not be installed at all.
func (r Requirement) IsConditional() bool { return strings.Contains(r.Text, ";") }

// specifier is empty for a path or a URL, and not ok for what pip would refuse.
func (r Requirement) specifier() (parsed specifier, ok bool) {
	text, _, _ := strings.Cut(r.Text, ";")
	text, _, _ = strings.Cut(text, " --")
	if r.Name() == "" || strings.Contains(text, "@") || strings.Contains(text, "#egg=") {
		return nil, true
	}
	text = strings.TrimSpace(text[strings.IndexAny(text+" ", " <>=!~[("):])
	if strings.HasPrefix(text, "[") {
		_, text, _ = strings.Cut(text, "]")
	}
	return parseSpecifier(strings.Trim(text, " ()"))
}

// IsValid reports whether pip can read the requirement.
func (r Requirement) IsValid() bool {
	_, ok := r.specifier()
	return ok && strings.Trim(r.Name(), "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}

// Allows reports whether a release, such as 1.10.8, meets the requirement.
func (r Requirement) Allows(release string) bool {
	versions, _ := r.specifier()
	return versions.allows(release)
}

// AllowsMajor reports whether any release of a major version meets the requirement.
func (r Requirement) AllowsMajor(major int) bool {
	versions, _ := r.specifier()
	prefix := strconv.Itoa(major) + "."
	return slices.ContainsFunc(append(versions.samples(), prefix+"0", prefix+"99999"), func(version string) bool {
		return strings.HasPrefix(releaseOf(version)+".", prefix) && versions.allows(version)
	})
}

// Reaches reports whether a release, or any later one, meets the requirement.
func (r Requirement) Reaches(release string) bool {
	versions, _ := r.specifier()
	return versions.reaches(release)
}

// Demands reports whether nothing before a release, or before its pre-releases, meets the requirement.
func (r Requirement) Demands(release string) bool {
	versions, _ := r.specifier()
	return slices.ContainsFunc(versions, func(c clause) bool {
		isLowerBound := !strings.ContainsAny(c.operator, "<!")
		return isLowerBound && semver.PyPI.Compare(releaseOf(c.version), release) >= 0
	})
}
