package tui

import (
	"fmt"
	"slices"
	"strings"

	"toolkit/internal/app/tuibackend"
	"toolkit/internal/ui/lintreport"
	"toolkit/internal/ui/tui/pager"
	"toolkit/internal/ui/tui/paint"
	"toolkit/validate"
)

func (m *model) lint() {
	snapshot := m.Snapshot
	m.background(func() callback {
		review, err := snapshot.Review()
		return func() {
			if snapshot == m.Snapshot {
				m.linted, m.review, m.lintErr = snapshot, review, err
			}
		}
	})
}

// maxElsewhere keeps a large repository's findings from burying the tool's own.
const maxElsewhere = 20

func (m *model) lintDocument() pager.Document {
	if m.linted == nil {
		return hint("Linting…")
	}
	if m.lintErr != nil {
		return pager.Text("Lint could not run: "+m.lintErr.Error(), paint.Red)
	}
	tool := m.tool()
	own := m.review.About(tool)
	var parts []pager.Document
	if score, isChecked := m.review.Scores[tool.ID()]; isChecked {
		var terms []string
		for _, part := range score.Parts() {
			if part.Points != part.Of {
				terms = append(terms, strings.TrimSuffix(fmt.Sprintf("%s %d/%d", part.Name, part.Points, part.Of), "/0"))
			}
		}
		parts = append(parts, heading(fmt.Sprintf("Score %d of 100", score.Score), strings.Join(terms, ", ")))
		if len(own) == 0 {
			parts = append(parts, pager.Text("No findings.", paint.Green))
		}
	} else if len(own) == 0 {
		parts = append(parts, hint("Lint has not checked this tool."))
	}
	for _, remark := range tool.Remarks {
		parts = append(parts, pager.Text("note: "+remark, paint.Cyan))
	}
	parts = append(parts, m.findings(own))
	elsewhere := slices.DeleteFunc(slices.Clone(m.review.Shared),
		func(f validate.Finding) bool { return f.File == tool.File || f.Severity == validate.Info })
	if len(elsewhere) > 0 {
		parts = append(parts, blankLine, heading("Elsewhere in the toolkit", "toolkit lint lists them all"),
			m.findings(elsewhere[:min(len(elsewhere), maxElsewhere)]))
	}
	return pager.Join(parts...)
}

// findings lists the most severe first.
func (m *model) findings(findings []validate.Finding) pager.Document {
	bySeverity := map[validate.Severity][]pager.Document{}
	for _, f := range findings {
		place := paint.Dim.Sprintf("%s:%d:%d  %s [%s]", m.Tester.Show(f.File), f.Line, f.Column, f.Severity, f.Rule)
		detail := []paint.Line{place}
		if strings.TrimSpace(f.Source) != "" {
			before, marked, after := lintreport.Excerpt(f)
			detail = append(detail, paint.Join(paint.Dim.Of("│ "), paint.Plain.Of(strings.TrimLeft(before, " \t")),
				(paint.Underline|paint.Bold).Of(marked), paint.Plain.Of(after)))
		}
		detail = append(detail, paint.Plain.Of(f.Cost))
		if f.Fixable() {
			detail = append(detail, paint.Cyan.Of("fix: "+f.Fix+"  (toolkit lint --fix)"))
		} else if f.Fix != "" {
			detail = append(detail, paint.Cyan.Of("fix: "+f.Fix))
		}
		bySeverity[f.Severity] = append(bySeverity[f.Severity], findingEntry(f.Severity, f.Message, pager.Lines(detail...)))
	}
	sorted := slices.Concat(bySeverity[validate.Error], bySeverity[validate.Warning], bySeverity[validate.Info])
	return pager.Join(sorted...)
}

// findingEntry is a blank line, a headline behind its severity's mark, and the detail.
func findingEntry(severity validate.Severity, headline string, detail pager.Document) pager.Document {
	return pager.Join(blankLine, pager.Item(severityMark(severity).Fit(2), paint.Bold.Of(headline)), detail.Indent())
}

func severityMark(severity validate.Severity) paint.Line {
	switch severity {
	case validate.Error:
		return alert.Of("✗")
	case validate.Warning:
		return (paint.Yellow | paint.Bold).Of("!")
	}
	return paint.Cyan.Of("i")
}

// lintMark counts a tool's errors, or else its warnings.
func (m *model) lintMark(tool *tuibackend.Tool) paint.Line {
	if tool.Stale {
		return severityMark(validate.Error)
	}
	if m.review == nil {
		return paint.Dim.Of("·")
	}
	if _, isChecked := m.review.Scores[tool.ID()]; !isChecked {
		return paint.Dim.Of("·")
	}
	counts := map[validate.Severity]int{}
	for _, finding := range m.review.About(tool) {
		counts[finding.Severity]++
	}
	for _, severity := range []validate.Severity{validate.Error, validate.Warning} {
		if counts[severity] > 0 {
			return paint.Join(severityMark(severity), paint.Plain.Sprintf("%d", min(counts[severity], 99)))
		}
	}
	return paint.Green.Of("✓")
}
