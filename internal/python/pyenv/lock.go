package pyenv

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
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
		return nil, fault.New(fault.Environment, "the lock cannot be honoured: %s\n%s", uv.Mask(err.Error()), p.relockAdvice())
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
		locked := lockedPackage{name: entry.Name, version: entry.Version}
		locked.kind, locked.location = "path", from.text("editable")+from.text("directory")+from.text("virtual")+from.text("path")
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

// checkSources refuses a lock that takes a package from another place than the project now says.
func (p *plan) checkSources(packages []lockedPackage, in *inputs) error {
	projects := map[string]*metadata{p.folder: p.metadata}
	for folder, m := range in.projects {
		if folder == p.workspace || len(lockedAs(packages, m.name())) > 0 {
			projects[folder] = m
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(projects)) {
		for name, sources := range projects[folder].sources() {
			locked := lockedAs(packages, name)
			agrees := slices.ContainsFunc(locked, func(l lockedPackage) bool {
				return slices.ContainsFunc(sources, func(s source) bool { return p.agrees(l, s, folder, projects[folder]) })
			})
			isNeeded := lineFor(projects[folder].dependencies(), name) != "" && folder == p.folder || p.lists(name)
			// A source with a marker may apply to no platform that was locked.
			if agrees || len(locked) == 0 && !isNeeded || sources[0]["marker"] != nil {
				continue
			}
			has := "does not have it"
			if len(locked) > 0 {
				has = "has it from " + cmp.Or(uv.Mask(locked[0].location), "the default index")
			}
			return fault.New(fault.Environment, "the lock cannot be honoured: %s gives %s a source of its own (%s), and %s %s\n%s",
				p.show(cmp.Or(p.script, filepath.Join(folder, pydeps.ProjectFile))), name, sources[0].kind(), p.show(p.lock), has,
				p.relockAdvice())
		}
	}
	return nil
}

// agrees reports whether a locked package is from the source that a project in a folder declares.
func (p *plan) agrees(locked lockedPackage, declared source, folder string, m *metadata) bool {
	if locked.kind != declared.kind() {
		return false
	}
	want := declared.text("git") + declared.text("url")
	switch locked.kind {
	case "path":
		path := declared.text("path") + declared.text("file")
		return path == "" || resolve(folder, path) == resolve(filepath.Dir(p.lock), locked.location)
	case "index":
		for _, index := range slices.Concat(p.shared.Tool.UV.Index, m.Tool.UV.Index, m.Tool.Poetry.indexes()) {
			if index.Name == declared.text("index")+declared.text("source") {
				want = index.URL
			}
		}
		if locked.location == "" {
			return locked.poetry == nil // pylock.toml need not name the index.
		}
	}
	return !strings.Contains(want, "://") || strings.HasPrefix(want, "file:") || placeOf(want) == placeOf(locked.location)
}

// placeOf is a URL without the parts that locks leave out or add.
func placeOf(address string) string {
	parsed, err := url.Parse(strings.TrimPrefix(address, "git+"))
	if err != nil {
		return address
	}
	path, _, _ := strings.Cut(parsed.Path, "@")
	return strings.ToLower(parsed.Hostname() + strings.TrimSuffix(strings.TrimSuffix(path, "/"), ".git"))
}

// staleness lists the requirements that the lock lacks, and says how it differs from the list, if it does.
func (p *plan) staleness(packages []lockedPackage) (absent []string, note string) {
	var differences []string
	for _, line := range p.listed() {
		requirement, name := pydeps.Requirement{Text: line}, nameOf(line)
		locked := lockedAs(packages, name)
		fits := func(l lockedPackage) bool { return l.version == "" || requirement.Allows(l.version) }
		switch {
		case name == p.name() || slices.Contains(p.framework.Skipped, name):
		case len(locked) == 0 && requirement.IsConditional():
		case len(locked) == 0:
			absent = append(absent, line)
			differences = append(differences, "lacks "+name)
		case lineFor(stringsIn(p.shared.Tool.UV.Overrides, false), name) != "":
		case !slices.ContainsFunc(locked, fits) && !requirement.IsConditional():
			differences = append(differences, fmt.Sprintf("has %s %s for %s", name, locked[0].version, uv.Mask(line)))
		}
	}
	if len(differences) == 0 {
		return nil, ""
	}
	if len(differences) > 3 {
		differences = append(differences[:3], fmt.Sprintf("%d more", len(differences)-3))
	}
	return absent, fmt.Sprintf("%s is behind %s (it %s). Its versions are used, and what it lacks is added.\n%s",
		p.show(p.lock), p.show(p.listFile()), strings.Join(differences, "; "), p.relockAdvice())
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
