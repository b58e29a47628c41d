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
	Name: "tool-several-jobs", Severity: lint.Warning, OnLists: true,
	Finds: "A name or description that joins unrelated jobs, or a switch among actions that take different parameters",
	Cost:  "A model picks a tool by its one purpose, and must work out which parameters go with which job.",
	Fix:   "make a tool for each job",
	Example: lint.Example{Sample: "openmanus", File: "tide_tool.py", Diff: `
-    name: str = "find_tide_and_book_ferry"
+    name: str = "next_tide"`},
	Check: func(p *lint.Pass) {
		for _, t := range p.Tools {
			if param, actions := actionSwitch(t); actions != nil {
				p.Report(param.Location, t,
					"%s does %d jobs, chosen by %s: %s", t.Name, len(actions), param.Name, lint.FirstFew(actions))
			} else if joinsJobs(words.Split(t.Name)) {
				p.Report(t.NameLocation(), t, "the name %s joins two jobs", t.Name)
			} else if jobs := t.Prose().Jobs; jobs != nil && t.IsDescribed() {
				p.Report(t.DescriptionAt, t, "the description of %s gives it %d jobs: %s", t.Name, len(jobs), lint.FirstFew(jobs))
			}
		}
	},
}

var switchNames = []string{"action", "operation", "op", "command", "cmd", "task", "subcommand"}

// actionSwitch passes over a calculator's choice of operation, where every choice takes the same parameters.
func actionSwitch(t *lint.Tool) (spec.Param, []string) {
	optional := 0
	for _, param := range t.Params {
		if !param.Required {
			optional++
		}
	}
	for _, param := range t.Params {
		if !slices.Contains(switchNames, param.Name) || !param.Required || optional < 2 {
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

// joinsJobs finds get_weather_and_send_email, and not search_and_replace.
func joinsJobs(name []string) bool {
	and := slices.Index(name, "and")
	return and >= 2 && and+2 < len(name) && prose.IsVerb(name[0]) && prose.IsVerb(name[and+1]) &&
		!prose.IsFollowUp(name[and+1]) &&
		name[and-1] != name[len(name)-1] && !slices.Contains(name[1:and], name[and+1]) &&
		(and > 2 || !slices.Contains([]string{"read", "import", "upload", "start", "open"}, name[1]))
}
