// Package lint does the work of "toolkit lint" on the paths that a user names, which may be in several toolkits.
package lint

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"toolkit/discover"
	"toolkit/internal/app/workspace"
	"toolkit/internal/base/buildinfo"
	"toolkit/internal/base/fault"
	"toolkit/internal/data/baseline"
	"toolkit/internal/framework/toollist"
	"toolkit/internal/python"
	"toolkit/spec"
	"toolkit/validate"
)

// Linter checks and fixes parts of toolkits.
type Linter struct {
	validate.Options
	// Parts has a workspace for each path. Those in one toolkit share a Tree.
	Parts []*workspace.Workspace
	// Note tells the user something that is not a finding.
	Note func(format string, args ...any)
}

// Open reads folders, Python files and JSON lists of tools into Parts. With no path it reads the current toolkit.
func (l *Linter) Open(paths []string) (err error) {
	if len(paths) == 0 {
		w, err := workspace.Locate(".")
		if err != nil {
			return err
		}
		paths = []string{w.Root}
	}
	var lists []*workspace.Workspace
	var sources []string
	for _, path := range paths {
		if !isToolList(path) {
			sources = append(sources, path)
			continue
		}
		switch w, err := openToolList(path); {
		case err != nil:
			return err
		case len(w.Tools) > 0:
			lists = append(lists, w)
		case w.Manifest != nil:
			l.Note("%s holds no tool definitions, so the toolkit that it is in is checked", w.Show(w.Part))
			sources = append(sources, path)
		default:
			return fault.New(fault.Usage, "%s holds no tool definitions\n"+
				`Give a list of them, or an object with the list under "tools", as MCP, OpenAI and Anthropic write it.`,
				w.Show(w.Part))
		}
	}
	parts, err := workspace.OpenAll(sources)
	for _, w := range parts {
		// A path with no Python in it, such as a mocks file, stands for its whole toolkit.
		hasPython := slices.ContainsFunc(w.Code.Modules, func(m *python.Module) bool { return w.Covers(m.Path) })
		if w.Manifest != nil && !hasPython {
			w.Part = "."
		}
	}
	l.Parts = append(parts, lists...)
	return err
}

func isToolList(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return (extension == ".json" || extension == ".jsonl") && filepath.Base(path) != baseline.File
}

// openToolList reads a JSON list, with the lint settings of the toolkit that it is in.
func openToolList(path string) (*workspace.Workspace, error) {
	w, err := workspace.Locate(path)
	if err != nil {
		return nil, err
	}
	files := os.DirFS(w.Root)
	toolkit, code, err := toollist.Read(files, w.Part, w.Show(w.Part))
	if err != nil {
		return nil, err
	}
	w.Tree = &discover.Tree{Toolkit: toolkit, Code: code}
	toolkit.Manifest, err = spec.ReadManifest(files, buildinfo.Version)
	return w, w.RelativeError(err)
}

// Check lints each toolkit once, and calls found with each part and the report on its whole toolkit.
// It is an error if a folder has no tools, or if no part has any.
func (l *Linter) Check(found func(*workspace.Workspace, *validate.Report)) (err error) {
	reports := map[*discover.Tree]*validate.Report{}
	anyHasTools := false
	for _, w := range l.Parts {
		if reports[w.Tree] == nil {
			if reports[w.Tree], err = validate.Lint(w.Tree, l.Options); err != nil {
				return w.RelativeError(err)
			}
			l.noteUnchecked(w, reports[w.Tree])
		}
		found(w, reports[w.Tree])
		if hasToolsOrErrors(w, reports[w.Tree]) {
			anyHasTools = true
		} else if !workspace.IsPythonFile(w.Part) { // Among several files, some may be helpers.
			return w.NoToolsError()
		}
	}
	if !anyHasTools {
		return l.Parts[0].NoToolsError()
	}
	return nil
}

// hasToolsOrErrors also counts a module that tools import, since it is checked as part of them.
func hasToolsOrErrors(w *workspace.Workspace, report *validate.Report) bool {
	isImported := w.Code.Loaded[w.Part] && !w.Adopted
	isOwnTool := func(s validate.Score) bool { return isImported || w.Covers(s.Tool.File) }
	isOwnError := func(f validate.Finding) bool { return f.Severity == validate.Error && w.Covers(f.File) }
	return slices.ContainsFunc(report.Scores, isOwnTool) ||
		slices.ContainsFunc(slices.Concat(report.Findings, report.Baselined), isOwnError)
}

func (l *Linter) noteUnchecked(w *workspace.Workspace, report *validate.Report) {
	if names := strings.Join(report.UnknownRules, ", "); names != "" {
		l.Note("%s names rules that this version does not have: %s", w.Show(w.Manifest.File), names)
	}
	if names := strings.Join(report.UnknownProviders, ", "); names != "" {
		l.Note("%s names providers that this version does not know: %s", w.Show(w.Manifest.File), names)
	}
	for _, line := range w.DoubtfulFunctions() {
		l.Note("checked only in part: %s", line)
	}
	for _, folder := range w.Code.Nested {
		if w.Covers(folder) && len(w.Tools) > 0 {
			l.Note("%s is a toolkit of its own, and is checked only when named as a PATH", w.Show(folder))
		}
	}
}
