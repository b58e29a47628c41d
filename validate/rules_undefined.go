package validate

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
)

var nameUndefined = &rule{
	name: "name-undefined", severity: Error, fixable: true,
	finds: "A name that is not defined when a tool's file is imported, or when the tool is called",
	cost:  "Importing the file fails, so its tools are lost.",
	fix:   "import it or define it",
	check: func(p *pass) {
		for _, module := range p.modules() {
			for _, name := range p.survey(module).unbound() {
				reportUnbound(p, module, name, nil)
			}
			checkImportedNames(p, module)
		}
		for _, visit := range p.visits() {
			for _, name := range p.survey(visit.Module()).names().InCall(visit.Function) {
				reportUnbound(p, visit.Module(), name, p.tools[visit.Entry]).costs("A call that gets here fails with a NameError.")
			}
		}
		checkAll := func(methods []*python.Function, cost string) {
			for _, method := range methods {
				for _, name := range p.survey(method.Scope.Module).names().InCall(method) {
					reportUnbound(p, method.Scope.Module, name, nil).costs(cost)
				}
			}
		}
		for _, kit := range p.hosting.registries {
			checkAll(methodsOf(kit.Classes), kit.failure)
		}
		constructed := map[*python.Class]bool{}
		for _, t := range p.tools {
			if t.Owner != nil && !constructed[t.Owner] && t.Owner.Body().OwnFunction("__init__") != nil {
				constructed[t.Owner] = true
				checkAll([]*python.Function{t.Owner.Body().OwnFunction("__init__")}, "The tool cannot be constructed.")
			}
		}
	},
}

func reportUnbound(p *pass, module *python.Module, name python.Unbound, about *tool) draft {
	switch {
	case name.Later:
		return p.foundIn(module, name, about, "%s is used before it is defined", name.ID).advise(
			"move its definition above this line")
	case name.ForCheckers:
		return p.foundIn(module, name, about, "%s is imported only under TYPE_CHECKING", name.ID).advise(
			"import it outside that block")
	}
	finding := p.foundIn(module, name, about, "%s is not defined", name.ID)
	if home := p.homeOf(name.ID); home != "" {
		finding.advise("import it from %s", home).mend(pyedit.ImportName(module.File, home, name.ID))
	} else if sibling := p.toolFileOf(name.ID, module); sibling != "" {
		finding.advise("import it from %s", sibling)
	} else if name.Dotted && slices.Contains(plainImports, name.ID) {
		finding.advise("import %s", name.ID).mend(pyedit.Import(module.File, "import "+name.ID))
	}
	return finding
}

var (
	// plainImports are the modules whose name can mean nothing else before a dot.
	plainImports = strings.Fields(
		"os sys re json math asyncio logging base64 hashlib subprocess traceback requests httpx aiohttp")
	usualHomes = map[string]string{
		"typing":   "Annotated Any ClassVar Dict List Literal Optional Set Tuple Type Union",
		"pydantic": "BaseModel Field PrivateAttr", "abc": "ABC",
	}
)

// homeOf gives the one module that a name can be meant to come from, or "".
func (c *context) homeOf(name string) (home string) {
	for _, f := range c.frameworks() {
		if module := f.Exports[name]; module != "" && home != "" {
			return ""
		} else if module != "" {
			home = module
		}
	}
	for module, names := range usualHomes {
		if slices.Contains(strings.Fields(names), name) {
			return module
		}
	}
	return home
}

func checkImportedNames(p *pass, module *python.Module) {
	for _, statement := range p.importsOf(module) {
		from, ok := statement.Node.(*syntax.ImportFrom)
		if !ok || statement.Optional || statement.Deferred || python.IsStandardModule(statement.Top()) {
			continue
		}
		// A package's names may be its sub-modules.
		file, _ := module.Imported(statement)
		if file != nil && !file.IsPackage() && !p.code.IsHost(file) &&
			(from.Level > 0 || p.isSurelyMeant(file, from.Module)) {
			for _, alias := range from.Names {
				if alias.Name != "*" && p.survey(file).names().Lacks(alias.Name) {
					p.foundIn(module, alias, nil, "%s does not define %s", file.Path, alias.Name).advise("check the name in %s",
						file.Path)
				} else if needsEarly(p, file, module, from, alias.Name) {
					p.foundIn(module, alias, nil, "%s imports this file before it defines %s", file.Path, alias.Name).advise(
						"move what both need to a third file")
				}
			}
		}
	}
}

// isSurelyMeant is false for a file that an absolute import may have found only because it is named like a library.
func (c *context) isSurelyMeant(file *python.Module, dotted string) bool {
	top, _, _ := strings.Cut(dotted, ".")
	root := strings.TrimSuffix(file.Path, strings.ReplaceAll(dotted, ".", "/")+".py")
	return !c.isLibrary(top) && (c.hosting.scanned[file] || !c.exists(root+"__init__.py"))
}

// needsEarly reports whether each of two files takes from the other a name that is defined only below the other's
// import.
func needsEarly(p *pass, other, module *python.Module, from *syntax.ImportFrom, name string) bool {
	return slices.ContainsFunc(p.importsOf(other), func(statement python.ImportStatement) bool {
		back, ok := statement.Node.(*syntax.ImportFrom)
		if !ok || statement.Optional || statement.Deferred || !p.survey(other).names().BindsAfter(name, back.End) {
			return false
		}
		source, _ := other.Imported(statement)
		return source == module && p.survey(module).names().BindsAfter(back.Names[0].Name, from.End)
	})
}

// toolFileOf names the other file that has a tool of this class, or returns "".
func (c *context) toolFileOf(class string, module *python.Module) string {
	if i := slices.IndexFunc(c.tools, func(t *tool) bool { return t.Symbol == class && t.File != module.Path }); i >= 0 {
		return c.tools[i].File
	}
	return ""
}
