package mcpserve

import (
	"slices"
	"strings"

	"toolkit/discover"
	"toolkit/internal/framework"
	"toolkit/internal/framework/source"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// handlerNames are those of the decorators and methods that give a server something other than a tool.
var handlerNames = [...]string{
	"resource", "prompt", "completion", "add_resource", "add_prompt", "add_request_handler",
	"read_resource", "get_prompt", "list_resources", "list_prompts", "list_resource_templates",
}

// withHandlersConfig adds the config keys that only a server's resources and prompts read, so that they are mocked
// and masked as a tool's are.
func withHandlersConfig(tree *discover.Tree) (*spec.Toolkit, error) {
	if len(handlersIn(tree.Code)) == 0 {
		return tree.Toolkit, nil
	}
	amended, err := tree.Amend(func(code *source.Code) {
		standIn := &spec.Tool{Name: "handlers", Framework: mcpFramework, Location: tree.Tools[0].Location}
		code.Tools = append(code.Tools, framework.Tool{Tool: standIn, Uses: handlersIn(code)})
	})
	if err != nil {
		return nil, err
	}
	toolkit := *tree.Toolkit
	toolkit.Config = slices.Clone(toolkit.Config)
	for _, key := range amended.Config {
		if !slices.ContainsFunc(toolkit.Config, func(known spec.ConfigKey) bool { return known.Name == key.Name }) {
			toolkit.Config = append(toolkit.Config, key)
		}
	}
	return &toolkit, nil
}

func handlersIn(code *source.Code) (handlers []python.Value) {
	for _, site := range code.DecoratedFunctions() {
		if slices.ContainsFunc(site.Node.(*syntax.FunctionDef).Decorators, registersHandler) {
			handlers = append(handlers, site.Definition())
		}
	}
	// The call in server.resource(URI)(function) has no name, and version 2 of the low-level Server takes keywords.
	for _, name := range append(handlerNames[:], "", "Server") {
		for _, site := range code.CallsNamed(name) {
			call := site.Node.(*syntax.Call)
			for _, argument := range call.Args {
				if registersHandler(call.Func) {
					handlers = append(handlers, site.Scope().Eval(argument))
				}
			}
			for _, keyword := range call.Keywords {
				if strings.HasPrefix(keyword.Name, "on_") && !strings.Contains(keyword.Name, "tool") {
					handlers = append(handlers, site.Scope().Eval(keyword.Value))
				}
			}
		}
	}
	return handlers
}

func registersHandler(callee syntax.Expr) bool {
	if call, isCall := callee.(*syntax.Call); isCall {
		callee = call.Func
	}
	return slices.Contains(handlerNames[:], syntax.LastName(callee))
}
