package mcp

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"toolkit/internal/base/bounded"
	"toolkit/internal/base/textfile"
	"toolkit/internal/framework"
	"toolkit/internal/python"
)

// declaredEntries lists the entry points that the project files of one folder name. A file that cannot be read names
// none, and is reported by whatever builds the environment.
func declaredEntries(source *framework.Source, folder string) (entries []*entryPoint) {
	read := func(name string) string {
		text, _ := textfile.Read(source.Files, path.Join(folder, name))
		return text
	}
	if entry := fastMCPEntry(source, folder, read("fastmcp.json")); entry != nil {
		entries = append(entries, entry)
	}
	scripts := projectScripts(read("pyproject.toml"))
	for _, match := range consoleScript().FindAllStringSubmatch(read("setup.cfg")+"\n"+read("setup.py"), -1) {
		scripts[match[1]] = match[2]
	}
	for _, name := range slices.Sorted(maps.Keys(scripts)) {
		reference, _, _ := strings.Cut(scripts[name], "[") // Extras may follow.
		dotted, function, _ := strings.Cut(strings.ReplaceAll(reference, " ", ""), ":")
		if module, root := moduleNamed(source, folder, dotted); module != nil && function != "" {
			entries = append(entries, &entryPoint{kind: script, title: name, module: module, root: root, function: function})
		}
	}
	return entries
}

// consoleScript matches "name = module:function", which setuptools has as a line of setup.cfg or a string of setup.py.
var consoleScript = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([\w.-]+) *= *([\w.]+ *: *[\w.]+)`)
})

// projectScripts gives the standard table of scripts and Poetry's, by name.
func projectScripts(text string) map[string]string {
	type table struct{ Scripts map[string]any }
	var file struct {
		Project table
		Tool    struct{ Poetry table }
	}
	scripts := map[string]string{}
	if bounded.UnmarshalTOML(text, &file) != nil {
		return scripts
	}
	for _, declared := range []table{file.Tool.Poetry, file.Project} {
		for name, value := range declared.Scripts {
			detailed, _ := value.(map[string]any)
			for _, form := range []any{value, detailed["reference"], detailed["callable"]} {
				if reference, isText := form.(string); isText {
					scripts[name] = reference
				}
			}
		}
	}
	return scripts
}

// moduleNamed finds the file that a project installs under a dotted name, and the folder from which it has that name.
func moduleNamed(source *framework.Source, folder, dotted string) (module *python.Module, root string) {
	stem := strings.ReplaceAll(dotted, ".", "/")
	for _, file := range []string{stem + "/__init__.py", stem + ".py"} {
		for _, root := range []string{folder, path.Join(folder, "src")} {
			if module := source.Project.Module(path.Join(root, file)); module != nil {
				return module, root
			}
		}
		// The build may take its packages from any other folder.
		for _, module := range source.Modules {
			root, found := strings.CutSuffix(module.Path, "/"+file)
			if found && (folder == "." || strings.HasPrefix(root, folder+"/")) {
				return module, root
			}
		}
	}
	return nil, ""
}

// fastMCPEntry reads what "fastmcp run" would serve: a server or its factory, without the file's __main__ guard.
func fastMCPEntry(source *framework.Source, folder, text string) *entryPoint {
	var file struct {
		Source     struct{ Path, Entrypoint string }
		Deployment struct{ Args []string }
	}
	if bounded.UnmarshalJSON(text, &file) != nil {
		return nil
	}
	name, variable, _ := strings.Cut(file.Source.Path, ":")
	module := source.Project.Module(path.Join(folder, name))
	if module == nil {
		return nil
	}
	for _, function := range []string{file.Source.Entrypoint, variable, "mcp", "server", "app"} {
		if _, bound := module.Scope().Lookup(function); bound && function != "" {
			return &entryPoint{
				kind: fastMCPJSON, title: path.Join(folder, "fastmcp.json"), module: module, function: function,
				args: file.Deployment.Args,
			}
		}
	}
	return nil
}
