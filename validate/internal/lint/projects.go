package lint

import (
	"path"
	"slices"
	"strings"

	"toolkit/internal/base/textfile"
	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/pydeps"
)

// Project is a dependency list with the files that it serves. A repository may have several.
type Project struct {
	// List is nil if there is none. Err says why it could not be read whole.
	List *pydeps.List
	Err  error
	// Ignored is a pyproject.toml that the host does not read, or nil.
	Ignored *pydeps.List
	// Broken is a pyproject.toml other than List that cannot be read, or nil. BrokenErr says why.
	Broken    *pydeps.List
	BrokenErr error
	Modules   []*python.Module
}

// Projects lists the dependency lists that serve the loaded files.
func (p *Pass) Projects() []*Project { return Cached(p, readProjects) }

func readProjects(p *Pass) (projects []*Project) {
	byFolder := map[string]*Project{}
	var nearest func(folder string) *Project
	nearest = func(folder string) *Project {
		if byFolder[folder] == nil {
			if own := p.readProject(folder); own.List != nil || own.Ignored != nil || folder == "." {
				byFolder[folder] = own
				projects = append(projects, own)
			} else {
				byFolder[folder] = nearest(path.Dir(folder))
			}
		}
		return byFolder[folder]
	}
	for _, module := range p.LoadedModules() {
		home := nearest(path.Dir(module.Path))
		home.Modules = append(home.Modules, module)
	}
	return projects
}

func (p *Pass) readProject(folder string) *Project {
	project := &Project{}
	read := func(name string) (string, error) { return textfile.Read(p.Code.Files, name) }
	has := func(name string) bool { return textfile.Exists(p.Code.Files, path.Join(folder, name)) }
	if has(pydeps.RequirementsFile) {
		project.List, project.Err = pydeps.ReadRequirements(path.Join(folder, pydeps.RequirementsFile), read)
	}
	if !has(pydeps.ProjectFile) {
		return project
	}
	other, err := pydeps.ReadProject(path.Join(folder, pydeps.ProjectFile), read)
	switch {
	case other.Computed:
		if project.List == nil {
			project.List = other
		}
	case err == nil && len(other.Packages)+len(other.Optional) == 0 && p.TOML(other.File, "project",
		"dependencies") == nil:
		// The file is only there for some tool's settings.
	case slices.ContainsFunc(p.Frameworks(), func(f *framework.Framework) bool { return f.Host.OnlyRequirements }):
		project.Ignored = other
	case project.List == nil || len(project.List.Packages) == 0 && project.Err == nil:
		project.List, project.Err = other, err
	default:
		project.List.Optional = slices.Concat(other.Packages, other.Optional)
	}
	if err != nil && project.List != other {
		project.Broken, project.BrokenErr = other, err
	}
	return project
}

// RequirementFor returns the requirement that gives a module, or nil.
func RequirementFor(list *pydeps.List, module string) *pydeps.Requirement {
	if list == nil {
		return nil
	}
	for _, requirement := range slices.Concat(list.Packages, list.Optional) {
		name := requirement.Name()
		// A path or a URL may hold anything.
		if name == "" && (!strings.Contains(requirement.Text, "://") ||
			strings.Contains(pydeps.Name(path.Base(requirement.Text)), pydeps.Name(module))) {
			return &requirement
		}
		// An extra often brings the package that is named after it, as crewai[tools] does crewai-tools.
		extra, _ := strings.CutPrefix(pydeps.Name(module), name+"-")
		if pydeps.Gives(name, module) || strings.Contains(requirement.Text, "["+extra+"]") {
			return &requirement
		}
	}
	return nil
}
