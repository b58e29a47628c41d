package superagi

import (
	"maps"
	"path"
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var RelativeImport = &lint.Rule{
	Name: "superagi-relative-import", Severity: lint.Error, Fixable: true,
	Finds: "A relative import in a file of the toolkit's root; a warning inside a function",
	Cost:  abortsRegistration,
	Fix:   "import it by its bare name, since SuperAGI runs each root file on its own",
	Example: lint.Example{Sample: "superagi", File: "tides_toolkit.py", Diff: `
-from .tides_tool import TideTool
+from tides_tool import TideTool`},
	Check: eachHostedFile(func(p *lint.Pass, module *python.Module) {
		for _, statement := range p.ImportsOf(module) {
			switch from, ok := statement.Node.(*syntax.ImportFrom); {
			case !ok || from.Level == 0 || statement.Optional:
			case lint.Cached(p, readLayout).rootFiles[module] != "":
				finding := p.ReportNode(module, from, nil, "%s has a relative import", path.Base(module.Path))
				if statement.Deferred {
					finding.Downgrade(lint.Warning).WithCost("It works or fails by the order in which the host lists its folders.")
				}
				finding.WithFix(makeAbsolute(p, module, from)...)
			case reachesRoot(p, module, from):
				p.ReportNode(module, from, nil, "this relative import reaches above the sub-package")
			}
		}
	}),
}

// reachesRoot reports whether an import in a sub-package goes up to the toolkit's root. That fails, since the root is
// no package, unless some file imports the toolkit by its full name under the host.
func reachesRoot(p *lint.Pass, module *python.Module, from *syntax.ImportFrom) bool {
	above := path.Join(path.Dir(module.Path), strings.Repeat("../", from.Level-1))
	usesFullName := func(m *python.Module) bool {
		return astutil.ModuleHasWord(m, "external_tools") ||
			astutil.ModuleHasWord(m, "superagi.tools."+strings.ToLower(path.Base(above)))
	}
	roots := slices.Collect(maps.Values(lint.Cached(p, readLayout).homes))
	return from.Level > 1 && slices.Contains(roots, above) && !slices.ContainsFunc(p.Code.Modules, usesFullName)
}

// makeAbsolute drops the dot of an import, unless the bare name would then mean something else.
func makeAbsolute(p *lint.Pass, module *python.Module, from *syntax.ImportFrom) []pyedit.Edit {
	text := astutil.Text(module, from)
	replaceStart := func(length int, with string) []pyedit.Edit {
		return []pyedit.Edit{pyedit.Replace(syntax.Span{Start: from.Start, End: from.Start + length}, with)}
	}
	isTaken := func(alias *syntax.Alias) bool {
		return p.IsPreinstalled(alias.Name) || !p.Exists(path.Join(path.Dir(module.Path), alias.Name+".py"))
	}
	switch top, _, _ := strings.Cut(from.Module, "."); {
	case from.Level > 1 || isImportedAsPackage(p, module):
	case top != "" && !p.IsPreinstalled(top):
		return replaceStart(strings.IndexByte(text, '.')+1, "from ")
	case top == "" && !strings.Contains(text, "(") && !slices.ContainsFunc(from.Names, isTaken):
		return replaceStart(strings.Index(text, "import"), "")
	}
	return nil
}

// isImportedAsPackage reports whether some file imports a module as part of its folder's package. The relative import
// works for that one, and a bare name would not.
func isImportedAsPackage(p *lint.Pass, module *python.Module) bool {
	folder := path.Dir(module.Path)
	return slices.ContainsFunc(p.Code.Modules, func(other *python.Module) bool {
		return slices.ContainsFunc(p.ImportsOf(other), func(statement python.ImportStatement) bool {
			file, _ := other.Imported(statement)
			if file == nil || path.Dir(file.Path) != folder || !slices.Contains(python.LoadedBy(file), module) {
				return false
			}
			if statement.Level > 0 {
				return path.Dir(other.Path) != folder
			}
			return file.IsPackage() || strings.Contains(statement.Module, ".")
		})
	})
}
