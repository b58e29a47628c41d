package workspace

import (
	"os"
	"slices"

	"toolkit/discover"
	"toolkit/internal/framework"
	"toolkit/internal/framework/source"
	"toolkit/internal/python"
	"toolkit/internal/tool/toolname"
	"toolkit/spec"
)

// Open reads the toolkit that holds a folder, FILE.py or FILE.py:SYMBOL, or that is installed as NAME/.
// A file that is not yet part of the toolkit is taken to hold tools.
func Open(reference string) (*Workspace, error) {
	opened, err := OpenAll([]string{reference})
	if err != nil {
		return nil, err
	}
	return opened[0], nil
}

// OpenAll is Open for several references. Those in one toolkit share one Tree.
func OpenAll(references []string) ([]*Workspace, error) {
	var opened []*Workspace
	byRoot := map[string][]*Workspace{}
	for _, reference := range references {
		w, err := Locate(reference)
		if err != nil {
			return nil, err
		}
		opened = append(opened, w)
		byRoot[w.Root] = append(byRoot[w.Root], w)
	}
	for _, w := range opened {
		if w.Tree == nil {
			if err := load(byRoot[w.Root]...); err != nil {
				return nil, err
			}
		}
	}
	return opened, nil
}

// OpenCurrent reads the whole of the toolkit that the working directory is in.
func OpenCurrent() (*Workspace, error) {
	w, err := Locate(".")
	if err != nil {
		return nil, err
	}
	w.Part = "."
	if err := load(w); err != nil {
		return nil, err
	}
	return w, nil
}

// OpenRevision reads a copy of a toolkit as it was at a Git revision.
func OpenRevision(root, revision string) (*Workspace, error) {
	w := &Workspace{Root: root, Part: ".", Revision: revision}
	return w, load(w)
}

// OpenNamed reads the installed toolkit of a NAME/TOOL, the toolkit of a FILE.py, or else the current toolkit.
func OpenNamed(name string) (*Workspace, error) {
	if w, err := openInstalled(name); w != nil || err != nil {
		return w, err
	}
	if IsPythonFile(name) {
		return Open(name)
	}
	return OpenCurrent()
}

// OpenWithCases reads the current toolkit and its test cases, with the tools that those name by file.
func OpenWithCases() (*Workspace, []spec.Case, error) {
	w, err := OpenCurrent()
	if err != nil {
		return nil, nil, err
	}
	cases, err := spec.ReadCases(os.DirFS(w.Root))
	if err != nil {
		return nil, nil, w.RelativeError(err)
	}
	var references []string
	for _, c := range cases {
		references = append(references, c.Tool)
	}
	w.Adopt(references)
	if len(w.Tools)+len(w.Gaps())+len(w.Problems()) == 0 {
		return nil, nil, w.NoToolsError()
	}
	return w, cases, nil
}

// Adopt adds the tools that cases or evals name as FILE.py[:SYMBOL]. A missing one fails only where it is used.
func (w *Workspace) Adopt(references []string) {
	var tried, adopted []string
	for _, reference := range references {
		if !IsPythonFile(reference) || slices.Contains(tried, reference) {
			continue
		}
		tried = append(tried, reference)
		if tool, _ := toolname.FindReference(w.Tools, reference); tool != nil {
			continue
		}
		if tree, err := discover.Load(os.DirFS(w.Root), append(adopted, reference)...); err == nil {
			w.Tree = tree
			adopted = append(adopted, reference)
		}
	}
}

// load reads one toolkit for all the parts of it, and sets their Tree.
func load(parts ...*Workspace) error {
	var symbols, adopted []string
	for _, w := range parts {
		if w.Symbol != "" {
			symbols = append(symbols, w.Reference())
		}
	}
	files := os.DirFS(parts[0].Root)
	isByName := slices.ContainsFunc(parts, func(w *Workspace) bool { return w.InstalledAs != "" })
	if isByName {
		files = os.DirFS(parts[0].Installed.Code())
	}
	tree, err := discover.Load(files, symbols...)
	if err != nil {
		return parts[0].RelativeError(err)
	}
	for _, w := range parts {
		w.Adopted = IsPythonFile(w.Part) && !tree.Code.Loaded[w.Part] && !tree.Code.IsExport(w.Part)
		if w.Adopted {
			adopted = append(adopted, w.Part)
		}
	}
	if len(adopted) > 0 {
		tree, err = discover.Load(files, append(symbols, adopted...)...)
	}
	// Only the user can open mock mode to a server on this machine.
	if isByName && err == nil && tree.Manifest != nil {
		tree.Manifest.AllowHosts = nil
	}
	for _, w := range parts {
		w.Tree = tree
		if err == nil {
			err = w.narrowToWrappers()
		}
	}
	return parts[0].RelativeError(err)
}

// narrowToWrappers gives a part that is only an export a tree of its own, whose tools are the wrappers.
func (w *Workspace) narrowToWrappers() (err error) {
	i := slices.IndexFunc(w.Code.Exports, func(e source.Export) bool { return e.HasWrappers && w.Covers(e.Path) })
	isOwn := func(m *python.Module) bool { return w.Covers(m.Path) && !w.Code.IsExport(m.Path) }
	if i < 0 || slices.ContainsFunc(w.Code.Modules, isOwn) {
		return nil
	}
	file := w.Code.Exports[i].Path
	reference := file
	if w.Symbol != "" {
		reference = w.Reference()
	}
	tree, err := discover.Load(w.Code.Files, reference)
	if err != nil {
		return err
	}
	w.Tree, err = tree.Amend(func(code *source.Code) {
		code.Tools = slices.DeleteFunc(code.Tools, func(tool framework.Tool) bool { return tool.File != file })
	})
	return err
}
