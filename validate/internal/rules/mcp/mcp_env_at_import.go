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

var EnvAtImport = &lint.Rule{
	Name: "mcp-env-at-import", Severity: lint.Warning,
	Finds: "An environment variable that must be set for the server's files to import",
	Cost: "A client passes on few of the shell's variables, so the server dies before it lists its tools, and the user " +
		"sees only a closed connection.",
	Fix: "read it with os.environ.get, and have the tool say that it is not set",
	Example: lint.Example{Sample: "mcp", File: "server.py", Diff: `
-REGION = os.environ["TIDES_REGION"]
+REGION = os.environ.get("TIDES_REGION", "uk")`},
	Check: checkImportReads,
}

func checkImportReads(p *lint.Pass) {
	s := lint.Cached(p, readServing)
	finder := callflow.NewFinder()
	for _, module := range s.modules {
		for _, read := range finder.OnImport(module) {
			if read.Key != "" && read.Key != "HOME" && read.Key != "PATH" &&
				(read.Required && !isTested(read) || !read.Fallback && isDemanded(read)) {
				p.Report(framework.Locate(read.Module, read.At), nil, "importing %s fails unless %s is set", module.Path, read.Key).
					DowngradeIf(s.overHTTP, lint.Info)
			}
		}
	}
}

// isDemanded recognises NAME = int(os.getenv(...)), and NAME = os.getenv(...) with a test that ends the import.
func isDemanded(read callflow.Read) bool {
	module := read.Module
	variable, value := framework.Assignment(framework.StatementAt(module.File.Body, read.At.Start))
	call, _ := value.(*syntax.Call)
	if variable == nil || call == nil {
		return false
	}
	if python.Is(module.Scope().Eval(call.Func), "builtins.int", "builtins.float") {
		_, direct := call.Argument(0, "x").(*syntax.Call)
		return direct
	}
	return slices.ContainsFunc(module.File.Body, func(statement syntax.Stmt) bool {
		test, ok := statement.(*syntax.If)
		return ok && test.Start > read.At.Start && holdsWhenUnset(test.Test, variable.ID) &&
			endsProgram(module.Scope(), test.Body[len(test.Body)-1])
	})
}

// isTested reports whether the file of a read has "KEY" in os.environ, or in something made from it.
func isTested(read callflow.Read) bool {
	scope := read.Module.Scope()
	isEnviron := func(expr syntax.Expr) bool { return python.Is(scope.Eval(expr), "os.environ") }
	return astutil.ModuleContains(read.Module, func(test *syntax.Compare) bool {
		return test.Ops[0] == "in" && scope.Eval(test.Operands[0]) == read.Key &&
			astutil.Contains(test.Operands[1], isEnviron)
	})
}

// holdsWhenUnset recognises "not variable" and "variable is None", alone or joined to other conditions by or.
func holdsWhenUnset(condition syntax.Expr, variable string) bool {
	switch n := condition.(type) {
	case *syntax.BoolOp:
		return n.Op == "or" && slices.ContainsFunc(n.Values,
			func(part syntax.Expr) bool { return holdsWhenUnset(part, variable) })
	case *syntax.UnaryOp:
		return n.Op == "not" && astutil.IsName(n.Operand, variable)
	case *syntax.Compare:
		return n.Ops[0] == "is" && astutil.IsName(n.Operands[0], variable) && astutil.IsNone(n.Operands[1])
	}
	return false
}

func endsProgram(scope *python.Scope, statement syntax.Stmt) bool {
	if alone, ok := statement.(*syntax.ExprStmt); ok {
		return python.Is(scope.Eval(framework.Uncalled(alone.Value)), "sys.exit", "builtins.exit", "os._exit")
	}
	_, raises := statement.(*syntax.Raise)
	return raises
}
