package lintreport

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"toolkit/internal/base/console"
	"toolkit/spec"
	"toolkit/validate"
)

// withFindings adds findings of one rule, each on the next line.
func (r *Report) withFindings(count int, severity validate.Severity, rule string) *Report {
	for range count {
		line := len(r.Findings) + 1
		r.Findings = append(r.Findings, validate.Finding{
			Rule: rule, Severity: severity, Location: spec.Location{File: "a.py", Line: line, Column: 1},
			Message: fmt.Sprint("fault ", line), Cost: "Cost of " + rule + ".", Fix: "mend " + rule,
		})
	}
	return r
}

func longReport() *Report {
	report := &Report{BaselineCommand: "toolkit lint --update-baseline"}
	return report.withFindings(5, validate.Warning, "description-when").withFindings(3, validate.Warning, "code-exit").
		withFindings(2, validate.Error, "schema-invalid").withFindings(1, validate.Warning, "code-no-timeout").
		withFindings(1, validate.Info, "description-returns")
}

func printed(report *Report) string {
	var text strings.Builder
	report.Print(console.New(&text))
	return text.String()
}

func TestALongReportIsFolded(t *testing.T) {
	report := longReport()
	report.Findings[1].Fix = "mend this one"
	report.Findings[6].Cost = "A cost of its own."
	report.Findings[9].Fix = `write "string"`
	const want = `a.py:9:1: error: fault 9 [schema-invalid]
   Cost of schema-invalid.
   fix: mend schema-invalid

a.py:10:1: error: fault 10 [schema-invalid]
   fix: write "string"

a.py:11:1: warning: fault 11 [code-no-timeout]
   Cost of code-no-timeout.
   fix: mend code-no-timeout

a.py:6:1: warning: fault 6 [code-exit]
   Cost of code-exit.
   fix: mend code-exit

a.py:7:1: warning: fault 7 [code-exit]
   A cost of its own.
a.py:8:1: warning: fault 8 [code-exit]
   Cost of code-exit.

a.py:1:1: warning: fault 1 [description-when]
   Cost of description-when.
   fix: mend description-when

a.py:2:1: warning: fault 2 [description-when]
a.py:3:1: warning: fault 3 [description-when]
a.py:4:1: warning: fault 4 [description-when]
a.py:5:1: warning: fault 5 [description-when]

Checked 0 tools: 2 errors, 9 warnings.
--info shows 1 hint.

    2  error    schema-invalid
    1  warning  code-no-timeout
    3  warning  code-exit
    5  warning  description-when

--select RULE shows each of a rule's findings in full.
To accept today's findings and see only new ones: toolkit lint --update-baseline
`
	if got := printed(report); got != want {
		t.Errorf("got:\n%s", got)
	}
	report.Unfolded = []string{"description-when"}
	if got := printed(report); strings.Count(got, "Cost of description-when.") != 5 {
		t.Errorf("a rule that was asked for is folded:\n%s", got)
	}
}

func TestAShortReportKeepsItsOrder(t *testing.T) {
	report := longReport()
	report.Findings = report.Findings[:maxShort]
	got := printed(report)
	if !strings.HasPrefix(got, "a.py:1:1:") || strings.Count(got, "fix:") != maxShort ||
		!strings.HasSuffix(got, "8 warnings.\n") {
		t.Errorf("got:\n%s", got)
	}
}

func TestAnnotationsOpenWithTheWorst(t *testing.T) {
	report := longReport()
	report.Hints, report.MinScore, report.Tools = true, 50, []Tool{{at: spec.Location{File: "a.py", Line: 99}}}
	var lines []string
	for _, match := range regexp.MustCompile(`line=(\d+)`).FindAllStringSubmatch(annotations(t, t.TempDir(), report), -1) {
		lines = append(lines, match[1])
	}
	if got := strings.Join(lines, " "); got != "9 10 99 11 6 7 8 1 2 3 4 5 12" {
		t.Errorf("the lines are %s", got)
	}
}

func TestWordingRulesExist(t *testing.T) {
	rules, _ := validate.Rules()
	for _, name := range wordingRules {
		if !slices.ContainsFunc(rules, func(rule validate.Rule) bool { return rule.Name == name }) {
			t.Errorf("there is no rule %s", name)
		}
	}
}

func TestStepSummaryKeepsTextAsText(t *testing.T) {
	report := longReport()
	report.Findings[0].Message = "a | b\n# <img src=x> [c](d) `e` *f* $g$"
	report.Findings[0].File = "__init__.py"
	var page bytes.Buffer
	text := report.stepSummary(maxSummary, unchanged)
	if err := goldmark.New(goldmark.WithExtensions(extension.Table)).Convert([]byte(text), &page); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"<td>__init__.py:1</td>\n<td>a | b # &lt;img src=x&gt; [c](d) `e` *f* $g$</td>", "2 errors, 9 warnings",
		"toolkit lint --update-baseline",
	} {
		if !strings.Contains(page.String(), want) {
			t.Errorf("%q is not in:\n%s", want, &page)
		}
	}
}

func TestStepSummaryFitsBesideWhatIsThere(t *testing.T) {
	path, earlier := filepath.Join(t.TempDir(), "summary.md"), strings.Repeat("x", maxSummary/2)
	if err := os.WriteFile(path, []byte(earlier), 0o600); err != nil {
		t.Fatal(err)
	}
	report := new(Report).withFindings(20_000, validate.Warning, "code-exit").
		withFindings(1, validate.Error, "name-invalid")
	if err := report.AppendSummary(path, unchanged); err != nil {
		t.Fatal(err)
	}
	written, _ := os.ReadFile(path)
	added, kept := strings.CutPrefix(string(written), earlier)
	leftOut := fmt.Sprintf("leaves out %d findings", len(report.Findings)-strings.Count(added, "| a.py:"))
	if !kept || len(written) > maxSummary || !strings.Contains(added, "fault 20001") || !strings.Contains(added, leftOut) {
		t.Errorf("it has %d bytes, and ends with %s", len(written), written[len(written)-200:])
	}
	if err := report.AppendSummary(path, unchanged); err == nil {
		t.Error("a full summary was added to")
	}
}

func TestAnExcerptShowsHiddenCharacters(t *testing.T) {
	finding := validate.Finding{Source: "a\u200bb\U000E0041"}
	finding.Column = 1
	if _, _, after := Excerpt(finding); after != "a\uFFFDb\uFFFD" {
		t.Errorf("got %q", after)
	}
}
