package superagi

import (
	"slices"

	"toolkit/internal/framework/superagi"
	"toolkit/internal/python"
	"toolkit/validate/internal/lint"
)

var Constructor = &lint.Rule{
	Name: "superagi-constructor", Severity: lint.Error,
	Finds: "A tool that needs constructor arguments; a warning if `get_tools` passes any",
	Cost:  "SuperAGI builds each tool anew with no arguments, so it cannot load this one.",
	Fix:   "give every field a default, and read settings with get_tool_config",
	Example: lint.Example{Sample: "superagi", File: "tides_tool.py", Diff: `
     args_schema: type[BaseModel] = TideInput
-    region: str`},
	Check: func(p *lint.Pass) {
		reported := map[*python.Class]bool{}
		eachTool(func(p *lint.Pass, t *lint.Tool) {
			if need := neededArgument(t.Object, t.Contract); need != "" && !t.Object.Extended {
				reported[t.Owner] = true
				p.Report(t.Location, t, "%s has no default for %s", t.Symbol, need)
			}
		})(p)
		eachToolkit(func(p *lint.Pass, kit *superagi.Toolkit) {
			method := kit.Method("get_tools")
			if method == nil {
				return
			}
			for _, call := range p.Flow.Body(method).Calls {
				class, ok := call.In.Scope.Eval(call.Func).(*python.Class)
				if ok && slices.Contains(kit.Tools, class) && !reported[class] && len(call.Args)+len(call.Keywords) > 0 {
					p.ReportNode(method.Scope.Module, call, nil, "the arguments of %s are lost", class.Def.Name.ID).
						DowngradeIf(call.Keyword("name") == nil, lint.Warning).
						WithCost("SuperAGI discards this instance, and builds another with no arguments.")
				}
			}
		})(p)
	},
}
