package crewai

import (
	"slices"

	"toolkit/internal/framework/crewai"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var Import = &lint.Rule{
	Name: "crewai-import", Severity: lint.Error, Fixable: true,
	Finds: "`BaseTool` or `tool` imported from `crewai_tools` or `crewai`",
	Cost:  "Importing the file fails.",
	Fix:   "import it from crewai.tools",
	Example: lint.Example{Sample: "crewai", File: "src/tides/moon.py", Diff: `
-from crewai_tools import tool
+from crewai.tools import tool`},
	Check: func(p *lint.Pass) {
		names := []string{"BaseTool", "tool"}
		p.EachImportOf([]string{"crewai", "crewai_tools", "crewai_tools.tools.base_tool"}, names,
			func(module *python.Module, from *syntax.ImportFrom, alias *syntax.Alias) {
				if _, isLibrary := module.Source(0, from.Module, alias.Name).(python.External); !isLibrary {
					return
				}
				finding := p.ReportNode(module, alias, nil, "%s has no %s", from.Module, alias.Name)
				if p.PinsBelow(module.Path, "crewai", "0.79") || p.PinsBelow(module.Path, "crewai-tools", "0.14") {
					finding.Downgrade(lint.Warning).
						WithCost("It was there before CrewAI 0.79; with a later one, importing the file fails.")
				} else {
					finding.WithFix(astutil.MoveImport(module, from,
						"crewai.tools", func(a *syntax.Alias) bool { return slices.Contains(names, a.Name) })...)
				}
			})
		for _, t := range p.ToolsOf(&crewai.Framework) {
			if t.Owner == nil || p.PinsBelow(t.File, "crewai", "0.79") {
				continue
			}
			for _, written := range t.Owner.Def.Bases {
				base, ok := written.(*syntax.Attribute)
				if ok && python.Is(t.Owner.Scope.Eval(base), "crewai.BaseTool", "crewai_tools.BaseTool") {
					p.ReportNode(t.Owner.Scope.Module, base, t, "%s has no BaseTool", syntax.LastName(base.Value))
				}
			}
		}
	},
}
