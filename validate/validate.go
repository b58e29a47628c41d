// Package validate lints a toolkit: it applies the rules, scores each tool and makes the fixes.
package validate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"toolkit/discover"
	"toolkit/internal/base/fault"
	"toolkit/internal/data/baseline"
	"toolkit/internal/python/pyedit"
	"toolkit/spec"
)

// Severity is "error", "warning" or "info".
type Severity string

// An error breaks a tool or leaves a model nothing to choose by. A warning makes wrong calls likely. Info is advice.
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
	// Source is the line of the finding, with any secret in it masked.
	Source string

	// edits are in the finding's file.
	edits *[]pyedit.Edit
}

// Fixable reports whether Fix mends the finding.
func (f Finding) Fixable() bool { return f.edits != nil }

// Report is the outcome of Lint.
type Report struct {
	Findings []Finding
	// Baselined are the findings that the toolkit's baseline file accepts.
	Baselined []Finding
	Scores    []Score
	// UnknownRules and UnknownProviders are the names under the manifest's lint that this version does not have.
	UnknownRules, UnknownProviders []string
}

// Options narrow the rules. A name also stands for its family: "description" is every description-... rule.
type Options struct {
	Select, Ignore []string
	// Providers, if there are any, replace the manifest's lint.providers.
	Providers []string
	// NoBaseline reports the findings that the baseline file accepts like any other.
	NoBaseline bool
	// Unsilenced is NoBaseline, and also disregards the manifest's lint settings and the ignore comments.
	Unsilenced bool
}

// Lint checks a toolkit. It fails for a name in the options that is no rule or provider, and for a baseline that cannot
// be read.
func Lint(tree *discover.Tree, options Options) (*Report, error) {
	if err := checkNames(slices.Concat(options.Select, options.Ignore)); err != nil {
		return nil, err
	}
	accepted, err := baseline.Read(tree.Code.Files)
	if options.NoBaseline || options.Unsilenced {
		accepted = nil
	} else if err != nil {
		return nil, err
	}
	if unknown := unknownProviders(options.Providers); unknown != nil {
		return nil,
			fault.New(fault.Usage, "there is no provider %q; the providers are %s", unknown[0], strings.Join(providers, ", "))
	}
	if options.Unsilenced && tree.Manifest != nil {
		toolkit, manifest := *tree.Toolkit, *tree.Manifest
		toolkit.Manifest, manifest.LintRules, manifest.LintExclude = &manifest, nil, nil
		tree = &discover.Tree{Toolkit: &toolkit, Code: tree.Code}
	}
	c := newContext(tree, options.Providers)
	// Every rule runs whatever the options say, so that scores and unused ignores do not depend on them.
	for _, r := range rules() {
		if c.severityOf(r) != off && (tree.Code.List == nil || r.onLists) {
			r.check(&pass{c, r})
		}
	}
	if !options.Unsilenced {
		c.applyIgnores()
	}
	report := &Report{Scores: c.scores(), UnknownProviders: unknownProviders(c.settings.LintProviders)}
	for _, finding := range c.finish() {
		if !options.wants(finding.Rule) {
			continue
		}
		if len(accepted) > 0 && accepted.Take(baseline.KeyOf(finding.File, finding.Rule, finding.Tool, finding.Source)) {
			report.Baselined = append(report.Baselined, finding)
		} else {
			report.Findings = append(report.Findings, finding)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.settings.LintRules)) {
		if !isRuleOrFamily(name) {
			report.UnknownRules = append(report.UnknownRules, name)
		}
	}
	return report, nil
}

func (o Options) wants(rule string) bool {
	names := func(name string) bool { return inFamily(rule, name) }
	return !slices.ContainsFunc(o.Ignore, names) && (len(o.Select) == 0 || slices.ContainsFunc(o.Select, names))
}

// finish puts the findings in order, each with its line.
func (c *context) finish() (findings []Finding) {
	for _, finding := range c.findings {
		if !c.excluded(finding.File) {
			finding.Source = c.line(finding.Location)
			findings = append(findings, *finding)
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
	})
	return findings
}

// Count returns how many findings have the severity.
func (r *Report) Count(severity Severity) (n int) {
	for _, finding := range r.Findings {
		if finding.Severity == severity {
			n++
		}
	}
	return n
}

func (c *context) excluded(file string) bool {
	return slices.ContainsFunc(c.settings.LintExclude, func(glob string) bool {
		glob = strings.Trim(strings.TrimPrefix(glob, "./"), "/")
		return doublestar.MatchUnvalidated(glob, file) || doublestar.MatchUnvalidated(glob+"/**", file)
	})
}
