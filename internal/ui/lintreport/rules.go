package lintreport

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"toolkit/internal/base/console"
	"toolkit/internal/python"
	"toolkit/validate"
)

// ListRules writes a line for each rule, under its section.
func ListRules(out *console.Stream, rules []validate.Rule) {
	width := 0
	for _, rule := range rules {
		width = max(width, len(rule.Name))
	}
	for i, rule := range rules {
		if i == 0 {
			out.Styled(console.Bold, "%s\n", rule.Section)
		} else if rule.Section != rules[i-1].Section {
			out.Styled(console.Bold, "\n%s\n", rule.Section)
		}
		finds := rule.Finds
		if out.IsTerminal() {
			finds = ansi.Truncate(finds, max(out.Width()-width-18, 20), "…")
		}
		out.Printf("  %-*s  ", width, rule.Name)
		out.Styled(severityStyles[rule.Severity], "%-7s", rule.Severity)
		out.Printf(" %-3s  %s\n", map[bool]string{true: "fix"}[rule.Fixable], finds)
	}
	out.Printf("\nFor an example: toolkit rules RULE\n")
}

// Explain writes all that is known of a rule.
func Explain(out *console.Stream, rule validate.Rule) {
	out.Styled(console.Bold, "%s ", rule.Name)
	out.Styled(severityStyles[rule.Severity], "(%s)\n\n", rule.Severity)
	out.Printf("%s\n", ansi.Wordwrap(about(rule), min(out.Width(), 100), ""))
	for _, example := range []struct {
		title, text string
		style       console.Style
	}{{"Bad", rule.Bad, console.Red}, {"Good", rule.Good, console.Green}} {
		out.Styled(example.style, "\n%s, in %s:\n", example.title, rule.File)
		for line := range strings.Lines(python.Dedent(example.text)) {
			out.Printf("%s\n", strings.TrimRight("    "+line, " \n"))
		}
	}
}

func about(rule validate.Rule) string {
	text := rule.Finds + ".\n\n" + rule.Cost
	if rule.Fix != "" {
		text += "\n\nFix: " + rule.Fix + "."
	}
	if rule.Fixable {
		text += " `--fix` does it where there is one right answer."
	}
	return text
}
