package cmd

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"toolkit/discover"
	"toolkit/internal/app/workspace"
	"toolkit/internal/base/buildinfo"
	"toolkit/internal/base/fault"
	"toolkit/internal/data/baseline"
	"toolkit/internal/framework/toollist"
	"toolkit/internal/python"
	"toolkit/spec"
)

// openForLint is openAll that also takes JSON lists of tools, or a server. With no path it opens the toolkit that we
// are in.
func (a *app) openForLint(flags *pflag.FlagSet, paths []string) ([]*workspace.Workspace, error) {
	if remote, err := isRemote(flags); err != nil {
		return nil, err
	} else if remote {
		w, err := a.openRemote(flags, paths...)
		return []*workspace.Workspace{w}, err
	} else if len(paths) == 0 {
		w, err := workspace.Locate(".")
		if err != nil {
			return nil, err
		}
		paths = []string{w.Root}
	}
	var lists []*workspace.Workspace
	var others []string
	for _, path := range paths {
		if !isToolList(path) {
			others = append(others, path)
			continue
		}
		switch w, err := openToolList(path); {
		case err != nil:
			return nil, err
		case len(w.Tools) > 0:
			lists = append(lists, w)
		case w.Manifest != nil:
			a.note("%s holds no tool definitions, so the toolkit that it is in is checked", w.Show(w.Part))
			others = append(others, path)
		default:
			return nil, fault.New(fault.Usage, "%s holds no tool definitions\n"+
				`Give a list of them, or an object with the list under "tools", as MCP, OpenAI and Anthropic write it.`,
				w.Show(w.Part))
		}
	}
	parts, err := workspace.OpenAll(others)
	for _, w := range parts {
		// The toolkit's other files, such as its mocks, stand for the whole of it.
		if w.Manifest != nil && !slices.ContainsFunc(w.Code.Modules,
			func(m *python.Module) bool { return w.Covers(m.Path) }) {
			w.Part = "."
		}
	}
	return append(parts, lists...), err
}

func isToolList(path string) bool {
	return slices.Contains([]string{".json", ".jsonl"}, strings.ToLower(filepath.Ext(path))) &&
		filepath.Base(path) != baseline.File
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
