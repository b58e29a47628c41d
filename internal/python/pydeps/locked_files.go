package pydeps

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"deps.dev/util/semver"

	"toolkit/internal/base/bounded"
)

// lockFiles are in order of precedence.
var lockFiles = []string{"uv.lock", "poetry.lock", "pylock.toml", "pdm.lock", "Pipfile.lock"}

type lockFile struct {
	file     string
	packages []lockedPackage
	// members names the projects of a uv workspace.
	members []string
	problem error
}

type lockedPackage struct {
	Name, Version string
	// Source is, in uv.lock, the folder of a project of the workspace.
	Source struct{ Editable, Virtual string }
}

// readLock gives nil if there is no such file.
func (p *Pins) readLock(file string) *lockFile {
	if known, wasRead := p.locks[file]; wasRead {
		return known
	}
	var lock *lockFile
	if p.exists(file) {
		lock = &lockFile{file: file}
		text, err := p.text(file)
		if err == nil {
			err = lock.decode(text)
		}
		lock.problem = err
	}
	p.locks[file] = lock
	return lock
}

func (l *lockFile) decode(text string) error {
	var document struct {
		// PEP 751 has packages, and Pipenv default. The others have package.
		Package, Packages []lockedPackage
		Default           map[string]struct{ Version string }
		Manifest          struct{ Members []string }
	}
	unmarshal := bounded.UnmarshalTOML
	if path.Base(l.file) == "Pipfile.lock" {
		unmarshal = bounded.UnmarshalJSON
	}
	if err := unmarshal(text, &document); err != nil {
		return fmt.Errorf("%s: %w", l.file, err)
	}
	l.packages = slices.Concat(document.Package, document.Packages)
	l.members = document.Manifest.Members
	for name, entry := range document.Default {
		l.packages = append(l.packages, lockedPackage{Name: name, Version: strings.TrimPrefix(entry.Version, "==")})
	}
	return nil
}

// newestFirst lists a package's versions. A lock has several if they differ by platform or by the version of Python.
func (l *lockFile) newestFirst(name string) (versions []string) {
	for _, locked := range l.packages {
		if Name(locked.Name) == name && locked.Version != "" {
			versions = append(versions, locked.Version)
		}
	}
	slices.SortFunc(versions, func(a, b string) int { return semver.PyPI.Compare(b, a) })
	return versions
}

func (l *lockFile) hasMember(folder string) bool {
	return slices.ContainsFunc(l.packages, func(locked lockedPackage) bool {
		return slices.Contains(l.members, locked.Name) &&
			(locked.Source.Editable == folder || locked.Source.Virtual == folder)
	})
}

// scriptRequirements reads the inline metadata of PEP 723. It is not ok if there is none, or if that is broken.
func scriptRequirements(file, source string) (listed []Requirement, ok bool) {
	block, found := ScriptBlock(source)
	var metadata struct{ Dependencies []string }
	if !found || bounded.UnmarshalTOML(block, &metadata) != nil {
		return nil, false
	}
	for _, text := range metadata.Dependencies {
		listed = append(listed, Requirement{Text: text, File: file})
	}
	return listed, true
}
