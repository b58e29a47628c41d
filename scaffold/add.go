package scaffold

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"toolkit/discover"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/textfile"
	"toolkit/internal/base/words"
	"toolkit/internal/data/yamledit"
	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/pydeps"
	"toolkit/spec"
)

// Add writes a tool in the toolkit at root, in its framework's form, and registers it.
// Each param is name:type[=default]. What the author must fill in is marked so that lint reports it.
func Add(root, name string, params []string) (*Created, error) {
	unlock, err := textfile.Lock(root)
	if err != nil {
		return nil, err
	}
	defer unlock()
	tree, err := discover.Load(os.DirFS(root))
	if err != nil {
		return nil, err
	}
	f := frameworkOf(tree)
	draft, err := newDraft(tree, f, name)
	if err != nil {
		return nil, err
	}
	parsed, err := parseParams(params, f)
	if err != nil {
		return nil, err
	}
	source, err := render(f.Name+"/tool.py.tmpl",
		map[string]any{"Name": draft.Name, "Class": draft.Class, "Params": parsed})
	if err != nil {
		return nil, err
	}
	placement := f.Place(tree.Code.Source, draft)
	if _, err := os.Lstat(filepath.Join(root, placement.File)); err == nil {
		return nil, fault.New(fault.Usage,
			"%s already exists\nChoose another name, or make its functions tools with: toolkit add %[1]s", placement.File)
	}
	a := &addition{root: root, Created: Created{Name: draft.Name, Notes: placement.Notes}}
	a.edit(placement.File, nil, source)
	if len(placement.Notes) > 0 {
		a.noteUnread(tree)
	}
	if placement.Listed {
		err = a.register(tree.Manifest, placement.File)
	}
	for module, text := range placement.Edits {
		err = errors.Join(err, a.rewrite(module, text))
	}
	if err != nil {
		return nil, err
	}
	return a.apply()
}

// addition collects the edits for a new tool, so that all are made or none.
type addition struct {
	Created
	root  string
	edits []textfile.Edit
}

func (a *addition) edit(file string, before, after []byte) {
	a.Files = append(a.Files, file)
	a.edits = append(a.edits, textfile.Edit{Path: filepath.Join(a.root, file), Before: before, After: after})
}

func (a *addition) apply() (*Created, error) {
	if err := textfile.Apply(a.edits...); err != nil {
		return nil, err
	}
	return &a.Created, nil
}

func newDraft(tree *discover.Tree, f *framework.Framework, name string) (draft framework.Draft, err error) {
	if draft.Name, err = functionName(name); err != nil {
		return draft, err
	}
	if slices.Contains(f.ReservedTools, draft.Name) {
		return draft,
			fault.New(fault.Usage, "%s keeps the name %s for itself\nAdd a word, as in %[2]s_item.", f.Title, draft.Name)
	}
	draft.Class = className(strings.TrimSuffix(draft.Name, "_tool")) + "Tool"
	draft.Package = packageName(cmp.Or(tree.Name, filepath.Base(tree.Code.Folder)))
	for _, tool := range tree.Tools {
		if strings.Join(words.Split(tool.Name), "_") == draft.Name || tool.Symbol == draft.Class {
			return draft, fault.New(fault.Usage, "the tool %s already exists, in %s\nChoose another name.", tool.Name, tool.File)
		}
	}
	draft.Beside, draft.InPackage = folderFor(tree, f)
	return draft, nil
}

// folderFor gives the folder with the most tools of a framework, or "". In a package it is one that pip installs.
func folderFor(tree *discover.Tree, f *framework.Framework) (best string, inPackage bool) {
	isBuilt, packaged := pydeps.HasBuildSystem(tree.Code.Files), pydeps.CodeFolders(tree.Code.Files)
	if len(packaged) > 0 {
		best = packaged[0]
	}
	neighbours := map[string]int{}
	for _, tool := range tree.Tools {
		holdsTool := func(folder string) bool { return strings.HasPrefix(tool.File, folder+"/") }
		isLeftOut := isBuilt && len(packaged) > 0 && !slices.ContainsFunc(packaged, holdsTool)
		if tool.Framework != f.Name || isLeftOut {
			continue
		}
		folder := path.Dir(tool.File)
		neighbours[folder]++
		if neighbours[folder] > neighbours[best] {
			best = folder
		}
	}
	return best, isBuilt || len(packaged) > 0
}

// rewrite replaces a module's text, unless the file is in an encoding that this would change.
func (a *addition) rewrite(module *python.Module, text string) error {
	before, err := os.ReadFile(filepath.Join(a.root, module.Path))
	if err != nil {
		return err
	}
	bom, isUTF8 := strings.CutSuffix(string(before), module.File.Text)
	if !isUTF8 {
		a.Notes = append(a.Notes,
			fmt.Sprintf("%s was not changed, as it is not in UTF-8. Register the tool there yourself.", module.Path))
		return nil
	}
	a.edit(module.Path, before, []byte(bom+text))
	return nil
}

// Adopt registers code that already exists: FILE.py or FILE.py:SYMBOL, relative to root.
func Adopt(root, reference string) (*Created, error) {
	unlock, err := textfile.Lock(root)
	if err != nil {
		return nil, err
	}
	defer unlock()
	before, err := discover.Load(os.DirFS(root))
	if err != nil {
		return nil, err
	}
	if file, _, _ := strings.Cut(reference, ":"); before.Code.IsExport(file) {
		return nil, fault.New(fault.Usage, "%s is an export of tools that the toolkit has already\n"+
			"To make it your own, delete its first line.", file)
	}
	after, err := discover.Load(os.DirFS(root), reference)
	if err != nil {
		return nil, err
	}
	var added []string
	for _, tool := range after.Tools {
		if !slices.ContainsFunc(before.Tools, func(old *spec.Tool) bool { return old.Location == tool.Location }) {
			added = append(added, tool.Name)
		}
	}
	if len(added) == 0 {
		return nil, fault.New(fault.Usage, "%s has no public function that is not a tool already\nSee: toolkit lint %s",
			reference, strings.Split(reference, ":")[0])
	}
	a := &addition{root: root, Created: Created{Name: strings.Join(added, ", ")}}
	if err := a.register(before.Manifest, reference); err != nil {
		return nil, err
	}
	return a.apply()
}

// register lists the entry in the manifest, which it makes if there is none.
func (a *addition) register(manifest *spec.Manifest, entry string) error {
	if manifest == nil {
		root, err := filepath.Abs(a.root)
		if err != nil {
			return err
		}
		a.edit("toolkit.yaml", nil, fmt.Appendf(nil, "format: 1\nname: %s\ntools:\n  - %s\n",
			yamledit.Scalar(cmp.Or(toolkitName(root), "tools")), yamledit.Scalar(entry)))
		return nil
	}
	before, err := os.ReadFile(filepath.Join(a.root, manifest.File))
	if err != nil {
		return err
	}
	after, err := yamledit.Append(before, "tools", entry)
	if err != nil {
		a.Notes = append(a.Notes,
			fmt.Sprintf("%s was not changed, as %v. List %s under tools: there yourself.", manifest.File, err, entry))
		return nil
	}
	a.edit(manifest.File, before, after)
	return nil
}
