package descriptions

import (
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/prose"
)

var Similar = &lint.Rule{
	Name: "description-similar", Severity: lint.Warning, OnLists: true,
	Finds: "Two tools, offered together, whose descriptions say the same",
	Cost:  "A model will choose between them by chance.",
	Fix:   "say in each what sets it apart, and when to use the other",
	Example: lint.Example{Sample: "python", File: "tides.py", Diff: `
 def search_ports() -> str:
     """Search the ports on the coast. Use it when the user wants a harbour."""
     return "Dover"

 def find_ports() -> str:
-    """Find the ports on the coast. Use it when the user wants a harbour."""
+    """Give the ports with a free berth tonight. Use it when the user wants to moor."""
     return "Dover"`},
	Check: func(p *lint.Pass) {
		reported := map[*lint.Tool]bool{}
		for _, g := range p.Groups() {
			tools := slices.DeleteFunc(slices.Clone(g.Tools),
				func(t *lint.Tool) bool { return !t.IsDescribed() || len(t.Prose().Terms) == 0 })
			first := map[string]*lint.Tool{}
			for i, t := range tools {
				terms, rivals := strings.Join(t.Prose().Terms, " "), tools[max(i-maxCompared, 0):i]
				if first[terms] == nil {
					first[terms] = t
				} else {
					rivals = append([]*lint.Tool{first[terms]}, rivals...)
				}
				j := slices.IndexFunc(rivals,
					func(other *lint.Tool) bool { return alike(t, other) && g.Competes(t, other) })
				if j >= 0 && !reported[t] {
					reported[t] = true
					p.Report(t.DescriptionAt, t, "the description of %s says the same as that of %s", t.Name, rivals[j].Name)
				}
			}
		}
	},
}

// In a group that is larger than this, a tool is compared only with its neighbours and with those of the same terms.
const maxCompared = 50

func alike(a, b *lint.Tool) bool {
	if a.ModelName == b.ModelName || !prose.Alike(a.Prose(), b.Prose()) {
		return false
	}
	// A word of either name that only one description has is enough to tell them apart.
	return !slices.ContainsFunc(slices.Concat(words.Split(a.Name), words.Split(b.Name)), func(word string) bool {
		has := func(t *lint.Tool) bool { return strings.Contains(strings.ToLower(t.Description), word) }
		return !prose.IsSynonym(word) && has(a) != has(b)
	})
}
