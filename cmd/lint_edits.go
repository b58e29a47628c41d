package cmd

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"toolkit/internal/app/workspace"
	"toolkit/internal/base/console"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/textfile"
	"toolkit/internal/base/words"
	"toolkit/internal/data/baseline"
	"toolkit/internal/ui/lintreport"
	"toolkit/validate"
)

// eachTree calls do once for each toolkit, with a test for the files that any path named.
func eachTree(
	parts []*workspace.Workspace, do func(w *workspace.Workspace, covers func(file string) bool) error,
) error {
	for i, w := range parts {
		same := func(other *workspace.Workspace) bool { return other.Tree == w.Tree }
		if slices.IndexFunc(parts, same) != i {
			continue
		}
		if err := do(w, func(file string) bool {
			return slices.ContainsFunc(parts, func(other *workspace.Workspace) bool { return same(other) && other.Covers(file) })
		}); err != nil {
			return w.RelativeError(err)
		}
	}
	return nil
}

func (a *app) fix(parts []*workspace.Workspace, options lintOptions, total *lintreport.Report) error {
	return eachTree(parts, func(w *workspace.Workspace, covers func(string) bool) error {
		fixes, err := validate.Fix(w.Tree, options.Options, covers)
		if err != nil {
			return err
		}
		for _, file := range slices.Sorted(maps.Keys(fixes.Files)) {
			path := filepath.Join(w.Root, file)
			if options.diff {
				old, _ := os.ReadFile(path)
				_, changes, _ := bytes.Cut(diff.Diff("a/"+w.Show(file), old, "b/"+w.Show(file), fixes.Files[file]), []byte("\n"))
				total.Diff += string(changes)
			} else if err := textfile.Replace(path, fixes.Files[file]); err != nil {
				return fault.New(fault.Environment,
					"cannot write %s: %v\nIt is unchanged. Check its folder's permissions, and run this again.", w.Show(file), err)
			}
		}
		if !options.diff {
			total.Fixed += fixes.Count
		}
		return nil
	})
}

func printDiff(out *console.Stream, text string) {
	for line := range strings.Lines(text) {
		if out.IsTerminal() {
			line = strings.Replace(line, "\r\n", "\n", 1)
		}
		style, changed := map[byte]console.Style{'-': console.Red, '+': console.Green, '@': console.Cyan}[line[0]]
		if changed {
			out.Styled(style, "%s", line)
		} else {
			out.Printf("%s", line)
		}
	}
}

// updateBaselines replaces the entries for the files and rules that were asked for, and keeps the others.
func (a *app) updateBaselines(parts []*workspace.Workspace, options validate.Options) error {
	options.NoBaseline = true
	return eachTree(parts, func(w *workspace.Workspace, covers func(string) bool) error {
		counts, err := baseline.Read(w.Code.Files)
		if err != nil {
			return err
		}
		report, err := validate.Lint(w.Tree, options)
		if err != nil || !hasToolsOrErrors(w, report) {
			return err
		}
		selected, _ := validate.Rules(options.Select...)
		ignored, _ := validate.Rules(options.Ignore...)
		maps.DeleteFunc(counts, func(key baseline.Key, _ int) bool {
			named := func(rule validate.Rule) bool { return rule.Name == key.Rule }
			return covers(key.File) && isToolList(key.File) == isToolList(w.Part) &&
				slices.ContainsFunc(selected, named) && (len(options.Ignore) == 0 || !slices.ContainsFunc(ignored, named))
		})
		for _, f := range report.Findings {
			if covers(f.File) && f.Severity != validate.Info {
				counts[baseline.KeyOf(f.File, f.Rule, f.Tool, f.Source)]++
			}
		}
		if err := textfile.Write(filepath.Join(w.Root, baseline.File), counts.Text()); err != nil {
			return fmt.Errorf("cannot write %s: %w", w.Show(baseline.File), err)
		}
		a.note("%s now accepts %s; commit it", w.Show(baseline.File), words.Count(counts.Total(), "finding"))
		return nil
	})
}
