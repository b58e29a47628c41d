package mcp

import (
	"slices"
	"strings"

	"toolkit/internal/base/words"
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
	s, finder := lint.Cached(p, readServing), callflow.NewFinder()
	for _, module := range s.modules {
		for _, read := range finder.OnImport(module) {
			isTested := words.AnyIn(read.Module.File.Text, `"`+read.Key+`" in os.environ`, `'`+read.Key+`' in os.environ`)
			if read.Key != "" && read.Key != "HOME" && read.Key != "PATH" &&
				(read.Required && !isTested || !read.Fallback && isDemanded(read)) {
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
	} else if name := syntax.LastName(call.Func); name == "int" || name == "float" {
		_, direct := call.Argument(0, "x").(*syntax.Call)
		return direct
	}
	return slices.ContainsFunc(module.File.Body, func(statement syntax.Stmt) bool {
		test, ok := statement.(*syntax.If)
		if !ok || test.Start < read.At.Start || strings.Contains(astutil.Text(module, test.Test), " and ") {
			return false
		}
		condition := " " + astutil.Text(module, test.Test) + " "
		return words.AnyIn(condition, " not "+variable.ID+" ", " "+variable.ID+" is None ") && endsProgram(module.Scope(),
			test.Body[len(test.Body)-1])
	})
}

func endsProgram(scope *python.Scope, statement syntax.Stmt) bool {
	if alone, ok := statement.(*syntax.ExprStmt); ok {
		return python.Is(scope.Eval(framework.Uncalled(alone.Value)), "sys.exit", "builtins.exit", "os._exit")
	}
	_, raises := statement.(*syntax.Raise)
	return raises
}
