package apitools

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"toolkit/discover"
	"toolkit/internal/base/textfile"
	"toolkit/internal/python"
	"toolkit/internal/python/pydeps"
	"toolkit/spec"
)

const clientFile = "client.py"

// urlKey finds the prefix of a client's config keys in its source.
var urlKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`["'](\w+)_API_URL["']`) })

// target is the Python package that holds an API's tools.
type target struct {
	folder string
	// prefix starts its config keys.
	prefix string
	// client is nil for a package that is still to be written.
	client *python.Module
	calls  []*requestCall
}

// targets lists the packages of tools that a toolkit has.
func targets(tree *discover.Tree) (found []*target) {
	calls := requestCalls(tree)
	folders := slices.Sorted(maps.Keys(calls))
	// A package whose tools have all been deleted has no calls.
	for _, pattern := range []string{"*_api/", "*/*_api/", "*/*/*_api/"} {
		clients, _ := fs.Glob(tree.Code.Files, pattern+clientFile)
		for _, client := range clients {
			folders = appendNew(folders, path.Dir(client))
		}
	}
	for _, folder := range folders {
		if module := tree.Code.Project.Module(path.Join(folder, clientFile)); isClient(module) {
			found = append(found, &target{folder, urlKey().FindStringSubmatch(module.File.Text)[1], module, calls[folder]})
		}
	}
	return found
}

// isFor reports whether a package was written for this API. That takes two signs of three, since tools that joined
// another API's package would send their requests there.
func (api *API) isFor(tree *discover.Tree, t *target) bool {
	opening, _ := textfile.Read(tree.Code.Files, path.Join(t.folder, "__init__.py"))
	hasTitle := strings.Contains(opening, strings.TrimSpace(api.packageDocstring()))
	hasServer := api.client.defaultURL() != "" && t.constant("DEFAULT_URL") == api.client.defaultURL()
	hasRoutes := len(t.calls) == 0 || api.overlap(t.calls) >= 0.5
	return hasRoutes && (hasTitle || hasServer) || hasTitle && hasServer
}

func (api *API) packageDocstring() string { return docstringOf("", api.about()) }

// targetIn finds the API's package, or else names a new one: after the toolkit, or if that is taken, after the API.
func (api *API) targetIn(tree *discover.Tree, toolkitName string) *target {
	for _, t := range targets(tree) {
		if api.isFor(tree, t) {
			return t
		}
	}
	parent := "."
	if folders := pydeps.CodeFolders(tree.Code.Files); len(folders) > 0 && pydeps.HasBuildSystem(tree.Code.Files) {
		parent = folders[0]
	}
	title := strings.TrimSuffix(strings.TrimSuffix(snakeCase(api.Document.Title), "_api"), "_rest")
	names := namer{}
	for {
		name := names.take(stem(toolkitName), cmp.Or(stem(title), stem(toolkitName), "my"))
		t := &target{folder: path.Join(parent, strings.TrimSuffix(name, "_api")+"_api"), prefix: strings.ToUpper(name)}
		isKeyTaken := slices.ContainsFunc(tree.Config, func(key spec.ConfigKey) bool {
			return key.Name == t.prefix+"_API_URL" || slices.ContainsFunc(newClient(t.prefix, "", api.Document).config(),
				func(own spec.ConfigKey) bool { return own.Name == key.Name })
		})
		if !isKeyTaken && !textfile.Exists(tree.Code.Files, t.folder) && !textfile.Exists(tree.Code.Files, t.folder+".py") {
			return t
		}
	}
}

// stem makes a text the start of a module's or a variable's name. It is "" if nothing of it is left.
func stem(text string) string {
	const longest = 40
	name := snakeCase(text)
	name = strings.TrimRight(name[:min(len(name), longest)], "_")
	if name != "" && !newNamer().isFree(name) {
		return "my_" + name
	}
	return name
}
