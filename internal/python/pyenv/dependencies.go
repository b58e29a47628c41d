package pyenv

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/textfile"
	"toolkit/internal/python/pydeps"
)

// dependencies is what a toolkit and its framework need installed.
type dependencies struct {
	*pydeps.List
	framework Framework
	// added are the framework's packages that the list omits.
	added []string
	// hasSkipped is set if the framework's Skipped took a package out of the list.
	hasSkipped bool
}

// readDependencies reads requirements.txt or, if that lists nothing, pyproject.toml.
func readDependencies(root string, framework Framework) (dependencies, error) {
	read := func(name string) (string, error) {
		if !filepath.IsAbs(name) {
			name = filepath.Join(root, name)
		}
		return textfile.Read(os.DirFS(filepath.Dir(name)), filepath.Base(name))
	}
	d := dependencies{List: &pydeps.List{File: pydeps.RequirementsFile}, framework: framework}
	var err error
	if textfile.Exists(os.DirFS(root), pydeps.RequirementsFile) {
		d.List, err = pydeps.ReadRequirements(pydeps.RequirementsFile, read)
	}
	if err == nil && len(d.Packages) == 0 && textfile.Exists(os.DirFS(root), pydeps.ProjectFile) {
		var project *pydeps.List
		project, err = pydeps.ReadProject(pydeps.ProjectFile, read)
		if len(project.Packages) > 0 {
			d.List = project
		}
	}
	if err != nil {
		return d, fault.New(fault.Manifest, "%v", err)
	}
	listed := len(d.Packages)
	d.Packages = slices.DeleteFunc(d.Packages, func(requirement pydeps.Requirement) bool {
		return slices.Contains(framework.Skipped, pydeps.Name(requirement.Text))
	})
	d.hasSkipped = len(d.Packages) < listed
	for _, line := range framework.Packages {
		if !d.lists(line) || strings.Contains(line, "<") {
			d.added = append(d.added, line)
		}
	}
	return d, nil
}

func (d dependencies) isEmpty() bool { return len(d.Packages)+len(d.added) == 0 }

// String names what is installed, for messages.
func (d dependencies) String() string {
	if len(d.Packages) == 0 {
		return strings.Join(d.added, ", ")
	}
	return strings.Join(append([]string{d.File}, d.added...), ", ")
}

func (d dependencies) lists(name string) bool {
	return slices.ContainsFunc(d.Packages, func(r pydeps.Requirement) bool {
		return pydeps.Name(r.Text) == pydeps.Name(name)
	})
}

// refersToFiles reports whether the same list could mean other packages in another folder.
func (d dependencies) refersToFiles(root string) bool {
	lines := slices.Concat(texts(d.Packages), d.portableSettings(root), texts(d.Constraints))
	return slices.ContainsFunc(lines, func(line string) bool {
		return strings.HasPrefix(line, ".") || strings.Contains(line, " .") || strings.ContainsAny(line, `/\`) ||
			strings.HasSuffix(line, ".whl")
	})
}

// portableSettings gives the settings for a list in another folder. An installer looks for a relative --find-links
// beside the list that has it, so that becomes a URL.
func (d dependencies) portableSettings(root string) []string {
	lines := texts(d.Settings)
	for i, setting := range d.Settings {
		rest, found := strings.CutPrefix(setting.Text, "--find-links")
		if !found {
			rest, found = strings.CutPrefix(setting.Text, "-f")
		}
		links := strings.Trim(rest, `= "'`)
		if !found || filepath.IsAbs(links) {
			continue
		}
		folder := filepath.Dir(setting.File)
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(root, folder)
		}
		links, _ = filepath.Abs(filepath.Join(folder, links))
		if _, err := os.Stat(links); err == nil {
			address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(links), "/")}
			lines[i] = "--find-links " + address.String()
		}
	}
	return lines
}

func texts(requirements []pydeps.Requirement) (lines []string) {
	for _, requirement := range requirements {
		lines = append(lines, requirement.Text)
	}
	return lines
}
