package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"toolkit/internal/app/tuibackend"
	"toolkit/internal/ui/lintreport"
	"toolkit/internal/ui/tui/pager"
	"toolkit/internal/ui/tui/paint"
	"toolkit/validate"
)

type reviewed struct {
	snapshot *tuibackend.Snapshot
	review   *tuibackend.Review
	err      error
}

func (m *model) lint() tea.Cmd {
	snapshot := m.Snapshot
	return func() tea.Msg {
		review, err := snapshot.Review()
		return reviewed{snapshot, review, err}
	}
}

func (r reviewed) apply(m *model) {
	if r.snapshot == m.Snapshot {
		m.reviewed, m.review, m.reviewError = r.snapshot, r.review, r.err
	}
}

// maxElsewhere keeps a large repository's findings from burying the tool's own.
const maxElsewhere = 20

func (m *model) lintDocument() pager.Document {
	if m.reviewed == nil {
		return hint("Linting…")
	} else if m.reviewError != nil {
		return pager.Text("Lint could not run: "+m.reviewError.Error(), paint.Red)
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
		parts = append(parts, blank, heading("Elsewhere in the toolkit", "toolkit lint lists them all"),
			m.findings(elsewhere[:min(len(elsewhere), maxElsewhere)]))
	}
	return pager.Join(parts...)
}

func (m *model) findings(findings []validate.Finding) pager.Document {
	order := []validate.Severity{validate.Error, validate.Warning, validate.Info}
	var parts []pager.Document
	for _, f := range slices.SortedStableFunc(slices.Values(findings), func(a, b validate.Finding) int {
		return slices.Index(order, a.Severity) - slices.Index(order, b.Severity)
	}) {
		detail := []paint.Line{
			paint.Dim.Sprintf("%s:%d:%d  %s [%s]", m.Tester.Show(f.File), f.Line, f.Column, f.Severity, f.Rule),
		}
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
		parts = append(parts, blank, entry(severityMarks[f.Severity], f.Message, pager.Lines(detail...)))
	}
	return pager.Join(parts...)
}

// entry is a marked headline with its detail below.
func entry(mark paint.Line, headline string, detail pager.Document) pager.Document {
	return pager.Join(pager.Item(mark.Fit(2), paint.Bold.Of(headline)), detail.Behind(paint.Spaces(2)))
}
