package descriptions

import (
	"slices"
	"unicode/utf8"

	"toolkit/internal/data/provider"
	"toolkit/internal/python"
	"toolkit/internal/python/pydeps"
	"toolkit/validate/internal/lint"
)

var TooLong = &lint.Rule{
	Name: "description-too-long", Severity: lint.Warning, OnLists: true,
	Finds: "More than 1,024 characters for OpenAI or Azure, or more than 4,000 for any other",
	Cost:  "Azure refuses the request, as OpenAI has been seen to.",
	Fix:   "keep what a model needs to choose the tool, and move the rest to the parameters or the result",
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
-next_tide.__doc__ = "Find the next high water, for sailors. " + "Dover, Calais, " * 80
+next_tide.__doc__ = "Find the next high water at a Channel port. Use it when the user plans to sail."`},
	Check: lint.EachTool(func(p *lint.Pass, t *lint.Tool) {
		const azureLimit, usefulLength = 1024, 4000
		switch length := utf8.RuneCountInString(t.Description); {
		case !t.Knows("description"):
		case length > azureLimit && length <= usefulLength && p.IsPrompted(t):
			p.Excuse(t.DescriptionAt, t)
		case length > azureLimit && !p.IsPrompted(t) && p.Targets(provider.OpenAI, provider.Azure):
			p.Report(t.DescriptionAt, t,
				"the description of %s has %d characters, and Azure's limit is %d", t.Name, length, azureLimit).
				DowngradeIf(dedents(p) && utf8.RuneCountInString(python.CleanDoc(t.Description)) <= azureLimit, lint.Info).
				Habit("")
		case length > usefulLength:
			p.Report(t.DescriptionAt, t, "the description of %s has %d characters", t.Name, length).
				WithCost("It is sent with every request, and buries what a model chooses by.")
		}
	}),
}

// dedents reports whether the project needs Python 3.13 or later, which takes the indentation out of docstrings.
func dedents(p *lint.Pass) bool {
	return slices.ContainsFunc(p.Projects(), func(project *lint.Project) bool {
		list := project.List
		return list != nil && list.Python != "" && !pydeps.AllowsPython(list.Python, "3.12") &&
			pydeps.AllowsPython(list.Python, "3.13")
	})
}
