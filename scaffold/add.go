package scaffold

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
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
	"toolkit/spec"
)

// Add writes a tool in the toolkit at root, in its framework's form, and registers it.
// Each param is name:type[=default]. What the author must fill in is marked so that lint reports it.
func Add(root, name string, params []string) (*Created, error) {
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
	path := filepath.Join(root, placement.File)
	if err := create(path, source); errors.Is(err, fs.ErrExist) {
		return nil, fault.New(fault.Usage,
			"%s already exists\nChoose another name, or make its functions tools with: toolkit add %[1]s", placement.File)
	} else if err != nil {
		return nil, err
	}
	created := &Created{Name: draft.Name, Files: []string{placement.File}, Notes: placement.Notes}
	if len(placement.Notes) > 0 {
		created.noteUnread(tree)
	}
	if placement.Listed {
		err = register(root, tree.Manifest, placement.File, created)
	}
	for module, text := range placement.Edits {
		err = errors.Join(err, rewrite(root, module, text, created))
	}
	if err != nil {
		_ = os.Remove(path)
		return nil, err
	}
	return created, nil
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
	neighbours := map[string]int{}
	for _, tool := range tree.Tools {
		if strings.Join(words.Split(tool.Name), "_") == draft.Name || tool.Symbol == draft.Class {
			return draft, fault.New(fault.Usage, "the tool %s already exists, in %s\nChoose another name.", tool.Name, tool.File)
		}
		folder := path.Dir(tool.File)
		if tool.Framework == f.Name {
			neighbours[folder]++
			if neighbours[folder] > neighbours[draft.Beside] {
				draft.Beside = folder
			}
		}
	}
	return draft, nil
}

// rewrite replaces a module's text, unless the file is in an encoding that this would change.
func rewrite(root string, module *python.Module, text string, created *Created) error {
	path := filepath.Join(root, module.Path)
	before, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	bom, isUTF8 := strings.CutSuffix(string(before), module.File.Text)
	if !isUTF8 {
		created.Notes = append(created.Notes,
			fmt.Sprintf("%s was not changed, as it is not in UTF-8. Register the tool there yourself.", module.Path))
		return nil
	}
	created.Files = append(created.Files, module.Path)
	return textfile.Replace(path, []byte(bom+text))
}

// Adopt registers code that already exists: FILE.py or FILE.py:SYMBOL, relative to root.
func Adopt(root, reference string) (*Created, error) {
	before, err := discover.Load(os.DirFS(root))
	if err != nil {
		return nil, err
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
	created := &Created{Name: strings.Join(added, ", ")}
	return created, register(root, before.Manifest, reference, created)
}

// register lists the entry in the manifest, which it makes if there is none.
func register(root string, manifest *spec.Manifest, entry string, created *Created) error {
	if manifest == nil {
		root, err := filepath.Abs(root)
		if err != nil {
			return err
		}
		created.Files = append(created.Files, "toolkit.yaml")
		return create(filepath.Join(root, "toolkit.yaml"), fmt.Appendf(nil, "format: 1\nname: %s\ntools:\n  - %s\n",
			yamledit.Scalar(cmp.Or(toolkitName(root), "tools")), yamledit.Scalar(entry)))
	}
	path := filepath.Join(root, manifest.File)
	before, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	after, err := yamledit.Append(before, "tools", entry)
	if err != nil {
		created.Notes = append(created.Notes,
			fmt.Sprintf("%s was not changed, as %v. List %s under tools: there yourself.", manifest.File, err, entry))
		return nil
	}
	created.Files = append(created.Files, manifest.File)
	return textfile.Replace(path, after)
}
