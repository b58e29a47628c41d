package dependencies

import (
	"path"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/python/pydeps"
	"toolkit/validate/internal/lint"
)

var Missing = &lint.Rule{
	Name: "dependency-missing", Severity: lint.Error,
	Finds: "An import that neither the dependency list nor the host provides; a warning if a listed package may bring " +
		"it, or if it is inside a function; info if a listed one is known to bring it",
	Cost: "The import fails wherever the toolkit is installed afresh.",
	Fix:  "add the package to the list",
	Example: lint.Example{Sample: "python", File: "requirements.txt", Diff: `
-# nothing yet
+requests>=2.32`},
	Check: func(p *lint.Pass) {
		for _, project := range p.Projects() {
			if project.Err == nil && (project.List == nil || !project.List.Computed) {
				checkProject(p, project)
			}
		}
	},
}

func checkProject(p *lint.Pass, project *lint.Project) {
	for _, imported := range outsideImports(p, project.Modules) {
		if finding := checkListed(p, project, imported); finding != nil {
			finding.DowngradeIf(isOutOfUse(p, imported), lint.Info).SameFixAs(finding.Message)
		}
	}
}

// isOutOfUse recognises an import inside a function, in a file that has no tool and that no tool's call comes to.
func isOutOfUse(p *lint.Pass, imported outsideImport) bool {
	return imported.Deferred && !lint.Cached(p, readCalledFiles)[imported.in.Path]
}

type calledFiles map[string]bool

func readCalledFiles(p *lint.Pass) calledFiles {
	files := calledFiles{}
	for _, t := range p.Tools {
		files[t.File] = true
	}
	for _, visit := range p.Visits() {
		files[visit.Module().Path] = true
	}
	return files
}

// checkListed gives nil for an import that the list provides.
func checkListed(p *lint.Pass, project *lint.Project, imported outsideImport) (finding *lint.Finding) {
	report := func(format string, args ...any) *lint.Finding {
		finding = p.ReportNode(imported.in, imported.Node, nil, format, args...)
		return finding.DowngradeIf(imported.Deferred, lint.Warning)
	}
	top := rootOf(imported.ImportStatement)
	switch name := pydeps.PackageFor(top); {
	case lint.RequirementFor(project.List, top) != nil:
	case top != imported.Top() && listsNamespace(project.List, imported.Top()):
	case strings.Contains(imported.Module, ".") && strings.Contains("/"+imported.in.Path, "/"+top+"/") &&
		p.Exists(imported.in.Path[:strings.Index("/"+imported.in.Path, "/"+top+"/")]+top+"/__init__.py"):
		report("the package %s has no module %s", top, imported.Module).Downgrade(lint.Warning).
			WithAdvice("add the file, or correct the import").WithCost("The import fails, unless a build makes that file.")
	case meantSibling(p, imported) != "":
		report("there is no module %s here", top).WithAdvice("did you mean %s?", meantSibling(p, imported)).
			WithCost("The import fails.")
	case lint.RequirementFor(project.Ignored, top) != nil:
		report("%s is listed only in pyproject.toml, which the host does not read", name).
			WithAdvice("add %s to requirements.txt", name).
			DowngradeIf(mayBring(p, project, top), lint.Warning)
	case project.List != nil:
		report("%s is imported, but %s does not list it", top, project.List.File).
			WithAdvice("add %s to %s, if that is its package", name, project.List.File)
		// A listed package that we do not know, and that nothing seems to import, may be this module's.
		isUnknown := func(r pydeps.Requirement) bool {
			return !pydeps.IsWellKnown(r.Name()) && !isPackageImported(p, r.Name())
		}
		if mayBring(p, project, top) {
			finding.Downgrade(lint.Warning).WithCost("It works only for as long as another package happens to bring it in.").
				DowngradeIf(!pydeps.IsWellKnown(top) && slices.ContainsFunc(project.List.Packages, isUnknown), lint.Info)
		}
		isLocked := p.Code.Pin(name, imported.in).Version() != ""
		brings := func(r pydeps.Requirement) bool { return r.Brings(top) || isOfFamily(r, top) }
		finding.DowngradeIf(isLocked || slices.ContainsFunc(project.List.Packages, brings), lint.Info)
	}
	return finding
}

// listsNamespace reports whether a list has a package of a shared namespace that may bring others of it.
func listsNamespace(list *pydeps.List, namespace string) bool {
	if list == nil {
		return false
	}
	return slices.ContainsFunc(slices.Concat(list.Packages, list.Optional), func(r pydeps.Requirement) bool {
		return pydeps.Gives(r.Name(), namespace) && r.Name() != "llama-index-core" // That one brings no integration.
	})
}

// isOfFamily recognises one of a program's many modules, such as ida_bytes for the package idapro.
func isOfFamily(r pydeps.Requirement, module string) bool {
	family, _, isPart := strings.Cut(module, "_")
	return isPart && len(family) > 2 && strings.HasPrefix(r.Name(), family) && !strings.HasPrefix(r.Name(), family+"-") &&
		r.Name() != family
}

// meantSibling names the file beside the importer that an import with "tool" in it misspells, or returns "".
func meantSibling(p *lint.Pass, imported outsideImport) string {
	top := imported.Top()
	for _, stem := range []string{strings.TrimSuffix(top, "s"), top + "s", strings.ToLower(top)} {
		file := path.Join(path.Dir(imported.in.Path), stem+".py")
		if strings.Contains(top, "tool") && file != imported.in.Path && p.Exists(file) {
			return stem
		}
	}
	return ""
}

// mayBring reports whether the host or a listed package may install a module as its own dependency.
func mayBring(p *lint.Pass, project *lint.Project, module string) bool {
	return slices.ContainsFunc(p.Frameworks(),
		func(f *framework.Framework) bool { return f.Host.Packages != "" && !f.Host.Complete }) ||
		project.List != nil && slices.ContainsFunc(project.List.Packages,
			func(r pydeps.Requirement) bool { return r.MayBring(module) })
}
