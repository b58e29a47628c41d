package superagi

import (
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var RootCode = &lint.Rule{
	Name: "superagi-root-code", Severity: lint.Error, Fixable: true,
	Finds: "Code in a root file that fails when SuperAGI runs that file: `setup()`, an exit, `os.environ[...]`, " +
		"`@tool`, a repeated validator, a dataclass under postponed annotations",
	Cost: abortsRegistration,
	Fix:  `move it out of the root, or under if __name__ == "__main__"`,
	Example: lint.Example{Sample: "superagi", File: "tides_tool.py", Diff: `
 from pydantic import validator

 class Berth(BaseModel):
     metres: int

-    @validator("metres")
+    @validator("metres", allow_reuse=True)
     def positive(cls, value):
         return abs(value)`},
	Check: eachRootFile(func(p *lint.Pass, module *python.Module) {
		checkRootCode(p, module.Scope(), module.File.Body...)
	}),
}

// checkRootCode looks at the code that importing a file is sure to run.
func checkRootCode[N syntax.Node](p *lint.Pass, scope *python.Scope, body ...N) {
	module := scope.Module
	syntax.WalkAll(body, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.If:
			// An exit behind a condition, as for a missing key, is as bad when the condition holds.
			if !python.IsMainGuard(n) {
				findExits(p, scope, n)
			}
			return false
		case *syntax.Try, *syntax.Lambda:
			return false
		case *syntax.FunctionDef:
			checkRootDecorators(p, scope.Definition(n).(*python.Function))
			return false
		case *syntax.ClassDef:
			class := scope.Definition(n).(*python.Class)
			hasFields := slices.ContainsFunc(n.Body, astutil.IsAnnotated)
			if class.Decorated("dataclasses.dataclass") && module.Postponement() != nil && hasFields {
				p.ReportNode(module, module.Postponement(), nil,
					"the dataclass %s cannot be defined under postponed annotations in a root file", n.Name.ID).
					WithAdvice("remove this import, or move the dataclass into a sub-package")
			}
			checkRootCode(p, class.Body(), n.Body...)
			return false
		case *syntax.Assign:
			checkRootCode(p, scope, n.Value) // The targets may set os.environ[...], which is harmless.
			return false
		case *syntax.Subscript:
			key, ok := scope.Eval(n.Index).(string)
			if ok && scope.Eval(n.Value) == python.External("os.environ") && key != "PATH" && key != "HOME" {
				p.ReportNode(module, n, nil,
					"%s is read from the environment on import, which raises where the host does not have it", key).
					WithAdvice("read it in _execute, with self.get_tool_config(%q)", key)
			}
		case *syntax.Call:
			if isScriptCall(scope, n, 1) {
				p.ReportNode(module, n.Func, nil,
					"SuperAGI runs every file in the root, and so calls %s", astutil.Text(module, n.Func))
			}
		}
		return true
	})
}

var scriptCalls = []python.External{"setuptools.setup", "distutils.core.setup", "sys.exit", "builtins.exit",
	"builtins.quit", "builtins.input", "unittest.main"}

// isScriptCall recognises a call that only a script should make. It looks depth levels into the file's own functions,
// to find an unguarded main().
func isScriptCall(scope *python.Scope, call *syntax.Call, depth int) bool {
	callee := scope.Eval(call.Func)
	if own, ok := callee.(*python.Function); ok && depth > 0 {
		return slices.ContainsFunc(own.Def.Body, func(statement syntax.Stmt) bool {
			_, value := framework.Assignment(statement)
			if bare, ok := statement.(*syntax.ExprStmt); ok {
				value = bare.Value
			}
			return astutil.Contains(value, func(inner *syntax.Call) bool { return isScriptCall(own.Body(), inner, depth-1) })
		})
	}
	return python.Is(callee, scriptCalls...) || syntax.LastName(call.Func) == "parse_args"
}

func findExits(p *lint.Pass, scope *python.Scope, statement *syntax.If) {
	for _, inner := range statement.Body {
		call, _ := inner.(*syntax.ExprStmt)
		_, raises := inner.(*syntax.Raise)
		if raises || call != nil && python.Is(scope.Eval(framework.Uncalled(call.Value)), "sys.exit", "builtins.exit") {
			p.ReportNode(scope.Module, inner, nil, "this can stop the file as SuperAGI imports it").Downgrade(lint.Warning).
				WithAdvice("make the check in _execute")
		}
	}
}

func checkRootDecorators(p *lint.Pass, function *python.Function) {
	module := function.Scope.Module
	if decorator := astutil.Decorator(function, "superagi.tools.base_tool.tool"); decorator != nil {
		p.ReportNode(module, decorator, nil, "SuperAGI's @tool raises as soon as it is used").
			WithAdvice("write a BaseTool class")
	}
	decorator := astutil.Decorator(function, "pydantic.validator", "pydantic.root_validator")
	call, _ := decorator.(*syntax.Call)
	if decorator == nil || call != nil && (call.Keyword("allow_reuse") != nil || call.Keyword("") != nil) {
		return
	}
	finding := p.ReportNode(module, decorator, nil,
		"SuperAGI runs this file twice, and pydantic then refuses the validator %s as a duplicate", function.Def.Name.ID).
		WithAdvice("add allow_reuse=True")
	// Only root_validator can do without arguments.
	if call != nil {
		finding.WithFix(astutil.AddKeyword(module, call, "allow_reuse=True")...)
	} else if function.Decorated("pydantic.root_validator") {
		finding.WithFix(pyedit.Insert(decorator.Range().End, "(allow_reuse=True)"))
	}
}
