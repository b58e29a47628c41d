package validate

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules"
)

func TestSamplesHaveNoFindings(t *testing.T) {
	for name, sample := range toolkitsOfKind(t, "samples") {
		advice := []string{"openmanus-tutorial-api", "dependency-unused", "annotation-missing"}
		report := sample.lint(t, Options{Ignore: advice})
		if len(report.Findings) > 0 || len(report.Scores) == 0 {
			t.Errorf("%s has %d tools and:\n%s", name, len(report.Scores), describe(report.Findings))
		}
	}
}

func readSamples(t *testing.T) map[string]files {
	samples := toolkitsOfKind(t, "samples")
	for i := range 20 {
		samples["python"]["one_tool_for_each_port.py"] += fmt.Sprintf("def tide_at_port_%d(): pass\n", i)
	}
	return samples
}

// applyExample replaces the good form in the sample with the bad one. If the sample does not have the good form, each
// form is added to the end of the file.
func applyExample(samples map[string]files, example lint.Example) (good, bad files) {
	sample := samples[example.Sample]
	text := sample[example.File]
	if strings.Contains(text, example.Good()) {
		return sample, sample.with(example.File, strings.Replace(text, example.Good(), example.Bad(), 1))
	}
	return sample.with(example.File, text+"\n"+example.Good()), sample.with(example.File, text+"\n"+example.Bad())
}

func TestExamples(t *testing.T) {
	samples := readSamples(t)
	for _, rule := range rules.All().Rules() {
		t.Run(rule.Name, func(t *testing.T) {
			if rule.Example.Bad() == rule.Example.Good() || rule.Finds == "" || rule.Cost == "" {
				t.Fatal("it lacks its text or its example")
			}
			good, bad := applyExample(samples, rule.Example)
			if report := good.lint(t, Options{}); len(of(report, rule.Name))+report.Count(Error) > 0 {
				t.Errorf("the good form has:\n%s", describe(report.Findings))
			}
			report := bad.lint(t, Options{})
			found := of(report, rule.Name)
			if !slices.ContainsFunc(found, func(f Finding) bool { return f.Severity == Severity(rule.Severity) }) {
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
