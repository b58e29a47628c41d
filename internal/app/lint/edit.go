package lint

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/diff"

	"toolkit/internal/app/workspace"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/textfile"
	"toolkit/internal/base/words"
	"toolkit/internal/data/baseline"
	"toolkit/validate"
)

// Lock keeps other commands from editing the toolkits that the paths are in. It comes before Open, so that edits start
// from the latest text.
func Lock(paths []string) (unlock func(), err error) {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	var roots []string
	for _, path := range paths {
		// Open reports a path that leads nowhere.
		if w, err := workspace.Locate(path); err == nil {
			roots = append(roots, w.Root)
		}
	}
	return textfile.Lock(roots...)
}

// eachToolkit calls do once for each toolkit. covers accepts the files that are in any of that toolkit's parts.
func (l *Linter) eachToolkit(do func(w *workspace.Workspace, covers func(file string) bool) error) error {
	for i, w := range l.Parts {
		same := func(other *workspace.Workspace) bool { return other.Tree == w.Tree }
		if slices.IndexFunc(l.Parts, same) != i {
			continue
		}
		covers := func(file string) bool {
			return slices.ContainsFunc(l.Parts, func(part *workspace.Workspace) bool { return same(part) && part.Covers(file) })
		}
		if err := do(w, covers); err != nil {
			return w.RelativeError(err)
		}
	}
	return nil
}

// Fix makes the edits that have one right answer, all or none, and counts them. With preview it writes nothing, and
// returns them as a unified diff.
func (l *Linter) Fix(preview bool) (fixed int, patch string, err error) {
	var edits []textfile.Edit
	err = l.eachToolkit(func(w *workspace.Workspace, covers func(string) bool) error {
		isEditable := func(file string) bool { return covers(file) && !w.Code.IsExport(file) }
		fixes, err := validate.Fix(w.Tree, l.Options, isEditable)
		if err != nil {
			return err
		}
		for _, file := range slices.Sorted(maps.Keys(fixes.Files)) {
			edit := textfile.Edit{Path: filepath.Join(w.Root, file), Before: fixes.Originals[file], After: fixes.Files[file]}
			edits = append(edits, edit)
			if preview {
				name := w.Show(file)
				_, changes, _ := strings.Cut(string(diff.Diff("a/"+name, edit.Before, "b/"+name, edit.After)), "\n")
				patch += changes
			}
		}
		fixed += fixes.Count
		return nil
	})
	if err != nil || preview {
		return 0, patch, err
	}
	return fixed, "", textfile.Apply(edits...)
}

// CheckBaselines refuses a baseline that is read-only, before any other file is edited.
func (l *Linter) CheckBaselines() error {
	return l.eachToolkit(func(w *workspace.Workspace, _ func(string) bool) error {
		return textfile.CheckWritable(filepath.Join(w.Root, baseline.File))
	})
}

// UpdateBaselines accepts today's findings. It replaces the entries for the files and rules that were asked for, and
// keeps the others.
func (l *Linter) UpdateBaselines() error {
	options := l.Options
	options.NoBaseline, options.Unmerged = true, true
	return l.eachToolkit(func(w *workspace.Workspace, covers func(string) bool) error {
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
		text := counts.Text()
		if _, err := baseline.Read(fstest.MapFS{baseline.File: {Data: text}}); err != nil {
			return fault.New(fault.Usage, "%s was not changed, since %s are too many to be read back\n"+
				"Leave out the commonest rules with --ignore.", w.Show(baseline.File), words.Count(counts.Total(), "finding"))
		}
		if err := textfile.Write(filepath.Join(w.Root, baseline.File), text, 0o666); err != nil {
			return err
		}
		l.Note("%s now accepts %s; commit it", w.Show(baseline.File), words.Count(counts.Total(), "finding"))
		return nil
	})
}
