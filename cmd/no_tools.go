package cmd

import (
	"fmt"
	"path/filepath"
	"strings"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/shell"
)

// noTools explains an empty result, and suggests what could be a tool.
func (w *workspace) noTools() error {
	if len(w.coveredTools()) > 0 {
		return fault.New(fault.Usage, "no tools are left to check: lint.exclude in %s covers them all",
			w.show(w.Manifest.File))
	}
	const most = 10
	var message strings.Builder
	fmt.Fprintf(&message, "no tools found in %s", filepath.Join(w.root, w.part))
	section := func(heading string, lines []string) {
		if len(lines) > most {
			lines = append(lines[:most], fmt.Sprintf("and %d more", len(lines)-most))
		}
		if len(lines) > 0 {
			fmt.Fprintf(&message, "\n%s\n  %s", heading, strings.Join(lines, "\n  "))
		}
	}
	section("These files could not be read:", w.problems())
	section("These tools are turned off:", w.turnedOff())
	var remarks, nested, likely []string
	for _, remark := range w.Code.Remarks {
		remarks = append(remarks, fmt.Sprintf("%s:%d: %s", w.show(remark.File), remark.Line, remark.Message))
	}
	section("This may be why:", remarks)
	for _, folder := range w.Code.Nested {
		nested = append(nested, w.show(folder))
	}
	section("These folders are toolkits of their own; choose one with -C:", nested)
	for _, function := range w.Code.LikelyTools() {
		if file := function.Scope.Module.Path; w.covers(file) {
			likely = append(likely, "toolkit add "+shell.Quote(w.show(file)+":"+function.Def.Name.ID))
		}
	}
	section("These functions could be tools; adopt one with its command:", likely)
	switch {
	case len(remarks)+len(nested)+len(likely)+len(w.problems())+len(w.turnedOff()) > 0:
	case w.Manifest == nil:
		message.WriteString("\nStart a toolkit with: toolkit new my-tools")
	default:
		message.WriteString("\nWrite one with: toolkit add NAME")
	}
	return fault.New(fault.Usage, "%s", message.String())
}
