package validate

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"toolkit/validate/internal/rules"
)

func TestSamplesHaveNoFindings(t *testing.T) {
	for name, sample := range toolkitsIn(t, "testdata/samples.txtar") {
		report := sample.lint(t, Options{Ignore: []string{"openmanus-tutorial-api", "dependency-unused"}})
		if len(report.Findings) > 0 || len(report.Scores) == 0 {
			t.Errorf("%s has %d tools and:\n%s", name, len(report.Scores), describe(report.Findings))
		}
	}
}

// An example's good form is in its sample, where the bad form replaces it. If it is not, each form is added to the
// file's end.
func TestExamples(t *testing.T) {
	samples, sampleOf := toolkitsIn(t, "testdata/samples.txtar"), map[string]files{}
	for i := range 20 {
		samples["python"]["one_tool_for_each_port.py"] += fmt.Sprintf("def tide_at_port_%d(): pass\n", i)
	}
	for _, rule := range rules.All().Rules() {
		sampleOf[rule.Name] = samples[rule.Example.Sample]
	}
	all, _ := Rules()
	for _, rule := range all {
		t.Run(rule.Name, func(t *testing.T) {
			if rule.Bad == rule.Good || rule.Finds == "" || rule.Cost == "" {
				t.Fatal("it lacks its text or its example")
			}
			good, text := sampleOf[rule.Name], sampleOf[rule.Name][rule.File]
			bad := good.with(rule.File, strings.Replace(text, rule.Good, rule.Bad, 1))
			if !strings.Contains(text, rule.Good) {
				good, bad = good.with(rule.File, text+"\n"+rule.Good), good.with(rule.File, text+"\n"+rule.Bad)
			}
			if report := good.lint(t, Options{}); len(of(report, rule.Name))+report.Count(Error) > 0 {
				t.Errorf("the good form has:\n%s", describe(report.Findings))
			}
			report := bad.lint(t, Options{})
			found := of(report, rule.Name)
			if !slices.ContainsFunc(found, func(f Finding) bool { return f.Severity == rule.Severity }) {
				t.Fatalf("the bad form has only:\n%s", describe(report.Findings))
			}
			if found[0].Fixable() != rule.Fixable {
				t.Fatalf("fixable is %v", found[0].Fixable())
			}
			after := bad.fixed(t, Options{}).lint(t, Options{})
			if rule.Fixable && after.Count(Error)+len(of(after, rule.Name)) > 0 {
				t.Errorf("after the fix it has:\n%s", describe(after.Findings))
			}
		})
	}
}
