package tui

import (
	"fmt"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"toolkit/internal/app/testsuite"
	"toolkit/internal/base/words"
	"toolkit/internal/ui/testreport"
	"toolkit/internal/ui/tui/pager"
	"toolkit/internal/ui/tui/paint"
	"toolkit/validate"
)

// drills is the outcome of one run of them. It has a report or an error.
type drills struct {
	job     *job
	report  *testsuite.Report
	err     error
	elapsed time.Duration
	// isOld is set once the toolkit has been saved since.
	isOld bool
}

func (m *model) drill() tea.Cmd {
	arguments, isValid := m.formArguments()
	if !isValid {
		m.tell(paint.Plain, "Drills vary the call in the form, so fill that in first.")
	}
	if !isValid || m.isBusy() {
		return nil
	}
	m.tab, m.list.isFiltering = drillsTab, false
	if m.focus != resultPane {
		m.focus = formPane
	}
	ctx, job := m.startJob(m.page(), nil)
	work, setup := m.Tester, m.setup(m.tool())
	setup.Logs = job.feed
	return func() tea.Msg {
		report, err := work.Drill(ctx, setup, arguments, func(step string) { fmt.Fprintln(job.feed, step) })
		return &drills{job: job, report: report, err: err}
	}
}

func (d *drills) apply(m *model) {
	if m.endJob(d.job) {
		d.elapsed, d.job.page.drills, d.job.page.positions[drillsTab] = m.now().Sub(d.job.started), d, pager.Position{}
	}
}

func (d *drills) mark() paint.Line {
	switch {
	case d.err != nil:
		return severityMarks[validate.Error]
	case d.report.Failed > 0:
		return paint.Join(severityMarks[validate.Error], paint.Plain.Sprintf("%d", d.report.Failed))
	case d.report.Passed == 0:
		return nil
	}
	return paint.Green.Of("✓")
}

func (m *model) drillsDocument(p *page) pager.Document {
	d := p.drills
	switch {
	case m.job != nil && m.job.request == nil && m.job.page == p:
		return hint("Drilling, in mock mode and in a scratch copy of the toolkit…")
	case d == nil:
		return hint("Ctrl+T makes the call in the form meet timeouts, HTTP errors, missing config and a model's mistakes. " +
			"That happens in mock mode, in a scratch copy of the toolkit.")
	case d.err != nil:
		return pager.Text(d.err.Error(), paint.Red)
	}
	totals, age := fmt.Sprintf("%d passed, %d failed", d.report.Passed, d.report.Failed), "in "+duration(d.elapsed)
	if d.isOld {
		age = "before the last save; ctrl+t runs them again"
	}
	parts := []pager.Document{heading(totals, age)}
	if len(d.report.Results)+len(d.report.Skipped) == 0 {
		parts = append(parts, hint("No drill applies: the call makes no HTTP request and needs no config."))
	}
	var passed []paint.Line
	for _, result := range d.report.Results {
		if result.OK {
			passed = append(passed, paint.Join(paint.Green.Of("✓ "), paint.Plain.Of(result.Name)))
		}
	}
	failed := testreport.MergeFailures(d.report.Results)
	for _, failure := range failed {
		parts = append(parts, blank,
			entry(severityMarks[validate.Error], failure.Name, pager.Text(failure.Message, paint.Plain)))
	}
	for _, warning := range d.report.Warnings {
		parts = append(parts, blank,
			entry(severityMarks[validate.Warning], warning.Name, pager.Text(warning.Message, paint.Plain)))
	}
	if count := len(d.report.Skipped); count > 0 {
		passed = append(passed, paint.Dim.Of("The manifest exempts "+words.Count(count, "drill")+"."))
	}
	return pager.Join(append(parts, blank.Slice(0, len(failed)+len(d.report.Warnings)), pager.Lines(passed...))...)
}
