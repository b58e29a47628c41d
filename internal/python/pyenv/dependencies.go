package pyenv

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/pelletier/go-toml/v2"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/textfile"
	"toolkit/internal/python/pydeps"
)

const (
	requirementsFile = pydeps.RequirementsFile
	projectFile      = pydeps.ProjectFile
)

// dependencies is what a toolkit needs installed.
type dependencies struct {
	file     string
	packages []string
	// settings are the options, and constraints the lines of the files given with -c.
	settings, constraints []string
	// python is the requires-python of pyproject.toml, or "".
	python string

	framework Framework
	// added are the framework's packages that the list omits. Trimmed is set once a package is taken out of the list.
	added   []string
	trimmed bool
}

func (d *dependencies) apply(framework Framework) {
	listed := len(d.packages)
	d.packages = slices.DeleteFunc(d.packages,
		func(line string) bool { return slices.Contains(framework.Skipped, pydeps.Name(line)) })
	d.framework, d.trimmed = framework, len(d.packages) < listed
	for _, line := range framework.Packages {
		if !d.lists(pydeps.Name(line)) || strings.Contains(line, "<") {
			d.added = append(d.added, line)
		}
	}
}

func needsOf(root string, framework Framework) (dependencies, error) {
	needs, err := readDependencies(root)
	if err != nil {
		return needs, fault.New(fault.Manifest, "%v", err)
	}
	needs.apply(framework)
	return needs, nil
}

func (d dependencies) isEmpty() bool { return len(d.packages)+len(d.added) == 0 }

// String names what an install takes in.
func (d dependencies) String() string {
	if len(d.packages) == 0 {
		return strings.Join(d.added, ", ")
	}
	return strings.Join(append([]string{d.file}, d.added...), ", ")
}

// Project returns the name and version in pyproject.toml, or "" for those that it does not give.
func Project(root string) (name, version string, err error) {
	type identity struct{ Name, Version string }
	var file struct {
		Project identity
		Tool    struct{ Poetry identity }
	}
	text, _ := textfile.Read(os.DirFS(root), projectFile)
	if err := toml.Unmarshal([]byte(text), &file); err != nil {
		return "", "", fmt.Errorf("%s: %w", projectFile, err)
	}
	found := cmp.Or(file.Project, file.Tool.Poetry)
	if parsed, _ := semver.StrictNewVersion(found.Version); parsed == nil {
		found.Version = ""
	}
	return found.Name, found.Version, nil
}

// readDependencies reads only enough to tell what changed; the installer reads requirements.txt itself.
func readDependencies(root string) (dependencies, error) {
	read := func(name string) (string, error) {
		if !filepath.IsAbs(name) {
			name = filepath.Join(root, name)
		}
		return textfile.Read(os.DirFS(filepath.Dir(name)), filepath.Base(name))
	}
	list, err := &pydeps.List{File: requirementsFile}, error(nil)
	if textfile.Exists(os.DirFS(root), requirementsFile) {
		list, err = pydeps.ReadRequirements(requirementsFile, read)
	}
	if textfile.Exists(os.DirFS(root), projectFile) && err == nil && len(list.Packages) == 0 {
		var project *pydeps.List
		project, err = pydeps.ReadProject(projectFile, read)
		if len(project.Packages) > 0 {
			list = project
		}
	}
	return dependencies{
		file: list.File, packages: texts(list.Packages), settings: list.Settings, constraints: texts(list.Constraints),
		python: list.Python,
	}, err
}

func texts(requirements []pydeps.Requirement) (lines []string) {
	for _, requirement := range requirements {
		lines = append(lines, requirement.Text)
	}
	return lines
}

func (d dependencies) lists(name string) bool {
	return slices.ContainsFunc(d.packages, func(line string) bool { return pydeps.Name(line) == pydeps.Name(name) })
}

// refersToFiles reports whether the same list could mean other packages in another folder.
func (d dependencies) refersToFiles() bool {
	return slices.ContainsFunc(slices.Concat(d.packages, d.settings, d.constraints), func(line string) bool {
		return strings.HasPrefix(line, ".") || strings.Contains(line, " .") || strings.ContainsAny(line, `/\`) ||
			strings.HasSuffix(line, ".whl")
	})
}

// accepts reports whether a Python version suits. A range that cannot be read rules nothing out.
func accepts(versions, version string) bool {
	wanted, rangeErr := semver.NewConstraint(strings.NewReplacer("~=", ">=", "==", "=").Replace(versions))
	have, versionErr := semver.NewVersion(version)
	return rangeErr != nil || versionErr != nil || wanted.Check(have)
}
