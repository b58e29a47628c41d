package dependencies

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

// ownNames are the names of the tree's files and folders, any of which a change to sys.path can make importable.
type ownNames map[string]struct{}

func readOwnNames(p *lint.Pass) ownNames {
	names := ownNames{}
	for i, changesPath := 0, p.Code.Mentions("sys.path"); changesPath && i < len(p.Code.Modules); i++ {
		for part := range strings.SplitSeq(strings.TrimSuffix(p.Code.Modules[i].Path, ".py"), "/") {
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
func outsideImports(p *lint.Pass, modules []*python.Module) (found []outsideImport) {
	for _, module := range modules {
		start := len(found)
		if slices.ContainsFunc(module.File.Comments[:min(len(module.File.Comments), 5)],
			func(comment syntax.Span) bool { return astutil.Text(module, comment) == "# /// script" }) {
			continue // It has a list of its own.
		}
		for _, statement := range p.ImportsOf(module) {
			top := statement.Top()
			_, mayBeOwn := lint.Cached(p, readOwnNames)[top]
			if statement.Level > 0 || statement.Optional || top[0] == '_' || mayBeOwn || p.IsPreinstalled(top) {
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
