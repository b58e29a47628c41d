package dependencies

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

// ownNames are the names of the tree's files and folders, any of which a change to sys.path can make importable.
type ownNames map[string]bool

func readOwnNames(p *lint.Pass) ownNames {
	names := ownNames{}
	for _, module := range p.Code.Modules {
		for part := range strings.SplitSeq(strings.TrimSuffix(module.Path, ".py"), "/") {
			names[part] = true
		}
	}
	return names
}

type changesSysPath bool

func readSysPath(p *lint.Pass) changesSysPath {
	return changesSysPath(slices.ContainsFunc(p.Code.Modules, usesSysPath))
}

func usesSysPath(module *python.Module) bool {
	return module.File.Mentions("sys") && astutil.ModuleContainsAround(module, "path", func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Attribute:
			return n.Attr == "path" && astutil.DefinedName(module.Scope(), n.Value) == "sys"
		case *syntax.ImportFrom:
			return n.Module == "sys" && astutil.HasIdentifier(n, "path")
		}
		return false
	})
}

// outsideImport is the import of something that has to be installed.
type outsideImport struct {
	python.ImportStatement
	in *python.Module
}

// rootOf is pydeps.Root for an import. It also reads "from google import genai".
func rootOf(statement python.ImportStatement) string {
	if from, ok := statement.Node.(*syntax.ImportFrom); ok && strings.HasPrefix(statement.Module, "google") {
		return pydeps.Root(statement.Module + "." + from.Names[0].Name)
	}
	return pydeps.Root(statement.Module)
}

// outsideImports lists the imports of packages, once for each file. One at the top level wins over one in a function.
func outsideImports(p *lint.Pass, modules []*python.Module) (found []outsideImport) {
	for _, module := range modules {
		start := len(found)
		if slices.ContainsFunc(module.File.Comments[:min(len(module.File.Comments), 5)],
			func(comment syntax.Span) bool { return astutil.Text(module, comment) == "# /// script" }) {
			continue // It has a dependency list of its own (PEP 723).
		}
		for _, statement := range p.ImportsOf(module) {
			top, root := statement.Top(), rootOf(statement)
			if statement.Level > 0 || statement.Optional || top[0] == '_' || p.IsPreinstalled(root) ||
				top == "google" && p.IsPreinstalled(top) {
				continue
			}
			_, isOwn := module.Imported(statement)
			if isOwn || lint.Cached(p, readOwnNames)[top] && bool(lint.Cached(p, readSysPath)) {
				continue
			}
			isSame := func(other outsideImport) bool { return rootOf(other.ImportStatement) == root }
			if i := slices.IndexFunc(found[start:], isSame); i < 0 {
				found = append(found, outsideImport{statement, module})
			} else if found[start+i].Deferred && !statement.Deferred {
				found[start+i].ImportStatement = statement
			}
		}
	}
	return found
}
