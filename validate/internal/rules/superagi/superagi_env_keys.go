package superagi

import (
	"slices"
	"strings"

	"toolkit/internal/framework/superagi"
	"toolkit/internal/python"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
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
	Check: eachToolkit(checkEnvKeys),
}

func checkEnvKeys(p *lint.Pass, kit *superagi.Toolkit) {
	method := kit.Method("get_env_keys")
	if method == nil || method.Decorated("abc.abstractmethod") {
		return
	}
	body, module := p.Flow.Body(method), method.Scope.Module
	last := method.Def.Body[len(method.Def.Body)-1]
	if len(body.Returns)+len(body.Raises) == 0 && !body.Yields {
		if finding := p.ReportNode(module, method.Def.Name, nil,
			"get_env_keys returns None").WithAdvice("return []"); astutil.Text(module,
			last) == "pass" {
			finding.WithFix(pyedit.Replace(last, "return []"))
		}
	}
	for _, statement := range body.Returns {
		if key, bare := body.Scope.Eval(statement.Value).(string); bare {
			finding := p.ReportNode(module, statement.Value, nil, "get_env_keys returns a string, not a list").
				WithCost("SuperAGI makes a key of each letter.")
			if lint.IsASCIIName(key, "_") {
				finding.WithAdvice("put it in brackets").WithFix(bracket(statement.Value)...)
			}
		} else if call, ok := statement.Value.(*syntax.Call); ok && syntax.LastName(call.Func) == "ToolConfiguration" {
			p.ReportNode(module, call, nil, "get_env_keys returns one key, not a list").WithAdvice("put it in brackets").
				WithFix(bracket(call)...)
		} else if statement.Value == nil || body.Scope.Eval(statement.Value) == (python.None{}) {
			p.ReportNode(module, statement, nil, "get_env_keys returns None").WithAdvice("return []").
				WithFix(pyedit.Replace(statement, "return []"))
		}
	}
	for _, item := range returnedItems(p, method) {
		if _, isDict := item.Expr.(*syntax.Dict); isDict {
			p.ReportNode(module, item.Expr, nil, "a key is a dict").WithAdvice("use a string or a ToolConfiguration")
		} else if call, ok := item.Expr.(*syntax.Call); ok && syntax.LastName(call.Func) == "ToolConfiguration" {
			checkToolConfiguration(p, item.Scope, call)
		}
	}
}

func checkToolConfiguration(p *lint.Pass, scope *python.Scope, call *syntax.Call) {
	for _, keyword := range call.Keywords {
		if !slices.Contains([]string{"", "key", "key_type", "is_required", "is_secret"}, keyword.Name) {
			p.ReportNode(scope.Module, keyword, nil, "ToolConfiguration takes no %s", keyword.Name).WithCost(toolkitVanishes).
				WithAdvice("it takes key, key_type, is_required and is_secret")
		}
	}
	const members = "use ToolConfigKeyType.STRING, FILE or INT"
	written := call.Argument(1, "key_type")
	switch kind := scope.Eval(written).(type) {
	case string:
		finding := p.ReportNode(scope.Module, written, nil, "key_type is a string").WithCost(toolkitVanishes).
			WithAdvice(members)
		if member := map[string]string{
			"string": "STRING", "str": "STRING", "file": "FILE", "int": "INT", "integer": "INT",
		}[strings.ToLower(kind)]; member != "" {
			finding.WithFix(pyedit.Replace(written, "ToolConfigKeyType."+member))
		}
	case python.External:
		if _, member, _ := strings.Cut(string(kind),
			".ToolConfigKeyType."); !slices.Contains([]string{"STRING", "FILE", "INT"}, member) {
			p.ReportNode(scope.Module, written, nil, "key_type is not a member of ToolConfigKeyType").WithCost(toolkitVanishes).
				WithAdvice(members)
		}
	}
}
