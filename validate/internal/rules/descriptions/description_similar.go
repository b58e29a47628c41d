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
	Check: lint.EachTool(func(p *lint.Pass, t *lint.Tool) {
		found := lint.Cached(p, compareDescriptions)
		if other := found.twins[t]; other != nil {
			p.Report(t.DescriptionAt, t, "the description of %s says the same as that of %s", t.Name, other.Name)
		} else if found.isClose[t] {
			p.Excuse(t.DescriptionAt, t)
		}
	}),
}

type comparison struct {
	// twins holds, for a tool, an earlier one whose description says the same.
	twins map[*lint.Tool]*lint.Tool
	// isClose also marks a tool that one word sets apart.
	isClose map[*lint.Tool]bool
}

func compareDescriptions(p *lint.Pass) comparison {
	found := comparison{map[*lint.Tool]*lint.Tool{}, map[*lint.Tool]bool{}}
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
			for _, other := range rivals {
				if found.twins[t] != nil || !alike(t, other) || !g.Competes(t, other) {
					continue
				}
				found.isClose[t] = true
				if !prose.Differ(t.Description, other.Description, slices.Concat(ownWords(t), ownWords(other))) {
					found.twins[t] = other
				}
			}
		}
	}
	return found
}

// In a group that is larger than this, a tool is compared only with its neighbours and with those of the same terms.
const maxCompared = 50

// ownWords are those in the names of a tool and of its parameters.
func ownWords(t *lint.Tool) []string {
	all := words.Split(t.Name)
	for _, param := range t.Params {
		all = append(all, words.Split(param.Name)...)
	}
	return all
}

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
