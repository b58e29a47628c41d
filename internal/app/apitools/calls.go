package apitools

import (
	"path"
	"strings"

	"toolkit/discover"
	"toolkit/internal/data/openapi"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// requestCall is a call of a client's request() in the toolkit's source. The source is the only record of which
// operations have tools, so it stays true when tools are renamed, moved or edited.
type requestCall struct {
	*syntax.Call
	// folder holds the client.
	folder   string
	function *python.Function
	// tool is nil if the function is none.
	tool *spec.Tool
	// method and path are "" if they are computed.
	method, path string
}

func (c *requestCall) name() string {
	if c.tool != nil {
		return c.tool.Name
	}
	return c.function.Def.Name.ID
}

// routeKey is the same for two spellings of one route.
func routeKey(method, path string) string {
	return strings.ToUpper(method) + " " + placeholder().ReplaceAllString(path, "{}")
}

// operationFor is nil if the document has none at the call's route.
func (api *API) operationFor(c *requestCall) (found *openapi.Operation) {
	for _, op := range api.byRoute[routeKey(c.method, c.path)] {
		if found == nil || op.Path == c.path {
			found = op
		}
	}
	return found
}

// requestCalls lists the calls in the tools' modules, and in those that they import, by the folder of their client.
func requestCalls(tree *discover.Tree) map[string][]*requestCall {
	tools := map[*syntax.FunctionDef]*spec.Tool{}
	var modules []*python.Module
	for _, t := range tree.Code.Tools {
		if t.Entry != nil {
			tools[t.Entry.Def] = t.Tool
			modules = appendNew(modules, t.Entry.Scope.Module)
		}
	}
	calls := map[string][]*requestCall{}
	var visit func(scope *python.Scope, body []syntax.Stmt)
	visit = func(scope *python.Scope, body []syntax.Stmt) {
		for _, statement := range body {
			switch definition := scope.Definition(statement).(type) {
			case *python.Class:
				visit(definition.Body(), definition.Def.Body)
			case *python.Function:
				for _, c := range callsIn(definition) {
					c.tool = tools[definition.Def]
					calls[c.folder] = append(calls[c.folder], c)
				}
			}
		}
	}
	for _, module := range python.LoadedBy(modules...) {
		if module.File != nil && path.Base(module.Path) != clientFile {
			visit(module.Scope(), module.File.Body)
		}
	}
	return calls
}

func callsIn(function *python.Function) (calls []*requestCall) {
	scope := function.Body()
	syntax.WalkAll(function.Def.Body, func(node syntax.Node) bool {
		call, isCall := node.(*syntax.Call)
		if !isCall {
			return true
		}
		callee, _ := scope.EvalDotted(call.Func).(*python.Function)
		if callee == nil || callee.Def.Name.ID != "request" || !isClient(callee.Scope.Module) {
			return true
		}
		c := &requestCall{Call: call, folder: path.Dir(callee.Scope.Module.Path), function: function}
		method, _ := scope.Eval(call.Argument(0, "method")).(string)
		if route, _ := scope.Eval(call.Argument(1, "route")).(string); method != "" && route != "" {
			c.method, c.path = method, route
		}
		calls = append(calls, c)
		return true
	})
	return calls
}

// isClient tells a client that we wrote from any other module with a request().
func isClient(module *python.Module) bool {
	return module != nil && module.File != nil && path.Base(module.Path) == clientFile &&
		urlKey().MatchString(module.File.Text) && strings.Contains(module.File.Text, "ApiError")
}

// overlap is the share of the calls whose routes the document has.
func (api *API) overlap(calls []*requestCall) float64 {
	found := 0
	for _, c := range calls {
		if api.operationFor(c) != nil {
			found++
		}
	}
	return float64(found) / float64(max(len(calls), 1))
}
