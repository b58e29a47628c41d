package lint

import (
	"cmp"
	"strings"

	"toolkit/spec"
)

// Merge makes one finding of those about a tool, for each rule that asks for it. It stands where the first did.
func (c Catalog) Merge(findings []*Finding) (merged []*Finding) {
	merges := map[string]func([]*Finding) string{}
	for _, rule := range c.Rules() {
		merges[rule.Name] = rule.Merge
	}
	type key struct {
		rule string
		tool *spec.Tool
	}
	parts := map[key][]*Finding{}
	for _, f := range findings {
		if merges[f.Rule] != nil {
			parts[key{f.Rule, f.Tool}] = append(parts[key{f.Rule, f.Tool}], f)
		}
	}
	for _, f := range findings {
		switch all := parts[key{f.Rule, f.Tool}]; {
		case len(all) < 2:
			merged = append(merged, f)
		case all[0] == f:
			whole := *f
			whole.Message = merges[f.Rule](all)
			for _, part := range all {
				whole.UpgradeIf(whole.Severity == Info, part.Severity)
				whole.Note = cmp.Or(whole.Note, part.Note)
			}
			merged = append(merged, &whole)
		}
	}
	return merged
}

// Subjects joins those of two or more findings, as in "a, b and c".
func Subjects(findings []*Finding) string {
	var names []string
	for _, f := range findings {
		names = append(names, f.Subject)
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}
