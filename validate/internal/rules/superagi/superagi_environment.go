package superagi

import (
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/data/secrets"
	"toolkit/internal/framework"
	"toolkit/internal/framework/superagi"
	"toolkit/internal/python"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

var Environment = &lint.Rule{
	Name: "superagi-environment", Severity: lint.Error, Fixable: true,
	Finds: "A declared key that is read from the environment or with `get_config`; a warning for an undeclared secret",
	Cost:  "What the user saves in SuperAGI reaches a tool only through get_tool_config.",
	Fix:   "read it in _execute, with self.get_tool_config",
	Example: lint.Example{Sample: "superagi", File: "tides_tool.py", Diff: `
-        import os
-        key = os.getenv("TIDES_API_KEY")
+        key = self.get_tool_config("TIDES_API_KEY")`},
	Check: eachHostedFile(func(p *lint.Pass, module *python.Module) {
		// Searching the text only saves time: even an aliased import has one of these words.
		if words.ContainsAny(module.File.Text, "env", "get_config") {
			findEnvironmentReads(p, module.Scope(), module.File.Body)
		}
	}),
}

// environmentRead takes os.getenv(key, fallback), os.environ.get(key, fallback), os.environ[key] or "key in os.environ"
// apart. Key is nil for anything else.
func environmentRead(scope *python.Scope, node syntax.Node) (key, fallback syntax.Expr) {
	switch n := node.(type) {
	case *syntax.Call:
		if python.Is(scope.Eval(n.Func), "os.getenv", "os.environ.get", hostConfig) {
			return n.Argument(0, "key"), n.Argument(1, "default")
		}
	case *syntax.Compare:
		if len(n.Ops) == 1 && strings.HasSuffix(n.Ops[0], "in") &&
			scope.Eval(n.Operands[1]) == python.External("os.environ") {
			return n.Operands[0], nil
		}
	case *syntax.Subscript:
		if scope.Eval(n.Value) == python.External("os.environ") {
			return n.Index, nil
		}
	}
	return nil, nil
}

// hostConfig reads the environment and the host's config.yaml, and not a toolkit's settings.
const hostConfig = "superagi.config.config.get_config"

func findEnvironmentReads(p *lint.Pass, scope *python.Scope, body []syntax.Stmt) {
	isRead := func(expr syntax.Expr) bool {
		key, _ := environmentRead(scope, expr)
		return key != nil
	}
	var statement syntax.Node
	syntax.WalkAll(body, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.FunctionDef:
			for _, param := range n.Params {
				if isRead(param.Default) {
					reportEnvironmentRead(p, scope, n, param.Default)
				}
			}
			findEnvironmentReads(p, scope.Definition(n).(*python.Function).Body(), n.Body)
			return false
		case *syntax.ClassDef:
			findEnvironmentReads(p, scope.Definition(n).(*python.Class).Body(), n.Body)
			return false
		case *syntax.Assign:
			statement = n
			return !slices.ContainsFunc(n.Targets, isRead) // That would be a write.
		case syntax.Stmt:
			statement = n
		case syntax.Expr:
			if isRead(n) {
				reportEnvironmentRead(p, scope, statement, n)
			}
		}
		return !python.IsMainGuard(node)
	})
}

type toolkitKeys struct {
	// declaredIn holds the folders of the toolkits that declare each key.
	declaredIn map[string][]string
	lookedUp   map[string]bool
}

func readKeys(p *lint.Pass) toolkitKeys {
	keys := toolkitKeys{map[string][]string{}, map[string]bool{}}
	for _, kit := range lint.Cached(p, readLayout).toolkits {
		for _, key := range kit.Keys {
			keys.declaredIn[key.Name] = append(keys.declaredIn[key.Name], lint.Cached(p, readLayout).homes[kit])
		}
	}
	for _, site := range p.Code.Calls("get_tool_config", func(python.Value) bool { return true }) {
		keys.lookedUp[python.Str(site.Scope().Eval(site.Node.(*syntax.Call).Argument(0, "key")))] = true
	}
	return keys
}

func reportEnvironmentRead(p *lint.Pass, scope *python.Scope, statement, read syntax.Node) {
	key, fallback := environmentRead(scope, read)
	name, module := python.Str(scope.Eval(key)), scope.Module
	keys := lint.Cached(p, readKeys)
	declared := slices.ContainsFunc(keys.declaredIn[name],
		func(home string) bool { return home == "." || strings.HasPrefix(module.Path, home+"/") })
	// The environment is a fair fallback for a key that is looked up properly too.
	if !declared && !secrets.IsSecretKey(name) || keys.lookedUp[name] && !isOnlySource(p, scope, name) {
		return
	}
	source := "the environment"
	if python.Is(scope.Eval(framework.Uncalled(read.(syntax.Expr))), hostConfig) {
		source = "the host's own config"
		if !declared {
			return
		}
	}
	finding := p.ReportNode(module, read, nil, "%s is read from %s", name, source).
		WithAdvice("read it in _execute, with self.get_tool_config(%q)", name)
	if !declared {
		finding.Downgrade(lint.Warning).WithCost("Users have no field for it in SuperAGI's settings.").
			WithAdvice("return it from get_env_keys, and read it with self.get_tool_config(%q)", name)
		return
	}
	method, inFunction := scope.Owner().(*python.Function)
	test, isTest := read.(*syntax.Compare)
	_, raises := read.(*syntax.Subscript)
	catchesKeyError := func(h *syntax.Handler) bool { return h.Type != nil && astutil.Catches(scope, h, "KeyError") }
	switch variable, value := framework.Assignment(statement); {
	case inFunction && (!canLookUp(p, method) || raises && astutil.Contains(method.Def, catchesKeyError)):
	case inFunction && isTest:
		comparison := map[string]string{"in": " is not None", "not in": " is None"}[test.Ops[0]]
		finding.WithFix(pyedit.Replace(read, lookupText(p.Flow.Body(method), key, nil)+comparison))
	case inFunction:
		finding.WithFix(replaceWithLookup(p.Flow.Body(method), read, key, fallback)...)
	case variable != nil && value == read && scope.Owner() == nil && !isTest:
		finding.WithFix(inlineLookup(p, module, statement, variable, key, fallback)...)
	}
}

// isOnlySource reports whether the read is in a tool's method, and that tool's class never looks the key up.
func isOnlySource(p *lint.Pass, scope *python.Scope, key string) bool {
	method, ok := scope.Owner().(*python.Function)
	return ok && canLookUp(p, method) && !astutil.Contains(method.Class().Def, func(call *syntax.Call) bool {
		if !astutil.CallsMethod(call, "get_tool_config") {
			return false
		}
		name, known := scope.Eval(call.Argument(0, "key")).(string)
		return !known || name == key
	})
}

// canLookUp reports whether a function is a tool's method that runs once the settings are injected.
func canLookUp(p *lint.Pass, method *python.Function) bool {
	return method.Class() != nil && superagi.IsTool(method.Class()) && len(method.Def.Decorators) == 0 &&
		len(method.Def.Params) > 0 &&
		!strings.HasPrefix(method.Def.Name.ID, "__") && !runsInConstructor(p, method)
}

// inlineLookup replaces a module's variable with a lookup at each use, if every use is in a method that can make one.
func inlineLookup(
	p *lint.Pass, module *python.Module, assignment syntax.Node, variable *syntax.Name, key, fallback syntax.Expr,
) []pyedit.Edit {
	removal, alone := pyedit.RemoveLines(module.File, assignment)
	edits := []pyedit.Edit{removal}
	isUse := func(node syntax.Node) bool { return astutil.IsName(node, variable.ID) && node != variable }
	uses := astutil.CountName(module, variable.ID) - 1
	var classes []*python.Class
	for _, statement := range module.File.Body {
		if class, ok := module.Scope().Definition(statement).(*python.Class); ok {
			classes = append(classes, class)
		}
	}
	for _, method := range astutil.Methods(classes) {
		if _, shadowed := method.Body().Lookup(variable.ID); canLookUp(p, method) && !shadowed {
			edits = append(edits, replaceUses(module, method, isUse, lookupText(p.Flow.Body(method), key, fallback))...)
		}
	}
	importedElsewhere := slices.ContainsFunc(p.Code.Modules, func(other *python.Module) bool {
		return slices.Contains(other.Imports(), module) && astutil.ModuleHasIdentifier(other, variable.ID, "*")
	})
	if !alone || uses == 0 || len(edits)-1 != uses || importedElsewhere ||
		!slices.Contains(module.File.Body, assignment.(syntax.Stmt)) {
		return nil
	}
	return edits
}

// replaceUses puts text in place of each use in a method. Python 3.10 cannot have an f-string's own quote inside its
// braces, so it swaps quotes there, and skips a use where that is not possible.
func replaceUses(
	module *python.Module, method *python.Function, isUse func(syntax.Node) bool, text string,
) (edits []pyedit.Edit) {
	var formatted *syntax.FString
	syntax.WalkAll(method.Def.Body, func(node syntax.Node) bool {
		if literal, ok := node.(*syntax.FString); ok && (formatted == nil || !formatted.Contains(literal.Span)) {
			formatted = literal
		}
		if !isUse(node) {
			return true
		}
		written := inPlaceOf(module, node, text)
		if formatted != nil && formatted.Contains(node.Range()) {
			around := astutil.Text(module, formatted)
			switch double, single := strings.Contains(around, `f"`), strings.Contains(around, "f'"); {
			case double == single || strings.Contains(text, `"`) && strings.Contains(text, "'") ||
				strings.ContainsAny(text, "\\\n#"):
				return true
			case double:
				written = strings.ReplaceAll(written, `"`, "'")
			default:
				written = strings.ReplaceAll(written, "'", `"`)
			}
		}
		edits = append(edits, pyedit.Replace(node, written))
		return true
	})
	return edits
}
