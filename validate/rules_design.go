package validate

import (
	"slices"

	"toolkit/internal/base/words"
	"toolkit/internal/data/schematext"
	"toolkit/spec"
	"toolkit/validate/internal/prose"
)

var switchNames = []string{"action", "operation", "op", "command", "cmd", "task", "subcommand"}

var toolSeveralJobs = &rule{
	name: "tool-several-jobs", severity: Warning, onLists: true,
	finds: "A name or description that joins unrelated jobs, or a switch among actions that take different parameters",
	cost:  "A model picks a tool by its one purpose, and must work out which parameters go with which job.",
	fix:   "make a tool for each job",
	check: func(p *pass) {
		for _, t := range p.tools {
			if param, actions := t.actionSwitch(); actions != nil {
				p.found(param.Location, t, "%s does %d jobs, chosen by %s: %s", t.Name, len(actions), param.Name, some(actions))
			} else if joinsJobs(words.Split(t.Name)) {
				p.found(t.nameAt(), t, "the name %s joins two jobs", t.Name)
			} else if jobs := t.reading().Jobs; jobs != nil && t.isDescribed() {
				p.found(t.DescriptionAt, t, "the description of %s gives it %d jobs: %s", t.Name, len(jobs), some(jobs))
			}
		}
	},
}

// actionSwitch passes over a calculator's choice of operation, where every choice takes the same parameters.
func (t *tool) actionSwitch() (spec.Param, []string) {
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

const (
	comfortableTools = 20
	openAITools      = 128
)

var toolkitTooLarge = &rule{
	name: "toolkit-too-large", severity: Warning, onLists: true,
	finds: "More than 20 tools offered together; info for one folder of a larger library",
	cost:  "Models choose worse as tools are added; 3 to 7 is comfortable.",
	fix:   "split it by task, or give each agent only the tools that it needs",
	check: func(p *pass) {
		counted := map[*tool]bool{}
		for _, g := range p.groups() {
			if len(g.tools) <= comfortableTools || counted[g.tools[0]] && g.guessed {
				continue
			}
			counted[g.tools[0]] = true
			// One folder among several is more likely a library's shelf than an agent's tools.
			finding := p.found(g.at, nil, "%s has %d tools", g.title, len(g.tools)).lower(Info,
				g.guessed && len(g.tools) < len(p.tools))
			if len(g.tools) > openAITools && !g.tools[0].of.Prompted && p.refusing("OpenAI", "Azure") != "" {
				finding.costs("OpenAI has refused requests with more than 128 tools, and models choose well among 3 to 7.")
			}
		}
	},
}
