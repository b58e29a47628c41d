package validate

import (
	"errors"
	"path"
	"slices"
	"strings"

	"toolkit/internal/base/textfile"
	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/syntax"
)

// project is a dependency list with the files that it serves. A repository may have several.
type project struct {
	folder string
	// list is nil if there is none. Problem says why it could not be read whole.
	list    *pydeps.List
	problem error
	// ignored is a pyproject.toml that the host does not read, or nil.
	ignored *pydeps.List
	modules []*python.Module
}

func readProjects(c *context) (projects []*project) {
	byFolder := map[string]*project{}
	var nearest func(folder string) *project
	nearest = func(folder string) *project {
		if byFolder[folder] == nil {
			if own := c.readProject(folder); own.list != nil || own.ignored != nil || folder == "." {
				byFolder[folder], projects = own, append(projects, own)
			} else {
				byFolder[folder] = nearest(path.Dir(folder))
			}
		}
		return byFolder[folder]
	}
	for _, module := range c.modules() {
		home := nearest(path.Dir(module.Path))
		home.modules = append(home.modules, module)
	}
	return projects
}

func (c *context) readProject(folder string) *project {
	p := &project{folder: folder}
	read := func(name string) (string, error) { return textfile.Read(c.code.Files, name) }
	has := func(name string) bool { return textfile.Exists(c.code.Files, path.Join(folder, name)) }
	if has(pydeps.RequirementsFile) {
		p.list, p.problem = pydeps.ReadRequirements(path.Join(folder, pydeps.RequirementsFile), read)
	}
	if !has(pydeps.ProjectFile) {
		return p
	}
	other, err := pydeps.ReadProject(path.Join(folder, pydeps.ProjectFile), read)
	if errors.Is(err, pydeps.ErrPoetryOnly) {
		err = nil
	}
	switch {
	case other.Computed:
		if p.list == nil {
			p.list = other
		}
	case err == nil && len(other.Packages)+len(other.Optional) == 0 && !slices.ContainsFunc(c.lines(other.File),
		isDependencyKey):
	case slices.ContainsFunc(c.frameworks(), func(f *framework.Framework) bool { return f.Host.OnlyRequirements }):
		p.ignored = other
	case p.list == nil || len(p.list.Packages) == 0 && p.problem == nil:
		p.list, p.problem = other, err
	default:
		p.list.Optional = slices.Concat(other.Packages, other.Optional)
	}
	return p
}

func isDependencyKey(line string) bool {
	return strings.HasPrefix(strings.TrimSpace(line), "dependencies")
}

// listing returns the requirement that gives a module, or nil.
func listing(list *pydeps.List, module string) *pydeps.Requirement {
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

// isFramework reports whether a top-level module is the own of a framework that is in use.
func (c *context) isFramework(module string) bool {
	return slices.ContainsFunc(c.frameworks(),
		func(f *framework.Framework) bool { return slices.Contains(f.Host.Modules, module) })
}

// isLibrary reports whether a top-level module is there without being listed.
func (c *context) isLibrary(module string) bool {
	packages := fact(c, readHostPackages)
	return python.IsStandardModule(module) || c.isFramework(module) || module == "google" && packages["google-api-core"] ||
		slices.ContainsFunc(pydeps.PackagesOf(module), func(name string) bool { return packages[name] })
}

type hostPackages map[string]bool

func readHostPackages(c *context) hostPackages {
	packages := hostPackages{}
	for _, f := range c.frameworks() {
		for entry := range strings.FieldsSeq(f.Host.Packages) {
			packages[pydeps.Name(entry)] = true
		}
	}
	return packages
}

// ownNames are the names of the tree's files and folders, any of which a change to sys.path can make importable.
type ownNames map[string]struct{}

func readOwnNames(c *context) ownNames {
	names := ownNames{}
	for i, changesPath := 0, c.code.Mentions("sys.path"); changesPath && i < len(c.code.Modules); i++ {
		for part := range strings.SplitSeq(strings.TrimSuffix(c.code.Modules[i].Path, ".py"), "/") {
			names[part] = struct{}{}
		}
	}
	return names
}

// outsideImport is the import of something that has to be installed.
type outsideImport struct {
	python.ImportStatement
	in *python.Module
}

// outsideImports gives each top-level module once for each file, where it is most sure to run.
func (c *context) outsideImports(modules []*python.Module) (found []outsideImport) {
	for _, module := range modules {
		start := len(found)
		if slices.ContainsFunc(module.File.Comments[:min(len(module.File.Comments), 5)],
			func(comment syntax.Span) bool { return textOf(module, comment) == "# /// script" }) {
			continue // It has a list of its own.
		}
		for _, statement := range c.importsOf(module) {
			top := statement.Top()
			_, mayBeOwn := fact(c, readOwnNames)[top]
			if statement.Level > 0 || statement.Optional || top[0] == '_' || mayBeOwn || c.isLibrary(top) {
				continue
			}
			if _, own := module.Imported(statement); own {
				continue
			}
			if i := slices.IndexFunc(found[start:], func(other outsideImport) bool { return other.Top() == top }); i < 0 {
				found = append(found, outsideImport{statement, module})
			} else if found[start+i].Deferred && !statement.Deferred {
				found[start+i].ImportStatement = statement
			}
		}
	}
	return found
}
