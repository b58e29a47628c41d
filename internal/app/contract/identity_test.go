package contract

import (
	"testing"

	"pgregory.net/rapid"

	"toolkit/internal/testing/testenv/property"
)

func TestAToolkitDoesNotDifferFromItself(t *testing.T) {
	for _, archive := range []string{"faults", "samples"} {
		toolkits := property.Toolkits(t, "../../../validate/testdata/"+archive+".txtar")
		delete(toolkits, "list")
		for name, toolkit := range toolkits {
			t.Run(archive+" "+name, func(t *testing.T) {
				property.Check(t, func(t *rapid.T) {
					damaged := property.Damaged(toolkit).Draw(t, "toolkit")
					report := Compare(loaded(t, damaged), loaded(t, damaged))
					if report.Bump != None || len(report.Changes) > 0 {
						t.Errorf("%s: %+v", report.Bump, report.Changes)
					}
					for _, doubt := range report.Unresolved {
						if doubt.MayHide {
							t.Errorf("it is said to have changed: %s", doubt.Message)
						}
					}
				})
			})
		}
	}
}
