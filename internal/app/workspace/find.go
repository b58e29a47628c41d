package workspace

import (
	"regexp"
	"slices"
	"strings"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/shell"
	"toolkit/internal/python"
	"toolkit/internal/tool/toolname"
	"toolkit/spec"
)

// FindTool reads a toolkit, and finds the one tool that a name, FILE.py[:SYMBOL] or NAME/TOOL means.
// The workspace is returned whenever it could be read, even if the tool was not found.
func FindTool(name string) (*Workspace, *spec.Tool, error) {
	w, err := OpenNamed(name)
	if err != nil {
		return nil, nil, err
	}
	tool, err := w.Find(name)
	return w, tool, err
}

// Find finds the tool that a name means, in the workspace that OpenNamed gave for it.
func (w *Workspace) Find(name string) (*spec.Tool, error) {
	switch {
	case w.InstalledAs != "" && len(w.Tools) == 0:
		return nil, w.NoToolsError()
	case w.InstalledAs != "":
		return toolname.FindReference(w.Tools, strings.TrimPrefix(name, w.InstalledAs+"/"))
	case IsPythonFile(name):
		return w.findInFile(name)
	}
	return w.findByName(name)
}

// MayLack reports whether a name may mean a tool that reading has missed. found is what it seems to mean, or nil.
func (w *Workspace) MayLack(name string, found *spec.Tool) bool {
	if len(w.Gaps()) == 0 || len(w.Namesakes(name)) > 1 {
		return false
	}
	if found == nil || slices.Contains(found.Unresolved, "name") {
		return true
	}
	return w.Symbol == "" && found.Name != strings.TrimPrefix(name, w.InstalledAs+"/")
}

// Namesakes lists the tools that have exactly this name.
func (w *Workspace) Namesakes(name string) []*spec.Tool {
	return slices.DeleteFunc(slices.Clone(w.Tools), func(tool *spec.Tool) bool { return tool.Name != name })
}

// findByName accepts a loose match only if no turned-off tool or unreadable file fits the name better.
func (w *Workspace) findByName(name string) (*spec.Tool, error) {
	tool, err := toolname.Find(w.Tools, name)
	if len(w.Namesakes(name)) > 0 {
		return tool, err
	}
	for _, off := range w.Code.Off {
		meant, _ := toolname.Find([]*spec.Tool{off.Tool}, name)
		if meant != nil && (tool == nil || meant.Name == name) {
			return nil, fault.New(fault.Usage, "%s is turned off, as %s\nEnable it there, or name it as %s.",
				off.Name, off.Off, shell.Quote(w.Show(off.File)+":"+off.Symbol))
		}
	}
	for _, module := range w.Code.Modules {
		if module.Err != nil && mayDefine(module, name, tool == nil) {
			w.Part = module.Path
			return nil, w.unreadableError()
		}
	}
	if toolkit, _, isQualified := strings.Cut(name, "/"); tool == nil && isQualified {
		return nil, fault.New(fault.Usage, "there is no tool %q here, and no toolkit named %q is installed\n"+
			"See those that are with: toolkit list --installed", name, toolkit)
	}
	if len(w.Tools) == 0 {
		return nil, w.NoToolsError()
	}
	return tool, err
}

// mayDefine guesses whether a file that does not parse, and so has no syntax tree, defines a tool. A def of that name
// counts. With weakSigns, so do a class, a string and the file's own name.
func mayDefine(module *python.Module, name string, weakSigns bool) bool {
	pattern := `\bdef\s+` + regexp.QuoteMeta(strings.ReplaceAll(name, "-", "_")) + `\s*[(\[]`
	if weakSigns {
		pattern += `|\bclass\s+` + regexp.QuoteMeta(name) + `\s*[(\[:]|["']` + regexp.QuoteMeta(name) + `["']`
	}
	matches, _ := regexp.MatchString(pattern, module.File.Text)
	return matches || weakSigns && toolname.MatchesFile(name, module.Path)
}

func (w *Workspace) findInFile(reference string) (*spec.Tool, error) {
	if w.Code.Project.Module(w.Part).Err != nil {
		return nil, w.unreadableError()
	}
	switch tools := w.NamedTools(); len(tools) {
	case 0:
		return nil, w.NoToolsError()
	case 1:
		return tools[0], nil
	default:
		return nil, toolname.Ambiguous(reference, tools)
	}
}

func (w *Workspace) unreadableError() error {
	return fault.New(fault.Exception, "%s\nThe file cannot be read, so its tools cannot run. See: toolkit lint %s",
		strings.Join(w.Problems(), "\n"), shell.Quote(w.Show(w.Part)))
}
