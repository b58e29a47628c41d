package workspace

import (
	"fmt"
	"slices"
	"strings"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/shell"
	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/framework/unsupported"
	"toolkit/internal/python"
	"toolkit/spec"
)

// Gaps lists the registrations that reading could not follow, and that may add tools to the part.
func (w *Workspace) Gaps() []framework.Gap {
	return slices.DeleteFunc(slices.Clone(w.Code.Gaps), func(gap framework.Gap) bool { return !w.IsAffectedBy(gap) })
}

// IsAffectedBy reports whether a gap is in the part, or in a file that imports some of it.
func (w *Workspace) IsAffectedBy(gap framework.Gap) bool {
	return w.Covers(gap.File) || slices.ContainsFunc(python.LoadedBy(w.Code.Project.Module(gap.File)),
		func(module *python.Module) bool { return w.Covers(module.Path) })
}

// ShowGaps gives each gap's place and reason on an indented line of its own, after a line break.
func (w *Workspace) ShowGaps(gaps []framework.Gap) string {
	var lines []string
	for _, gap := range gaps {
		lines = append(lines, fmt.Sprintf("%s:%d: %s", w.Show(gap.File), gap.Line, gap.Reason))
	}
	return strings.TrimPrefix(section("", lines), "\n")
}

// PartialNotice says that there may be more tools, why, and what can be done. It is "" if the list is whole.
func (w *Workspace) PartialNotice() string {
	gaps, others := w.Gaps(), w.showUnsupported(false)
	if len(gaps) > 0 {
		return "the list of tools may be partial, since reading could not follow:" + w.ShowGaps(gaps) + w.loadAdvice() +
			joinClauses("\nAlso, ", others)
	}
	return joinClauses("the list of tools is partial, since ", others)
}

// DoubtfulFunctions has a line for each of the first few plain functions in the part that a model may be sent otherwise
// than they are read.
func (w *Workspace) DoubtfulFunctions() (lines []string) {
	const most = 5
	for _, tool := range w.Code.Tools {
		if len(tool.Remarks) > 0 && !catalog.Of(tool.Tool).Hosted && w.Covers(tool.File) {
			lines = append(lines, fmt.Sprintf("%s:%d: %s", w.Show(tool.File), tool.Line, tool.Remarks[0].Message))
		}
	}
	if len(lines) > most {
		return append(lines[:most], fmt.Sprintf("the same goes for %d more", len(lines)-most))
	}
	return lines
}

// unsupported tells of the frameworks in the part whose tools are not read.
func (w *Workspace) unsupported(withHints bool) []unsupported.Report {
	uses := slices.DeleteFunc(slices.Clone(w.Code.Unsupported), func(use unsupported.Use) bool {
		return !w.Covers(use.File) && (use.Function == nil || !w.Covers(use.Function.Scope.Module.Path))
	})
	return unsupported.Reports(uses, withHints, w.Show)
}

// showUnsupported gives a clause for each such framework, with lines for its places and what can be done instead.
func (w *Workspace) showUnsupported(withHints bool) (clauses []string) {
	for _, report := range w.unsupported(withHints) {
		var lines []string
		for _, use := range report.Places {
			lines = append(lines, fmt.Sprintf("%s:%d: %s", w.Show(use.File), use.Line, use.What))
		}
		clauses = append(clauses, section(report.Heading()+":", lines)[1:]+"\n"+report.Advice)
	}
	return clauses
}

// joinClauses puts an opening before some clauses. With none it is empty.
func joinClauses(opening string, clauses []string) string {
	if len(clauses) == 0 {
		return ""
	}
	return opening + strings.Join(clauses, "\nAlso, ")
}

func (w *Workspace) loadAdvice() string {
	if w.Code.IsAmended {
		return "" // Loading has been tried, and has said why it failed.
	}
	command := "toolkit list --load"
	if w.InstalledAs != "" {
		command += " " + shell.Quote(w.InstalledAs+"/")
	} else if folder := Relative(w.Root); folder != "." && strings.Trim(folder, `./\`) != "" {
		command += " " + shell.Quote(folder)
	}
	return "\n--load imports the toolkit, mocked, and asks its framework: " + command
}

// LoadError says why the code at a place could not be loaded.
func (w *Workspace) LoadError(at spec.Location, cause *fault.Error) error {
	return fault.New(cause.Kind, "--load cannot get the tools at %s:%d: %s", w.Show(at.File), at.Line, cause.Message)
}

// ShownGap is a gap in JSON output.
type ShownGap struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Reason string `json:"reason"`
	// Unsupported names the framework of the tools there, if that has no reader. Advice then says what can be done.
	Unsupported string `json:"unsupported,omitempty"`
	Advice      string `json:"advice,omitempty"`
}

// GapDocuments gives the part's gaps for JSON output.
func (w *Workspace) GapDocuments() (shown []ShownGap) {
	for _, gap := range w.Gaps() {
		shown = append(shown, ShownGap{File: w.Show(gap.File), Line: gap.Line, Reason: gap.Reason})
	}
	for _, report := range w.unsupported(false) {
		for _, use := range report.Places {
			reason := use.What + ": " + report.Heading()
			shown = append(shown, ShownGap{w.Show(use.File), use.Line, reason, report.Title, report.Advice})
		}
	}
	return shown
}
