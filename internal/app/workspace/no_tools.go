package workspace

import (
	"fmt"
	"path/filepath"
	"strings"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/shell"
	"toolkit/internal/base/words"
)

// NoToolsError explains why the part has no tools, and suggests what could be one.
func (w *Workspace) NoToolsError() error {
	if len(w.CoveredTools()) > 0 {
		return fault.New(fault.Usage, "no tools are left to check: lint.exclude in %s covers them all",
			w.Show(w.Manifest.File))
	}
	var nested, likely []string
	for _, folder := range w.Code.Nested {
		nested = append(nested, w.Show(folder))
	}
	for _, function := range w.Code.LikelyTools() {
		if file := function.Scope.Module.Path; w.Covers(file) {
			likely = append(likely, "toolkit add "+shell.Quote(w.Show(file)+":"+function.Def.Name.ID))
		}
	}
	if gaps := w.Gaps(); len(gaps) > 0 {
		return fault.New(fault.Usage, "no tools found in %s, since reading could not follow:%s%s%s",
			filepath.Join(w.Root, w.Part), w.ShowGaps(gaps), w.loadAdvice(), joinClauses("\nAlso, ", w.showUnsupported(true)))
	}
	if off := w.TurnedOff(); w.Code.IsAmended && len(off) > 0 {
		return fault.New(fault.Config, "with mocked config, the server offers none of the %s in its source\n"+
			"Give it the config that it needs with --set KEY=VALUE. See the keys with: toolkit list",
			words.Count(len(off), "tool"))
	}
	if len(w.unsupported(false)) > 0 {
		likely = nil // Its advice is better than a guess.
	}
	advice := joinClauses(", since ", w.showUnsupported(true)) +
		section("These files could not be read:", w.Problems()) +
		section("These tools are turned off:", w.TurnedOff()) +
		section("This may be why:", w.Remarks()) +
		section("These folders are toolkits of their own; choose one with -C:", nested) +
		section("These functions could be tools; adopt one with its command:", likely)
	if advice == "" {
		advice = "\nWrite one with: toolkit add NAME"
		if w.Manifest == nil {
			advice = "\nStart a toolkit with: toolkit new my-tools"
		}
	}
	return fault.New(fault.Usage, "no tools found in %s%s", filepath.Join(w.Root, w.Part), advice)
}

// section puts a heading over the first ten lines. With no lines it is empty.
func section(heading string, lines []string) string {
	const most = 10
	if len(lines) == 0 {
		return ""
	}
	if len(lines) > most {
		lines = append(lines[:most], fmt.Sprintf("and %d more", len(lines)-most))
	}
	return "\n" + heading + "\n  " + strings.Join(lines, "\n  ")
}
