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
	Check: eachHostedFile(checkRelativeImports),
}

func checkRelativeImports(p *lint.Pass, module *python.Module) {
	layout := lint.Cached(p, readLayout)
	for _, statement := range p.ImportsOf(module) {
		from, ok := statement.Node.(*syntax.ImportFrom)
		if !ok || from.Level == 0 || statement.Optional {
			continue
		}
		if layout.rootFiles[module] == "" {
			// A sub-package that is imported by its bare name has no parent.
			above := path.Join(path.Dir(module.Path), strings.Repeat("../", from.Level-1))
			if from.Level > 1 && slices.Contains(slices.Collect(maps.Values(layout.homes)), above) &&
				!p.Code.Mentions("external_tools", "superagi.tools."+path.Base(above)) {
				p.ReportNode(module, from, nil, "this relative import reaches above the sub-package")
			}
			continue
		}
		finding := p.ReportNode(module, from, nil, "%s has a relative import", path.Base(module.Path))
		if statement.Deferred {
			finding.Downgrade(lint.Warning).WithCost("It works or fails by the order in which the host lists its folders.")
		}
		text := astutil.Text(module, from)
		dot, keyword := from.Start+strings.IndexByte(text, '.'), from.Start+strings.Index(text, "import")
		switch isTaken := func(alias *syntax.Alias) bool {
			return p.IsPreinstalled(alias.Name) || !p.Exists(path.Join(path.Dir(module.Path), alias.Name+".py"))
		}; {
		case from.Level > 1:
		case from.Module != "" && !p.IsPreinstalled(statement.Top()):
			finding.WithFix(pyedit.Replace(syntax.Span{Start: from.Start, End: dot + 1}, "from "))
		case from.Module == "" && !strings.Contains(text, "(") && !slices.ContainsFunc(from.Names, isTaken):
			finding.WithFix(pyedit.Replace(syntax.Span{Start: from.Start, End: keyword}, ""))
		}
	}
}
