package workspace

import (
	"fmt"
	"slices"
	"strings"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/shell"
	"toolkit/internal/framework"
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

// PartialNotice says that there may be more tools, why, and how to find them. It is "" if there are no gaps.
func (w *Workspace) PartialNotice() string {
	gaps := w.Gaps()
	if len(gaps) == 0 {
		return ""
	}
	return "the list of tools may be partial, since reading could not follow:" + w.ShowGaps(gaps) + w.loadAdvice()
}

func (w *Workspace) loadAdvice() string {
	if w.Code.IsAmended {
		return "" // Loading has been tried, and has said why it failed.
	}
	command := "toolkit list --load"
	if folder := Relative(w.Root); folder != "." && strings.Trim(folder, `./\`) != "" {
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
}

// GapDocuments gives the part's gaps for JSON output.
func (w *Workspace) GapDocuments() (shown []ShownGap) {
	for _, gap := range w.Gaps() {
		shown = append(shown, ShownGap{w.Show(gap.File), gap.Line, gap.Reason})
	}
	return shown
}
