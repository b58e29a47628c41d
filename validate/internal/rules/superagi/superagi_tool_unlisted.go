package superagi

import (
	"toolkit/internal/framework/superagi"
	"toolkit/internal/python"
	"toolkit/validate/internal/lint"
)

var ToolUnlisted = &lint.Rule{
	Name: "superagi-tool-unlisted", Severity: lint.Warning,
	Finds: "A tool that no `get_tools` returns",
	Cost:  "SuperAGI does not offer it.",
	Fix:   "return an instance of it from get_tools",
	Example: lint.Example{Sample: "superagi", File: "tides_toolkit.py", Diff: `
     def get_tools(self) -> list[BaseTool]:
-        return []
+        return [TideTool()]`},
	Check: func(p *lint.Pass) {
		kits, listed := lint.Cached(p, readLayout).toolkits, map[*python.Class]bool{}
		for _, kit := range kits {
			if kit.Partial || kit.Method("get_tools") == nil {
				return
			}
			for _, class := range kit.Tools {
				listed[class] = true
			}
		}
		for _, t := range p.ToolsOf(&superagi.Framework) {
			if len(kits) > 0 && t.Object != nil && !listed[t.Owner] && !t.Object.Extended {
				finding := p.Report(t.Location, t, "no get_tools returns %s", t.Symbol)
				if namer, _ := t.Object.Attribute("name").Scope.Owner().(*python.Class); listed[namer] {
					finding.WithCost("It has the name of the tool that it derives from, and can be loaded in that one's place.").
						WithAdvice("give it a name of its own")
				}
			}
		}
	},
}
