package validate

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestFaultsOfTheProcess(t *testing.T) {
	options := Options{Unmerged: true, Select: []string{
		"code-blocking-call", "code-no-encoding", "code-shared-state", "mcp-stdin", "parameter-unused",
		"parameter-reserved", "description-invisible", "description-orders",
	}}
	marks := map[Severity]string{Warning: "~", Info: "?"}
	for name, toolkit := range toolkitsIn(t, "testdata/process.txtar") {
		t.Run(name, func(t *testing.T) {
			var want, got []string
			for file, text := range toolkit {
				for i, line := range strings.Split(text, "\n") {
					_, rules, _ := strings.Cut(line, "# want: ")
					for rule := range strings.FieldsSeq(rules) {
						want = append(want, fmt.Sprintf("%s:%d %s", file, i+1, rule))
					}
				}
			}
			report := toolkit.lint(t, options)
			for _, f := range report.Findings {
				got = append(got, fmt.Sprintf("%s:%d %s%s", f.File, f.Line, marks[f.Severity], f.Rule))
			}
			slices.Sort(want)
			slices.Sort(got)
			if !slices.Equal(got, want) || len(report.Scores) == 0 {
				t.Errorf("missed %q and added %q in:\n%s", without(want, got), without(got, want), describe(report.Findings))
			}
		})
	}
}
