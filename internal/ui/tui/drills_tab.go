package tui

import (
	"fmt"
	"time"

	"toolkit/internal/app/testsuite"
	"toolkit/internal/base/words"
	"toolkit/internal/ui/testreport"
	"toolkit/internal/ui/tui/pager"
	"toolkit/internal/ui/tui/paint"
	"toolkit/validate"
)

// drills is the outcome of one run of a tool's fault drills. It has a report or an error.
type drills struct {
	report  *testsuite.Report
	err     error
	elapsed time.Duration
	// isOutdated is set when a file is saved after the run.
	isOutdated bool
}

func (m *model) runDrills() {
	arguments, isValid := m.formArguments()
	if !isValid {
		m.notify("Drills vary the call in the form, so fill that in first.")
	}
	if !isValid || m.refuseDuringLiveCall() {
		return
	}
	m.tab = drillsTab
	if m.focus != resultPane {
		m.focusOn(formPane)
	}
	job := m.startJob(m.page(), nil)
	tester := m.Tester
	m.background(func() callback {
		report, err := tester.Drill(job.ctx, job.setup, arguments, func(step string) { fmt.Fprintln(&job.log, step) })
		return func() {
			if m.endJob(job) {
				job.page.drills = &drills{report: report, err: err, elapsed: m.now().Sub(job.started)}
				job.page.positions[drillsTab] = pager.Position{}
			}
		}
	})
}

// mark follows the tab's title.
func (d *drills) mark() paint.Line {
	switch {
	case d.err != nil:
		return severityMark(validate.Error)
	case d.report.Failed > 0:
		return paint.Join(severityMark(validate.Error), paint.Plain.Sprintf("%d", d.report.Failed))
	case d.report.Passed == 0:
		return nil
	}
	return paint.Green.Of("✓")
}

func (m *model) drillsDocument(p *page) pager.Document {
	switch {
	case m.job != nil && m.job.request == nil && m.job.page == p:
		return hint("Drilling, in mock mode and in a scratch copy of the toolkit…")
	case p.drills == nil:
		return hint("Ctrl+T makes the call in the form meet timeouts, HTTP errors, missing config and a model's mistakes. " +
			"That happens in mock mode, in a scratch copy of the toolkit.")
	case p.drills.err != nil:
		return pager.Text(p.drills.err.Error(), paint.Red)
	}
	report := p.drills.report
	when := "in " + formatDuration(p.drills.elapsed.Milliseconds())
	if p.drills.isOutdated {
		when = "before the last save; ctrl+t runs them again"
	}
	parts := []pager.Document{heading(fmt.Sprintf("%d passed, %d failed", report.Passed, report.Failed), when)}
	if len(report.Results)+len(report.Skipped) == 0 {
		parts = append(parts, hint("No drill applies: the call makes no HTTP request and needs no config."))
	}
	failures := testreport.MergeFailures(report.Results)
	for _, failure := range failures {
		parts = append(parts, findingEntry(validate.Error, failure.Name, pager.Text(failure.Message, paint.Plain)))
	}
	for _, warning := range report.Warnings {
		parts = append(parts, findingEntry(validate.Warning, warning.Name, pager.Text(warning.Message, paint.Plain)))
	}
	if len(failures)+len(report.Warnings) > 0 {
		parts = append(parts, blankLine)
	}
	for _, result := range report.Results {
		if result.OK {
			parts = append(parts, pager.Lines(paint.Join(paint.Green.Of("✓ "), paint.Plain.Of(result.Name))))
		}
	}
	if count := len(report.Skipped); count > 0 {
		parts = append(parts, hint("The manifest exempts "+words.Count(count, "drill")+"."))
	}
	return pager.Join(parts...)
}
