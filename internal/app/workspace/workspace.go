// Package workspace turns what a user types (a folder, FILE.py:SYMBOL, a tool's name or NAME/TOOL) into a loaded
// toolkit, and explains why when there is none.
package workspace

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"toolkit/discover"
	"toolkit/internal/app/installed"
	"toolkit/internal/exec/mcpclient"
	"toolkit/spec"
)

// Workspace is a toolkit on disk, and the part of it that a command was pointed at.
type Workspace struct {
	// Tree is nil until the toolkit is loaded.
	*discover.Tree
	// Root is the toolkit's folder, as an absolute path.
	Root string
	// Part is a file or folder relative to Root; "." is the whole toolkit.
	Part string
	// Symbol is what followed the colon in FILE.py:SYMBOL.
	Symbol string
	// Adopted is set when Part is a file that was loaded only because the user named it.
	Adopted bool
	// Installed is the installed toolkit that Root is in, or nil. withinInstalled is the path from its top to Root.
	Installed       *installed.Found
	withinInstalled string
	// InstalledAs is its name, if that is how it was found, or "".
	InstalledAs string
	// Revision names the Git revision that Root is a copy of, or is "".
	Revision string
	// Remote is the MCP server whose tools these are, or nil. Part is then a name for it, and not a file.
	Remote *mcpclient.Client
}

// Show gives a file of the toolkit as output names it: relative to the working directory.
func (w *Workspace) Show(file string) string {
	if w.Remote != nil && file == w.Part {
		return file
	}
	if w.Revision != "" {
		return w.Revision + ":" + file
	}
	return filepath.ToSlash(Relative(filepath.Join(w.Root, file)))
}

// Relative makes an absolute path relative to the working directory, if it can.
func Relative(path string) string {
	if here, err := os.Getwd(); err == nil {
		if short, err := filepath.Rel(here, path); err == nil {
			return short
		}
	}
	return path
}

// RelativeError makes the path in a YAML file's error relative to the working directory. Others pass unchanged.
func (w *Workspace) RelativeError(err error) error {
	if mistake, ok := errors.AsType[*spec.FileError](err); ok {
		mistake.File = w.Show(mistake.File)
	}
	return err
}

// Reference gives the part as FILE.py or FILE.py:SYMBOL, relative to Root.
func (w *Workspace) Reference() string { return strings.TrimSuffix(w.Part+":"+w.Symbol, ":") }

// Covers reports whether a file is in the part that the command was pointed at.
func (w *Workspace) Covers(file string) bool {
	return w.Part == "." || file == w.Part || strings.HasPrefix(file, w.Part+"/")
}

// CoveredTools lists the tools that are defined in the part.
func (w *Workspace) CoveredTools() []*spec.Tool {
	return slices.DeleteFunc(slices.Clone(w.Tools), func(tool *spec.Tool) bool { return !w.Covers(tool.File) })
}

// NamedTools is CoveredTools, or else what FILE.py:SYMBOL names, which the file may only import.
func (w *Workspace) NamedTools() []*spec.Tool {
	if w.Symbol != "" {
		return w.Code.Adopted
	}
	return w.CoveredTools()
}

// FrameworkOf gives the name of a tool's framework, as output names it.
func (w *Workspace) FrameworkOf(tool *spec.Tool) string {
	if w.Remote != nil {
		return "mcp"
	}
	return tool.Framework
}

// Problems lists the files in the part that could not be read, each with its place and reason.
func (w *Workspace) Problems() (lines []string) {
	for _, p := range w.Code.Problems() {
		if w.Covers(p.File) {
			lines = append(lines, fmt.Sprintf("%s:%d:%d: %s", w.Show(p.File), p.Line, p.Column, p.Message))
		}
	}
	return lines
}

// Remarks lists what the readers noticed about no tool in particular, each with its place.
func (w *Workspace) Remarks() (lines []string) {
	for _, remark := range w.Code.Remarks {
		lines = append(lines, fmt.Sprintf("%s:%d: %s", w.Show(remark.File), remark.Line, remark.Message))
	}
	return lines
}

// TurnedOff lists the tools in the part that the toolkit's own settings leave out, each with its reason.
func (w *Workspace) TurnedOff() (lines []string) {
	for _, tool := range w.Code.Off {
		if w.Covers(tool.File) && !slices.Contains(w.Tools, tool.Tool) {
			lines = append(lines, fmt.Sprintf("%s, as %s", tool.Name, tool.Off))
		}
	}
	return lines
}

// InnerProject returns the nearest folder between a file and the root that has its own mocks, or "".
func (w *Workspace) InnerProject(file string) string {
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		if exists(w.Root, folder, "mocks") {
			return folder
		}
	}
	return ""
}
