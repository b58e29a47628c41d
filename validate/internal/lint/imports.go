package lint

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/syntax"
)

// IsFrameworkModule reports whether a top-level module belongs to a framework that the toolkit uses.
func (p *Pass) IsFrameworkModule(module string) bool {
	return slices.ContainsFunc(p.Frameworks(),
		func(f *framework.Framework) bool { return slices.Contains(f.Host.Modules, module) })
}

// IsPreinstalled reports whether a top-level module comes with Python or with a framework that the toolkit uses.
func (p *Pass) IsPreinstalled(module string) bool {
	packages := Cached(p, readHostPackages)
	return python.IsStandardModule(module) || p.IsFrameworkModule(module) ||
		module == "google" && packages["google-api-core"] ||
		slices.ContainsFunc(pydeps.PackagesOf(module), func(name string) bool { return packages[name] })
}

type hostPackages map[string]bool

func readHostPackages(p *Pass) hostPackages {
	packages := hostPackages{}
	for _, f := range p.Frameworks() {
		for entry := range strings.FieldsSeq(f.Host.Packages) {
			packages[pydeps.Name(entry)] = true
		}
	}
	return packages
}

// EachImportOf calls found for each unconditional "from MODULE import NAME" in the loaded files.
func (p *Pass) EachImportOf(modules, names []string, found func(*python.Module, *syntax.ImportFrom, *syntax.Alias)) {
	for _, module := range p.LoadedModules() {
		for _, statement := range p.ImportsOf(module) {
			from, ok := statement.Node.(*syntax.ImportFrom)
			if ok && !statement.Optional && from.Level == 0 && slices.Contains(modules, from.Module) {
				i := slices.IndexFunc(from.Names, func(alias *syntax.Alias) bool { return slices.Contains(names, alias.Name) })
				if i >= 0 {
					found(module, from, from.Names[i])
				}
			}
		}
	}
}

// ImportedModules lists the top-level modules, other than Python's own, that any file of the tree imports.
func (p *Pass) ImportedModules() []string { return Cached(p, readImported) }

// IsImported reports whether a module is among ImportedModules.
func (p *Pass) IsImported(top string) bool { return slices.Contains(p.ImportedModules(), top) }

type importedModules []string

func readImported(p *Pass) (modules importedModules) {
	seen := map[string]bool{}
	for _, module := range p.Code.Modules {
		for _, statement := range p.ImportsOf(module) {
			if top := statement.Top(); statement.Level == 0 && !seen[top] && !python.IsStandardModule(top) {
				seen[top] = true
				modules = append(modules, top)
			}
		}
	}
	return modules
}
