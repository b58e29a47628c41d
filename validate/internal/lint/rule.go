// Package lint is the engine behind package validate. It defines what a rule is, gives rules the facts that they
// share, and runs them.
package lint

import (
	"slices"
	"strings"

	"toolkit/internal/base/words"
)

// Severity is "error", "warning" or "info". A manifest may also set a rule to "off".
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
	Off     Severity = "off"
)

// Rule is one check with its documentation. A check reports through its Pass and never prints. It stays silent about
// whatever could not be resolved.
type Rule struct {
	Name     string
	Severity Severity
	// Finds is the summary. Cost (what the fault leads to) and Fix (what to do) are shown under each finding.
	Finds, Cost, Fix string
	// Fixable marks a rule that gives edits for some of its findings.
	Fixable bool
	// OnLists marks a rule that needs no Python source, and so also runs on a JSON list of tools.
	OnLists bool
	// AfterIgnores marks a rule that runs last, once ignore comments have hidden the other rules' findings.
	AfterIgnores bool
	Example      Example
	Check        func(*Pass)
	// Merge, if set, gives one message for the rule's findings about a tool. Comments and the baseline still take
	// them one by one.
	Merge func(findings []*Finding) string
}

// Example shows a fault and its correction. The tests apply it to a toolkit of validate/testdata/samples.txtar.
type Example struct {
	Sample, File string
	// Diff opens with a line break. A line that starts with "-" is only in the bad form, one with "+" only in the
	// good form, and one with a space in both.
	Diff string
}

// Bad is the piece of the file with the fault.
func (e Example) Bad() string { return e.side('-') }

// Good is the same piece without the fault.
func (e Example) Good() string { return e.side('+') }

func (e Example) side(mark byte) string {
	var text strings.Builder
	for line := range strings.Lines(strings.TrimPrefix(e.Diff, "\n") + "\n") {
		if line == "\n" {
			text.WriteString(line)
		} else if line[0] == ' ' || line[0] == mark {
			text.WriteString(line[1:])
		}
	}
	return text.String()
}

// Section is a group of rules that has one page in the manual.
type Section struct {
	Title string
	Rules []*Rule
	// Scan is set for a framework that scans a toolkit's folder. It adds what that would find to p.Hosting.
	Scan func(p *Pass)
}

// Catalog holds every rule, in the order in which they run.
type Catalog []Section

// Rules lists the rules of all sections.
func (c Catalog) Rules() (all []*Rule) {
	for _, section := range c {
		all = append(all, section.Rules...)
	}
	return all
}

// Matches reports whether a name is a rule's own, or that of its family: "description" matches "description-when".
func Matches(name, rule string) bool {
	rest, found := strings.CutPrefix(rule, name)
	return found && (rest == "" || rest[0] == '-')
}

// Has reports whether a name matches any rule.
func (c Catalog) Has(name string) bool {
	return slices.ContainsFunc(c.Rules(), func(rule *Rule) bool { return Matches(name, rule.Name) })
}

// DidYouMean is the end of a message about an unknown name. It is "" if no rule or family has a similar one.
func (c Catalog) DidYouMean(name string) string {
	var known []string
	for _, rule := range c.Rules() {
		family, _, _ := strings.Cut(rule.Name, "-")
		known = append(known, rule.Name, family)
	}
	if nearest := words.Nearest(name, known); nearest != "" {
		return "; did you mean " + nearest + "?"
	}
	return ""
}
