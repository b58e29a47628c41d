package functiontools

import (
	"toolkit/internal/framework"
	"toolkit/internal/tool/present"
	"toolkit/validate/internal/lint"
)

const modelGuesses = "A model has to guess its meaning and format from the name."

// DescriptionLost makes the rule on descriptions that a framework drops. What is set in own replaces the default.
func DescriptionLost(f *framework.Framework, own lint.Rule) *lint.Rule {
	return withOwn(&lint.Rule{
		Name: f.Name + "-description-lost", Severity: lint.Warning,
		Finds:   "A parameter that is described where " + f.Title + " does not look",
		Cost:    modelGuesses,
		Fix:     `write it as Annotated[..., Field(description="...")]`,
		Example: example(f, "", `port: Annotated[str, "A port, such as Dover."]`),
		Check:   lint.EachToolOf(f, func(p *lint.Pass, t *lint.Tool) { CheckLostDescriptions(p, t, p.Rule.Fix) }),
		Merge: func(findings []*lint.Finding) string {
			return "the descriptions of " + lint.Subjects(findings) + " do not reach the model"
		},
	}, own)
}

// CheckLostDescriptions finds a parameter that the author has described where the framework does not look.
func CheckLostDescriptions(p *lint.Pass, t *lint.Tool, advice string) {
	if !t.Knows("description") || !t.Knows("input_schema") {
		return
	}
	for _, param := range t.Params {
		if present.LosesDescription(param, t.Sent()) {
			p.Report(param.Location, t, "the description of %s does not reach the model", param.Name).
				Downgrade(lint.Warning).WithCost(modelGuesses).WithAdvice("%s", advice).Subject = param.Name
		}
	}
}
