package lintreport

import (
	"fmt"
	"strings"

	"toolkit/internal/base/console"
	"toolkit/spec"
	"toolkit/validate"
)

var (
	commandData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// Annotate writes the workflow commands from which GitHub Actions marks lines. It shows only ten of each level, so the
// worst come first. InRepository gives a file's path from its Git root.
func (r *Report) Annotate(out *console.Stream, inRepository func(file string) string) {
	write := func(level string, at spec.Location, title, message string) {
		out.Printf("::%s file=%s,line=%d,col=%d,endColumn=%d,title=%s::%s\n", level,
			commandProperty.Replace(inRepository(at.File)),
			at.Line, at.Column, max(at.EndColumn-1, at.Column), commandProperty.Replace(title), commandData.Replace(message))
	}
	findings := worstFirst(r.shown())
	errors := r.Count(validate.Error)
	for _, f := range findings[:errors] {
		write("error", f.Location, f.Rule, explain(f))
	}
	for _, tool := range r.Low() {
		write("error", tool.at, "min-score", r.shortfall(tool))
	}
	for _, f := range findings[errors:] {
		write(strings.Replace(string(f.Severity), string(validate.Info), "notice", 1), f.Location, f.Rule, explain(f))
	}
}

func explain(f validate.Finding) string {
	if f.Fix == "" {
		return f.Message + "\n" + f.Cost
	}
	return f.Message + "\n" + f.Cost + "\nfix: " + f.Fix
}

func (r *Report) shortfall(tool Tool) string {
	return fmt.Sprintf("%s scores %d, below %d; see: toolkit lint --scores", tool.Name, tool.Score, r.MinScore)
}
