package validate

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"toolkit/internal/framework/superagi"
	"toolkit/internal/python"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
)

var superagiLoadingRules = []*rule{{
	name: "superagi-relative-import", severity: Error, fixable: true,
	finds: "A relative import in a file of the toolkit's root; a warning inside a function",
	cost:  aborts,
	fix:   "import it by its bare name, since SuperAGI runs each root file on its own",
	check: eachHostedFile(checkRelativeImports),
}, {
	name: "superagi-import", severity: Error,
	finds: "An import from `superagi.tools` of something that is not there; a warning if it would be " +
		"in a fork of the host",
	cost: aborts,
	fix:  "import the toolkit's own files by their bare names",
	check: eachHostedFile(func(p *pass, module *python.Module) {
		for _, statement := range p.importsOf(module) {
			rest, ofHost := strings.CutPrefix(statement.Module, "superagi.tools.")
			folder, _, deeper := strings.Cut(rest, ".")
			if _, own := module.Imported(statement); ofHost && !own && !statement.Optional &&
				!slices.Contains(superagi.BuiltinFolders, folder) &&
				!slices.Contains([]string{"base_tool", "external_tools", "marketplace_tools", "tool_response_query_manager"},
					folder) {
				finding := p.foundIn(module, statement.Node, nil, "the host has no superagi.tools.%s", folder).lower(Warning,
					deeper)
				if folder == "key_type" {
					finding.advise("import from superagi.types.key_type")
				}
			}
		}
	}),
}, {
	name: "superagi-import-alias", severity: Error,
	finds: "A tool or toolkit class imported with `as` into a root file",
	cost:  aborts,
	fix:   "import it under its own name",
	check: eachRootFile(func(p *pass, module *python.Module) {
		for _, statement := range p.importsOf(module) {
			from, _ := statement.Node.(*syntax.ImportFrom)
			for i := 0; from != nil && !statement.Deferred && !statement.Optional && i < len(from.Names); i++ {
				alias := from.Names[i]
				value, _ := module.Scope().Lookup(alias.As)
				if class, ok := value.(*python.Class); ok && superagi.Scans(class) {
					if _, underOwnName := module.Scope().Lookup(class.Def.Name.ID); !underOwnName {
						p.foundIn(module, alias, nil, "SuperAGI looks for %s under its own name, not as %s", alias.Name, alias.As)
					}
				}
			}
		}
	}),
}, {
	name: "superagi-root-code", severity: Error, fixable: true,
	finds: "Code in a root file that fails when SuperAGI runs that file: `setup()`, an exit, `os.environ[...]`, " +
		"`@tool`, a repeated validator, a dataclass under postponed annotations",
	cost:  aborts,
	fix:   `move it out of the root, or under if __name__ == "__main__"`,
	check: eachRootFile(checkRootCode),
}, {
	name: "superagi-python-version", severity: Error,
	finds: "Syntax or a standard name that is newer than the host's Python 3.10",
	cost:  aborts,
	fix:   "write it as Python 3.10 takes it",
	check: eachHostedFile(func(p *pass, module *python.Module) {
		for _, newer := range module.NewerThan310() {
			p.foundIn(module, newer.At, nil, "%s needs Python %s, and SuperAGI runs on 3.10", newer.What, newer.Version)
		}
	}),
}, {
	name: "superagi-module-name", severity: Error,
	finds: "A root file with a dot in its name, or named like one of Python's or the host's modules; a warning for a " +
		"name that other toolkits use too, such as `utils`",
	cost:  aborts,
	fix:   "put the toolkit's name in front of the file's",
	check: checkModuleNames,
}, {
	name: "superagi-apt-comment", severity: Warning,
	finds: "A comment in `requirements_apt.txt`",
	cost:  "SuperAGI hands every word to apt as a package, so nothing is installed.",
	fix:   "remove it",
	check: eachToolkit(func(p *pass, kit *superagi.Toolkit) {
		file := path.Join(fact(p.context, readSuperAGI).homes[kit], "requirements_apt.txt")
		if i := slices.IndexFunc(p.lines(file), func(line string) bool { return strings.Contains(line, "#") }); i >= 0 {
			p.found(p.wholeLine(file, i+1), nil, "requirements_apt.txt cannot have comments")
		}
	}),
}}

func checkRelativeImports(p *pass, module *python.Module) {
	layout := fact(p.context, readSuperAGI)
	for _, statement := range p.importsOf(module) {
		from, ok := statement.Node.(*syntax.ImportFrom)
		if !ok || from.Level == 0 || statement.Optional {
			continue
		}
		if layout.rootFiles[module] == "" {
			// A sub-package that is imported by its bare name has no parent.
			above := path.Join(path.Dir(module.Path), strings.Repeat("../", from.Level-1))
			if from.Level > 1 && slices.Contains(slices.Collect(maps.Values(layout.homes)), above) &&
				!p.code.Mentions("external_tools", "superagi.tools."+path.Base(above)) {
				p.foundIn(module, from, nil, "this relative import reaches above the sub-package")
			}
			continue
		}
		finding := p.foundIn(module, from, nil, "%s has a relative import", path.Base(module.Path))
		if statement.Deferred {
			finding.lower(Warning, true).costs("It works or fails by the order in which the host lists its folders.")
		}
		text := textOf(module, from)
		dot, keyword := from.Start+strings.IndexByte(text, '.'), from.Start+strings.Index(text, "import")
		switch isTaken := func(alias *syntax.Alias) bool {
			return p.isLibrary(alias.Name) || !p.exists(path.Join(path.Dir(module.Path), alias.Name+".py"))
		}; {
		case from.Level > 1:
		case from.Module != "" && !p.isLibrary(statement.Top()):
			finding.mend(pyedit.Replace(syntax.Span{Start: from.Start, End: dot + 1}, "from "))
		case from.Module == "" && !strings.Contains(text, "(") && !slices.ContainsFunc(from.Names, isTaken):
			finding.mend(pyedit.Replace(syntax.Span{Start: from.Start, End: keyword}, ""))
		}
	}
}

var (
	commonModules = strings.Fields(
		"utils util helpers helper config tool tools common constants models client api settings")
)

func checkModuleNames(p *pass) {
	layout, warned := fact(p.context, readSuperAGI), map[string]bool{}
	for _, module := range layout.roots {
		if strings.Count(path.Base(module.Path), ".") > 1 && slices.ContainsFunc(p.tools,
			func(t *tool) bool { return t.File == module.Path }) {
			p.found(p.wholeLine(module.Path, 1), nil, "%s has a dot in its name", path.Base(module.Path)).costs(unloaded).advise(
				"use an underscore")
		}
		for _, statement := range p.importsOf(module) {
			top := statement.Top()
			stem := path.Join(layout.rootFiles[module], strings.ReplaceAll(statement.Module, ".", "/"))
			sibling := cmp.Or(p.module(stem+".py"), p.module(stem+"/__init__.py"))
			if statement.Level > 1 || sibling == nil || sibling == module || statement.Optional {
				continue
			}
			from, _ := statement.Node.(*syntax.ImportFrom)
			if p.isLibrary(top) && from != nil && !p.survey(sibling).names().Lacks(from.Names[0].Name) {
				p.foundIn(module, statement.Node, nil, "on the host, %s is a module of Python or of a package, not yours", top)
			} else if shared := path.Join(layout.rootFiles[module], top); slices.Contains(commonModules, top) &&
				!warned[shared] {
				warned[shared] = true
				p.foundIn(module, statement.Node, nil,
					"all toolkits share one import path, and others have a module called %s too", top).
					lower(Warning, true).costs("The first of that name is imported for all of them.")
			}
		}
	}
	// The folder only suggests the repository's name. One with capitals or digits after its dot is temporary, or an
	// archive's.
	if name := path.Base(p.code.Folder); len(layout.roots) > 0 && layout.rootFiles[layout.roots[0]] == "." &&
		(slices.Contains(superagi.BuiltinFolders, name) && path.Base(path.Dir(p.code.Folder)) != "tools" ||
			len(path.Ext(name)) > 1 && strings.Trim(path.Ext(name)[1:],
				"abcdefghijklmnopqrstuvwxyz_-") == "" && !strings.HasPrefix(name, "tmp")) {
		p.found(p.wholeLine(layout.roots[0].Path, 1), nil, "SuperAGI cannot load tools from a repository named %s", name).
			lower(Warning, true).lower(Info, p.Manifest != nil).costs(unloaded).advise(
			"give the repository a name with no dot that no built-in toolkit has")
	}
}
