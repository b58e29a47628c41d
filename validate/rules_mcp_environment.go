package validate

import (
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/syntax"
)

func checkImportReads(p *pass) {
	s, finder := fact(p.context, readServing), callflow.NewFinder()
	for _, module := range s.modules {
		for _, read := range finder.OnImport(module) {
			isTested := words.AnyIn(read.Module.File.Text, `"`+read.Key+`" in os.environ`, `'`+read.Key+`' in os.environ`)
			if read.Key != "" && read.Key != "HOME" && read.Key != "PATH" &&
				(read.Required && !isTested || !read.Fallback && isDemanded(read)) {
				p.found(framework.Locate(read.Module, read.At), nil, "importing %s fails unless %s is set", module.Path,
					read.Key).lower(Info, s.overHTTP)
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
		if !ok || test.Start < read.At.Start || strings.Contains(textOf(module, test.Test), " and ") {
			return false
		}
		condition := " " + textOf(module, test.Test) + " "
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
