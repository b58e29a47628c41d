package langchain

import (
	"slices"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var Import = &lint.Rule{
	Name: "langchain-import", Severity: lint.Error, Fixable: true,
	Finds: "`Tool`, `StructuredTool`, `tool` or `pydantic_v1` imported from where LangChain 1 no longer has it; " +
		"a warning if an older version is allowed",
	Cost: "Importing the file fails.",
	Fix:  "import it from langchain_core.tools",
	Example: lint.Example{Sample: "langchain", File: "tide_tool.py", Diff: `
-from langchain.agents import tool
+from langchain_core.tools import tool`},
	Check: checkImports,
}

func checkImports(p *lint.Pass) {
	if !p.IsImported("langchain") && !p.IsImported("langchain_core") {
		return
	}
	isHeldBack := func(module *python.Module) bool {
		return p.PinsBelow(module.Path, "langchain", "1") || p.PinsBelow(module.Path, "langchain-core", "1")
	}
	allowsOlder := func(module *python.Module) bool {
		return !p.PinsAtLeast(module.Path, "langchain", "1") && !p.PinsAtLeast(module.Path, "langchain-core", "1")
	}
	p.EachImportOf([]string{"langchain.pydantic_v1", "langchain_core.pydantic_v1"}, []string{"BaseModel", "Field"},
		func(module *python.Module, from *syntax.ImportFrom, _ *syntax.Alias) {
			if !isHeldBack(module) {
				p.ReportNode(module, from, nil, "since LangChain 1, there is no %s", from.Module).
					DowngradeIf(allowsOlder(module), lint.Warning).WithAdvice("import from pydantic")
			}
		})
	for home, names := range map[string][]string{
		"langchain.tools": {"Tool", "StructuredTool"}, "langchain.agents": {"Tool", "tool"},
	} {
		hasMoved := func(imported *syntax.Alias) bool { return slices.Contains(names, imported.Name) }
		p.EachImportOf([]string{home}, names, func(module *python.Module, from *syntax.ImportFrom, alias *syntax.Alias) {
			if !isHeldBack(module) {
				p.ReportNode(module, alias, nil, "since LangChain 1, %s has no %s", home, alias.Name).
					DowngradeIf(allowsOlder(module), lint.Warning).
					WithFix(astutil.MoveImport(module, from, "langchain_core.tools", hasMoved)...)
			}
		})
	}
}
