package validate

import (
	"slices"
	"testing"

	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python"
	"toolkit/internal/python/docstring"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules"
)

// A framework that is only a descriptor gets rules, each with an example that holds.
func TestDescriptorAloneGivesRules(t *testing.T) {
	known := catalog.All
	t.Cleanup(func() { catalog.All = known })
	for _, form := range []*functiontools.Form{
		{Name: "action", Modules: []string{"harbour"}, Docstring: docstring.Cleaned},
		{Name: "can", InstanceOf: []python.External{"harbour.Pilot"}, Docstring: docstring.Cleaned},
	} {
		harbour := (&functiontools.Spec{
			Framework: framework.Framework{
				Name: "harbour", Title: "Harbour", Hosted: true, Runtime: catalog.Default.Runtime,
				Host: framework.Host{Modules: []string{"harbour"}, Packages: "pydantic"},
			},
			Forms: []*functiontools.Form{form}, Send: functiontools.Pydantic{}.Send,
			Mistakes: &functiontools.Mistakes{DropsProse: true},
		}).Build()
		catalog.All = append(slices.Clip(known), &harbour)
		all := rules.All()
		var names []string
		for _, rule := range all[len(all)-1].Rules {
			names = append(names, rule.Name)
			for text, want := range map[string]int{rule.Example.Good(): 0, rule.Example.Bad(): 1} {
				findings, _ := lint.Run(files{rule.Example.File: text}.load(t), all, lint.Options{})
				findings = slices.DeleteFunc(findings, func(f *lint.Finding) bool { return f.Rule != rule.Name })
				if len(findings) != want {
					t.Errorf("%s has %d findings in:\n%s", rule.Name, len(findings), text)
				}
			}
		}
		if !slices.Equal(names, []string{"harbour-decorator", "harbour-signature", "harbour-description-lost"}) {
			t.Errorf("the rules are %v", names)
		}
	}
}
