package lintreport

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"toolkit/internal/app/workspace"
	"toolkit/internal/base/console"
	"toolkit/internal/base/words"
	"toolkit/internal/data/baseline"
	"toolkit/validate"
)

var severityStyles = map[validate.Severity]console.Style{
	validate.Error: console.Red, validate.Warning: console.Yellow, validate.Info: console.Cyan,
}

// oneLine escapes line breaks, so that a name cannot print what looks like another finding.
var oneLine = strings.NewReplacer("\n", `\n`, "\r", `\r`)

// maxShort is the most findings that a report gives in full, in the order of their places.
const maxShort = 10

// Print writes the report for a person.
func (r *Report) Print(out *console.Stream) {
	findings := r.shown()
	var groups []group
	if len(findings) > maxShort {
		groups, findings = groupByRule(findings), nil
	}
	for _, finding := range findings {
		PrintFinding(out, finding)
	}
	for _, g := range groups {
		r.printGroup(out, g)
	}
	tools := r.Low()
	if r.AllScores {
		tools = r.Tools
	}
	if len(tools) > 0 {
		r.printScores(out, tools)
	}
	r.Summarise(out)
	if groups != nil {
		r.printCounts(out, groups)
	}
}

// printGroup writes a rule's first finding in full, and a line for each repeat.
func (r *Report) printGroup(out *console.Stream, g group) {
	if slices.Contains(r.Unfolded, g[0].Rule) {
		for _, f := range g {
			PrintFinding(out, f)
		}
		return
	}
	PrintFinding(out, g[0])
	cost, fix := g[0].Cost, g[0].Fix
	for _, f := range g[1:] {
		printHeading(out, f)
		if f.Cost != cost {
			cost = f.Cost
			printCost(out, f)
		}
		// An error has to be mended, so it keeps advice of its own.
		if f.Fix != fix && f.Severity == validate.Error {
			fix = f.Fix
			printFix(out, f)
		}
	}
	if len(g) > 1 {
		out.Printf("\n")
	}
}

// printCounts ends a long report with what is in it, and with the ways to make it shorter.
func (r *Report) printCounts(out *console.Stream, groups []group) {
	out.Printf("\n")
	for _, g := range groups {
		out.Printf("%5d  ", len(g))
		out.Styled(severityStyles[g[0].Severity], "%-7s", g[0].Severity)
		out.Printf("  %s\n", g[0].Rule)
	}
	var next string
	if slices.ContainsFunc(groups, func(g group) bool { return len(g) > 1 && !slices.Contains(r.Unfolded, g[0].Rule) }) {
		next = "--select RULE shows each of a rule's findings in full.\n"
	}
	if r.canBaseline() {
		next += baselineAdvice + ": " + r.BaselineCommand + "\n"
	}
	if next != "" {
		out.Printf("\n%s", next)
	}
}

const baselineAdvice = "To accept today's findings and see only new ones"

// canBaseline is false for a report of hints alone, which a baseline does not hold.
func (r *Report) canBaseline() bool {
	return r.BaselineCommand != "" && r.Count(validate.Error)+r.Count(validate.Warning) > 0
}

// printGaps says which tools were not checked: those that reading could not follow, and each unsupported framework's.
func (r *Report) printGaps(out *console.Stream) {
	var order []string
	groups := map[string][]workspace.ShownGap{}
	for _, gap := range r.Gaps {
		if groups[gap.Unsupported] == nil {
			order = append(order, gap.Unsupported)
		}
		groups[gap.Unsupported] = append(groups[gap.Unsupported], gap)
	}
	for _, title := range order {
		gaps := groups[title]
		if title == "" {
			out.Styled(console.Yellow, "There may be more tools, which --load checks too. Reading could not follow:\n")
			for _, gap := range gaps {
				out.Printf("  %s:%d: %s\n", gap.File, gap.Line, gap.Reason)
			}
			continue
		}
		const most = 10
		out.Styled(console.Yellow, "The check is partial: tools for %s are not supported, and were not checked:\n", title)
		for _, gap := range gaps[:min(len(gaps), most)] {
			out.Printf("  %s:%d\n", gap.File, gap.Line)
		}
		if len(gaps) > most {
			out.Printf("  and %d more\n", len(gaps)-most)
		}
		out.Printf("%s\n", gaps[0].Advice)
	}
}

// Summarise writes the counts, and what to do next.
func (r *Report) Summarise(out *console.Stream) {
	if r.Fixed > 0 {
		out.Printf("Fixed %s.\n", words.Count(r.Fixed, "finding"))
	}
	out.Printf("Checked %s: ", words.Count(len(r.Tools), "tool"))
	errors, warnings, hints := r.Count(validate.Error), r.Count(validate.Warning), r.Count(validate.Info)
	switch {
	case errors+warnings > 0:
		out.Printf("%s, %s.\n", words.Count(errors, "error"), words.Count(warnings, "warning"))
	case len(r.Low())+len(r.Gaps) > 0:
		out.Printf("no errors or warnings.\n")
	default:
		out.Styled(console.Green, "no problems.\n")
	}
	r.printGaps(out)
	if low := len(r.Low()); low > 0 {
		out.Styled(console.Red, "%s scored below %d.\n", words.Count(low, "tool"), r.MinScore)
	}
	fixable := len(slices.DeleteFunc(r.shown(), func(f validate.Finding) bool { return !f.Fixable() }))
	if fixable > 0 {
		out.Printf("--fix mends %d of them, and --diff shows how.\n", fixable)
	}
	if hints > 0 && !r.Hints {
		out.Styled(console.Dim, "--info shows %s.\n", words.Count(hints, "hint"))
	}
	if accepted := len(r.Baselined); accepted > 0 {
		out.Styled(console.Dim, "%s accepts %s; see --no-baseline.\n", baseline.File, words.Count(accepted, "old finding"))
	}
}

func (r *Report) printScores(out *console.Stream, tools []Tool) {
	out.Styled(console.Bold, "SCORE")
	for _, part := range tools[0].Parts {
		out.Styled(console.Bold, "  %5s", strings.ToUpper(part.Name))
	}
	out.Styled(console.Bold, "  TOOL\n")
	for _, tool := range tools {
		style := console.Green
		if tool.Score < r.MinScore {
			style = console.Red
		}
		out.Styled(style, "%5d", tool.Score)
		for _, part := range tool.Parts {
			out.Printf("  %*s", max(len(part.Name), 5), strings.TrimSuffix(fmt.Sprintf("%d/%d", part.Points, part.Of), "/0"))
		}
		out.Printf("  %s ", oneLine.Replace(tool.Name))
		out.Styled(console.Dim, "%s:%d\n", tool.File, tool.at.Line)
	}
	out.Printf("\n")
}

// PrintFinding writes a finding's place, message, line of source, cost and fix.
func PrintFinding(out *console.Stream, f validate.Finding) {
	printHeading(out, f)
	if strings.TrimSpace(f.Source) != "" {
		before, marked, after := Excerpt(f)
		number := fmt.Sprintf("%5d", f.Line)
		out.Styled(console.Dim, "%s | ", number)
		out.Printf("%s%s%s\n", before, marked, after)
		out.Styled(console.Dim, "%*s | ", len(number), "")
		out.Styled(severityStyles[f.Severity], "%*s%s\n",
			ansi.StringWidth(before), "", strings.Repeat("^", max(ansi.StringWidth(marked), 1)))
	}
	printCost(out, f)
	printFix(out, f)
	out.Printf("\n")
}

func printHeading(out *console.Stream, f validate.Finding) {
	out.Styled(console.Bold, "%s:%d:%d: ", f.File, f.Line, f.Column)
	out.Styled(severityStyles[f.Severity], "%s: ", f.Severity)
	out.Printf("%s ", oneLine.Replace(f.Message))
	out.Styled(console.Dim, "[%s]\n", f.Rule)
}

func printCost(out *console.Stream, f validate.Finding) {
	out.Printf("   %s\n", oneLine.Replace(f.Cost))
}

func printFix(out *console.Stream, f validate.Finding) {
	if f.Fixable() {
		out.Printf("   fix: %s  (toolkit lint --fix)\n", f.Fix)
	} else if f.Fix != "" {
		out.Printf("   fix: %s\n", f.Fix)
	}
}

// Excerpt splits a finding's line around the marked part, and shortens each piece to 100 characters.
func Excerpt(f validate.Finding) (before, marked, after string) {
	const reach = 100
	line := []rune(f.Source)
	start := min(f.Column-1, len(line))
	end := min(max(f.EndColumn-1, start), len(line), start+reach)
	show := func(part []rune) string {
		return console.Escape(strings.Map(revealHidden, strings.ReplaceAll(string(part), "\t", "    ")))
	}
	return show(line[max(start-reach, 0):start]), show(line[start:end]), show(line[end:min(end+reach, len(line))])
}

// revealHidden replaces a character that has no glyph, which could carry orders to an agent that reads the report.
func revealHidden(r rune) rune {
	isTag, isZeroWidth := r >= 0xE0000 && r <= 0xE01EF, r == 0x200B || r >= 0x2060 && r <= 0x2064 || r == 0xFEFF
	if isTag || isZeroWidth {
		return unicode.ReplacementChar
	}
	return r
}
