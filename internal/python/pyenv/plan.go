package pyenv

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"toolkit/internal/python/pydeps"
)

// plan is what a tool needs installed.
type plan struct {
	*project
	framework Framework
	// chosen are the extras and groups that have the tool's framework or its imports.
	chosen []option
	// added are the framework's packages that the project omits.
	added []string
}

// makePlan returns as much of a plan as it could make, even with an error.
func makePlan(request Request) (*plan, error) {
	root, _ := filepath.Abs(request.Root)
	if resolved, err := filepath.EvalSymlinks(root); err == nil {
		root = resolved // A path such as ../lib counts from the real folder.
	}
	source := ""
	if request.File != "" {
		source, _ = readText(filepath.Join(root, request.File))
	}
	found, err := locate(root, request.File, source)
	p := &plan{project: found, framework: request.Framework}
	if err != nil {
		return p, err
	}
	if p.list == nil {
		p.chooseOptions(source)
	}
	for _, line := range p.framework.Packages {
		name := pydeps.Name(line)
		// A lock or a source has the last word, and a mere list does not.
		isCapped := strings.Contains(line, "<") && p.lock == "" && !p.hasSource(name)
		isItself := name == p.name() && p.isPackage()
		if !isItself && (!p.lists(name) || isCapped) {
			p.added = append(p.added, line)
		}
	}
	return p, nil
}

func (p *plan) chooseOptions(source string) {
	options := p.options()
	if len(options) == 0 {
		return
	}
	choose := func(gives func(name string) bool) {
		isWanted := func(line string) bool { return gives(pydeps.Name(line)) }
		i := slices.IndexFunc(options, func(o option) bool { return slices.ContainsFunc(o.requirements, isWanted) })
		if i >= 0 && !slices.ContainsFunc(p.listed(), isWanted) {
			p.chosen = append(p.chosen, options[i])
		}
	}
	for _, line := range p.framework.Packages {
		choose(func(name string) bool { return name == pydeps.Name(line) })
	}
	// A group holds the tools of development, so only an extra is installed for an import.
	options = slices.DeleteFunc(options, func(o option) bool { return o.flag != "--extra" })
	for _, module := range importedModules(source) {
		choose(func(name string) bool { return name != p.name() && slices.Contains(pydeps.PackagesOf(module), name) })
	}
}

// importedModules lists the top-level modules that a file imports outside any block.
func importedModules(source string) (modules []string) {
	for line := range strings.Lines(source) {
		keyword, names, _ := strings.Cut(line[:strings.IndexAny(line+"#", "#;")], " ")
		if keyword == "from" {
			names, _, _ = strings.Cut(names, ",")
		} else if keyword != "import" {
			continue
		}
		for name := range strings.SplitSeq(names, ",") {
			module, _, _ := strings.Cut(strings.Fields(name + " .")[0], ".")
			modules = append(modules, module)
		}
	}
	return modules
}

// listed gives the requirements that can be seen without a build.
func (p *plan) listed() []string {
	if p.list != nil {
		lines := texts(p.list.Packages)
		if slices.ContainsFunc(lines, func(line string) bool { return nameOf(line) == "" }) {
			return lines // One of its paths may be the project.
		}
		// The list may hold only some of what the project needs, such as the tools of its development.
		isListed := func(line string) bool { return lineFor(lines, nameOf(line)) != "" }
		return append(lines, slices.DeleteFunc(p.dependencies(), isListed)...)
	}
	return p.dependencies(p.chosen...)
}

func (p *plan) lists(name string) bool { return lineFor(p.listed(), name) != "" }

func lineFor(lines []string, name string) string {
	for _, line := range lines {
		if nameOf(line) == pydeps.Name(name) {
			return line
		}
	}
	return ""
}

func nameOf(line string) string { return pydeps.Requirement{Text: line}.Name() }

// hasSource reports whether the project takes a package from somewhere other than the default index.
func (p *plan) hasSource(name string) bool {
	return p.sources()[name] != nil || p.shared.sources()[name] != nil ||
		strings.ContainsAny(lineFor(p.listed(), name), "@/")
}

func (p *plan) isEmpty() bool { return len(p.added) == 0 && !p.hasPackages() }

func (p *plan) hasPackages() bool {
	isInstalled := func(line string) bool { return !slices.Contains(p.framework.Skipped, nameOf(line)) }
	return p.lock != "" || p.isPackage() || p.isDynamic("dependencies") || p.isOnlyWorkspace() ||
		slices.ContainsFunc(p.listed(), isInstalled)
}

// String names what is installed, for messages.
func (p *plan) String() string {
	if !p.hasPackages() {
		return strings.Join(p.added, ", ")
	}
	return strings.Join(append([]string{p.show(cmp.Or(p.lock, p.listFile()))}, p.added...), ", ")
}

func (p *plan) optionFlags() (flags []string) {
	for _, chosen := range p.chosen {
		flags = append(flags, chosen.flag, chosen.name)
	}
	return flags
}

// Key is the same for requests that get the same environment.
func (r Request) Key() string {
	p, _ := makePlan(r)
	return fmt.Sprint(r.Python, p.folder, p.script, p.optionFlags(), r.Framework.Packages)
}

func texts(requirements []pydeps.Requirement) (lines []string) {
	for _, requirement := range requirements {
		lines = append(lines, requirement.Text)
	}
	return lines
}
