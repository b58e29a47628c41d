package superagi

import (
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/data/secrets"
	"toolkit/internal/framework"
	"toolkit/internal/framework/superagi"
	"toolkit/internal/python"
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

// environmentKey gives the key in os.getenv(key), os.environ.get(key), os.environ[key] or "key in os.environ", and nil
// for anything else.
func environmentKey(scope *python.Scope, node syntax.Node) syntax.Expr {
	switch n := node.(type) {
	case *syntax.Call:
		if python.Is(scope.Eval(n.Func), "os.getenv", "os.environ.get", hostConfig) {
			return n.Argument(0, "key")
		}
	case *syntax.Compare:
		if len(n.Ops) == 1 && strings.HasSuffix(n.Ops[0], "in") &&
			scope.Eval(n.Operands[1]) == python.External("os.environ") {
			return n.Operands[0]
		}
	case *syntax.Subscript:
		if scope.Eval(n.Value) == python.External("os.environ") {
			return n.Index
		}
	}
	return nil
}

// hostConfig reads the environment and the host's config.yaml, and not a toolkit's settings.
const hostConfig = "superagi.config.config.get_config"

func findEnvironmentReads(p *lint.Pass, scope *python.Scope, body []syntax.Stmt) {
	isRead := func(expr syntax.Expr) bool { return environmentKey(scope, expr) != nil }
	syntax.WalkAll(body, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.FunctionDef:
			for _, param := range n.Params {
				if isRead(param.Default) {
					reportEnvironmentRead(p, scope, param.Default)
				}
			}
			findEnvironmentReads(p, scope.Definition(n).(*python.Function).Body(), n.Body)
			return false
		case *syntax.ClassDef:
			findEnvironmentReads(p, scope.Definition(n).(*python.Class).Body(), n.Body)
			return false
		case *syntax.Assign:
			return !slices.ContainsFunc(n.Targets, isRead) // That would be a write.
		case *syntax.AugAssign:
			return !isRead(n.Target)
		case *syntax.Delete:
			return false
		case syntax.Expr:
			if isRead(n) {
				reportEnvironmentRead(p, scope, n)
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

func reportEnvironmentRead(p *lint.Pass, scope *python.Scope, read syntax.Expr) {
	key := environmentKey(scope, read)
	name, module := python.Str(scope.Eval(key)), scope.Module
	keys := lint.Cached(p, readKeys)
	declared := slices.ContainsFunc(keys.declaredIn[name],
		func(home string) bool { return home == "." || strings.HasPrefix(module.Path, home+"/") })
	// The environment is a fair fallback for a key that is looked up properly too.
	if !declared && !secrets.IsSecretKey(name) || keys.lookedUp[name] && !isOnlySource(p, scope, name) {
		return
	}
	source := "the environment"
	if python.Is(scope.Eval(framework.Uncalled(read)), hostConfig) {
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
	finding.WithFix(lookUpFirst(p, scope, read, key)...)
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
