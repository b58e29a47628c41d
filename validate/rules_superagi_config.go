package validate

import (
	"fmt"
	"strings"

	"toolkit/internal/callflow"
	"toolkit/internal/framework/superagi"
	"toolkit/internal/pyedit"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/internal/secrets"
)

var superagiConfigRules = []*rule{{
	name: "superagi-env-keys", severity: Error, fixable: true,
	finds: "A `get_env_keys` that returns None or a bare string, or a `key_type` that is a string",
	cost:  aborts,
	fix:   "return a list of keys",
	check: eachToolkit(checkEnvKeys),
}, {
	name: "superagi-environment", severity: Error, fixable: true,
	finds: "A declared key that is read from the environment; a warning for an undeclared secret",
	cost:  "What the user saves in SuperAGI never reaches the environment, so the tool does not get it.",
	fix:   "read it in _execute, with self.get_tool_config",
	check: eachHostedFile(checkEnvironmentReads),
}, {
	name: "superagi-config-lookup", severity: Error, fixable: true,
	finds: "`get_tool_config` with a default; a warning in `__init__`",
	cost:  "It takes no default, so the call fails with a TypeError.",
	fix:   `write self.get_tool_config("KEY") or default`,
	check: eachSuperAGITool(func(p *pass, t *tool) {
		for _, method := range methodsOf(t.Object.Classes) {
			body := p.flow.Body(method)
			for _, call := range body.Calls {
				if body.OfSelf(call.Func) != "get_tool_config" || t.Object.Method("get_tool_config") != nil {
					continue
				}
				if fallback := call.Argument(1, "default"); fallback != nil {
					p.foundIn(body.Module(), fallback, t, "get_tool_config takes no default").mend(pyedit.Replace(call, lookup(body, call.Argument(0, "key"), fallback)))
				} else if method.Def.Name.ID == "__init__" {
					p.foundIn(body.Module(), call, t, "get_tool_config is called in __init__, before SuperAGI has injected the settings").
						lower(Warning, true).costs("It misses the value that the user saved.").advise("call it in _execute")
				}
			}
		}
	}),
}, {
	name: "superagi-secret-key", severity: Warning, fixable: true,
	finds: "A `ToolConfiguration` for a secret without `is_secret`; info for a plain string",
	cost:  "The settings form shows the value in clear.",
	fix:   "declare it as ToolConfiguration(key=..., is_secret=True)",
	check: eachToolkit(func(p *pass, kit *superagi.Toolkit) {
		method := kit.Method("get_env_keys")
		for _, item := range returnedItems(p, method) {
			call, _ := item.Expr.(*syntax.Call)
			if key, plain := item.Scope.Eval(item.Expr).(string); plain && secrets.IsSecretKey(key) {
				p.foundIn(method.Scope.Module, item.Expr, nil, "%s is not marked as a secret", key).lower(Info, true)
			} else if call != nil && syntax.LastName(call.Func) == "ToolConfiguration" && call.Keyword("") == nil {
				marked := call.Argument(3, "is_secret")
				if key := python.Str(item.Scope.Eval(call.Argument(0, "key"))); secrets.IsSecretKey(key) && (marked == nil || item.Scope.Eval(marked) == false) {
					if finding := p.foundIn(method.Scope.Module, call, nil, "%s is not marked as a secret", key).advise("give it is_secret=True"); marked == nil {
						finding.mend(addKeyword(method.Scope.Module, call, "is_secret=True"))
					}
				}
			}
		}
	}),
}}

// returnedItems gives the items of the lists that a method, which may be nil, returns.
func returnedItems(p *pass, method *python.Function) (items []callflow.Origin) {
	for i := 0; method != nil && i < len(p.flow.Body(method).Returns); i++ {
		items = append(items, listedItems(p.flow.Body(method), p.flow.Body(method).Returns[i].Value, 0)...)
	}
	return items
}

func checkEnvKeys(p *pass, kit *superagi.Toolkit) {
	method := kit.Method("get_env_keys")
	if method == nil || method.Decorated("abc.abstractmethod") {
		return
	}
	body, module := p.flow.Body(method), method.Scope.Module
	if last := method.Def.Body[len(method.Def.Body)-1]; len(body.Returns)+len(body.Raises) == 0 && !body.Yields {
		if finding := p.foundIn(module, method.Def.Name, nil, "get_env_keys returns None").advise("return []"); textOf(module, last) == "pass" {
			finding.mend(pyedit.Replace(last, "return []"))
		}
	}
	for _, statement := range body.Returns {
		if _, bare := body.Scope.Eval(statement.Value).(string); bare {
			p.foundIn(module, statement.Value, nil, "get_env_keys returns a string, not a list").
				costs("SuperAGI makes a key of each letter.").advise("put it in brackets").mend(bracket(statement.Value)...)
		} else if statement.Value == nil || body.Scope.Eval(statement.Value) == (python.None{}) {
			p.foundIn(module, statement, nil, "get_env_keys returns None").advise("return []").mend(pyedit.Replace(statement, "return []"))
		}
	}
	for _, item := range returnedItems(p, method) {
		if call, ok := item.Expr.(*syntax.Call); ok && syntax.LastName(call.Func) == "ToolConfiguration" {
			if kind, isText := item.Scope.Eval(call.Argument(1, "key_type")).(string); isText {
				finding := p.foundIn(module, call.Argument(1, "key_type"), nil, "key_type is a string").costs(vanishes).advise("use ToolConfigKeyType.STRING, FILE or INT")
				if member := map[string]string{"string": "STRING", "str": "STRING", "file": "FILE", "int": "INT", "integer": "INT"}[strings.ToLower(kind)]; member != "" {
					finding.mend(pyedit.Replace(call.Argument(1, "key_type"), "ToolConfigKeyType."+member))
				}
			}
		}
	}
}

// lookup writes the call of get_tool_config in a method. The fallback may be nil.
func lookup(body *callflow.Body, key, fallback syntax.Expr) string {
	module := body.Module()
	call := fmt.Sprintf("%s.get_tool_config(%s)", body.Function.Def.Params[0].Name, textOf(module, key))
	if fallback == nil || textOf(module, fallback) == "None" {
		return call
	}
	written := strings.ReplaceAll(textOf(module, fallback), "\r\n", "\n")
	switch fallback.(type) {
	case *syntax.IfExp, *syntax.Lambda, *syntax.NamedExpr:
		written = "(" + written + ")"
	}
	return "(" + call + " or " + written + ")"
}
