package validate

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// The conformance tests run the same toolkits, before and after the fix.
func TestFixesAreMadeOnlyWhereTheyAreSafe(t *testing.T) {
	for name, toolkit := range toolkitsOfKind(t, "fixes") {
		t.Run(name, func(t *testing.T) {
			rule, _, _ := strings.Cut(name, "+")
			options := Options{Select: []string{rule}}
			var want, got []string
			for file, text := range toolkit {
				for i, line := range strings.Split(text, "\n") {
					if _, mark, _ := strings.Cut(line, "  # "); mark == "fixed" || mark == "left" {
						want = append(want, fmt.Sprintf("%s:%d %s", file, i+1, mark))
					}
				}
			}
			report := toolkit.lint(t, options)
			for _, f := range report.Findings {
				mark := map[bool]string{true: "fixed", false: "left"}[f.Fixable()]
				got = append(got, fmt.Sprintf("%s:%d %s", f.File, f.Line, mark))
			}
			if len(report.Scores) == 0 {
				t.Error("it has no tools")
			}
			if len(without(want, got))+len(without(got, want)) > 0 {
				t.Errorf("missed %q and added %q in:\n%s", without(want, got), without(got, want), describe(report.Findings))
			}
			if after := toolkit.fixed(t, options).lint(t, options); slices.ContainsFunc(after.Findings, Finding.Fixable) {
				t.Errorf("after the fix it has:\n%s", describe(after.Findings))
			}
		})
	}
}
