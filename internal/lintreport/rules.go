package lintreport

import (
	"fmt"
	"path"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"toolkit/internal/console"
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
		if i == 0 || rule.Section != rules[i-1].Section {
			out.Styled(console.Bold, "%s%s\n", "\n"[:min(i, 1)], rule.Section)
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

// Markdown gives the manual's page for some rules.
func Markdown(title string, rules []validate.Rule) string {
	var page strings.Builder
	fmt.Fprintf(&page, "<!-- Generated from the rules by: go test ./internal/lintreport -update -->\n# %s\n", title)
	for _, rule := range rules {
		language := strings.NewReplacer(".py", "python", ".txt", "text", ".", "").Replace(path.Ext(rule.File))
		// Text in backticks is already code; elsewhere these would be read as markup.
		parts := strings.Split(about(rule), "`")
		for i := 0; i < len(parts); i += 2 {
			parts[i] = strings.NewReplacer("<", `\<`, "__", `\_\_`, "*", `\*`, `\`, `\\`).Replace(parts[i])
		}
		fmt.Fprintf(&page, "\n## %s\n\n**%s.** %s\n\n```%s\n%s```\n\nInstead:\n\n```%[4]s\n%[6]s```\n", rule.Name,
			strings.ToUpper(string(rule.Severity[:1]))+string(rule.Severity[1:]), strings.Join(parts, "`"), language, python.Dedent(rule.Bad), python.Dedent(rule.Good))
	}
	return page.String()
}
