package crewai

import (
	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/spec"
)

// declareEnvVars reads env_vars. A default there is never applied, so it only makes the key optional.
func declareEnvVars(tool *framework.Tool, attribute framework.Attribute) {
	list, _ := attribute.Value.(*python.List)
	if list == nil {
		if attribute.Value != nil && attribute.Value != (python.None{}) {
			tool.MarkUnresolved("config")
		}
		return
	}
	for _, item := range list.Items {
		var arguments python.Arguments
		at := framework.Locate(attribute.Scope.Module, attribute.At)
		if _, call, scope := python.CallOf(item); call != nil {
			arguments = scope.Arguments(call)
			at = framework.Locate(scope.Module, call.Span)
		} else if dict, ok := item.(*python.Dict); ok {
			arguments.Named = *dict
		}
		key, named := arguments.Named.Get("name").(string)
		if !named {
			tool.MarkUnresolved("config")
			continue
		}
		_, hasDefault := arguments.Named.Get("default").(string)
		required, stated := arguments.Named.Get("required").(bool)
		tool.Declares = append(tool.Declares, framework.Declaration{ConfigKey: spec.ConfigKey{
			Name: key, Description: python.Str(arguments.Named.Get("description")), ReadAt: at,
			Required: required || !stated && !hasDefault,
		}})
	}
}
