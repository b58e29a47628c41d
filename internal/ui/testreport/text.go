// Package testreport prints what "toolkit test" found, as text or JUnit XML.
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
	// held has one tool's failed drills, by cause, since one line of source often fails many.
	held    [][]testsuite.Result
	wasLong bool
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
	for line := range strings.Lines(detail) {
		t.Out.Printf("      %s\n", strings.TrimSuffix(line, "\n"))
	}
	t.wasLong = detail != ""
	if t.wasLong {
		t.Out.Printf("\n")
	}
}

// Found takes one result.
func (t *Text) Found(result testsuite.Result) {
	if len(t.held) > 0 && t.held[0][0].Tool != result.Tool {
		t.Flush()
	}
	switch {
	case result.OK && t.Verbose:
		t.entry(console.Green, "ok", title(result.Tool, result.Name), "")
	case result.OK:
	case result.Kind != testsuite.KindFault || t.Verbose:
		t.failure(result)
	default:
		t.held = Grouped(t.held, result)
	}
}

// Grouped adds a failed drill to those that failed for the same cause.
func Grouped(groups [][]testsuite.Result, result testsuite.Result) [][]testsuite.Result {
	i := slices.IndexFunc(groups, func(same []testsuite.Result) bool {
		return same[0].Problem == result.Problem && same[0].File == result.File && same[0].Line == result.Line
	})
	if i < 0 {
		i, groups = len(groups), append(groups, nil)
	}
	groups[i] = append(groups[i], result)
	return groups
}

// Flush prints the failures that are held back.
func (t *Text) Flush() {
	for _, same := range t.held {
		t.failure(same...)
	}
	t.held = nil
}

func (t *Text) failure(same ...testsuite.Result) {
	names, message := Failure(same...)
	t.entry(console.Red, "FAIL", title(same[0].Tool, names), message)
}

// Failure words a group of failures as one.
func Failure(same ...testsuite.Result) (heading, message string) {
	first := same[0]
	var names []string
	for _, result := range same {
		names = append(names, result.Name)
	}
	// The heading has the drill's name.
	if first.Kind == testsuite.KindFault {
		first.Message = strings.Replace(first.Message, ": "+first.Name+": ", ": ", 1)
	}
	return strings.Join(names, ", "), first.Message
}

// Summary prints the warnings, a line for each tool and the totals.
func (t *Text) Summary(report *testsuite.Report, elapsed time.Duration) {
	for i := 0; t.Verbose && i < len(report.Skipped); i++ {
		t.entry(console.Dim, "skip", title(report.Skipped[i].Tool, report.Skipped[i].Name)+", "+report.Skipped[i].Message, "")
	}
	for _, warning := range report.Warnings {
		t.entry(console.Yellow, "warn", title(warning.Tool, warning.Name), warning.Message)
	}
	if t.Verbose && !t.wasLong {
		t.Out.Printf("\n")
	}
	for _, group := range byTool(report) {
		t.toolLine(group)
	}
	if untested := report.Untested; len(untested) > 0 {
		const most = 5
		list := strings.Join(untested[:min(len(untested), most)], ", ")
		if len(untested) > most {
			list += fmt.Sprintf(" and %d more", len(untested)-most)
		}
		t.Out.Styled(console.Dim, "Not tested, for lack of a case: %s. Make one with toolkit run --save NAME.\n", list)
	}
	totals := fmt.Sprintf("%d passed, %d failed", report.Passed, report.Failed)
	if len(report.Skipped) > 0 {
		totals += fmt.Sprintf(", %d exempt", len(report.Skipped))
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

func (t *Text) toolLine(group []testsuite.Result) {
	all, passed := map[string]int{}, map[string]int{}
	for _, result := range group {
		all[result.Kind]++
		if result.OK {
			passed[result.Kind]++
		}
	}
	var parts []string
	if all[testsuite.KindLoad] > 0 {
		parts = append(parts, "the load check failed")
	}
	for _, kind := range [][2]string{{testsuite.KindCase, "case"}, {testsuite.KindFault, "drill"}} {
		count := words.Count(all[kind[0]], kind[1])
		if passed[kind[0]] < all[kind[0]] {
			parts = append(parts, fmt.Sprintf("%d of %s failed", all[kind[0]]-passed[kind[0]], count))
		} else if all[kind[0]] > 0 {
			parts = append(parts, count+" passed")
		}
	}
	style, label := console.Green, "ok"
	if passed[testsuite.KindCase]+passed[testsuite.KindFault] < len(group) {
		style, label = console.Red, "FAIL"
	}
	t.entry(style, label, groupName(group)+": "+strings.Join(parts, ", "), "")
}

const wholeToolkit = "the toolkit"

func groupName(group []testsuite.Result) string { return cmp.Or(group[0].Tool, wholeToolkit) }

// byTool keeps the tools in the order of their first results.
func byTool(report *testsuite.Report) (groups [][]testsuite.Result) {
	positions := map[string]int{}
	for _, result := range report.Results {
		if _, seen := positions[result.Tool]; !seen {
			positions[result.Tool], groups = len(groups), append(groups, nil)
		}
		groups[positions[result.Tool]] = append(groups[positions[result.Tool]], result)
	}
	return groups
}
