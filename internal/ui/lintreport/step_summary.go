package lintreport

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"toolkit/internal/base/console"
	"toolkit/internal/base/markdown"
	"toolkit/internal/base/words"
	"toolkit/spec"
	"toolkit/validate"
)

// maxSummary is the size in bytes above which GitHub drops a step's whole summary.
const maxSummary = 1 << 20

// AppendSummary adds the report, as Markdown, to the file that GitHub Actions shows as a step's summary. InRepository
// gives a file's path from its Git root.
func (r *Report) AppendSummary(path string, inRepository func(file string) string) error {
	room := maxSummary
	if earlier, err := os.Stat(path); err == nil {
		room -= int(earlier.Size())
	}
	text := r.stepSummary(room, inRepository)
	if len(text) > room {
		return fmt.Errorf("%s has no room left under GitHub's limit of 1 MiB", path)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

// stepSummary gives the counts, and then as many of the findings as there is room for, with the worst first.
func (r *Report) stepSummary(room int, inRepository func(file string) string) string {
	var text, totals strings.Builder
	// What an earlier command wrote may not end its line.
	text.WriteString("\n## toolkit lint\n\n")
	brief := *r
	brief.Gaps = r.Gaps[:min(len(r.Gaps), maxShort)]
	brief.Summarise(console.New(&totals))
	for line := range strings.Lines(totals.String()) {
		text.WriteString(cell(line) + "\n\n")
	}
	groups := groupByRule(r.shown())
	if len(groups) > 0 {
		text.WriteString("| Findings | Severity | Rule |\n|--:|---|---|\n")
		for _, g := range groups {
			fmt.Fprintf(&text, "| %d | %s | `%s` |\n", len(g), g[0].Severity, g[0].Rule)
		}
		text.WriteString("\n")
	}
	if r.canBaseline() && len(r.shown()) > maxShort {
		text.WriteString(cell(baselineAdvice+": "+r.BaselineCommand) + "\n\n")
	}

	rows := r.summaryRows(groups, inRepository)
	if len(rows) > 0 {
		text.WriteString("| Severity | Place | Finding | Fix | Rule |\n|---|---|---|---|---|\n")
	}
	const roomForLastLine = 100
	for i, row := range rows {
		if text.Len()+len(row)+roomForLastLine > room {
			fmt.Fprintf(&text, "\nThis leaves out %s; the step's log has them all.\n", words.Count(len(rows)-i, "finding"))
			break
		}
		text.WriteString(row)
	}
	return text.String()
}

func (r *Report) summaryRows(groups []group, inRepository func(file string) string) []string {
	files := map[string]string{}
	row := func(severity validate.Severity, at spec.Location, message, fix, rule string) string {
		if files[at.File] == "" {
			files[at.File] = cell(inRepository(at.File))
		}
		return fmt.Sprintf("| %s | %s:%d | %s | %s | `%s` |\n",
			severity, files[at.File], at.Line, cell(message), cell(fix), rule)
	}
	var rows, low []string
	for _, g := range groups {
		for _, f := range g {
			rows = append(rows, row(f.Severity, f.Location, f.Message, f.Fix, f.Rule))
		}
	}
	for _, tool := range r.Low() {
		low = append(low, row(validate.Error, tool.at, r.shortfall(tool), "", "min-score"))
	}
	return slices.Insert(rows, r.Count(validate.Error), low...)
}

// cell escapes a user's text, and shortens it so that one finding cannot take the room of the rest. GitHub reads what
// is between dollar signs as mathematics.
func cell(text string) string {
	const most = 1000
	if runes := []rune(text); len(runes) > most {
		text = string(runes[:most]) + "…"
	}
	return strings.ReplaceAll(markdown.Text(text), "$", `\$`)
}
