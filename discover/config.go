package discover

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/framework/source"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/spec"
)

// systemVariable matches the variables of the system, which are not a tool's config.
var systemVariable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(PATH|PATHEXT|HOME|HOMEDRIVE|HOMEPATH|USER|USERNAME|USERPROFILE|LOGNAME|HOSTNAME|` +
		`SHELL|COMSPEC|TERM|COLORTERM|NO_COLOR|COLUMNS|LINES|DISPLAY|EDITOR|PWD|TZ|LANG|LANGUAGE|TMP|TEMP|TMPDIR|CI|` +
		`SYSTEMROOT|WINDIR|APPDATA|LOCALAPPDATA|PROGRAMFILES|VIRTUAL_ENV|CONDA_PREFIX|LD_LIBRARY_PATH|` +
		`(HTTPS?|ALL|NO|FTP)_PROXY|SSL_CERT_(FILE|DIR)|(REQUESTS|CURL)_CA_BUNDLE|(LC|XDG)_\w+|PYTHON[A-Z]+)$`)
})

// configKeys holds the toolkit's keys, by name.
type configKeys map[string]*spec.ConfigKey

// attachConfig joins the keys in the manifest, those declared in the source and those that the tools read.
func attachConfig(toolkit *spec.Toolkit, code *source.Code) {
	keys := configKeys{}
	if toolkit.Manifest != nil {
		for _, key := range toolkit.Manifest.Config {
			keys[key.Name] = &key
		}
	}
	finder := newFinder(code)
	keys.declare(code.Tools)
	usedInCalls := map[string]bool{}
	for i, tool := range code.Tools {
		for _, read := range finder.InCall(tool.Entry, tool.Owner, tool.Uses...) {
			if read.Module.Path == tool.File || !code.IsHost(read.Module) {
				usedInCalls[read.Key] = true
				remarkOnEnvironment(&code.Tools[i], read)
				keys.attach(tool, read)
			}
		}
	}
	// A key read on import, or declared for a whole toolkit, belongs to every tool there unless only some use its value.
	imported := newImportReads(finder, code, usedInCalls)
	for _, tool := range code.Tools {
		for _, module := range modulesOf(code, tool) {
			imported.attach(keys, tool, module)
		}
		for _, name := range initReferences(tool.Init) {
			keys.attach(tool, callflow.Read{Key: name, Required: true})
		}
		for _, declared := range tool.Declares {
			if !declared.Shared || !usedInCalls[declared.Name] {
				tool.Config = append(tool.Config, declared.Name)
			}
		}
		slices.Sort(tool.Config)
		tool.Config = slices.Compact(tool.Config)
	}
	for _, tool := range code.Tools {
		for _, declared := range tool.Declares {
			keys[declared.Name].ReadAt = cmp.Or(keys[declared.Name].ReadAt, declared.ReadAt)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(keys)) {
		toolkit.Config = append(toolkit.Config, *keys[name])
	}
}

// newFinder makes a Finder that knows every framework's config lookup, and stays out of the frameworks' own source.
func newFinder(code *source.Code) *callflow.Finder {
	var calls []string
	for _, f := range catalog.All {
		calls = append(calls, f.ConfigCalls...)
	}
	hasTools := map[string]bool{}
	for _, tool := range code.Tools {
		hasTools[tool.File] = true
	}
	finder := callflow.NewFinder(calls...)
	finder.Graph = code.Flow()
	finder.Outside = func(module *python.Module) bool {
		return !hasTools[module.Path] && code.IsHost(module) && !code.IsBase(module)
	}
	return finder
}

// declare adds the keys that the source declares. The manifest's settings win, but either can make a key secret.
func (keys configKeys) declare(tools []framework.Tool) {
	optional, required := map[string]bool{}, map[string]bool{}
	for _, tool := range tools {
		for _, declared := range tool.Declares {
			key := keys[declared.Name]
			if key == nil {
				key = &spec.ConfigKey{
					Name: declared.Name, Declared: true, Required: declared.Required, Secret: spec.SecretName(declared.Name),
				}
				keys[key.Name] = key
			}
			key.Description = cmp.Or(key.Description, declared.Description)
			key.Secret = key.Secret || declared.Secret
			optional[key.Name] = optional[key.Name] || !declared.Required
			required[key.Name] = required[key.Name] || declared.Required
			if key.Mock == nil && key.Default == nil && key.Required {
				key.Mock = declared.Mock
			}
		}
	}
	// A key that some tools require and others do not is optional for the toolkit, and required by those tools.
	for _, tool := range tools {
		var own []any
		for _, declared := range tool.Declares {
			if optional[declared.Name] && required[declared.Name] {
				keys[declared.Name].Required = false
				if declared.Required {
					own = append(own, declared.Name)
				}
			}
		}
		if own != nil {
			tool.Recipe = tool.Recipe.With("required_config", own)
		}
	}
}

// remarkOnEnvironment warns of a declared key that is read from the environment. That works in a run, but not on a host
// that has its own lookup.
func remarkOnEnvironment(tool *framework.Tool, read callflow.Read) {
	f := catalog.Find(tool.Framework)
	if len(f.ConfigCalls) == 0 || read.ByCall || slices.Contains(tool.Config, read.Key) {
		return
	}
	if slices.ContainsFunc(tool.Declares, func(declared framework.Declaration) bool { return declared.Name == read.Key }) {
		tool.Remark(fmt.Sprintf("%s is read from the environment, where %s never puts it; use self.%s(%[1]q)", read.Key,
			f.Title, f.ConfigCalls[0]))
	}
}

// attach records that a tool reads a key.
func (keys configKeys) attach(tool framework.Tool, read callflow.Read) {
	if read.Key == "" {
		tool.MarkUnresolved("config")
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
		key.Fallback = true // until a read has none
		key.ReadAt = tool.Location
		if read.Module != nil {
			key.ReadAt = framework.Locate(read.Module, read.At)
		}
	}
	key.Fallback = key.Fallback && read.Fallback
	key.FallbackText = cmp.Or(key.FallbackText, read.FallbackText)
	key.Required = key.Required || read.Required && !key.Declared
	tool.Config = append(tool.Config, read.Key)
}

// lacksLocation reports whether attach would set the ReadAt of a read's key.
func (keys configKeys) lacksLocation(read callflow.Read) bool {
	if key := keys[read.Key]; key != nil {
		return key.ReadAt.File == ""
	}
	return read.Key != "" && !systemVariable().MatchString(read.Key)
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
