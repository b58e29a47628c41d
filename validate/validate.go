// Package validate lints a toolkit: it applies the rules and scores each tool.
package validate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"toolkit/discover"
	"toolkit/internal/fault"
	"toolkit/spec"
)

// Severity is "error", "warning" or "info".
type Severity string

// An error breaks a tool or leaves a model nothing to choose by. A warning makes wrong calls likely.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
)

// Finding is one thing that a rule found.
type Finding struct {
	Rule     string
	Severity Severity
	spec.Location
	Message string
	// Cost says what the fault leads to, and Fix what to do about it.
	Cost, Fix string
	// Tool is nil for a finding about a file.
	Tool *spec.Tool
	// Source is the line of the finding.
	Source string
}

// Score rates a tool from 0 to 100.
type Score struct {
	Tool  *spec.Tool
	Score int
}

// Report is the outcome of Lint.
type Report struct {
	Findings []Finding
	Scores   []Score
	// UnknownRules are the names in the manifest's lint.rules that this version does not have.
	UnknownRules []string
}

// Options narrow the rules. A name also stands for its family: "description" is every description-... rule.
type Options struct {
	Select, Ignore []string
}

// Lint checks a toolkit. It fails only for a name in the options that matches no rule.
func Lint(tree *discover.Tree, options Options) (*Report, error) {
	if err := checkNames(slices.Concat(options.Select, options.Ignore)); err != nil {
		return nil, err
	}
	manifest := cmp.Or(tree.Manifest, &spec.Manifest{})
	report := &Report{}
	for _, r := range rules {
		severity := r.configuredSeverity(manifest.LintRules)
		if severity == "off" || slices.ContainsFunc(options.Ignore, r.inFamily) ||
			len(options.Select) > 0 && !slices.ContainsFunc(options.Select, r.inFamily) {
			continue
		}
		r.check(&pass{Tree: tree, rule: r, severity: severity, report: report})
	}
	report.Findings = slices.DeleteFunc(report.Findings, func(f Finding) bool { return excluded(manifest, f.File) })
	slices.SortStableFunc(report.Findings, func(a, b Finding) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
	})
	penalties := map[*spec.Tool]int{}
	for _, finding := range report.Findings {
		penalties[finding.Tool] += penalty[finding.Severity]
	}
	for _, tool := range tree.Tools {
		if !excluded(manifest, tool.File) {
			report.Scores = append(report.Scores, Score{tool, max(100-penalties[tool], 0)})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(manifest.LintRules)) {
		if !slices.ContainsFunc(rules, func(r *rule) bool { return r.inFamily(name) }) {
			report.UnknownRules = append(report.UnknownRules, name)
		}
	}
	return report, nil
}

var penalty = map[Severity]int{Error: 50, Warning: 10}

// Count returns how many findings have the severity.
func (r *Report) Count(severity Severity) (n int) {
	for _, finding := range r.Findings {
		if finding.Severity == severity {
			n++
		}
	}
	return n
}

func excluded(manifest *spec.Manifest, file string) bool {
	return slices.ContainsFunc(manifest.LintExclude, func(glob string) bool {
		glob = strings.Trim(strings.TrimPrefix(glob, "./"), "/")
		return doublestar.MatchUnvalidated(glob, file) || doublestar.MatchUnvalidated(glob+"/**", file)
	})
}

func checkNames(names []string) error {
	var known []string
	for _, r := range rules {
		known = append(known, r.name)
	}
	for _, name := range names {
		if !slices.ContainsFunc(rules, func(r *rule) bool { return r.inFamily(name) }) {
			return fault.New(fault.Usage, "there is no rule %q\nThe rules are: %s.", name, strings.Join(known, ", "))
		}
	}
	return nil
}

// pass is one rule's run over one toolkit.
type pass struct {
	*discover.Tree
	rule     *rule
	severity Severity
	report   *Report
}

// found records a finding, whose cost and fix the caller may then make more particular.
func (p *pass) found(at spec.Location, tool *spec.Tool, format string, args ...any) *Finding {
	line := ""
	if module := p.Code.Project.Module(at.File); module != nil {
		line = module.File.Line(at.Line)
	}
	p.report.Findings = append(p.report.Findings, Finding{
		Rule: p.rule.name, Severity: p.severity, Location: at, Tool: tool, Message: fmt.Sprintf(format, args...),
		Cost: p.rule.cost, Fix: p.rule.fix, Source: line,
	})
	return &p.report.Findings[len(p.report.Findings)-1]
}
