package superagi

import (
	"cmp"
	"slices"

	"toolkit/internal/framework/superagi"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var ToolInstance = &lint.Rule{
	Name: "superagi-tool-instance", Severity: lint.Error, Fixable: true,
	Finds: "A `get_tools` that returns anything but a list of instances",
	Cost:  abortsRegistration,
	Fix:   "return a list of instances",
	Example: lint.Example{Sample: "superagi", File: "tides_toolkit.py", Diff: `
     def get_tools(self) -> list[BaseTool]:
-        return [TideTool]
+        return [TideTool()]`},
	Check: eachToolkit(func(p *lint.Pass, kit *superagi.Toolkit) {
		method := kit.Method("get_tools")
		if method == nil || method.Decorated("abc.abstractmethod") {
			return
		}
		body, module := p.Flow.Body(method), method.Scope.Module
		if body.Yields || len(body.Returns) == 0 && len(body.Raises) == 0 {
			p.ReportNode(module, method.Def.Name, nil, "get_tools does not return a list")
		}
		for _, statement := range body.Returns {
			value := body.Scope.Eval(statement.Value)
			callee, _, _ := python.CallOf(value)
			generator, _ := statement.Value.(*syntax.Comprehension)
			class, isClass := cmp.Or(callee, value).(*python.Class)
			_, isDict := value.(*python.Dict)
			switch {
			case isClass && superagi.Scans(class):
				p.ReportNode(module, statement.Value, nil, "get_tools returns one tool, not a list").
					WithAdvice("put it in brackets").WithFix(unlessCalled(p, method, bracket(statement.Value)...)...)
			case isDict, generator != nil && generator.Bracket == '(', statement.Value == nil, value == python.None{}:
				p.ReportNode(module, statement, nil, "get_tools does not return a list")
			}
			for _, item := range listedItems(body, statement.Value, 0) {
				if class, ok := item.Scope.Eval(item.Expr).(*python.Class); ok {
					finding := p.ReportNode(item.Scope.Module, item.Expr, nil,
						"get_tools returns the class %s, not an instance", class.Def.Name.ID).
						WithAdvice("write %s()", astutil.Text(module, item.Expr))
					if canConstruct(p, item, class) {
						finding.WithFix(unlessCalled(p, method, pyedit.Insert(item.Expr.Range().End, "()"))...)
					}
				} else if _, isText := item.Expr.(*syntax.Str); isText {
					p.ReportNode(module, item.Expr, nil, "get_tools returns a name, not an instance")
				}
			}
		}
	}),
}

// canConstruct reports whether "()" makes a tool of a class in a list, and no other reader of the list wants the class.
func canConstruct(p *lint.Pass, item callflow.Origin, class *python.Class) bool {
	takesNothing := func(t *lint.Tool) bool {
		return t.Owner == class && t.Object != nil && neededArgument(t.Object, t.Contract) == ""
	}
	isReturned := func(list lint.Use) bool {
		_, ok := list.Parent().(*syntax.Return)
		return ok && list.Function != nil && list.Function.Def.Name.ID == "get_tools"
	}
	return syntax.LastName(item.Expr) != "" && slices.ContainsFunc(p.Tools, takesNothing) &&
		p.HasOneReader(lint.UseAt(item.Scope.Module, item.Expr), isReturned)
}
