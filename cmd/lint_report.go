package cmd

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"toolkit/internal/console"
	"toolkit/internal/words"
	"toolkit/spec"
	"toolkit/validate"
)

// lintReport joins the reports of several paths, with files relative to the working directory.
type lintReport struct {
	validate.Report
	tools []scoredTool
	// seen keeps overlapping paths from reporting twice.
	seen map[string]bool
}

type scoredTool struct {
	Name  string `json:"name"`
	File  string `json:"file"`
	Score int    `json:"score"`
}

func (r *lintReport) isNew(identity ...any) bool {
	key := fmt.Sprint(identity...)
	defer func() { r.seen[key] = true }()
	return !r.seen[key]
}

func (r *lintReport) add(w *workspace, report *validate.Report) {
	for _, finding := range report.Findings {
		if !w.covers(finding.File) {
			continue
		}
		if finding.File = w.show(finding.File); r.isNew(finding.Location, finding.Message) {
			r.Findings = append(r.Findings, finding)
		}
	}
	for _, score := range report.Scores {
		if tool := score.Tool; w.covers(tool.File) && r.isNew(w.show(tool.File), ":", tool.Symbol) {
			r.tools = append(r.tools, scoredTool{tool.Name, w.show(tool.File), score.Score})
		}
	}
}

func (r *lintReport) document() any {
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
		item := finding{Rule: f.Rule, Severity: f.Severity, File: f.File, Line: f.Line, Column: f.Column, Message: f.Message}
		if f.Tool != nil {
			item.Tool = f.Tool.Name
		}
		findings = append(findings, item)
	}
	return spec.Object{{Key: "findings", Value: findings}, {Key: "tools", Value: append([]scoredTool{}, r.tools...)}}
}

var severityStyles = map[validate.Severity]console.Style{
	validate.Error: console.Red, validate.Warning: console.Yellow, validate.Info: console.Cyan,
}

func (r *lintReport) print(out *console.Stream) {
	for _, finding := range r.Findings {
		printFinding(out, finding)
	}
	out.Printf("Checked %s: ", words.Count(len(r.tools), "tool"))
	if len(r.Findings) == 0 {
		out.Styled(console.Green, "no problems.\n")
		return
	}
	out.Printf("%s, %s.\n", words.Count(r.Count(validate.Error), "error"), words.Count(r.Count(validate.Warning), "warning"))
}

func printFinding(out *console.Stream, f validate.Finding) {
	style := severityStyles[f.Severity]
	out.Styled(console.Bold, "%s:%d:%d: ", f.File, f.Line, f.Column)
	out.Styled(style, "%s: ", f.Severity)
	out.Printf("%s ", f.Message)
	out.Styled(console.Dim, "[%s]\n", f.Rule)
	if strings.TrimSpace(f.Source) != "" {
		before, marked, after := excerpt(f)
		number := fmt.Sprintf("%5d", f.Line)
		out.Styled(console.Dim, "%s | ", number)
		out.Printf("%s%s%s\n", before, marked, after)
		out.Styled(console.Dim, "%*s | ", len(number), "")
		out.Styled(style, "%*s%s\n", ansi.StringWidth(before), "", strings.Repeat("^", max(ansi.StringWidth(marked), 1)))
	}
	out.Printf("   %s\n", f.Cost)
	if f.Fix != "" {
		out.Printf("   fix: %s\n", f.Fix)
	}
	out.Printf("\n")
}

// excerpt cuts the line around the finding, and no further than is readable.
func excerpt(f validate.Finding) (before, marked, after string) {
	const reach = 100
	line := []rune(f.Source)
	start := min(f.Column-1, len(line))
	end := min(max(f.EndColumn-1, start), len(line), start+reach)
	show := func(part []rune) string { return console.Escape(strings.ReplaceAll(string(part), "\t", "    ")) }
	return show(line[max(start-reach, 0):start]), show(line[start:end]), show(line[end:min(end+reach, len(line))])
}
