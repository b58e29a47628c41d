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
		"it, or if it is inside a function",
	Cost: "The import fails wherever the toolkit is installed afresh.",
	Fix:  "add the package to the list",
	Example: lint.Example{Sample: "python", File: "requirements.txt", Diff: `
-# nothing yet
+requests>=2.32`},
	Check: func(p *lint.Pass) {
		for _, project := range p.Projects() {
			if project.Err != nil || project.List != nil && project.List.Computed {
				continue
			}
			for _, imported := range outsideImports(p, project.Modules) {
				top := imported.Top()
				switch name := pydeps.PackageFor(top); {
				case lint.RequirementFor(project.List, top) != nil:
				case meantSibling(p, imported) != "":
					p.ReportNode(imported.in, imported.Node, nil, "there is no module %s here", top).
						WithAdvice("did you mean %s?", meantSibling(p, imported)).WithCost("The import fails.").
						DowngradeIf(imported.Deferred, lint.Warning)
				case lint.RequirementFor(project.Ignored, top) != nil:
					p.ReportNode(imported.in, imported.Node, nil,
						"%s is listed only in pyproject.toml, which the host does not read", name).
						WithAdvice("add %s to requirements.txt", name).
						DowngradeIf(imported.Deferred || mayBring(p, project, top), lint.Warning)
				case project.List != nil:
					finding := p.ReportNode(imported.in, imported.Node, nil,
						"%s is imported, but %s does not list it", top, project.List.File).
						WithAdvice("add %s to %s, if that is its package", name, project.List.File).
						DowngradeIf(imported.Deferred, lint.Warning)
					if mayBring(p, project, top) {
						hasAnotherName := func(r pydeps.Requirement) bool { return mayHaveAnotherName(p, r) }
						finding.Downgrade(lint.Warning).WithCost("It works only for as long as another package happens to bring it in.").
							DowngradeIf(!pydeps.IsWellKnown(top) && slices.ContainsFunc(project.List.Packages, hasAnotherName), lint.Info)
					}
				}
			}
		}
	},
}

// meantSibling names the tool's file that an import is a slip for, or returns "". Such a name is never a package's.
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

// mayHaveAnotherName recognises a package that we know nothing of and that nothing seems to import.
func mayHaveAnotherName(p *lint.Pass, requirement pydeps.Requirement) bool {
	return !pydeps.IsWellKnown(requirement.Name()) && !isPackageImported(p, requirement.Name())
}

func mayBring(p *lint.Pass, project *lint.Project, module string) bool {
	return slices.ContainsFunc(p.Frameworks(),
		func(f *framework.Framework) bool { return f.Host.Packages != "" && !f.Host.Complete }) ||
		project.List != nil && slices.ContainsFunc(project.List.Packages,
			func(r pydeps.Requirement) bool { return r.MayBring(module) })
}
