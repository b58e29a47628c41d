package superagi

import (
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/framework/superagi"
	"toolkit/internal/python"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/classes"
)

var ToolkitIncomplete = &lint.Rule{
	Name: "superagi-toolkit-incomplete", Severity: lint.Error,
	Finds: "A toolkit class that cannot be constructed or asked, as when it lacks `name`, `description`, `get_tools` " +
		"or `get_env_keys`",
	Cost: toolkitVanishes,
	Fix:  "add it; get_env_keys may return []",
	Example: lint.Example{Sample: "superagi", File: "tides_toolkit.py", Diff: `
 class TidesToolkit(BaseToolkit):
     name: str = "Tides"
+    description: str = "Tide tables."`},
	Check: eachToolkit(func(p *lint.Pass, kit *superagi.Toolkit) {
		object, module, name := kit.Construct(python.Arguments{}), kit.Scope.Module, kit.Def.Name
		for _, member := range []string{"name", "description", "get_tools", "get_env_keys"} {
			attribute, method := object.Attribute(member), kit.Method(member)
			if _, isTuple := attribute.Value.(*python.List); isTuple {
				classes.ReportTuple(p, nil, attribute, member+" of "+name.ID)
			} else if attribute.Missing && !attribute.Uncertain && !kit.Extended {
				p.ReportNode(module, name, nil, "%s has no %s", name.ID, member)
			} else if method != nil && strings.HasPrefix(member, "get_") &&
				(method.Def.Async || method.Decorated("builtins.property") || astutil.LacksSelf(method)) {
				p.ReportNode(method.Scope.Module, method.Def.Name, nil, "SuperAGI cannot call this %s", member).
					WithAdvice("write it as def %s(self)", member)
			}
		}
		if need := neededArgument(object, toolkitContract); need != "" && !kit.Extended {
			p.ReportNode(module, name, nil, "%s has no default for %s, and SuperAGI passes nothing", name.ID, need).
				WithAdvice("give it a default")
		}
		classes.CheckStores(p, nil, object, toolkitContract)
	}),
}

var toolkitContract = &framework.Contract{Pydantic: 1, Fields: map[string]string{"name": "str", "description": "str"}}
