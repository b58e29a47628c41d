package scaffold

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"toolkit/discover"
	"toolkit/internal/fault"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/internal/textfile"
	"toolkit/internal/words"
	"toolkit/internal/yamledit"
	"toolkit/spec"
)

// takenStems are file names that pip or pytest would run, or that would hide an HTTP library.
var takenStems = []string{"setup", "conftest", "requests", "httpx", "aiohttp"}

// Add writes a tool in the toolkit at root and registers it. Each param is name:type[=default].
// What the author must fill in is marked so that lint reports it.
func Add(root, name string, params []string) (*Created, error) {
	tree, err := discover.Load(os.DirFS(root))
	if err != nil {
		return nil, err
	}
	function, err := functionName(name)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(tree.Tools, func(tool *spec.Tool) bool { return tool.Name == function }); i >= 0 {
		return nil, fault.New(fault.Usage, "the tool %s already exists, in %s\nChoose another name.", function, tree.Tools[i].File)
	}
	parsed, err := parseParams(params)
	if err != nil {
		return nil, err
	}
	framework := defaultFramework
	if tree.Manifest != nil {
		framework = cmp.Or(tree.Manifest.Framework, framework)
	}
	source, err := render(framework+"/tool.py.tmpl", map[string]any{"Name": function, "Params": parsed})
	if err != nil {
		return nil, err
	}

	file := function + ".py"
	if _, err := os.Stat(filepath.Join(root, function)); err == nil || python.IsStandardModule(function) || slices.Contains(takenStems, function) {
		file = function + "_tool.py"
	}
	path := filepath.Join(root, file)
	if err := create(path, source); errors.Is(err, fs.ErrExist) {
		return nil, fault.New(fault.Usage, "%s already exists\nChoose another name, or make its functions tools with: toolkit add %[1]s", file)
	} else if err != nil {
		return nil, err
	}
	created := &Created{Name: function, Files: []string{file}}
	if err := register(root, tree.Manifest, file, created); err != nil {
		_ = os.Remove(path)
		return nil, err
	}
	return created, nil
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
		return nil, fault.New(fault.Usage, "%s has no public function that is not a tool already\nSee: toolkit lint %s", reference, strings.Split(reference, ":")[0])
	}
	created := &Created{Name: strings.Join(added, ", ")}
	return created, register(root, before.Manifest, reference, created)
}

func functionName(name string) (string, error) {
	function := strings.Join(words.Split(name), "_")
	switch {
	case syntax.IsKeyword(function):
		return "", fault.New(fault.Usage, "%q is a Python keyword, so it cannot name a tool\nAdd a word, as in %[1]s_item.", function)
	case !syntax.IsIdentifier(function) || len(function) > 64 || strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII || r == '/' }):
		return "", fault.New(fault.Usage, "%q cannot name a tool: model providers take at most 64 ASCII letters, digits and _, starting with a letter\n"+
			"Choose a name such as search_news.", name)
	}
	return function, nil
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
		created.Notes = append(created.Notes, fmt.Sprintf("%s was not changed, as %v. List %s under tools: there yourself.", manifest.File, err, entry))
		return nil
	}
	created.Files = append(created.Files, manifest.File)
	return textfile.Replace(path, after)
}
