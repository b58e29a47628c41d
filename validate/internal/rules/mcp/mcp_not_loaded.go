package mcp

import (
	"path"
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/framework"
	"toolkit/internal/framework/mcp"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var NotLoaded = &lint.Rule{
	Name: "mcp-not-loaded", Severity: lint.Warning,
	Finds: "A file that registers tools and that nothing imports, or that imports its server back from " +
		"the script that starts it",
	Cost: "The server that runs does not have these tools.",
	Fix:  "make the server in a file of its own, and import that and the tools' files from the script that starts it",
	Example: lint.Example{Sample: "mcp", File: "moon.py", Diff: `
-from server import server
+from mcp.server.mcpserver import MCPServer

+server = MCPServer("moon")

 @server.tool()
 def moon_phase() -> str:
     """Give tonight's moon phase. Use it when the user plans to watch stars, not for eclipses. Returns a word."""
     return "full"`},
	Check: checkNotLoaded,
}

func checkNotLoaded(p *lint.Pass) {
	starts := lint.Cached(p, readServing).starts
	reported := map[*python.Module]bool{}
	if len(starts) == 0 || loadsByName(p) {
		return
	}
	importers := map[*python.Module][]*python.Module{}
	for _, module := range p.Code.Modules {
		for _, imported := range module.Imports() {
			importers[imported] = append(importers[imported], module)
		}
	}
	eachRegistration(p, func(r mcp.Registration, t *lint.Tool) {
		own, server := r.Site.Module, r.Server.Module
		if server == nil || server == own || r.Site.Within != nil || reported[own] ||
			slices.ContainsFunc(starts, func(start *framework.Site) bool { return start.Module == own }) {
			return
		}
		reported[own] = true
		stem := strings.TrimSuffix(path.Base(own.Path), ".py")
		isScript := slices.ContainsFunc(server.File.Body, func(s syntax.Stmt) bool { return python.IsMainGuard(s) }) &&
			!slices.ContainsFunc(starts, func(start *framework.Site) bool { return start.Module != server }) &&
			!p.Exists(path.Join(path.Dir(server.Path), "__init__.py")) &&
			p.TOML("pyproject.toml", "project", "scripts") == nil
		if len(importers[own]) == 0 && !own.IsPackage() && !mayBeImported(p, stem) {
			p.ReportNode(own, r.Site.Node, t, "nothing imports %s, so its tools are never registered", own.Path)
		} else if isScript && slices.Contains(importers[server], own) && slices.Contains(python.LoadedBy(server), own) {
			p.ReportNode(own, r.Site.Node, t,
				"when %s is run as a script, this imports it a second time, and registers with that copy's server", server.Path)
		}
	})
}

// loadsByName reports whether the tree imports modules by computed names, or works with the entries of sys.modules.
func loadsByName(p *lint.Pass) bool {
	isLoader := func(statement python.ImportStatement) bool {
		return slices.Contains([]string{"importlib", "pkgutil", "runpy"}, statement.Top())
	}
	return p.HasIdentifier("__import__", "import_string", "import_module") ||
		slices.ContainsFunc(p.Code.Modules, func(module *python.Module) bool {
			return slices.ContainsFunc(p.ImportsOf(module), isLoader) || usesModuleTable(module)
		})
}

func usesModuleTable(module *python.Module) bool {
	isTable := func(expr syntax.Expr) bool {
		return syntax.LastName(expr) == "modules" && python.Is(module.Scope().Eval(expr), "sys.modules")
	}
	return astutil.ModuleContains(module, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Subscript:
			return isTable(n.Value) || astutil.Identifier(n.Index) == "__main__"
		case *syntax.Attribute:
			return isTable(n.Value)
		}
		return false
	})
}

// mayBeImported reports whether a file's name is in any import, even one that does not resolve, or in a string by which
// the file may be loaded.
func mayBeImported(p *lint.Pass, stem string) bool {
	importsIt := func(statement python.ImportStatement) bool {
		return slices.Contains(strings.Split(statement.Module, "."), stem) || astutil.HasIdentifier(statement.Node, stem)
	}
	namesIt := func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Str:
			// As in "pkg.moon", "moon:register" and "pkg/moon.py". One word alone is as likely the name of a server.
			parts := strings.FieldsFunc(n.Value, func(r rune) bool { return strings.ContainsRune(`.:/\`, r) })
			return n.Value != stem && !words.ContainsAny(n.Value, " ", "://") && slices.Contains(parts, stem)
		case *syntax.Call:
			return astutil.HasWord(n.Func, "load", "import") && astutil.HasIdentifier(n, stem)
		}
		return false
	}
	return slices.ContainsFunc(p.Code.Modules, func(module *python.Module) bool {
		return slices.ContainsFunc(p.ImportsOf(module), importsIt) || astutil.ModuleContains(module, namesIt)
	})
}
