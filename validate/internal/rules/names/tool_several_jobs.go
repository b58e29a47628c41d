package names

import (
	"slices"

	"toolkit/internal/base/words"
	"toolkit/internal/data/schematext"
	"toolkit/spec"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/prose"
)

var ToolSeveralJobs = &lint.Rule{
	Name: "tool-several-jobs", Severity: lint.Info, OnLists: true,
	Finds: "A name or description that joins unrelated jobs, or a switch among actions that take different parameters",
	Cost:  "A model picks a tool by its one purpose, and must work out which parameters go with which job.",
	Fix:   "make a tool for each job",
	Example: lint.Example{Sample: "openmanus", File: "tide_tool.py", Diff: `
-    name: str = "find_tide_and_book_ferry"
+    name: str = "next_tide"`},
	Check: lint.EachTool(func(p *lint.Pass, t *lint.Tool) {
		param, actions := actionSwitch(t)
		switch jobs := t.Prose().Jobs; {
		case actions != nil:
			p.Report(param.Location, t,
				"%s does %d jobs, chosen by %s: %s", t.Name, len(actions), param.Name, lint.FirstFew(actions))
		case joinsJobs(words.Split(t.Name)):
			p.Report(t.NameLocation(), t, "the name %s joins two jobs", t.Name)
		case jobs != nil && t.IsDescribed():
			p.Report(t.DescriptionAt, t, "the description of %s gives it %d jobs: %s", t.Name, len(jobs), lint.FirstFew(jobs))
		}
	}),
}

var switchNames = []string{"action", "operation", "op", "command", "cmd", "task", "subcommand"}

// actionSwitch finds a required parameter that chooses among three or more actions. It needs two optional parameters
// besides, which excuses a calculator, whose operations all take the same ones.
func actionSwitch(t *lint.Tool) (spec.Param, []string) {
	required := slices.DeleteFunc(slices.Clone(t.Params), func(param spec.Param) bool { return !param.Required })
	for _, param := range required {
		if !slices.Contains(switchNames, param.Name) || len(t.Params)-len(required) < 2 {
			continue
		}
		actions := schematext.Choices(param.Schema)
		if actions == nil {
			actions = prose.Choices(param.Schema.Text("description"))
		}
		if len(actions) >= 3 {
			return param, actions
		}
	}
	return spec.Param{}, nil
}

// joinsJobs is true for get_weather_and_send_email, and false for search_and_replace.
func joinsJobs(name []string) bool {
	and := slices.Index(name, "and")
	if and < 2 || and+2 >= len(name) {
		return false
	}
	first, second := name[:and], name[and+1:]
	sharesWord := first[len(first)-1] == second[len(second)-1] || slices.Contains(first[1:], second[0])
	endsInVerb := len(first) == 2 && slices.Contains([]string{"read", "import", "upload", "start", "open"}, first[1])
	return prose.IsVerb(first[0]) && prose.IsVerb(second[0]) && !prose.IsFollowUp(second[0]) && !sharesWord && !endsInVerb
}
