package cmd

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"toolkit/discover"
	"toolkit/internal/app/release"
	"toolkit/internal/app/workspace"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/textfile"
	"toolkit/internal/data/jsondata"
	"toolkit/internal/framework/toollist"
)

// isSavedList goes by the name alone, since a file may be named like a branch. A shell's <(command) is under /dev.
func isSavedList(argument string) bool {
	extension := strings.ToLower(filepath.Ext(argument))
	return extension == ".json" || extension == ".jsonl" || argument == "-" ||
		filepath.IsAbs(argument) || strings.HasPrefix(argument, "./") || strings.HasPrefix(argument, "../")
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// diffLists compares a saved list with another, with a server, or with the working tree.
func (a *app) diffLists(flags *pflag.FlagSet, paths []string) (*release.Difference, error) {
	switch {
	case flags.Changed("mcp") && len(paths) != 1:
		return nil, fault.New(fault.Usage, "--mcp compares a server with one saved list of its tools\n"+
			"Save it with: toolkit list --mcp SERVER --format json > tools.json\nThen: toolkit diff tools.json --mcp SERVER")
	case a.load.wanted && len(paths) == 2:
		return nil, fault.New(fault.Usage, "--load is for a toolkit's source, and does not go with two saved lists")
	}
	before, err := a.readSavedList(paths[0])
	if err != nil {
		return nil, err
	}
	var after *discover.Tree
	if len(paths) == 2 {
		after, err = a.readSavedList(paths[1])
	} else {
		after, err = a.listNow(flags)
	}
	if err == nil {
		before.Tools, err = a.remote.filter.Apply(before.Tools)
	}
	if err != nil {
		return nil, err
	}
	for _, list := range []*discover.Tree{before, after} {
		// A gate that passed would have seen only some of the tools.
		if saved := list.Code.Saved; saved.IsPage && flags.Changed("fail-on") {
			return nil, fault.New(fault.Usage, "%s is partial: it ends with a nextCursor, and --fail-on needs all the tools\n"+
				"Add the other pages to the file, or save them all with: toolkit list --mcp SERVER --format json", saved.Name)
		}
	}
	root := "."
	if w, err := workspace.Locate("."); err == nil {
		root = w.Root
	}
	difference := release.DiffLists(root, before, after)
	if len(paths) == 1 && !flags.Changed("mcp") {
		difference.To = "" // As for a revision, that stands for the working tree.
	}
	return difference, nil
}

func (a *app) readSavedList(path string) (*discover.Tree, error) {
	var text string
	var err error
	if path == "-" {
		path = "standard input"
		text, err = textfile.ReadFrom(a.stdin, path)
	} else {
		text, err = textfile.ReadPath(path, path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New(fault.Usage, "there is no file %s\nGive two saved lists or two revisions. "+
			"For a list that is in Git: git show main:tools.json | toolkit diff - tools.json", path)
	}
	if err != nil {
		return nil, fault.New(fault.Usage, "%v", err)
	}
	return parseSavedList(path, text)
}

func parseSavedList(name, text string) (*discover.Tree, error) {
	toolkit, code, err := toollist.ParseSaved(name, text)
	return &discover.Tree{Toolkit: toolkit, Code: code}, err
}

// listNow gives what "toolkit list --format json" would save, so that both sides are read alike.
func (a *app) listNow(flags *pflag.FlagSet) (*discover.Tree, error) {
	var w *workspace.Workspace
	var err error
	name := "the working tree"
	if flags.Changed("mcp") {
		name = "the server"
		w, err = a.openRemote(flags)
	} else {
		w, err = workspace.OpenCurrent()
		_, err = a.treeForDiff(w, err)
	}
	if err != nil {
		return nil, err
	}
	tools := w.CoveredTools()
	if len(tools) == 0 {
		return nil, w.NoToolsError()
	}
	return parseSavedList(name, string(jsondata.Encode(listDocument(w, tools))))
}
