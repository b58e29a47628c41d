package parameters

import (
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var Unused = &lint.Rule{
	Name: "parameter-unused", Severity: lint.Warning,
	Finds: "A parameter that the model is offered and the code never uses",
	Cost:  "The model believes that its value took effect, and tells the user so.",
	Fix:   "use it, or remove it",
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
-        response = requests.get("https://tides.test/next", {"port": port, "key": key}, timeout=10)
+        response = requests.get("https://tides.test/next", {"port": port, "kind": kind, "key": key}, timeout=10)`},
	Check: lint.EachEntry(func(p *lint.Pass, t *lint.Tool, body *callflow.Body) {
		unused := unreadParams(t)
		if len(unused) == 0 || isStub(t) || readsItsFrame(body) || existsToBeCalled(t) {
			return
		}
		unused = slices.DeleteFunc(unused, func(param spec.Param) bool {
			return isUnusedOnPurpose(p, t, param) || slices.Contains(t.Framework.ReservedParams, param.Name) ||
				isHostContext(t, param) || mayBeUsedOutside(p, t, argumentName(t, param))
		})
		if len(unused) == 0 {
			return
		}
		var names []string
		for _, param := range unused {
			names = append(names, param.Name)
		}
		at := unused[0].Location
		if own := astutil.Param(t.Entry, argumentName(t, unused[0])); own != nil && !t.Dispatched {
			at = framework.Locate(body.Module(), own.Span)
		}
		p.Report(at, t, "%s never uses %s", t.Name, lint.FirstFew(names))
	}),
}

// unreadParams lists the parameters that the entry point takes, by name or in a dict, and does not read.
func unreadParams(t *lint.Tool) (unread []spec.Param) {
	own := astutil.OwnParams(t.Entry)
	if len(t.Params) == 0 || len(own) == 0 {
		return nil
	}
	var named []string
	var inDict []spec.Param
	for _, param := range t.Params {
		if name := argumentName(t, param); !t.Dispatched && astutil.Param(t.Entry, name) != nil {
			named = append(named, name)
		} else {
			inDict = append(inDict, param)
		}
	}
	for _, name := range unreadVariables(t.Entry.Def.Body, named) {
		unread = append(unread, *schemaParam(t, name))
	}
	if last := own[len(own)-1]; len(inDict) > 0 && (t.Dispatched || last.Kind == syntax.VarKeyword) &&
		(t.Dispatched || own[0].Kind != syntax.VarPositional) && isReadOnlyByKey(t, last.Name) {
		unread = append(unread, slices.DeleteFunc(inDict, func(param spec.Param) bool {
			return astutil.HasIdentifier(t.Entry.Def, argumentName(t, param))
		})...)
	}
	return unread
}

// unreadVariables gives those of the names that a body never reads, or overwrites first. It stops once all are read.
func unreadVariables(body []syntax.Stmt, names []string) (overwritten []string) {
	strike := func(node syntax.Node) bool {
		if name, ok := node.(*syntax.Name); ok {
			names = slices.DeleteFunc(names, func(pending string) bool { return pending == name.ID })
		}
		return len(names) > 0
	}
	for _, statement := range body {
		if assignment, ok := statement.(*syntax.Assign); ok {
			syntax.Walk(assignment.Value, strike)
			if target, ok := assignment.Targets[0].(*syntax.Name); ok && slices.Contains(names, target.ID) {
				overwritten = append(overwritten, target.ID)
			}
			syntax.WalkAll(assignment.Targets, strike)
		} else {
			syntax.Walk(statement, strike)
		}
	}
	return append(names, overwritten...)
}

// isReadOnlyByKey reports whether each use of a dict is as in d["a"], d.get("a") or "a" in d, so that it goes nowhere
// whole. A dispatched handler must have such a use, which shows that this is the dict of arguments.
func isReadOnlyByKey(t *lint.Tool, dict string) bool {
	uses, harmless, keyed := 0, 0, 0
	note := func(container, key syntax.Expr) {
		if _, isText := key.(*syntax.Str); isText && astutil.IsName(container, dict) {
			keyed++
		}
	}
	syntax.WalkAll(t.Entry.Def.Body, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Name:
			if n.ID == dict {
				uses++
			}
		case *syntax.UnaryOp:
			if astutil.IsName(n.Operand, dict) {
				harmless++
			}
		case *syntax.Subscript:
			// A key that the schema lacks may be a misspelling of the unread one, which parameter-mismatch reports.
			if key, ok := n.Index.(*syntax.Str); ok && schemaParam(t, key.Value) != nil {
				note(n.Value, key)
			}
		case *syntax.Compare:
			note(n.Operands[1], n.Operands[0])
		case *syntax.Call:
			if astutil.CallsMethod(n, "get") || astutil.CallsMethod(n, "pop") {
				note(n.Func.(*syntax.Attribute).Value, n.Argument(0, "key"))
			}
		}
		return true
	})
	return uses == harmless+keyed && (keyed > 0 || !t.Dispatched)
}

// readsItsFrame reports whether a function may reach its variables without naming them.
func readsItsFrame(body *callflow.Body) bool {
	return slices.ContainsFunc(body.Calls, func(call *callflow.Call) bool {
		switch syntax.LastName(call.Func) {
		case "locals", "vars", "eval", "exec", "currentframe", "_getframe":
			return true
		case "query": // pandas reads "@name" from the caller.
			return astutil.Contains(call.Call, func(text *syntax.Str) bool { return strings.Contains(text.Value, "@") })
		}
		return false
	})
}

// existsToBeCalled recognises a tool whose call is itself the message, to a person or to the agent's loop.
func existsToBeCalled(t *lint.Tool) bool {
	name := " " + strings.Join(words.Split(t.Name), " ") + " "
	return words.ContainsAny(name, " think", " reflect", " reason", " scratchpad ", " handoff ", " hand off ", " human ",
		" escalate ", " transfer to ", " ask user ", " final answer ", " finish ", " done ", " terminate ")
}

// isUnusedOnPurpose recognises a parameter that makes a model explain itself, and one that the author says is unused,
// or may say so in a description that is computed.
func isUnusedOnPurpose(p *lint.Pass, t *lint.Tool, param spec.Param) bool {
	name := " " + strings.Join(words.Split(param.Name), " ") + " "
	choices, _ := param.Schema.Get("enum").([]any)
	isFixed := len(choices) == 1 || param.Schema.Get("const") != nil
	if strings.HasPrefix(param.Name, "_") || param.DescriptionUnknown || isFixed ||
		words.ContainsAny(name, " reason", " thought", " thinking ", " rationale ", " explanation ", " justification ",
			" intent ", " purpose ", " dummy ", " unused ", " placeholder ", " ctx ", " self ", " tool input ") {
		return true
	}
	if words.ContainsAny(p.Line(param.Location)+p.Line(t.Location), "ARG00", "disable=unused-argument") {
		return true
	}
	doc, _ := t.Entry.Doc()
	lines := slices.DeleteFunc(strings.Split(doc+"\n"+t.Description, "\n"),
		func(line string) bool { return !strings.Contains(line, param.Name) })
	said := strings.ToLower(strings.Join(append(lines, param.Schema.Text("description")), "\n"))
	return words.ContainsAny(said, "unused", "not used", "ignored", "deprecated", "reserved", "no effect",
		"compatib", "not implemented", "not yet", "not supported", "future use", "未使用", "保留", "废弃", "兼容",
		"explain why", "why you", "only supported")
}

// mayBeUsedOutside reports whether code other than the entry point gets the argument first: a decorator, the method
// that calls the entry point, a subclass, a validator of the schema, or a server's middleware.
func mayBeUsedOutside(p *lint.Pass, t *lint.Tool, name string) bool {
	if t.Contract != nil && (t.Object.Extended || t.Object.Method(t.Contract.Caller) != nil) {
		return true
	}
	if t.Input != nil && t.Input.Class != nil && slices.ContainsFunc(astutil.Methods([]*python.Class{t.Input.Class}),
		func(method *python.Function) bool { return astutil.HasIdentifier(method.Def, name) }) {
		return true
	}
	return slices.ContainsFunc(t.Entry.Def.Decorators, func(decorator syntax.Expr) bool {
		return decorator != t.Decorator && !t.Dispatched && !onlyForwards(t.Entry.Scope, decorator, name)
	}) || slices.ContainsFunc(lint.Cached(p, findMiddleware), func(hook *syntax.FunctionDef) bool {
		return astutil.HasIdentifier(hook, name)
	})
}

type middleware []*syntax.FunctionDef

func findMiddleware(p *lint.Pass) (hooks middleware) {
	const hook = "on_call_tool"
	for _, module := range p.Code.Modules {
		if module.Err == nil && strings.Contains(module.File.Text, hook) {
			hooks = append(hooks, astutil.All[*syntax.FunctionDef](module.File.Body...)...)
		}
	}
	return slices.DeleteFunc(hooks, func(def *syntax.FunctionDef) bool { return def.Name.ID != hook })
}

// onlyForwards reports whether a decorator is sure to hand an argument on without looking at it.
func onlyForwards(scope *python.Scope, decorator syntax.Expr, name string) bool {
	function, isOwn := scope.Eval(framework.Uncalled(decorator)).(*python.Function)
	if !isOwn {
		return slices.Contains([]string{"staticmethod", "classmethod", "override", "retry", "lru_cache", "cache", "tool"},
			astutil.DefinedName(scope, framework.Uncalled(decorator)))
	}
	var starred []string
	for _, param := range astutil.All[*syntax.Param](function.Def.Body...) {
		if astutil.IsStarred(param) {
			starred = append(starred, param.Name)
		}
	}
	looks := len(starred) == 0 || astutil.HasIdentifier(function.Def, name) || astutil.HasIdentifier(decorator, name)
	syntax.WalkAll(function.Def.Body, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Name:
			looks = looks || slices.Contains(starred, n.ID)
		case *syntax.Call:
			// A callee that is not defined in the file is the function that is wrapped.
			callee, isName := n.Func.(*syntax.Name)
			return !isName || function.Scope.Eval(callee) != nil
		}
		return true
	})
	return !looks
}
