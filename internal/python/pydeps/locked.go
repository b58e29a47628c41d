package pydeps

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"deps.dev/util/semver"

	"toolkit/internal/base/textfile"
)

// Pin is what a project's files say of the version of one package. With no File, they say nothing.
type Pin struct {
	Package string
	// File is the lock, list or script that decides.
	File string
	// ranges are alternatives, as for different platforms. A locked version is one with ==.
	ranges []specifier
	// Problem is why a file that might have decided could not be read, or nil.
	Problem error
}

// AtLeast reports whether the version is a release or later. Of a range, an installer takes the newest.
func (p Pin) AtLeast(release string) bool {
	return len(p.ranges) == 0 || slices.ContainsFunc(p.ranges, func(s specifier) bool { return s.reaches(release) })
}

// Version is the one version that the pin allows, or "".
func (p Pin) Version() string {
	if len(p.ranges) == 1 {
		for _, c := range p.ranges[0] {
			if strings.HasPrefix(c.operator, "==") && !strings.HasSuffix(c.version, "*") {
				return c.version
			}
		}
	}
	return ""
}

// String names the version, and where it is from.
func (p Pin) String() string {
	if p.File == "" {
		return "the newest " + p.Package + ", since no version is pinned"
	}
	if version := p.Version(); version != "" {
		return p.Package + " " + version + ", from " + p.File
	}
	var ranges []string
	for _, s := range p.ranges {
		ranges = append(ranges, p.Package+s.String())
	}
	return "the newest " + strings.Join(ranges, " or ") + ", from " + p.File
}

// Pins finds the versions that the projects in a tree pin or lock. It reads each file once, and runs nothing.
type Pins struct {
	files    fs.FS
	outer    Outer
	projects map[string]*pinningFolder
	locks    map[string]*lockFile
	// found holds the answers given, by package and file. Each tool asks many times.
	found map[[2]string]Pin
}

// Outer is a larger tree, of which the one that is read is a Folder. It is zero if there is none.
type Outer struct {
	Files  fs.FS
	Folder string
	// IsRepository is set if a project in it may hold the folder. Otherwise only a workspace that names it counts.
	IsRepository bool
}

// NewPins reads nothing yet.
func NewPins(files fs.FS, outer Outer) *Pins {
	return &Pins{files, outer, map[string]*pinningFolder{}, map[string]*lockFile{}, map[[2]string]Pin{}}
}

// Of gives the version of a package for a Python file: by the file's inline metadata, or else by its nearest project.
func (p *Pins) Of(name, file, source string) Pin {
	key := [2]string{name, file}
	if _, known := p.found[key]; !known {
		p.found[key] = p.find(name, file, source)
	}
	return p.found[key]
}

func (p *Pins) find(name, file, source string) Pin {
	if listed, isScript := scriptRequirements(file, source); isScript {
		return choose(name, p.readLock(file+".lock"), listed)
	}
	for folder := path.Dir(file); folder != ""; folder = p.parent(folder) {
		isAbove := strings.HasPrefix(folder+"/", "../")
		if isAbove && !p.outer.IsRepository {
			break
		}
		own := p.read(folder)
		hasList := len(own.requirements) > 0 || own.problem != nil
		if !own.isProject && own.lock == nil && (isAbove || !hasList) {
			continue
		}
		pin := choose(name, cmp.Or(p.workspaceLock(folder), own.lock), own.declared)
		if pin.Version() == "" && lists(own.requirements, name) {
			// A requirements.txt beside a pyproject.toml is usually compiled from it.
			if compiled := choose(name, nil, own.requirements); compiled.File != "" {
				compiled.Problem = pin.Problem
				pin = compiled
			}
		}
		pin.Problem = cmp.Or(pin.Problem, own.problem)
		return pin
	}
	return Pin{Package: name}
}

// choose takes the locked version even if the list has changed since, as an environment that we build does.
func choose(name string, lock *lockFile, listed []Requirement) Pin {
	pin := Pin{Package: name}
	var always specifier
	var sometimes []specifier
	for _, requirement := range listed {
		versions, _ := requirement.specifier()
		if !requirement.Decides(name) || len(versions) == 0 {
			continue
		}
		pin.File = cmp.Or(pin.File, requirement.File)
		if requirement.IsConditional() {
			sometimes = append(sometimes, versions)
		} else {
			always = append(always, versions...)
		}
	}
	for _, versions := range sometimes {
		pin.ranges = append(pin.ranges, slices.Concat(always, versions))
	}
	if len(sometimes) == 0 && len(always) > 0 {
		pin.ranges = []specifier{always}
	}
	if lock == nil {
		return pin
	}
	pin.Problem = lock.problem
	locked := lock.newestFirst(name)
	if len(locked) == 0 {
		return pin
	}
	allowed := slices.IndexFunc(locked, func(version string) bool {
		return slices.ContainsFunc(pin.ranges, func(s specifier) bool { return s.allows(version) })
	})
	return Pin{Package: name, File: lock.file, ranges: []specifier{{{"==", locked[max(allowed, 0)]}}}}
}

func lists(requirements []Requirement, name string) bool {
	return slices.ContainsFunc(requirements, func(r Requirement) bool { return r.Decides(name) })
}

// pinningFolder holds what the files of one folder say of versions.
type pinningFolder struct {
	// isProject is false if a pyproject.toml has only the settings of tools.
	isProject bool
	// declared are from pyproject.toml, and requirements from requirements.txt.
	declared, requirements []Requirement
	lock                   *lockFile
	problem                error
}

func (p *Pins) read(folder string) *pinningFolder {
	if known := p.projects[folder]; known != nil {
		return known
	}
	found := &pinningFolder{}
	p.projects[folder] = found
	for _, name := range lockFiles {
		if found.lock == nil {
			found.lock = p.readLock(path.Join(folder, name))
		}
	}
	if file := path.Join(folder, ProjectFile); p.exists(file) {
		list, err := ReadProject(file, p.text)
		found.problem = err
		found.declared = list.Packages
		for _, optional := range list.Optional {
			if !lists(list.Packages, optional.Name()) {
				// Extras may rule each other out, so each is an alternative, like a requirement with a marker.
				optional.Text += ";"
				found.declared = append(found.declared, optional)
			}
		}
		found.isProject = len(found.declared) > 0 || list.Computed
	}
	if file := path.Join(folder, RequirementsFile); p.exists(file) {
		list, err := ReadRequirements(file, p.text)
		found.requirements = slices.Concat(list.Packages, list.Constraints)
		found.problem = cmp.Or(found.problem, err)
	}
	return found
}

// workspaceLock is the lock of the uv workspace that a folder is a member of, or nil.
func (p *Pins) workspaceLock(member string) *lockFile {
	inside := ""
	for folder := member; p.parent(folder) != ""; folder = p.parent(folder) {
		inside = path.Join(path.Base(path.Join(p.outer.Folder, folder)), inside)
		if lock := p.read(p.parent(folder)).lock; lock != nil && lock.hasMember(inside) {
			return lock
		}
	}
	return nil
}

// parent is "" for the top of the outermost tree.
func (p *Pins) parent(folder string) string {
	if path.Join(p.outer.Folder, folder) == "." {
		return ""
	}
	return path.Join(folder, "..")
}

// locate takes a path that may lead out of the tree.
func (p *Pins) locate(name string) (fs.FS, string) {
	if strings.HasPrefix(name, "../") && p.outer.Files != nil {
		return p.outer.Files, path.Join(p.outer.Folder, name)
	}
	return p.files, name
}

func (p *Pins) exists(name string) bool          { return textfile.Exists(p.locate(name)) }
func (p *Pins) text(name string) (string, error) { return textfile.Read(p.locate(name)) }

// IsBefore orders two versions.
func IsBefore(version, other string) bool { return semver.PyPI.Compare(version, other) < 0 }
