package validate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"toolkit/internal/framework/catalog"
	"toolkit/internal/python/docstring"
	"toolkit/spec"
)

var descriptionMissing = &rule{
	name: "description-missing", severity: Error,
	cost: "A model has only the name to choose by.",
	fix:  "start a docstring with what the tool does, when to use it and what it returns",
	check: func(p *pass) {
		for _, tool := range p.Code.Tools {
			if strings.TrimSpace(tool.Description) != "" || slices.Contains(tool.Unresolved, "description") {
				continue
			}
			finding := p.found(tool.Location, tool.Tool, "%s has no description", tool.Name)
			if tool.Owner != nil && tool.Symbol == tool.Owner.Def.Name.ID {
				finding.Fix = `add description: str = "...", with what the tool does, when to use it and what it returns`
			}
		}
	},
}

var descriptionVague = &rule{
	name: "description-vague", severity: Error,
	cost: "A model cannot tell from this when to call the tool.",
	fix:  "say what the tool does, when to use it and what it returns",
	check: func(p *pass) {
		for _, tool := range p.Tools {
			// Some frameworks send a whole docstring, whose sections on parameters say nothing of its purpose.
			description := cmp.Or(docstring.Parse(tool.Description).Description, strings.TrimSpace(tool.Description))
			if reason := vagueness(tool.Name, description); reason != "" && !slices.Contains(tool.Unresolved, "description") {
				opening, _, _ := strings.Cut(description, "\n")
				p.found(tool.DescriptionAt, tool, "the description of %s %s: %.80q", tool.Name, reason, opening)
			}
		}
	},
}

var parameterUndescribed = &rule{
	name: "parameter-undescribed", severity: Warning,
	cost: "A model has to guess its meaning and format from the name.",
	check: func(p *pass) {
		for _, tool := range p.Code.Tools {
			for _, param := range tool.Params {
				if state := undescribed(param); state != "" && !explainedInProse(tool.Tool, param) {
					p.found(param.Location, tool.Tool, "the parameter %s of %s %s", param.Name, tool.Name, state).
						Fix = fmt.Sprintf(cmp.Or(tool.DescribeParam, catalog.Find(tool.Framework).DescribeParam), param.Name)
				}
			}
		}
	},
}

func undescribed(param spec.Param) string {
	switch description := strings.TrimSpace(param.Schema.Text("description")); {
	case param.DescriptionUnknown:
	case description == "":
		return "has no description"
	case isPlaceholder(description):
		return "has only a placeholder for a description"
	}
	return ""
}

// explainedInProse gives the benefit of the doubt to a framework's tool whose description names the parameter.
func explainedInProse(tool *spec.Tool, param spec.Param) bool {
	return tool.Framework != catalog.Default.Name && param.Schema.Text("description") == "" &&
		slices.ContainsFunc([]string{"`%s`", "%s:", "%s (", "%s="}, func(form string) bool {
			return strings.Contains(tool.Description, fmt.Sprintf(form, param.Name))
		})
}
