package mcp

import (
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/mcp"
	"toolkit/internal/python"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var Stdout = &lint.Rule{
	Name: "mcp-stdout", Severity: lint.Warning, Fixable: true,
	Finds: "A `print` or a log handler that writes to standard output, in a server that uses stdio",
	Cost:  "Standard output carries the protocol, so a client reads the text as a broken message and may disconnect.",
	Fix:   "write to sys.stderr, or use logging",
	Example: lint.Example{Sample: "mcp", File: "server.py", Diff: `
 if __name__ == "__main__":
-    print("Ready.")
     server.run()`},
	Check: checkStdout,
}

func checkStdout(p *lint.Pass) {
	s := lint.Cached(p, readServing)
	if len(s.modules) == 0 || s.overHTTP {
		return
	}
	for _, module := range s.modules {
		for _, statement := range module.File.Body {
			if !python.IsMainGuard(statement) {
				checkPrints(p, module.Scope(), []syntax.Stmt{statement}, nil)
			}
		}
	}
	for _, start := range s.overStdio {
		body := start.Module.File.Body
		if start.Within != nil {
			def, _ := start.Within.Node.(*syntax.FunctionDef)
			if def == nil {
				continue
			}
			body = def.Body
		}
		checkPrints(p, start.Scope(), leadingTo(body, start.Node.Range()), nil)
	}
	for _, visit := range p.Visits() {
		if t := p.Tools[visit.Entry]; t.Framework == &mcp.Framework {
			checkPrints(p, visit.Scope, visit.Function.Def.Body, t)
		}
	}
}

// leadingTo lists the simple statements that are sure to run before a place in a block.
func leadingTo(block []syntax.Stmt, place syntax.Span) (before []syntax.Stmt) {
	for _, statement := range block {
		if _, simple := statement.(*syntax.ExprStmt); simple && statement.Range().End <= place.Start {
			before = append(before, statement)
		} else if statement.Range().Contains(place) {
			for _, inner := range blocksOf(statement) {
				if len(inner) > 0 && inner[0].Range().Start <= place.Start && place.End <= inner[len(inner)-1].Range().End {
					before = append(before, leadingTo(inner, place)...)
				}
			}
		}
	}
	return before
}

func blocksOf(statement syntax.Stmt) [][]syntax.Stmt {
	switch n := statement.(type) {
	case *syntax.If:
		return [][]syntax.Stmt{n.Body, n.Else}
	case *syntax.Try:
		return [][]syntax.Stmt{n.Body, n.Else}
	case *syntax.With:
		return [][]syntax.Stmt{n.Body}
	}
	return nil
}

func checkPrints(p *lint.Pass, scope *python.Scope, block []syntax.Stmt, t *lint.Tool) {
	module := scope.Module
	isStdout := func(expr syntax.Expr) bool { return scope.Eval(expr) == python.External("sys.stdout") }
	syntax.WalkAll(block, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.FunctionDef, *syntax.ClassDef, *syntax.Lambda:
			return false
		case *syntax.With:
			return !slices.ContainsFunc(n.Items, func(item syntax.WithItem) bool { return mayRedirect(scope, item.Context) })
		case *syntax.Call:
			callee := scope.Eval(n.Func)
			switch {
			case callee == python.External("builtins.print") && n.Keyword("file") == nil && n.Keyword("") == nil:
				p.ReportNode(module, n, t, "print writes to standard output").WithFix(printToStderr(scope, n)...)
			case python.Is(callee, "sys.stdout.write", "pprint.pprint", "rich.print") && n.Keyword("stream") == nil &&
				n.Keyword("file") == nil:
				p.ReportNode(module, n, t, "%s writes to standard output", astutil.Text(module, n.Func))
			case python.Is(callee, "builtins.print", "logging.basicConfig", "logging.StreamHandler", "loguru.logger.add"):
				for _, stream := range []syntax.Expr{n.Argument(0, "stream"), n.Keyword("file")} {
					if stream != nil && isStdout(stream) {
						p.ReportNode(module, stream, t, "%s is given standard output", astutil.Text(module, n.Func))
					}
				}
			}
		}
		return true
	})
}

// mayRedirect reports whether a context manager has stdout in its name or, if it is the toolkit's own, in its code.
func mayRedirect(scope *python.Scope, manager syntax.Expr) bool {
	switch callee := scope.Eval(framework.Uncalled(manager)).(type) {
	case *python.Function:
		return astutil.HasWord(callee.Def, "stdout")
	case *python.Class:
		return astutil.HasWord(callee.Def, "stdout")
	}
	return astutil.HasWord(framework.Uncalled(manager), "stdout") ||
		astutil.Calls(scope, manager, "contextlib.redirect_stdout")
}

func printToStderr(scope *python.Scope, call *syntax.Call) []pyedit.Edit {
	module := scope.Module
	edit := pyedit.Insert(call.End-1, "file=sys.stderr")
	end := 0 // of the last argument
	for _, argument := range call.Args {
		end = max(end, argument.Range().End)
	}
	for _, keyword := range call.Keywords {
		end = max(end, keyword.End)
	}
	if end > 0 {
		// Brackets around the last argument, or a bare generator, would end up around the new one too.
		rest := strings.TrimLeft(module.File.Text[min(end, call.End-1):call.End-1], " \t\r\n")
		if end >= call.End || rest != "" && rest[0] != ',' {
			return nil
		}
		edit = pyedit.Insert(end, ", file=sys.stderr")
	}
	isImported := slices.ContainsFunc(module.File.Body, func(statement syntax.Stmt) bool {
		plain, ok := statement.(*syntax.Import)
		return ok && plain.End < call.Start && slices.ContainsFunc(plain.Names,
			func(alias *syntax.Alias) bool { return alias.Name == "sys" && alias.As == "" })
	})
	value, isGlobal := module.Scope().Lookup("sys")
	_, isLocal := scope.Lookup("sys")
	if isLocal && scope != module.Scope() || isGlobal && (!isImported || value != python.External("sys")) {
		return nil
	}
	if isGlobal {
		return []pyedit.Edit{edit}
	}
	return []pyedit.Edit{pyedit.Import(module.File, "import sys"), edit}
}
