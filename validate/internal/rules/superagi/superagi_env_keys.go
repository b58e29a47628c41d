package superagi

import (
	"slices"
	"strings"

	"toolkit/internal/framework/superagi"
	"toolkit/internal/python"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/lint"
)

var EnvKeys = &lint.Rule{
	Name: "superagi-env-keys", Severity: lint.Error, Fixable: true,
	Finds: "A `get_env_keys` that returns no list of keys, or a `ToolConfiguration` with a wrong argument",
	Cost:  abortsRegistration,
	Fix:   "return a list of keys",
	Example: lint.Example{Sample: "superagi", File: "tides_toolkit.py", Diff: `
     def get_env_keys(self) -> list:
-        return "TIDES_API_KEY"
+        return [ToolConfiguration(key="TIDES_API_KEY", is_secret=True)]`},
	Check: eachToolkit(func(p *lint.Pass, kit *superagi.Toolkit) {
		method := kit.Method("get_env_keys")
		if method == nil || method.Decorated("abc.abstractmethod") {
			return
		}
		body, module := p.Flow.Body(method), method.Scope.Module
		if len(body.Returns)+len(body.Raises) == 0 && !body.Yields {
			finding := p.ReportNode(module, method.Def.Name, nil, "get_env_keys returns None").WithAdvice("return []")
			if last, ok := method.Def.Body[len(method.Def.Body)-1].(*syntax.Simple); ok && last.Keyword == "pass" {
				finding.WithFix(unlessCalled(p, method, pyedit.Replace(last, "return []"))...)
			}
		}
		for _, statement := range body.Returns {
			value := statement.Value
			switch key, isText := body.Scope.Eval(value).(string); {
			case isText:
				finding := p.ReportNode(module, value, nil, "get_env_keys returns a string, not a list").
					WithCost("SuperAGI makes a key of each letter.")
				if lint.IsASCIIName(key, "_") {
					finding.WithAdvice("put it in brackets").WithFix(unlessCalled(p, method, bracket(value)...)...)
				}
			case asToolConfiguration(body.Scope, value) != nil:
				p.ReportNode(module, value, nil, "get_env_keys returns one key, not a list").WithAdvice("put it in brackets").
					WithFix(unlessCalled(p, method, bracket(value)...)...)
			case value == nil || body.Scope.Eval(value) == (python.None{}):
				p.ReportNode(module, statement, nil, "get_env_keys returns None").WithAdvice("return []").
					WithFix(unlessCalled(p, method, pyedit.Replace(statement, "return []"))...)
			}
		}
		for _, item := range returnedItems(p, method) {
			if _, isDict := item.Expr.(*syntax.Dict); isDict {
				p.ReportNode(module, item.Expr, nil, "a key is a dict").WithAdvice("use a string or a ToolConfiguration")
			}
			if call := asToolConfiguration(item.Scope, item.Expr); call != nil {
				checkToolConfiguration(p, item.Scope, call)
			}
		}
	}),
}

func checkToolConfiguration(p *lint.Pass, scope *python.Scope, call *syntax.Call) {
	report := func(node syntax.Node, message string) *lint.Finding {
		return p.ReportNode(scope.Module, node, nil, "%s", message).WithCost(toolkitVanishes)
	}
	for _, keyword := range call.Keywords {
		if !slices.Contains([]string{"", "key", "key_type", "is_required", "is_secret"}, keyword.Name) {
			report(keyword, "ToolConfiguration takes no "+keyword.Name).
				WithAdvice("it takes key, key_type, is_required and is_secret")
		}
	}
	const useMember = "use ToolConfigKeyType.STRING, FILE or INT"
	members := map[string]string{"string": "STRING", "str": "STRING", "file": "FILE", "int": "INT", "integer": "INT"}
	written := call.Argument(1, "key_type")
	switch kind := scope.Eval(written).(type) {
	case string:
		finding := report(written, "key_type is a string").WithAdvice(useMember)
		imports, ok := importing(scope, written, "ToolConfigKeyType")
		if member := members[strings.ToLower(kind)]; member != "" && ok {
			finding.WithFix(append(imports, pyedit.Replace(written, "ToolConfigKeyType."+member))...)
		}
	case python.External:
		_, member, _ := strings.Cut(string(kind), ".ToolConfigKeyType.")
		if !slices.Contains([]string{"STRING", "FILE", "INT"}, member) {
			report(written, "key_type is not a member of ToolConfigKeyType").WithAdvice(useMember)
		}
	}
}
