package validate

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/pydeps"
)

// eachRequirement makes a check that looks at every entry of the dependency lists.
func eachRequirement(check func(p *pass, requirement pydeps.Requirement)) func(*pass) {
	return func(p *pass) {
		for _, project := range fact(p.context, readProjects) {
			if project.list != nil {
				for _, requirement := range project.list.Packages {
					check(p, requirement)
				}
			}
		}
	}
}

// neverPackages are standard modules that people list, and that have no package of use under their name.
var neverPackages = strings.Fields("os sys re json math random time csv base64 hashlib subprocess urllib sqlite3 " +
	"smtplib collections itertools threading tkinter")

var dependencyInvalid = &rule{
	name: "dependency-invalid", severity: Error,
	finds: "A dependency list that cannot be read, or an entry that pip cannot install",
	cost:  "pip stops, and installs nothing from the list.",
	fix:   "write one package a line, as in requests>=2.32",
	check: func(p *pass) {
		for _, project := range fact(p.context, readProjects) {
			// A file that is included from above the toolkit is out of our reach, and not at fault.
			if project.problem != nil && !errors.Is(project.problem, fs.ErrInvalid) && !isTemplate(project.list.File,
				strings.Join(p.lines(project.list.File), "")) {
				p.found(p.wholeLine(project.list.File, 1), nil, "%v", project.problem).advise("")
			}
		}
		eachRequirement(func(p *pass, requirement pydeps.Requirement) {
			at := p.wholeLine(requirement.File, requirement.Line)
			if !requirement.IsValid() && !isTemplate(requirement.File, requirement.Text) {
				p.found(at, nil, "%.80q is not a requirement", requirement.Text)
			} else if slices.Contains(neverPackages, requirement.Name()) {
				p.found(at, nil, "%s is part of Python, not a package", requirement.Name()).advise("remove it")
			} else if module := map[string]string{
				"sklearn": "sklearn", "pil": "PIL", "cv2": "cv2", "yaml": "yaml",
			}[requirement.Name()]; module != "" {
				p.found(at, nil, "%s is the name of a module, not of its package", module).advise("write %s",
					pydeps.PackageFor(module))
			}
		})(p)
	},
}

var dependencyMissing = &rule{
	name: "dependency-missing", severity: Error,
	finds: "An import that neither the dependency list nor the host provides; a warning if a listed package may bring " +
		"it, or if it is inside a function",
	cost: "The import fails wherever the toolkit is installed afresh.",
	fix:  "add the package to the list",
	check: func(p *pass) {
		for _, project := range fact(p.context, readProjects) {
			if project.problem != nil || project.list != nil && project.list.Computed {
				continue
			}
			for _, imported := range p.outsideImports(project.modules) {
				top := imported.Top()
				switch name := pydeps.PackageFor(top); {
				case listing(project.list, top) != nil:
				case p.meantSibling(imported) != "":
					p.foundIn(imported.in, imported.Node, nil, "there is no module %s here", top).advise("did you mean %s?",
						p.meantSibling(imported)).
						costs("The import fails.").lower(Warning, imported.Deferred)
				case listing(project.ignored, top) != nil:
					p.foundIn(imported.in, imported.Node, nil,
						"%s is listed only in pyproject.toml, which the host does not read", name).
						advise("add %s to requirements.txt", name).lower(Warning, imported.Deferred || p.mayBring(project, top))
				case project.list != nil:
					finding := p.foundIn(imported.in, imported.Node, nil, "%s is imported, but %s does not list it", top,
						project.list.File).
						advise("add %s to %s, if that is its package", name, project.list.File).lower(Warning, imported.Deferred)
					if p.mayBring(project, top) {
						finding.lower(Warning, true).costs("It works only for as long as another package happens to bring it in.").
							lower(Info, !pydeps.IsWellKnown(top) && slices.ContainsFunc(project.list.Packages, p.mayHaveAnotherName))
					}
				}
			}
		}
	},
}

// meantSibling names the tool's file that an import is a slip for, or returns "". Such a name is never a package's.
func (c *context) meantSibling(imported outsideImport) string {
	top := imported.Top()
	for _, stem := range []string{strings.TrimSuffix(top, "s"), top + "s", strings.ToLower(top)} {
		file := path.Join(path.Dir(imported.in.Path), stem+".py")
		if strings.Contains(top, "tool") && file != imported.in.Path && c.exists(file) {
			return stem
		}
	}
	return ""
}

// mayHaveAnotherName recognises a package that we know nothing of and that nothing seems to import.
func (c *context) mayHaveAnotherName(requirement pydeps.Requirement) bool {
	return !pydeps.IsWellKnown(requirement.Name()) && !c.isImported(requirement.Name())
}

func (c *context) isImported(name string) bool {
	return slices.ContainsFunc(fact(c, readImported), func(module string) bool { return pydeps.Gives(name, module) })
}

func (c *context) mayBring(project *project, module string) bool {
	return slices.ContainsFunc(c.frameworks(),
		func(f *framework.Framework) bool { return f.Host.Packages != "" && !f.Host.Complete }) ||
		project.list != nil && slices.ContainsFunc(project.list.Packages,
			func(r pydeps.Requirement) bool { return r.MayBring(module) })
}

var dependencyNoList = &rule{
	name: "dependency-no-list", severity: Info,
	finds: "Imports of packages, and no dependency list",
	cost:  "Users have to work out what to install.",
	fix:   "list them in requirements.txt",
	check: func(p *pass) {
		for _, project := range fact(p.context, readProjects) {
			if project.list != nil {
				continue
			}
			var names []string
			imports := p.outsideImports(project.modules)
			for _, imported := range imports {
				if name := pydeps.PackageFor(imported.Top()); !slices.Contains(names, name) && listing(project.ignored,
					imported.Top()) == nil {
					names = append(names, name)
				}
			}
			if len(names) > 0 {
				p.foundIn(imports[0].in, imports[0].Node, nil, "there is no dependency list, and the tools import %s", some(names))
			}
		}
	},
}

var dependencyUnused = &rule{
	name: "dependency-unused", severity: Info,
	finds: "A listed package that no file imports",
	cost:  "It is installed for nothing, unless another package needs it.",
	fix:   "remove it",
	check: eachRequirement(func(p *pass, requirement pydeps.Requirement) {
		name := requirement.Name()
		if name != "" && requirement.IsValid() && !p.isImported(name) {
			p.found(p.wholeLine(requirement.File, requirement.Line), nil, "nothing imports %s", name)
		}
	}),
}

// importedModules are the top-level modules that any file of the tree imports.
type importedModules []string

func readImported(c *context) (modules importedModules) {
	seen := map[string]bool{}
	for _, module := range c.code.Modules {
		for _, statement := range c.importsOf(module) {
			if top := statement.Top(); statement.Level == 0 && !seen[top] && !python.IsStandardModule(top) {
				seen[top], modules = true, append(modules, top)
			}
		}
	}
	return modules
}

var dependencyConflict = &rule{
	name: "dependency-conflict", severity: Error,
	finds: "A pin of pydantic that the framework cannot run with; a warning for another pin that replaces SuperAGI's own",
	cost:  "The framework cannot be imported beside it.",
	fix:   "remove the pin",
	check: eachRequirement(func(p *pass, requirement pydeps.Requirement) {
		at, name := p.wholeLine(requirement.File, requirement.Line), requirement.Name()
		for _, f := range p.frameworks() {
			host := f.Host
			switch {
			case requirement.IsConditional() || !requirement.IsValid():
			case name == "pydantic" && host.Pydantic != 0 && !requirement.AllowsMajor(host.Pydantic):
				p.found(at, nil, "%s needs pydantic %d, and %s rules that out", f.Title, host.Pydantic, requirement.Text)
			case host.Pydantic == 1 && slices.Contains(needPydantic2, name):
				p.found(at, nil, "%s installs pydantic 2, and %s needs pydantic 1", name, f.Title).advise("do without it")
			case slices.Contains(host.Impostors, name):
				p.found(at, nil, "the package %s on PyPI is not %s's", name, f.Title).lower(Warning, true).
					costs("A stranger's code is installed, and the framework is not.").advise("remove it")
			default:
				for entry := range strings.FieldsSeq(host.Packages) {
					pinned, version, _ := strings.Cut(entry, "==")
					if pinned == name && version != "" && !requirement.Allows(version) {
						p.found(at, nil, "%s replaces the %s %s that %s runs on", requirement.Text, name, version, f.Title).lower(Warning,
							true).
							costs("The host and all its toolkits share one environment.").advise("allow %s", version)
					}
				}
			}
		}
	}),
}

var needPydantic2 = strings.Fields("pydantic-settings pydantic-core pydantic-extra-types pydantic-ai mcp fastmcp " +
	"crewai crewai-tools agentica google-genai")
