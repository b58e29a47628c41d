package mcp

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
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
		block := onImport(module)
		for _, w := range writesIn(module.Scope(), block) {
			if c := lint.Cached(p, readCaptures); !notForTheClient(c, w.scope, block).hold(w.call) {
				w.report(p, nil, len(c.redirects) == 0 && isOnlyTheServers(p, s, module))
			}
		}
	}
	for _, start := range s.overStdio {
		block := blockOf(start)
		for _, w := range writesIn(start.Scope(), leadingTo(block, start.Node.Range())) {
			if c := lint.Cached(p, readCaptures); !c.in(w.scope, block).hold(w.call) {
				w.report(p, nil, len(c.redirects) == 0 && isSureToServe(s, block, w.call.End))
			}
		}
	}
	// Most tools write nothing, which spares the search for captures.
	if slices.ContainsFunc(p.Visits(), func(visit callflow.Visit) bool { return len(writesOf(visit.Body)) > 0 }) {
		checkToolWrites(p, lint.Cached(p, readCaptures))
	}
}

func checkToolWrites(p *lint.Pass, c *captures) {
	for _, visit := range uncapturedVisits(p, c) {
		block := visit.Function.Def.Body
		writes := writesOf(visit.Body)
		if len(writes) == 0 {
			continue
		}
		skipped := notForTheClient(c, visit.Scope, block)
		isUnread := !skipped.areOpen() && !lint.Cached(p, readReaders).mayShare(visit.Function)
		for _, w := range writes {
			if !skipped.hold(w.call) {
				w.report(p, p.Tools[visit.Entry], isUnread)
			}
		}
	}
}

// write is a call that writes to standard output, or has a log do so.
type write struct {
	scope *python.Scope
	call  *syntax.Call
	// stream is the argument that names standard output, or nil.
	stream syntax.Expr
}

func asWrite(scope *python.Scope, call *syntax.Call, callee python.Value) (write, bool) {
	w := write{scope: scope, call: call}
	switch {
	case callee == python.External("builtins.print") && call.Keyword("file") == nil && call.Keyword("") == nil:
		return w, true
	case python.Is(callee, "sys.stdout.write", "pprint.pprint", "rich.print"):
		return w, call.Keyword("stream") == nil && call.Keyword("file") == nil
	case python.Is(callee, "builtins.print", "logging.basicConfig", "logging.StreamHandler", "loguru.logger.add"):
		for _, stream := range []syntax.Expr{call.Argument(0, "stream"), call.Keyword("file")} {
			if stream != nil && scope.Eval(stream) == python.External("sys.stdout") {
				w.stream = stream
			}
		}
	}
	return w, w.stream != nil
}

func writesOf(body *callflow.Body) (writes []write) {
	for _, call := range body.Calls {
		if w, ok := asWrite(body.Scope, call.Call, python.External(call.Name())); ok && !call.Deferred {
			writes = append(writes, w)
		}
	}
	return writes
}

func writesIn(scope *python.Scope, block []syntax.Stmt) (writes []write) {
	syntax.WalkAll(block, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.FunctionDef, *syntax.ClassDef, *syntax.Lambda:
			return false
		case *syntax.Call:
			if w, ok := asWrite(scope, n, scope.Eval(n.Func)); ok {
				writes = append(writes, w)
			}
		}
		return true
	})
	return writes
}

// report gives a print an edit only if nothing but the client reads it.
func (w write) report(p *lint.Pass, t *lint.Tool, isUnread bool) {
	module := w.scope.Module
	switch name := astutil.Text(module, w.call.Func); {
	case lint.Cached(p, readCaptures).isAlwaysOn:
	case w.stream != nil:
		p.ReportNode(module, w.stream, t, "%s is given standard output", name)
	case w.scope.Eval(w.call.Func) != python.External("builtins.print"):
		p.ReportNode(module, w.call, t, "%s writes to standard output", name)
	default:
		finding := p.ReportNode(module, w.call, t, "print writes to standard output")
		if isUnread {
			finding.WithFix(printToStderr(w.scope, w.call)...)
		}
	}
}

// onImport lists the statements that importing a module runs.
func onImport(module *python.Module) []syntax.Stmt {
	return slices.DeleteFunc(slices.Clone(module.File.Body), func(n syntax.Stmt) bool { return python.IsMainGuard(n) })
}

// blockOf is the body of the function or the module that a site is in.
func blockOf(site *framework.Site) []syntax.Stmt {
	if function := site.Function(); function != nil {
		return function.Def.Body
	}
	return site.Module.File.Body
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
