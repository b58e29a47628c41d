package functiontools

import (
	"fmt"
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

// Import makes the rule on a descriptor's Moved imports. What is set in own replaces the default.
func Import(f *framework.Framework, own lint.Rule) *lint.Rule {
	moves := functiontools.Of(f).Mistakes.Moved
	first := moves[0]
	own.Fixable = true
	return withOwn(&lint.Rule{
		Name: f.Name + "-import", Severity: lint.Error,
		Finds: fmt.Sprintf("A name that is imported from where %s does not have it, such as `%s` from `%s`; a warning if "+
			"an older version that has it is allowed", f.Title, first.Names[0], first.From),
		Cost: "Importing the file fails.",
		Fix:  "import it from the module that has it",
		Example: lint.Example{Sample: f.Name, File: "moon_tool.py", Diff: fmt.Sprintf(
			"\n-from %s import %s\n+from %s import %[2]s", first.From, first.Names[0], first.To)},
		Check: func(p *lint.Pass) {
			for _, move := range moves {
				checkMove(p, move)
			}
		},
	}, own)
}

func checkMove(p *lint.Pass, move functiontools.MovedImport) {
	hasMoved := func(alias *syntax.Alias) bool { return slices.Contains(move.Names, alias.Name) }
	p.EachImportOf([]string{move.From}, move.Names, func(module *python.Module, from *syntax.ImportFrom, a *syntax.Alias) {
		_, isLibrary := module.Source(0, from.Module, a.Name).(python.External)
		if !isLibrary || move.Since != "" && p.PinsBelow(module.Path, move.Package, move.Since) {
			return
		}
		since := ""
		if move.Since != "" {
			since = fmt.Sprintf("since %s %s, ", move.Package, move.Since)
		}
		p.ReportNode(module, a, nil, "%s%s has no %s", since, move.From, a.Name).
			DowngradeIf(move.Since != "" && !p.PinsAtLeast(module.Path, move.Package, move.Since), lint.Warning).
			WithAdvice("import it from %s", move.To).WithFix(astutil.MoveImport(module, from, move.To, hasMoved)...)
	})
}
