package discover

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"toolkit/internal/envreads"
	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/source"
	"toolkit/spec"
)

var systemVariable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(PATH|PATHEXT|HOME|HOMEDRIVE|HOMEPATH|USER|USERNAME|USERPROFILE|LOGNAME|HOSTNAME|` +
		`SHELL|COMSPEC|TERM|COLORTERM|NO_COLOR|COLUMNS|LINES|DISPLAY|EDITOR|PWD|TZ|LANG|LANGUAGE|TMP|TEMP|TMPDIR|CI|` +
		`SYSTEMROOT|WINDIR|APPDATA|LOCALAPPDATA|PROGRAMFILES|VIRTUAL_ENV|CONDA_PREFIX|LD_LIBRARY_PATH|` +
		`(HTTPS?|ALL|NO|FTP)_PROXY|SSL_CERT_(FILE|DIR)|(REQUESTS|CURL)_CA_BUNDLE|(LC|XDG)_\w+|PYTHON[A-Z]+)$`)
})

// attachConfig joins the declared keys with those that the tools read.
func attachConfig(toolkit *spec.Toolkit, code *source.Code) {
	keys := map[string]*spec.ConfigKey{}
	if toolkit.Manifest != nil {
		for _, key := range toolkit.Manifest.Config {
			keys[key.Name] = &key
		}
	}
	attach := func(tool framework.Tool, read envreads.Read) {
		if read.Key == "" {
			if !slices.Contains(tool.Unresolved, "config") {
				tool.Unresolved = append(tool.Unresolved, "config")
			}
			return
		}
		key := keys[read.Key]
		if key == nil {
			if systemVariable().MatchString(read.Key) {
				return
			}
			key = &spec.ConfigKey{Name: read.Key, Secret: spec.SecretName(read.Key)}
			keys[read.Key] = key
		}
		if key.ReadAt.File == "" {
			key.ReadAt, key.Fallback = framework.Locate(read.Module, read.At), true
		}
		key.Fallback = key.Fallback && read.Fallback
		key.Required = key.Required || read.Required && !key.Declared
		if !slices.Contains(tool.Config, read.Key) {
			tool.Config = append(tool.Config, read.Key)
		}
	}

	finder := envreads.NewFinder()
	used := map[string]bool{}
	for _, tool := range code.Tools {
		for _, read := range finder.InCall(tool.Entry, tool.Owner) {
			used[read.Key] = true
			attach(tool, read)
		}
	}
	// A key read on import belongs to every tool that the import serves, unless only some use its value.
	onImport := map[string][]envreads.Read{}
	for _, tool := range code.Tools {
		if _, done := onImport[tool.File]; !done {
			onImport[tool.File] = importReads(finder, code.Project.Module(tool.File))
		}
		for _, read := range onImport[tool.File] {
			if read.Required || !used[read.Key] {
				attach(tool, read)
			}
		}
		for _, name := range initReferences(tool.Init) {
			attach(tool, envreads.Read{Key: name, Required: true, Module: tool.Entry.Scope.Module, At: tool.Entry.Def.Name.Span})
		}
		slices.Sort(tool.Config)
	}
	for _, name := range slices.Sorted(maps.Keys(keys)) {
		toolkit.Config = append(toolkit.Config, *keys[name])
	}
}

func importReads(finder *envreads.Finder, module *python.Module) (reads []envreads.Read) {
	for _, loaded := range loadedBy(module) {
		reads = append(reads, finder.OnImport(loaded)...)
	}
	return reads
}

// initReferences lists each ${KEY} in constructor arguments.
func initReferences(value any) (names []string) {
	switch v := value.(type) {
	case string:
		for _, part := range strings.Split(v, "${")[1:] {
			if name, _, closed := strings.Cut(part, "}"); closed {
				names = append(names, name)
			}
		}
	case []any:
		for _, item := range v {
			names = append(names, initReferences(item)...)
		}
	case spec.Object:
		for _, member := range v {
			names = append(names, initReferences(member.Value)...)
		}
	}
	return names
}
