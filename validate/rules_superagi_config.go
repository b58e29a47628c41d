package validate

import (
	"fmt"
	"slices"
	"strings"

	"toolkit/internal/data/secrets"
	"toolkit/internal/framework/superagi"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
)

var superagiConfigRules = []*rule{{
	name: "superagi-env-keys", severity: Error, fixable: true,
	finds: "A `get_env_keys` that returns no list of keys, or a `ToolConfiguration` with a wrong argument",
	cost:  aborts,
	fix:   "return a list of keys",
	check: eachToolkit(checkEnvKeys),
}, {
	name: "superagi-environment", severity: Error, fixable: true,
	finds: "A declared key that is read from the environment or with `get_config`; a warning for an undeclared secret",
	cost:  "What the user saves in SuperAGI reaches a tool only through get_tool_config.",
	fix:   "read it in _execute, with self.get_tool_config",
	check: eachHostedFile(checkEnvironmentReads),
}, {
	name: "superagi-config-lookup", severity: Error, fixable: true,
	finds: "`get_tool_config` with a default; a warning in `__init__`",
	cost:  "It takes no default, so the call fails with a TypeError.",
	fix:   `write self.get_tool_config("KEY") or default`,
	check: eachSuperAGITool(checkLookups),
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
				if key := python.Str(item.Scope.Eval(call.Argument(0, "key"))); secrets.IsSecretKey(key) &&
					(marked == nil || item.Scope.Eval(marked) == false) {
					finding := p.foundIn(method.Scope.Module, call, nil,
						"%s is not marked as a secret", key).advise("give it is_secret=True")
					if marked == nil {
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
	last := method.Def.Body[len(method.Def.Body)-1]
	if len(body.Returns)+len(body.Raises) == 0 && !body.Yields {
		if finding := p.foundIn(module, method.Def.Name, nil, "get_env_keys returns None").advise("return []"); textOf(module,
			last) == "pass" {
			finding.mend(pyedit.Replace(last, "return []"))
		}
	}
	for _, statement := range body.Returns {
		if key, bare := body.Scope.Eval(statement.Value).(string); bare {
			finding := p.foundIn(module, statement.Value, nil, "get_env_keys returns a string, not a list").costs(
				"SuperAGI makes a key of each letter.")
			if isPlain(key, "_") {
				finding.advise("put it in brackets").mend(bracket(statement.Value)...)
			}
		} else if call, ok := statement.Value.(*syntax.Call); ok && syntax.LastName(call.Func) == "ToolConfiguration" {
			p.foundIn(module, call, nil, "get_env_keys returns one key, not a list").advise("put it in brackets").mend(
				bracket(call)...)
		} else if statement.Value == nil || body.Scope.Eval(statement.Value) == (python.None{}) {
			p.foundIn(module, statement, nil, "get_env_keys returns None").advise("return []").mend(pyedit.Replace(statement,
				"return []"))
		}
	}
	for _, item := range returnedItems(p, method) {
		if _, isDict := item.Expr.(*syntax.Dict); isDict {
			p.foundIn(module, item.Expr, nil, "a key is a dict").advise("use a string or a ToolConfiguration")
		} else if call, ok := item.Expr.(*syntax.Call); ok && syntax.LastName(call.Func) == "ToolConfiguration" {
			checkToolConfiguration(p, item.Scope, call)
		}
	}
}

func checkToolConfiguration(p *pass, scope *python.Scope, call *syntax.Call) {
	for _, keyword := range call.Keywords {
		if !slices.Contains([]string{"", "key", "key_type", "is_required", "is_secret"}, keyword.Name) {
			p.foundIn(scope.Module, keyword, nil, "ToolConfiguration takes no %s", keyword.Name).costs(vanishes).advise(
				"it takes key, key_type, is_required and is_secret")
		}
	}
	const members = "use ToolConfigKeyType.STRING, FILE or INT"
	written := call.Argument(1, "key_type")
	switch kind := scope.Eval(written).(type) {
	case string:
		finding := p.foundIn(scope.Module, written, nil, "key_type is a string").costs(vanishes).advise(members)
		if member := map[string]string{
			"string": "STRING", "str": "STRING", "file": "FILE", "int": "INT", "integer": "INT",
		}[strings.ToLower(kind)]; member != "" {
			finding.mend(pyedit.Replace(written, "ToolConfigKeyType."+member))
		}
	case python.External:
		if _, member, _ := strings.Cut(string(kind),
			".ToolConfigKeyType."); !slices.Contains([]string{"STRING", "FILE", "INT"}, member) {
			p.foundIn(scope.Module, written, nil, "key_type is not a member of ToolConfigKeyType").costs(vanishes).advise(
				members)
		}
	}
}

func checkLookups(p *pass, t *tool) {
	for _, method := range methodsOf(t.Object.Classes) {
		body := p.flow.Body(method)
		for _, call := range body.Calls {
			if syntax.LastName(call.Func) != "get_tool_config" || t.Object.Method("get_tool_config") != nil ||
				len(method.Def.Params) == 0 ||
				!strings.HasPrefix(textOf(body.Module(), call), method.Def.Params[0].Name+".") {
				continue
			}
			if fallback := call.Argument(1, "default"); fallback != nil {
				p.foundIn(body.Module(), fallback, t, "get_tool_config takes no default").mend(lookUpAt(body, call,
					call.Argument(0, "key"), fallback)...)
			} else if runsInConstructor(p, method) {
				p.foundIn(body.Module(), call, t,
					"get_tool_config is called from __init__, before SuperAGI has injected the settings").
					lower(Warning, true).costs("It misses the value that the user saved.").advise("call it in _execute")
			}
		}
	}
}

func runsInConstructor(p *pass, method *python.Function) bool {
	found, _ := method.Class().Lookup("__init__")
	init, ok := found.(*python.Function)
	return ok && slices.ContainsFunc(p.flow.Reach([]*python.Function{init}),
		func(visit callflow.Visit) bool { return visit.Function == method })
}

// lookUpAt gives the edit that puts a call of get_tool_config in a node's place, unless a comment would be lost.
func lookUpAt(body *callflow.Body, node syntax.Node, key, fallback syntax.Expr) []pyedit.Edit {
	written := textOf(body.Module(), node)
	if key == nil || strings.Contains(written, "#") && strings.Contains(written, "\n") {
		return nil
	}
	return []pyedit.Edit{pyedit.Replace(node, inPlaceOf(body.Module(), node, lookup(body, key, fallback)))}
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
	case *syntax.Name, *syntax.Attribute, *syntax.Call, *syntax.Num, *syntax.Singleton:
	default:
		if _, isText := fallback.(*syntax.Str); !isText || strings.Contains(written, "\n") {
			written = "(" + written + ")"
		}
	}
	return call + " or " + written
}

// inPlaceOf brackets an expression with an operator, unless the node that it replaces is a whole value or argument.
func inPlaceOf(module *python.Module, node syntax.Node, expression string) string {
	before := strings.TrimRight(module.File.Text[:node.Range().Start], " ")
	after := strings.TrimLeft(module.File.Text[node.Range().End:], " ") + "\n"
	compares := slices.ContainsFunc([]string{"==", "!=", "<=", ">="},
		func(operator string) bool { return strings.HasSuffix(before, operator) })
	standsAlone := strings.ContainsAny(before[len(before)-1:], "=(,") && !compares &&
		strings.ContainsAny(after[:1], "),#\r\n")
	if standsAlone || !strings.Contains(expression, ") or ") {
		return expression
	}
	return "(" + expression + ")"
}
