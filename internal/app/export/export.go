// Package export is "toolkit export": wrappers that offer a toolkit's functions in another framework's form.
package export

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"toolkit/discover"
	"toolkit/internal/app/workspace"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/textfile"
	"toolkit/internal/python"
)

// Export is the wrappers for one framework, compared with what is on disk.
type Export struct {
	// Title is the framework's, and Folder is absolute.
	Title, Folder string
	Files         []File
	// Tools names those that have a wrapper.
	Tools   []string
	Skipped []Skip
	// Notes say what the framework cannot express.
	Notes []string

	root string
	plan *plan
}

// Write exports the toolkit at root to the framework's usual folder. It runs no Python. The files are relative to root,
// and the notes include the tools that were skipped.
func Write(root, frameworkName string) (files, notes []string, err error) {
	tree, err := discover.Load(os.DirFS(root))
	if err != nil {
		return nil, nil, err
	}
	e, err := Prepare(tree, root, frameworkName, "")
	if err != nil {
		return nil, nil, err
	}
	warnings, err := e.Warnings()
	if err != nil {
		return nil, nil, err
	}
	for _, file := range e.Files {
		files = append(files, relative(e.root, file.Path))
	}
	return files, append(warnings, e.Notes...), e.Write()
}

// Prepare makes the export of a tree, and writes nothing. With no folder it goes to the usual one.
func Prepare(tree *discover.Tree, root, frameworkName, folder string) (*Export, error) {
	if err := CheckFramework(frameworkName); err != nil {
		return nil, err
	}
	t := targetOf(frameworkName)
	e := &Export{Title: t.Title, root: realPath(root)}
	e.Folder = realPath(cmp.Or(folder, filepath.Join(root, usualFolder(tree, t))))
	if err := e.checkFolder(t); err != nil {
		return nil, err
	}
	e.plan = newPlan(tree, t, relative(e.Folder, e.root), tree.Code.Tools)
	e.Skipped, e.Notes = e.plan.skipped, e.plan.losses.notes()
	for _, w := range e.plan.Tools {
		e.Tools = append(e.Tools, w.Name)
	}
	if e.Tools == nil {
		return nil, fault.New(fault.Usage, "no tool can be exported\n%s",
			cmp.Or(strings.Join(e.skipNotes(), "\n"), "The toolkit has none."))
	}
	texts, err := e.plan.render()
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		file, err := compare(filepath.Join(e.Folder, name), frameworkName, texts[name])
		if err != nil {
			return nil, err
		}
		e.Files = append(e.Files, file)
	}
	return e, nil
}

// usualFolder has the toolkit's name in it, so that it hides no package and an agent can use two toolkits.
func usualFolder(tree *discover.Tree, t target) string {
	if t.isScanned() {
		return "."
	}
	return stemOf(tree) + "_" + strings.ReplaceAll(t.Name, "-", "_")
}

// realPath follows the links in as much of a path as exists.
func realPath(path string) string {
	path, _ = filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if filepath.Dir(path) == path {
		return path
	}
	return filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))
}

// relative gives the path itself where there is no way from the folder, as on another drive.
func relative(folder, path string) string {
	inside, _ := filepath.Rel(folder, path)
	return filepath.ToSlash(cmp.Or(inside, path))
}

func (e *Export) checkFolder(t target) error {
	const advice = "\nName another folder with --out."
	top, _, _ := strings.Cut(relative(e.root, e.Folder), "/")
	if top == ".." {
		top = filepath.Base(e.Folder)
	}
	isLibrary := func(module string) bool { return topOf(module) == top }
	info, err := os.Stat(e.Folder)
	_, moduleErr := os.Stat(e.Folder + ".py")
	switch shown := workspace.Relative(e.Folder); {
	case err == nil && !info.IsDir():
		return fault.New(fault.Usage, "%s is not a folder"+advice, shown)
	case t.isScanned():
	case e.Folder == e.root:
		return fault.New(fault.Usage, "the wrappers are a package, so they need a folder of their own"+advice)
	case moduleErr == nil:
		return fault.New(fault.Usage, "a package in %s would hide %[1]s.py"+advice, shown)
	// A folder with no __init__.py hides nothing, so only the last one counts.
	case top == filepath.Base(e.Folder) && (python.IsStandardModule(top) ||
		slices.ContainsFunc(slices.Concat(t.Host.Modules, t.Host.Siblings, []string{"pydantic"}), isLibrary)):
		return fault.New(fault.Usage, "a package in %s would hide the library %s"+advice, shown, top)
	}
	return nil
}

// Warnings tell of the tools that have no wrapper, and of what would keep the others from loading.
func (e *Export) Warnings() ([]string, error) {
	inHost, err := e.hostWarnings()
	return slices.Concat(e.skipNotes(), e.leftovers(), inHost), err
}

// leftovers tells of the exports that a toolkit got under an earlier name, which nothing renews.
func (e *Export) leftovers() (warnings []string) {
	ending := strings.TrimPrefix(path.Join(usualFolder(e.plan.tree, e.plan.target), e.plan.mainFile()), e.plan.Stem)
	for _, m := range e.plan.tree.Code.Exports {
		stem, isAlike := strings.CutSuffix(m.Path, ending)
		isOwn := m.Path == relative(e.root, filepath.Join(e.Folder, e.plan.mainFile()))
		if isAlike && !isOwn && stem != e.plan.Stem && !strings.Contains(stem, "/") {
			warnings = append(warnings, fmt.Sprintf("%s is another export for %s, which this does not renew; "+
				"delete it and its helpers if it is not in use", m.Path, e.Title))
		}
	}
	return warnings
}

// skipNotes has a line for each tool that has no wrapper.
func (e *Export) skipNotes() (notes []string) {
	for _, skip := range e.Skipped {
		notes = append(notes, fmt.Sprintf("%s (%s:%d) is left out: %s", skip.Tool.Name, skip.Tool.File, skip.Tool.Line,
			skip.Reason))
	}
	return notes
}

// Outdated has a line for each file that is not as the export would write it.
func (e *Export) Outdated() (lines []string) {
	wording := map[State]string{
		Missing: "is missing", Stale: "is stale", Edited: "has been edited",
		Foreign: "was not written by an export for " + e.Title,
	}
	for _, file := range e.Files {
		if file.State != Current {
			lines = append(lines, workspace.Relative(file.Path)+" "+wording[file.State])
		}
	}
	return lines
}

// Conflict is the error for the files that Write would not replace, or nil.
func (e *Export) Conflict() error {
	inTheWay := *e
	inTheWay.Files = slices.DeleteFunc(slices.Clone(e.Files),
		func(file File) bool { return file.State != Edited && file.State != Foreign })
	if len(inTheWay.Files) == 0 {
		return nil
	}
	return fault.New(fault.Refused, "%s\nAn export never overwrites your work. Move that away or delete it, and export "+
		"again; or name another folder with --out.", strings.Join(inTheWay.Outdated(), "\n"))
}

// Write brings all of the files up to date, or none.
func (e *Export) Write() error {
	if err := e.Conflict(); err != nil {
		return err
	}
	unlock, err := textfile.Lock(e.root)
	if err != nil {
		return err
	}
	defer unlock()
	var edits []textfile.Edit
	for _, file := range e.Files {
		if file.State != Current {
			edits = append(edits, textfile.Edit{Path: file.Path, Before: file.onDisk, After: []byte(file.text)})
		}
	}
	return textfile.Apply(edits...)
}
