package validate

import (
	"fmt"
	"slices"
	"strings"

	"toolkit/internal/callflow"
	"toolkit/internal/framework"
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

// environmentRead takes os.getenv(key, fallback), os.environ.get(key, fallback) or os.environ[key] apart. Key is nil for anything else.
func environmentRead(scope *python.Scope, node syntax.Node) (key, fallback syntax.Expr) {
	switch n := node.(type) {
	case *syntax.Call:
		if name := syntax.LastName(n.Func); (name == "getenv" || name == "get") && python.Is(scope.Eval(n.Func), "os.getenv", "os.environ.get") {
			return n.Argument(0, "key"), n.Argument(1, "default")
		}
	case *syntax.Subscript:
		if syntax.LastName(n.Value) == "environ" && scope.Eval(n.Value) == python.External("os.environ") {
			return n.Index, nil
		}
	}
	return nil, nil
}

func checkEnvironmentReads(p *pass, module *python.Module) {
	if !strings.Contains(module.File.Text, "env") {
		return
	}
	var search func(scope *python.Scope, body []syntax.Stmt)
	search = func(scope *python.Scope, body []syntax.Stmt) {
		var statement syntax.Node
		syntax.WalkAll(body, func(node syntax.Node) bool {
			switch n := node.(type) {
			case *syntax.FunctionDef:
				search(scope.Definition(n).(*python.Function).Body(), n.Body)
				return false
			case *syntax.ClassDef:
				search(scope.Definition(n).(*python.Class).Body(), n.Body)
				return false
			case *syntax.Assign:
				if statement = n; slices.ContainsFunc(n.Targets, func(target syntax.Expr) bool { key, _ := environmentRead(scope, target); return key != nil }) {
					return false
				}
			case syntax.Stmt:
				statement = n
			}
			if key, _ := environmentRead(scope, node); key != nil {
				reportEnvironmentRead(p, scope, statement, node)
			}
			return !python.IsMainGuard(node)
		})
	}
	search(module.Scope(), module.File.Body)
}

func reportEnvironmentRead(p *pass, scope *python.Scope, statement, read syntax.Node) {
	key, fallback := environmentRead(scope, read)
	name, module := python.Str(scope.Eval(key)), scope.Module
	declared := slices.ContainsFunc(fact(p.context, readSuperAGI).toolkits, func(kit *superagi.Toolkit) bool {
		return slices.ContainsFunc(kit.Keys, func(d framework.Declaration) bool { return d.Name == name })
	})
	// The environment is a fair fallback for a key that is looked up properly too.
	if !declared && !secrets.IsSecretKey(name) || slices.ContainsFunc([]string{`("`, `('`, `(key="`, `(key='`}, func(opening string) bool {
		return p.code.Mentions("get_tool_config" + opening + name)
	}) && !isOnlySource(scope, name) {
		return
	}
	finding := p.foundIn(module, read, nil, "%s is read from the environment", name).advise("read it in _execute, with self.get_tool_config(%q)", name)
	if !declared {
		finding.lower(Warning, true).costs("Users have no field for it in SuperAGI's settings.").advise("return it from get_env_keys, and read it with self.get_tool_config(%q)", name)
		return
	}
	if method, ok := scope.Owner().(*python.Function); ok && canLookUp(method) {
		finding.mend(pyedit.Replace(read, lookup(p.flow.Body(method), key, fallback)))
	} else if variable, value := framework.Assignment(statement); variable != nil && value == read && scope.Owner() == nil {
		finding.mend(inlineLookup(p, module, statement, variable, key, fallback)...)
	}
}

// isOnlySource reports whether a tool's method has a key from the environment alone, though other code looks it up.
func isOnlySource(scope *python.Scope, key string) bool {
	method, ok := scope.Owner().(*python.Function)
	if !ok || !canLookUp(method) {
		return false
	}
	text := textOf(scope.Module, method.Class().Def)
	return strings.Count(text, `"`+key+`"`)+strings.Count(text, "'"+key+"'") == 1
}

// canLookUp reports whether a function is a tool's method that runs once the settings are injected.
func canLookUp(method *python.Function) bool {
	return method.Class() != nil && superagi.IsTool(method.Class()) && len(method.Def.Decorators) == 0 && len(method.Def.Params) > 0 &&
		!strings.HasPrefix(method.Def.Name.ID, "__")
}

// inlineLookup replaces a module's variable with a lookup at each use, if every use is in a method that can make one.
func inlineLookup(p *pass, module *python.Module, assignment syntax.Node, variable *syntax.Name, key, fallback syntax.Expr) []pyedit.Edit {
	removal, alone := pyedit.RemoveLines(module.File, assignment)
	edits, uses := []pyedit.Edit{removal}, 0
	isUse := func(node syntax.Node) bool {
		name, ok := node.(*syntax.Name)
		return ok && name.ID == variable.ID && name != variable
	}
	syntax.WalkAll(module.File.Body, func(node syntax.Node) bool {
		if isUse(node) {
			uses++
		}
		return true
	})
	for _, t := range p.tools {
		for i := 0; t.File == module.Path && t.Owner != nil && i < len(methodsOf([]*python.Class{t.Owner})); i++ {
			method := methodsOf([]*python.Class{t.Owner})[i]
			if _, shadowed := method.Body().Lookup(variable.ID); !canLookUp(method) || shadowed {
				continue
			}
			edits = append(edits, replaceUses(module, method, isUse, lookup(p.flow.Body(method), key, fallback))...)
		}
	}
	importedElsewhere := slices.ContainsFunc(p.code.Modules, func(other *python.Module) bool {
		return slices.Contains(other.Imports(), module) && slices.ContainsFunc([]string{" ", "."}, func(before string) bool { return strings.Contains(other.File.Text, before+variable.ID) })
	})
	if !alone || uses == 0 || len(edits)-1 != uses || importedElsewhere || !slices.Contains(module.File.Body, assignment.(syntax.Stmt)) {
		return nil
	}
	return edits
}

// replaceUses minds that Python 3.10 cannot have an f-string's own quote inside its braces.
func replaceUses(module *python.Module, method *python.Function, isUse func(syntax.Node) bool, text string) (edits []pyedit.Edit) {
	var formatted *syntax.FString
	syntax.WalkAll(method.Def.Body, func(node syntax.Node) bool {
		if literal, ok := node.(*syntax.FString); ok && (formatted == nil || !formatted.Contains(literal.Span)) {
			formatted = literal
		}
		if !isUse(node) {
			return true
		}
		written := text
		if formatted != nil && formatted.Contains(node.Range()) {
			around := textOf(module, formatted)
			switch double, single := strings.Contains(around, `f"`), strings.Contains(around, "f'"); {
			case double == single || strings.Contains(text, `"`) && strings.Contains(text, "'") || strings.ContainsAny(text, "\\\n#"):
				return true
			case double:
				written = strings.ReplaceAll(text, `"`, "'")
			default:
				written = strings.ReplaceAll(text, "'", `"`)
			}
		}
		edits = append(edits, pyedit.Replace(node, written))
		return true
	})
	return edits
}
