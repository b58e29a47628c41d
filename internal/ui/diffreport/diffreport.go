// Package diffreport words the outcome of diff, and writes it as a comment for a pull request.
package diffreport

import (
	"cmp"
	"fmt"
	"strings"

	"toolkit/internal/app/contract"
	"toolkit/internal/app/release"
	"toolkit/internal/base/console"
	"toolkit/internal/base/markdown"
	"toolkit/internal/base/words"
)

// Bump says which version the changes call for.
func Bump(difference *release.Difference) string {
	bump := difference.Bump.String()
	if difference.Next != "" {
		bump += ", to " + difference.Next
	}
	if len(difference.Unresolved) > 0 && difference.Bump != contract.Major {
		bump += ", or more for what is unresolved"
	}
	return bump
}

// maxComment leaves room under GitHub's limit of 65,536 characters.
const maxComment = 60_000

type section struct {
	heading string
	items   []string
}

// Markdown gives the gravest changes first, and leaves out the items that do not fit in a comment.
func Markdown(difference *release.Difference) string {
	var out strings.Builder
	to := "the working tree"
	if difference.To != "" {
		to = code(difference.To)
	}
	fmt.Fprintf(&out, "## Changes to the tools\n\nFrom %s to %s. **Bump: %s.**\n", code(difference.From), to,
		Bump(difference))
	if len(difference.Changes)+len(difference.Unresolved) == 0 {
		out.WriteString("\nNo change was found.\n")
	}
	writeSections(&out, difference.Report)
	return out.String()
}

// DriftMarkdown is Markdown for the changes of an API.
func DriftMarkdown(report *contract.Report, summary string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "## Changes to the API\n\n%s\n", markdown.Text(summary))
	writeSections(&out, report)
	return out.String()
}

func writeSections(out *strings.Builder, report *contract.Report) {
	for _, s := range sections(report) {
		if len(s.items) == 0 {
			continue
		}
		fmt.Fprintf(out, "\n### %s (%d)\n\n", s.heading, len(s.items))
		left := 0
		for _, item := range s.items {
			if out.Len()+len(item) > maxComment {
				left++
			} else {
				out.WriteString(item)
			}
		}
		if left > 0 {
			fmt.Fprintf(out, "- %d more did not fit; `toolkit diff` lists them all\n", left)
		}
	}
}

func sections(report *contract.Report) []section {
	byLevel := map[contract.Level][]string{}
	for _, change := range report.Changes {
		byLevel[change.Level] = append(byLevel[change.Level], item(change.Tool, change.Message))
	}
	var doubts []string
	for _, doubt := range report.Unresolved {
		doubts = append(doubts, item(doubt.Tool, doubt.Message))
	}
	return []section{
		{"Breaking changes", byLevel[contract.Major]}, {"Unresolved", doubts},
		{"Compatible changes", byLevel[contract.Minor]}, {"Wording and code", byLevel[contract.Patch]},
	}
}

func item(tool, message string) string {
	first, lines, _ := strings.Cut(message, "\n")
	text := prose(first)
	if tool != "" {
		text = code(tool) + ": " + text
	}
	if lines != "" {
		fence := fenceFor(lines, 3)
		text += "\n  " + fence + "diff"
		for line := range strings.SplitSeq(lines, "\n") {
			text += "\n  " + console.Escape(line)
		}
		text += "\n  " + fence
	}
	return "- " + text + "\n"
}

// prose puts in code the words that a forge would act on even when they are escaped: mentions, numbers of issues,
// addresses, emoji and formulas.
func prose(text string) string {
	parts := strings.Fields(text)
	for i, word := range parts {
		if strings.ContainsAny(word, "@#$!") || strings.Contains(strings.TrimSuffix(word, ":"), ":") ||
			strings.Contains(strings.ToLower(word), "www.") {
			parts[i] = code(word)
		} else if i == 0 {
			parts[i] = markdown.Text(word)
		} else {
			// Only the first word of a line can start a list.
			parts[i] = strings.TrimPrefix(markdown.Text("x "+word), "x ")
		}
	}
	return strings.Join(parts, " ")
}

func code(text string) string {
	text = cmp.Or(console.Escape(words.OneLine(text)), " ")
	fence := fenceFor(text, 1)
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// fenceFor gives a run of backticks that is longer than any in a text.
func fenceFor(text string, least int) string {
	run := 0
	for _, r := range text {
		if r == '`' {
			run++
		} else {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}
