// Package testreport prints the results of "toolkit test" and "toolkit eval", as text or JUnit XML.
package testreport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"toolkit/internal/app/testsuite"
	"toolkit/internal/base/console"
	"toolkit/internal/base/words"
)

// Text prints results as they come, and then a summary.
type Text struct {
	// Status is the stream that shows progress, which is cleared first.
	Out, Status *console.Stream
	// Verbose also lists what passed or was skipped.
	Verbose bool
	// OnServer is set for a run with --mcp.
	OnServer bool
	// pending has the failed drills, to be printed together, since one line of source often fails those of many tools.
	pending []testsuite.Result
	// endsInBlankLine is set after an entry that has details.
	endsInBlankLine bool
}

func title(tool, name string) string {
	if tool == "" {
		return name
	}
	return tool + ": " + name
}

func (t *Text) entry(style console.Style, label, heading, detail string) {
	t.Status.Status("")
	t.Out.Styled(style, "%-5s", label)
	t.Out.Printf(" %s\n", heading)
	printIndented(t.Out, "      ", detail)
	t.endsInBlankLine = detail != ""
	if t.endsInBlankLine {
		t.Out.Printf("\n")
	}
}

func printIndented(out *console.Stream, indent, text string) {
	for line := range strings.Lines(text) {
		out.Printf("%s%s\n", indent, strings.TrimSuffix(line, "\n"))
	}
}

// Found prints one result, or keeps a failed drill until Flush.
func (t *Text) Found(result testsuite.Result) {
	switch {
	case result.OK && t.Verbose:
		t.entry(console.Green, "ok", title(result.Tool, result.Name), "")
	case result.OK:
	case result.Kind != testsuite.KindFault || t.Verbose:
		t.printFailures(result)
	default:
		t.pending = append(t.pending, result)
	}
}

// Flush prints the failed drills that Found has kept.
func (t *Text) Flush() {
	t.printFailures(t.pending...)
	t.pending = nil
}

func (t *Text) printFailures(failures ...testsuite.Result) {
	for _, failure := range MergeFailures(failures) {
		t.entry(console.Red, "FAIL", title(failure.Tool, failure.Name), failure.Message)
	}
}

// Summary prints the warnings, a line for each tool and the totals.
func (t *Text) Summary(report *testsuite.Report, elapsed time.Duration) {
	skippedCases := 0
	for _, skip := range report.Skipped {
		if skip.IsCase {
			skippedCases++
			t.entry(console.Yellow, "skip", title(skip.Tool, skip.Name), skip.Message)
		} else if t.Verbose {
			t.entry(console.Dim, "skip", title(skip.Tool, skip.Name)+", "+skip.Message, "")
		}
	}
	for _, warning := range report.Warnings {
		t.entry(console.Yellow, "warn", title(warning.Tool, warning.Name), warning.Message)
	}
	if t.Verbose && !t.endsInBlankLine {
		t.Out.Printf("\n")
	}
	for _, group := range byTool(report) {
		t.toolLine(group)
	}
	// A tool whose drill was stopped has a warning, which says what it needs.
	untested := slices.DeleteFunc(slices.Clone(report.Untested), func(tool string) bool {
		return slices.ContainsFunc(report.Warnings, func(warning testsuite.Remark) bool {
			return warning.Tool == tool && (warning.Name == "sandbox" || warning.Name == "deletion")
		})
	})
	if len(untested) > 0 {
		const most = 5
		list := strings.Join(untested[:min(len(untested), most)], ", ")
		if len(untested) > most {
			list += fmt.Sprintf(" and %d more", len(untested)-most)
		}
		command := "toolkit run"
		if t.OnServer {
			command += " --mcp SERVER"
		}
		t.Out.Styled(console.Dim, "Not tested, for lack of a case: %s. Make one with %s --save NAME.\n", list, command)
	}
	totals := fmt.Sprintf("%d passed, %d failed", report.Passed, report.Failed)
	if skippedCases > 0 {
		totals += fmt.Sprintf(", %d skipped", skippedCases)
	}
	if exempt := len(report.Skipped) - skippedCases; exempt > 0 {
		totals += fmt.Sprintf(", %d exempt", exempt)
	}
	if len(report.Untested) > 0 {
		totals += ", " + words.Count(len(report.Untested), "tool") + " not tested"
	}
	if report.Updated > 0 {
		totals += fmt.Sprintf(", %d updated", report.Updated)
	}
	if len(report.Warnings) > 0 {
		totals += ", " + words.Count(len(report.Warnings), "warning")
	}
	t.Out.Styled(console.Bold, "%s", totals)
	t.Out.Printf(" in %.1fs.\n", elapsed.Seconds())
}

// toolLine sums up the results of one tool.
func (t *Text) toolLine(group []testsuite.Result) {
	all, failed := map[string]int{}, map[string]int{}
	for _, result := range group {
		all[result.Kind]++
		if !result.OK {
			failed[result.Kind]++
		}
	}
	var parts []string
	if all[testsuite.KindLoad] > 0 {
		parts = append(parts, "the load check failed")
	}
	count := func(kind, noun string) {
		if failed[kind] > 0 {
			parts = append(parts, fmt.Sprintf("%d of %s failed", failed[kind], words.Count(all[kind], noun)))
		} else if all[kind] > 0 {
			parts = append(parts, words.Count(all[kind], noun)+" passed")
		}
	}
	count(testsuite.KindCase, "case")
	count(testsuite.KindFault, "drill")
	style, label := console.Green, "ok"
	if len(failed) > 0 {
		style, label = console.Red, "FAIL"
	}
	t.entry(style, label, groupName(group)+": "+strings.Join(parts, ", "), "")
}

const wholeToolkit = "the toolkit"

func groupName(group []testsuite.Result) string { return cmp.Or(group[0].Tool, wholeToolkit) }

// byTool groups the results, with the tools in the order of their first results.
func byTool(report *testsuite.Report) [][]testsuite.Result { return groupBy(report.Results, toolOf) }
