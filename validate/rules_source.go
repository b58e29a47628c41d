package validate

import (
	"errors"
	"path"
	"slices"
	"strings"

	"toolkit/internal/pyedit"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

var syntaxError = &rule{
	name: "syntax-error", severity: Error,
	finds: "A file that no Python from 3.8 to 3.14 can load; the other files are still read",
	cost:  "Python cannot load this file, so any tool in it is lost.",
	check: func(p *pass) { reportProblems(p, false) },
}

var sourceLimit = &rule{
	name: "source-limit", severity: Error,
	finds: "A file or string beyond the limits of size and nesting",
	cost:  "What is beyond the limit was not read, so it was not checked.",
	fix:   "move the data to a file of its own, or add this file to lint.exclude in toolkit.yaml",
	check: func(p *pass) { reportProblems(p, true) },
}

func reportProblems(p *pass, limits bool) {
	for _, problem := range p.code.Problems() {
		if problem.Limit == limits && (p.code.Loaded[problem.File] || !isTemplate(problem.File, p.module(problem.File).File.Text)) {
			p.found(problem.Location, nil, "%s", problem.Message)
		}
	}
}

// isTemplate recognises a file that can be read only once its {{fields}} are filled in.
func isTemplate(file, text string) bool {
	return (strings.Contains(path.Dir(file), "template") || strings.Contains(file, "{{")) && strings.Contains(text, "{{")
}

var mockInvalid = &rule{
	name: "mock-invalid", severity: Error,
	finds: "The first mistake in `mocks/`; needs a manifest",
	cost:  "No tool can run in mock mode until this is mended.",
	check: func(p *pass) {
		if p.Manifest == nil {
			return // The folder may be some other program's.
		}
		_, err := spec.ReadMocks(p.code.Files)
		if mistake, ok := errors.AsType[*spec.FileError](err); ok {
			cause, advice, _ := strings.Cut(mistake.Message, "\n")
			p.found(p.wholeLine(mistake.File, mistake.Line), nil, "%s", cause).advise("%s", advice)
		}
	},
}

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
	},
}

func reportUnbound(p *pass, module *python.Module, name python.Unbound, about *tool) draft {
	switch {
	case name.Later:
		return p.foundIn(module, name, about, "%s is used before it is defined", name.ID).advise("move its definition above this line")
	case name.ForCheckers:
		return p.foundIn(module, name, about, "%s is imported only under TYPE_CHECKING", name.ID).advise("import it outside that block")
	}
	finding := p.foundIn(module, name, about, "%s is not defined", name.ID)
	if home := p.homeOf(name.ID); home != "" {
		finding.advise("import it from %s", home).mend(pyedit.ImportName(module.File, home, name.ID))
	} else if name.Dotted && slices.Contains(plainImports, name.ID) {
		finding.advise("import %s", name.ID).mend(pyedit.Import(module.File, "import "+name.ID).Edit())
	}
	return finding
}

var (
	// plainImports are the modules whose name can mean nothing else before a dot.
	plainImports = strings.Fields("os sys re json math asyncio logging base64 hashlib subprocess traceback requests httpx aiohttp")
	usualHomes   = map[string]string{
		"typing": "Annotated Any ClassVar Dict List Literal Optional Set Tuple Type Union", "pydantic": "BaseModel Field PrivateAttr", "abc": "ABC",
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
		// A package's names may be its sub-modules, and a file named like a library may not be the one that is meant.
		if file, _ := module.Imported(statement); file != nil && !file.IsPackage() && !p.code.IsHost(file) && (from.Level > 0 || !p.isLibrary(statement.Top())) {
			for _, alias := range from.Names {
				if alias.Name != "*" && p.survey(file).names().Lacks(alias.Name) {
					p.foundIn(module, alias, nil, "%s does not define %s", file.Path, alias.Name).advise("check the name in %s", file.Path)
				}
			}
		}
	}
}
