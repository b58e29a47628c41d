package validate

import (
	"toolkit/internal/base/fault"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules"
)

// Rule explains one rule.
type Rule struct {
	Name     string   `json:"name"`
	Section  string   `json:"section"`
	Severity Severity `json:"severity"`
	Fixable  bool     `json:"fixable"`
	Finds    string   `json:"finds"`
	Cost     string   `json:"cost"`
	Fix      string   `json:"fix"`
	// Bad and Good are one piece of a file with and without the fault.
	Bad  string `json:"bad"`
	Good string `json:"good"`
	File string `json:"file"`
}

// Rules explains the rules that the names stand for, or all of them. It fails for a name that matches none.
func Rules(names ...string) (explained []Rule, err error) {
	catalog := rules.All()
	for _, section := range catalog {
		for _, r := range section.Rules {
			if (Options{Select: names}).selects(r.Name) {
				explained = append(explained, Rule{
					Name: r.Name, Section: section.Title, Severity: Severity(r.Severity), Fixable: r.Fixable, Finds: r.Finds,
					Cost: r.Cost, Fix: r.Fix, Bad: r.Example.Bad(), Good: r.Example.Good(), File: r.Example.File,
				})
			}
		}
	}
	return explained, checkNames(catalog, names)
}

func checkNames(catalog lint.Catalog, names []string) error {
	for _, name := range names {
		if !catalog.Has(name) {
			return fault.New(fault.Usage, "there is no rule %q%s\nTo list them: toolkit rules", name, catalog.DidYouMean(name))
		}
	}
	return nil
}
