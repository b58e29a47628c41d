package descriptions

import (
	"maps"

	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/prose"
)

var When = &lint.Rule{
	Name: "description-when", Severity: lint.Info, OnLists: true,
	Finds: "No cue for when to use the tool; a warning if a look-alike is offered with it",
	Cost:  "A model has to guess which requests the tool is for.",
	Fix:   `add a sentence such as "Use this when the user asks ..."`,
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
     """Find the time of the next high or low water at a British port.

+    Use this when the user plans to sail, fish or walk on a beach.
     Do not use it for rivers. Returns the local time as text.`},
	Check: lint.EachTool(func(p *lint.Pass, t *lint.Tool) {
		if !lacks(t, func(cues prose.Cues) bool { return cues.When }) {
			return
		}
		if rival := lint.Cached(p, findLookAlikes)[t]; rival != nil {
			p.Report(t.DescriptionAt, t, "the description of %s does not say when to use it rather than %s", t.Name, rival.Name).
				UpgradeIf(true, lint.Warning)
		} else {
			p.Report(t.DescriptionAt, t, "the description of %s does not say when to use it", t.Name)
		}
	}),
}

// lookAlikes holds, for a tool, one that is offered with it and that a model may take for it.
type lookAlikes map[*lint.Tool]*lint.Tool

func findLookAlikes(p *lint.Pass) lookAlikes {
	rivals := maps.Clone(lint.Cached(p, compareDescriptions).twins)
	for _, g := range p.Groups() {
		first := map[string]*lint.Tool{}
		for _, t := range g.Tools {
			for _, gist := range prose.Gists(t.ModelName, t.Description) {
				other := first[gist]
				if other == nil {
					first[gist] = t
				} else if other.ModelName != t.ModelName && g.Competes(t, other) && !g.SameFolder {
					rivals[t] = other
				}
			}
		}
	}
	for _, t := range p.Tools {
		if other := rivals[t]; other != nil && rivals[other] == nil {
			rivals[other] = t
		}
	}
	return rivals
}
