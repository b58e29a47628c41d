// Package validate lints a toolkit: it applies the rules, scores each tool and makes the fixes.
package validate

import (
	"maps"
	"slices"
	"strings"

	"toolkit/discover"
	"toolkit/internal/base/fault"
	"toolkit/internal/data/baseline"
	"toolkit/internal/data/provider"
	"toolkit/internal/python/pyedit"
	"toolkit/spec"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules"
)

// Severity is "error", "warning" or "info".
type Severity string

// An error is a tool that is broken or has no description. A warning is a likely bug or danger. Info is advice.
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

	// edits are in the finding's file. The pointer keeps Finding comparable.
	edits *[]pyedit.Edit
}

func newFinding(f *lint.Finding) Finding {
	finding := Finding{
		Rule: f.Rule, Severity: Severity(f.Severity), Location: f.Location, Message: f.Message + f.Note,
		Cost: f.Cost, Fix: f.Advice, Tool: f.Tool, Source: f.Source,
	}
	if len(f.Edits) > 0 {
		finding.edits = &f.Edits
	}
	return finding
}

func newFindings(all []*lint.Finding) (findings []Finding) {
	for _, f := range all {
		findings = append(findings, newFinding(f))
	}
	return findings
}

// Fixable reports whether Fix can correct the finding.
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
	// Unmerged gives findings as the baseline counts them: one for each undescribed parameter, and no repeat as advice.
	Unmerged bool
}

// Lint checks a toolkit. It fails for a name in the options that is no rule or provider, and for a baseline that cannot
// be read.
func Lint(tree *discover.Tree, options Options) (*Report, error) {
	catalog := rules.All()
	if err := checkNames(catalog, slices.Concat(options.Select, options.Ignore)); err != nil {
		return nil, err
	}
	accepted, err := baseline.Read(tree.Code.Files)
	if options.NoBaseline || options.Unsilenced {
		accepted = nil
	} else if err != nil {
		return nil, err
	}
	if unknown := unknownProviders(options.Providers); unknown != nil {
		known := strings.Join(provider.Names(), ", ")
		return nil, fault.New(fault.Usage, "there is no provider %q; the providers are %s", unknown[0], known)
	}
	// Every rule runs whatever the options select, so that scores and unused ignores do not depend on them.
	findings, scores := lint.Run(tree, catalog, lint.Options{Providers: options.Providers, Unsilenced: options.Unsilenced})
	report := &Report{}
	for _, score := range scores {
		report.Scores = append(report.Scores, newScore(score))
	}
	var reported, baselined []*lint.Finding
	for _, f := range findings {
		switch {
		case !options.selects(f.Rule):
		case len(accepted) > 0 && accepted.Take(baseline.KeyOf(f.File, f.Rule, f.Tool, f.Source)):
			baselined = append(baselined, f)
		default:
			reported = append(reported, f)
		}
	}
	if !options.Unmerged {
		lint.QuietRepeats(reported)
		reported, baselined = catalog.Merge(reported), catalog.Merge(baselined)
	}
	report.Findings, report.Baselined = newFindings(reported), newFindings(baselined)
	if manifest := tree.Manifest; manifest != nil {
		report.UnknownProviders = unknownProviders(manifest.LintProviders)
		for _, name := range slices.Sorted(maps.Keys(manifest.LintRules)) {
			if !catalog.Has(name) && !options.Unsilenced {
				report.UnknownRules = append(report.UnknownRules, name)
			}
		}
	}
	return report, nil
}

func (o Options) selects(rule string) bool {
	matches := func(name string) bool { return lint.Matches(name, rule) }
	return !slices.ContainsFunc(o.Ignore, matches) && (len(o.Select) == 0 || slices.ContainsFunc(o.Select, matches))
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

func unknownProviders(names []string) (unknown []string) {
	for _, name := range names {
		if provider.Find(name) == nil {
			unknown = append(unknown, name)
		}
	}
	return unknown
}
