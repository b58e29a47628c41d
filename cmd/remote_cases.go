package cmd

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"toolkit/internal/app/testsuite"
	"toolkit/internal/app/workspace"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/words"
	"toolkit/internal/tool/toolname"
	"toolkit/spec"
)

// locateTests finds the folder with the tests/*.KIND.yaml that are to run against a server. The argument may name that
// folder, its tests folder or one such file. It is returned as "" if it named a folder, and otherwise unchanged.
func (r *remoteOptions) locateTests(argument, kind string) (w *workspace.Workspace, rest string, err error) {
	if w, err = workspace.Locate("."); err != nil {
		return nil, "", err
	}
	path := absolute(argument)
	info, _ := os.Stat(argument)
	hasFiles := func(folder string) bool {
		entries, _ := os.ReadDir(folder)
		return filepath.Base(folder) == "tests" &&
			slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return isTestsFile(entry.Name(), kind) })
	}
	rest = argument
	switch {
	case info == nil:
	case hasFiles(filepath.Join(path, "tests")):
		w.Root, rest = path, ""
	case hasFiles(path):
		w.Root, rest = filepath.Dir(path), ""
	case isTestsFile(path, kind) && hasFiles(filepath.Dir(path)):
		w.Root = filepath.Dir(filepath.Dir(path))
	case strings.HasSuffix(path, ".yaml") || strings.HasSuffix(path, ".yml"):
		return nil, "", fault.New(fault.Usage, "%s are read only from tests/NAME.%[1]s.yaml\nRename or move %s.",
			kind, argument)
	case !info.IsDir() && filepath.Ext(path) != "":
		return nil, "", serverOrPathError()
	}
	r.root = w.Root
	return w, rest, nil
}

func isTestsFile(name, kind string) bool {
	return regexp.MustCompile(`\.` + kind + `\.ya?ml$`).MatchString(name)
}

// forServer gives each case's or eval's tool the name that it has on the server, and drops those whose tool the filter
// left out. Their names might otherwise be taken as short for another tool's.
func forServer[T any](a *app, w *workspace.Workspace, items []T, noun string, toolsOf func(*T) []*string) (kept []T) {
	for _, item := range items {
		isKept := true
		for _, reference := range toolsOf(&item) {
			if _, symbol, byFile := strings.Cut(*reference, ".py:"); byFile {
				function := symbol[strings.LastIndexByte(symbol, '.')+1:]
				if slices.ContainsFunc(a.remote.all, func(tool *spec.Tool) bool { return tool.Name == function }) {
					*reference = function
				}
			}
			tool, _ := toolname.FindReference(a.remote.all, *reference)
			isKept = isKept && (tool == nil || slices.Contains(w.Tools, tool))
		}
		if isKept {
			kept = append(kept, item)
		}
	}
	if dropped := len(items) - len(kept); dropped > 0 {
		a.note("--include and --exclude leave out %s", words.Count(dropped, noun))
	}
	return kept
}

// openRemoteWithCases also returns what is left of the pattern. A mistake in a cases file starts no server.
func (a *app) openRemoteWithCases(
	flags *pflag.FlagSet, pattern string,
) (*workspace.Workspace, []spec.Case, string, error) {
	w, pattern, err := a.remote.locateTests(pattern, "cases")
	if err != nil {
		return nil, nil, "", err
	}
	cases, err := spec.ReadCases(os.DirFS(w.Root))
	if err != nil {
		return nil, nil, "", w.RelativeError(err)
	}
	if w, err = a.openRemote(flags); err != nil {
		return nil, nil, "", err
	}
	a.note("the calls are real: mocks, config and drills do not apply to a server")
	return w, forServer(a, w, cases, "case", testsuite.ToolsOf), pattern, nil
}
