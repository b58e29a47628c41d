package cmd

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"toolkit/discover"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/shell"
	"toolkit/internal/tool/toolname"
	"toolkit/spec"
)

// findAnyTool is findTool, unless the flags name a server.
func (a *app) findAnyTool(flags *pflag.FlagSet, name string) (*workspace, *spec.Tool, error) {
	if remote, err := isRemote(flags); err != nil {
		return nil, nil, err
	} else if !remote {
		return findTool(name)
	}
	w, err := a.openRemote(flags)
	if err != nil {
		return nil, nil, err
	}
	tool, err := toolname.Find(w.Tools, name)
	return w, tool, err
}

// findTool reads the toolkit, and finds the one tool that a name, FILE.py[:SYMBOL] or NAME/TOOL means.
func findTool(name string) (*workspace, *spec.Tool, error) {
	if w, inner, err := openInstalled(name); err != nil {
		return nil, nil, err
	} else if w != nil {
		tool, err := toolname.FindReference(w.Tools, inner)
		return w, tool, err
	} else if isPythonFile(name) {
		return findToolInFile(name)
	}
	w, err := open(".")
	if err != nil {
		return nil, nil, err
	}
	w.part = "."
	tool, err := toolname.Find(w.Tools, name)
	if tool != nil && tool.Name == name {
		return w, tool, nil
	}
	for _, off := range w.Code.Off {
		if meant, _ := toolname.Find([]*spec.Tool{off.Tool}, name); meant != nil && (tool == nil || meant.Name == name) {
			return w, nil, fault.New(fault.Usage, "%s is turned off, as %s\nEnable it there, or name it as %s.",
				off.Name, off.Off, shell.Quote(w.show(off.File)+":"+off.Symbol))
		}
	}
	// The tool that was meant may be in a file that does not parse.
	for _, module := range w.Code.Modules {
		defines := strings.Contains(module.File.Text, "def "+strings.ReplaceAll(name, "-", "_")+"(") ||
			tool == nil &&
				(strings.Contains(module.File.Text, `"`+name+`"`) || strings.Contains(module.File.Text, "class "+name+"("))
		if module.Err != nil && (defines || tool == nil && toolname.MatchesFile(name, module.Path)) {
			w.part = module.Path
			return w, nil, w.unreadable()
		}
	}
	if toolkit, _, isQualified := strings.Cut(name, "/"); tool == nil && isQualified {
		return w, nil, fault.New(fault.Usage, "there is no tool %q here, and no toolkit named %q is installed\n"+
			"See those that are with: toolkit list --installed", name, toolkit)
	} else if len(w.Tools) == 0 {
		return w, nil, w.noTools()
	}
	return w, tool, err
}

func findToolInFile(reference string) (*workspace, *spec.Tool, error) {
	w, err := open(reference)
	if err != nil {
		return nil, nil, err
	}
	if w.Code.Project.Module(w.part).Err != nil {
		return w, nil, w.unreadable()
	}
	tools := w.namedTools()
	switch len(tools) {
	case 0:
		return w, nil, w.noTools()
	case 1:
		return w, tools[0], nil
	}
	return w, nil, toolname.Ambiguous(reference, tools)
}

func (w *workspace) unreadable() error {
	return fault.New(fault.Exception, "%s\nThe file cannot be read, so its tools cannot run. See: toolkit lint %s",
		strings.Join(w.problems(), "\n"), shell.Quote(w.show(w.part)))
}

// adopt adds the tools that a file of cases or evals names as FILE.py[:SYMBOL]. One that is not there fails only where
// it is used.
func (w *workspace) adopt(references []string) {
	var seen, named []string
	for _, reference := range references {
		if !isPythonFile(reference) || slices.Contains(seen, reference) {
			continue
		}
		seen = append(seen, reference)
		if tool, _ := toolname.FindReference(w.Tools, reference); tool == nil {
			if tree, err := discover.Load(os.DirFS(w.root), append(named, reference)...); err == nil {
				w.Tree, named = tree, append(named, reference)
			}
		}
	}
}
