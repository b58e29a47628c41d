// Package lintreport joins what lint found in several paths, and writes it in each output format.
package lintreport

import (
	"toolkit/internal/app/workspace"
	"toolkit/spec"
	"toolkit/validate"
)

// Report holds findings and scores whose files are relative to the working directory.
type Report struct {
	validate.Report
	Tools []Tool
	// Gaps are the registrations that reading could not follow, whose tools were not checked.
	Gaps []workspace.ShownGap
	// Fixed counts the findings that --fix corrected, and Diff holds the edits that it would make.
	Fixed int
	Diff  string
	// Hints is set to show findings of severity info, and AllScores to show each tool's score.
	Hints, AllScores bool
	MinScore         int
	// Unfolded names the rules whose findings a long report shows in full.
	Unfolded []string
	// BaselineCommand accepts these findings. A long report ends with it.
	BaselineCommand string

	// seen keeps overlapping paths from reporting twice.
	seen map[identity]bool
}

type identity struct {
	at            spec.Location
	rule, message string
}

// Tool is a tool's score.
type Tool struct {
	Name  string          `json:"name"`
	File  string          `json:"file"`
	Score int             `json:"score"`
	Parts []validate.Part `json:"parts"`

	at spec.Location
}

// Add merges one toolkit's report. It takes only the files that covers accepts, and renames each with show.
func (r *Report) Add(from *validate.Report, covers func(file string) bool, show func(file string) string) {
	if r.seen == nil {
		r.seen = map[identity]bool{}
	}
	shown := map[string]string{}
	// admit renames the file of a location, and reports whether what is there is wanted and not yet in the report.
	admit := func(at *spec.Location, rule, message string) bool {
		if !covers(at.File) {
			return false
		}
		if shown[at.File] == "" {
			shown[at.File] = show(at.File)
		}
		at.File = shown[at.File]
		key := identity{*at, rule, message}
		isRepeat := r.seen[key]
		r.seen[key] = true
		return !isRepeat
	}
	for _, f := range from.Findings {
		if admit(&f.Location, f.Rule, f.Message) {
			r.Findings = append(r.Findings, f)
		}
	}
	for _, f := range from.Baselined {
		if admit(&f.Location, f.Rule, f.Message) {
			r.Baselined = append(r.Baselined, f)
		}
	}
	for _, score := range from.Scores {
		at := score.Tool.Location
		if admit(&at, "", score.Tool.Symbol) {
			r.Tools = append(r.Tools, Tool{score.Tool.Name, at.File, score.Score, score.Parts(), at})
		}
	}
}

// Low lists the tools that score below MinScore.
func (r *Report) Low() (low []Tool) {
	for _, tool := range r.Tools {
		if tool.Score < r.MinScore {
			low = append(low, tool)
		}
	}
	return low
}

func (r *Report) shown() (findings []validate.Finding) {
	for _, f := range r.Findings {
		if f.Severity != validate.Info || r.Hints {
			findings = append(findings, f)
		}
	}
	return findings
}

// JSON has every finding, hints too, since a program can choose by severity.
func (r *Report) JSON() any {
	type finding struct {
		Rule     string            `json:"rule"`
		Severity validate.Severity `json:"severity"`
		File     string            `json:"file"`
		Line     int               `json:"line"`
		Column   int               `json:"column"`
		Message  string            `json:"message"`
		Tool     string            `json:"tool"`
		Fixable  bool              `json:"fixable"`
	}
	findings := []finding{}
	for _, f := range r.Findings {
		item := finding{f.Rule, f.Severity, f.File, f.Line, f.Column, f.Message, "", f.Fixable()}
		if f.Tool != nil {
			item.Tool = f.Tool.Name
		}
		findings = append(findings, item)
	}
	return struct {
		Findings []finding            `json:"findings"`
		Tools    []Tool               `json:"tools"`
		Gaps     []workspace.ShownGap `json:"gaps,omitempty"`
		Fixed    int                  `json:"fixed,omitempty"`
		Diff     string               `json:"diff,omitempty"`
	}{findings, append([]Tool{}, r.Tools...), r.Gaps, r.Fixed, r.Diff}
}
