package pyenv

import (
	"cmp"
	"slices"
	"strings"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/shell"
	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/uv"
)

// lockedPackage is an entry of any kind of lock.
type lockedPackage struct {
	name, version string
	// kind is as a source's, and location is the path or URL.
	kind, location string
	// isVirtual marks a project of which only the dependencies are installed.
	isVirtual bool
	// files are the paths of its wheels, if they are on this machine.
	files []string
	// poetry has the rest of an entry of poetry.lock.
	poetry *poetryPackage
}

// readLock reads enough of the lock to hold it against the project's list and sources.
func (p *plan) readLock() (packages []lockedPackage, err error) {
	text, err := readText(p.lock)
	switch {
	case err != nil:
	case p.usesPoetry():
		packages, err = readPoetryLock(p.show(p.lock), text)
	case p.usesUVLock():
		packages, err = readUVLock(p.show(p.lock), text)
	default:
		packages, err = readPyLock(p.show(p.lock), text)
	}
	if err != nil {
		// Neither uv nor Poetry writes over a lock that it cannot read.
		return nil, fault.New(fault.Environment, "the lock cannot be honoured: %s\nRestore it, or else delete it. %s",
			uv.Mask(err.Error()), strings.Replace(p.relockAdvice(), "To update it", "To make a new one", 1))
	}
	return packages, nil
}

func readUVLock(name, text string) (packages []lockedPackage, err error) {
	var file struct {
		Package []struct {
			Name, Version string
			Source        source
		}
	}
	if err := decodeTOML(name, text, &file); err != nil {
		return nil, err
	}
	for _, entry := range file.Package {
		from := entry.Source
		locked := lockedPackage{
			name: entry.Name, version: entry.Version, kind: "path", isVirtual: from["virtual"] != nil,
			location: cmp.Or(from.text("editable"), from.text("directory"), from.text("virtual"), from.text("path")),
		}
		for key, kind := range map[string]string{"git": "git", "url": "url", "registry": "index"} {
			if from[key] != nil {
				locked.kind, locked.location = kind, from.text(key)
			}
		}
		packages = append(packages, locked)
	}
	return packages, nil
}

func readPyLock(name, text string) (packages []lockedPackage, err error) {
	var file struct {
		Packages []struct {
			Name, Version, Index           string
			VCS, Directory, Archive, Sdist source
			Wheels                         []source
		}
	}
	if err := decodeTOML(name, text, &file); err != nil {
		return nil, err
	}
	for _, entry := range file.Packages {
		locked := lockedPackage{name: pydeps.Name(entry.Name), version: entry.Version, kind: "index", location: entry.Index}
		switch path := entry.Directory.text("path") + entry.Archive.text("path"); {
		case path != "":
			locked.kind, locked.location = "path", path
		case entry.VCS != nil:
			locked.kind, locked.location = "git", entry.VCS.text("url")
		case entry.Archive != nil:
			locked.kind, locked.location = "url", entry.Archive.text("url")
		}
		for _, file := range append(entry.Wheels, entry.Sdist) {
			locked.files = append(locked.files, file.text("path"))
		}
		packages = append(packages, locked)
	}
	return packages, nil
}

func lockedAs(packages []lockedPackage, name string) []lockedPackage {
	return slices.DeleteFunc(slices.Clone(packages), func(locked lockedPackage) bool { return locked.name != name })
}

func (p *plan) relockAdvice() string {
	switch {
	case p.usesPoetry():
		return "To update it, run: poetry -C " + shell.Quote(p.folder) + " lock"
	case p.script != "":
		return "To update it, run: " + uvCommand() + " lock --script " + shell.Quote(p.script)
	case p.usesUVLock():
		return "To update it, run: " + uvCommand() + " lock --project " + shell.Quote(p.folder)
	}
	return "Write it again with the program that made it."
}
