package workspace

import (
	"os"
	"path/filepath"
	"strings"

	"toolkit/internal/app/installed"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/shell"
	"toolkit/internal/tool/toolname"
)

// CallFolder gives the folder in which calls run. That is Root, except that the mocked calls of an installed toolkit
// are kept from its data.
func (w *Workspace) CallFolder(live bool) (folder string, notes []string, err error) {
	switch {
	case w.Installed == nil:
		return w.Root, nil, nil
	case live:
		notes, err = w.Installed.PrepareLive()
		return w.Root, notes, err
	}
	folder, notes, err = w.Installed.MockedFolder()
	return filepath.Join(folder, w.withinInstalled), notes, err
}

// isInstalledName reports whether a reference has the form NAME/, and is not a folder here.
func isInstalledName(reference string) bool {
	name, hasSlash := strings.CutSuffix(reference, "/")
	return hasSlash && name != "" && !strings.ContainsAny(name, `/\`) && !exists(name)
}

// locateInstalled is Locate for NAME/.
func locateInstalled(reference string) (*Workspace, error) {
	found, err := installed.Use(reference)
	if err != nil {
		return nil, err
	}
	if found == nil {
		return nil, fault.New(fault.Usage, "cannot read %s: there is no such folder, and no such toolkit is installed\n"+
			"See those that are with: toolkit list --installed", reference)
	}
	return installedWorkspace(found), nil
}

// installedAdvice is for a path that is not there, and may have been meant as an installed toolkit's name.
func installedAdvice(path string) string {
	if _, err := installed.Named(path); err != nil {
		return ""
	}
	return "\nFor the installed toolkit, write " + shell.Quote(path+"/")
}

// findInstalled sets Installed, if the path that the workspace was located by is in an installed toolkit. Root then
// moves down to that toolkit if it is above it, where mocked calls would reach the data.
func (w *Workspace) findInstalled(path string) (err error) {
	if w.Installed, w.withinInstalled, err = installed.UsePath(w.Root); w.Installed != nil || err != nil {
		return err
	}
	found, within, err := installed.UsePath(path)
	if found != nil {
		w.Installed, w.Root, w.Part = found, found.Root, filepath.ToSlash(within)
	}
	return err
}

func installedWorkspace(found *installed.Found) *Workspace {
	return &Workspace{Root: found.Root, Part: ".", Installed: found, InstalledAs: found.Name}
}

// openInstalled reads the toolkit of a NAME/TOOL. The workspace is nil if no such toolkit is installed, or if a local
// file or tool has that name.
func openInstalled(reference string) (w *Workspace, err error) {
	file, _ := splitSymbol(reference)
	if !strings.Contains(reference, "/") || IsPythonFile(reference) && exists(file) {
		return nil, nil
	}
	found, err := installed.Use(reference)
	if found == nil && err == nil || hasLocalTool(reference) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	w = installedWorkspace(found)
	if err := load(w); err != nil {
		return nil, err
	}
	return w, nil
}

// hasLocalTool reports whether the current toolkit has a tool of this name. A home folder or a whole disk would take
// long to search, so those count only with a manifest.
func hasLocalTool(name string) bool {
	w, err := Locate(".")
	if err != nil {
		return false
	}
	home, _ := os.UserHomeDir()
	isHuge := w.Root == home || w.Root == filepath.Dir(w.Root)
	if isHuge && !HasManifest(w.Root) || load(w) != nil {
		return false
	}
	tool, _ := toolname.Find(w.Tools, name)
	return tool != nil
}
