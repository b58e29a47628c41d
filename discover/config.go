package discover

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"toolkit/internal/data/dotenv"
	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/framework/source"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/spec"
)

// configKeys gathers the toolkit's keys.
type configKeys struct {
	finder   *callflow.Finder
	byName   map[string]*spec.ConfigKey
	evidence map[string]evidence
	// required holds the keys that a tool has a required read of.
	required map[toolsKey]bool
}

type toolsKey struct {
	tool *spec.Tool
	key  string
}

// attachConfig joins the keys in the manifest, those declared in the source and those that the tools read.
func attachConfig(toolkit *spec.Toolkit, code *source.Code) {
	keys := &configKeys{newFinder(code), map[string]*spec.ConfigKey{}, map[string]evidence{}, map[toolsKey]bool{}}
	if toolkit.Manifest != nil {
		for _, key := range toolkit.Manifest.Config {
			keys.byName[key.Name] = &key
		}
	}
	keys.declare(code.Tools)
	usedInCalls, usesLibrary := map[string]bool{}, map[*spec.Tool]bool{}
	starts := make([]callflow.Start, len(code.Tools))
	for i, tool := range code.Tools {
		starts[i] = callflow.Start{Function: tool.Entry, Owner: tool.Owner, Others: tool.Uses}
	}
	attached := map[callflow.Read]bool{}
	for i, found := range keys.finder.InCalls(starts) {
		tool := code.Tools[i]
		counts := func(read callflow.Read) bool { return read.Module.Path == tool.File || !code.IsHost(read.Module) }
		needsOrder := func(read callflow.Read) bool {
			return counts(read) && (!attached[read] || keys.dependsOnOrder(tool, read))
		}
		for _, read := range found.Reads(needsOrder) {
			if counts(read) {
				attached[read] = true
				read = keys.prepare(read)
				usedInCalls[read.Key] = true
				remarkOnEnvironment(&code.Tools[i], read)
				keys.attach(tool, read)
			}
		}
		usesLibrary[tool.Tool] = tool.Entry == nil || found.UsesLibrary
	}
	// A key read on import, or declared for a whole toolkit, belongs to every tool there unless only some use its value.
	imported := newImportReads(keys, code, usedInCalls)
	for _, tool := range code.Tools {
		for _, module := range modulesOf(code, tool) {
			imported.attach(keys, tool, module)
		}
		for _, name := range initReferences([]any{tool.Init, injected(toolkit, tool.Tool), tool.Recipe.Get("entry")}) {
			keys.attach(tool, keys.prepare(callflow.Read{Key: name, Required: true}))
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
			key := keys.byName[declared.Name]
			key.ReadAt = cmp.Or(key.ReadAt, declared.ReadAt)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(keys.byName)) {
		keys.settlePlaceholder(keys.byName[name])
		toolkit.Config = append(toolkit.Config, *keys.byName[name])
	}
	var unread []string
	for _, key := range toolkit.Config {
		if key.Required && key.Declared && key.ReadAt.File == "" {
			unread = append(unread, key.Name)
		}
	}
	for _, tool := range code.Tools {
		keys.spare(tool, unread, usesLibrary[tool.Tool])
	}
}

// dependsOnOrder is for a read that an earlier tool had too, and which has given its key a place and a fallback
// already. It reports whether the read may still be renamed or remarked on, which goes by the reads before it.
func (keys *configKeys) dependsOnOrder(tool framework.Tool, read callflow.Read) bool {
	return read.Variable != nil && keys.byName[read.Key] == nil ||
		len(tool.Declares) > 0 && len(catalog.Find(tool.Framework).ConfigCalls) > 0
}

// spare notes the required keys that a tool can do without: those that only other tools read in a way that fails, and,
// if it calls no library, the declared ones that no code reads.
func (keys *configKeys) spare(tool framework.Tool, unread []string, usesLibrary bool) {
	var names []string
	if !usesLibrary && !slices.Contains(tool.Unresolved, "config") {
		names = slices.Clone(unread)
	}
	for _, name := range tool.Config {
		if key := keys.byName[name]; key.Required && !key.Declared && !keys.required[toolsKey{tool.Tool, name}] {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	var spared []any
	for _, name := range names {
		spared = append(spared, name)
	}
	if spared != nil {
		tool.Recipe = tool.Recipe.With("optional_config", spared)
	}
}

// inertPackages read no config of a toolkit's for themselves.
var inertPackages = []string{
	"requests", "httpx", "aiohttp", "pydantic", "yaml", "bs4", "mcp", "fastmcp", "langchain_core",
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
	finder.Graph, finder.Modules = code.Flow(), code.Modules
	finder.IsInert = func(name string) bool { return slices.Contains(inertPackages, name) }
	for _, tool := range code.Tools {
		if tool.Entry != nil {
			finder.MarkTool(tool.Entry)
		}
	}
	finder.Outside = func(module *python.Module) bool {
		return !hasTools[module.Path] && code.IsHost(module) && !code.IsBase(module)
	}
	return finder
}

// declare adds the keys that the source declares. The manifest's settings win, but either can make a key secret.
func (keys *configKeys) declare(tools []framework.Tool) {
	optional, required := map[string]bool{}, map[string]bool{}
	for _, tool := range tools {
		for _, declared := range tool.Declares {
			key := keys.byName[declared.Name]
			if key == nil {
				key = &spec.ConfigKey{
					Name: declared.Name, Declared: true, Required: declared.Required, Secret: spec.SecretName(declared.Name),
				}
				keys.byName[key.Name] = key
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
				keys.byName[declared.Name].Required = false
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

// prepare names a read's key as its author has declared it, and takes note of what the read shows.
func (keys *configKeys) prepare(read callflow.Read) callflow.Read {
	if read.Variable != nil && keys.byName[read.Key] == nil {
		for _, name := range slices.Sorted(maps.Keys(keys.byName)) {
			if keys.byName[name].Declared && withVariable(spec.ConfigKey{Name: read.Key}, read).IsNamed(name) {
				read.Key = name
				break
			}
		}
	}
	// A secret that a library's field can do without is as good as one with a fallback.
	if key := keys.byName[read.Key]; read.Variable != nil && (key == nil || !key.Declared) {
		read.Fallback = read.Fallback || !isNeeded(keys.finder.UseOf(read))
	}
	keys.weigh(read)
	return read
}

// withVariable adds what a library's read says of a key.
func withVariable(key spec.ConfigKey, read callflow.Read) spec.ConfigKey {
	if v := read.Variable; v != nil {
		key.Aliases, key.AnyCase = cmp.Or(key.Aliases, strings.Join(v.Aliases, " ")), key.AnyCase || v.AnyCase
		key.Secret, key.Description = key.Secret || v.Secret, cmp.Or(key.Description, v.Description)
	}
	return key
}

// attach records that a tool reads a key.
func (keys *configKeys) attach(tool framework.Tool, read callflow.Read) {
	if read.Key == "" {
		tool.MarkUnresolved("config")
		return
	}
	key := keys.byName[read.Key]
	if key == nil {
		// A settings class may have a field called username or user.
		isOwnField := read.Variable != nil && read.Required && !strings.EqualFold(read.Key, "PATH")
		if dotenv.IsSystemVariable(read.Key) && !isOwnField {
			return
		}
		key = &spec.ConfigKey{Name: read.Key, Secret: spec.SecretName(read.Key)}
		keys.byName[read.Key] = key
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
	*key = withVariable(*key, read)
	if read.Required && !isPassed(tool, read) {
		key.Required = key.Required || !key.Declared
		keys.required[toolsKey{tool.Tool, key.Name}] = true
	}
	tool.Config = append(tool.Config, read.Key)
}

// isPassed reports whether the tool's constructor is given what a library would otherwise read from the environment.
func isPassed(tool framework.Tool, read callflow.Read) bool {
	return read.Variable != nil && read.Variable.Argument != "" &&
		(tool.Init.Get(read.Variable.Argument) != nil || tool.Recipe.Get("instantiation") != nil)
}

// lacksLocation reports whether attach would set the ReadAt of a read's key.
func (keys *configKeys) lacksLocation(read callflow.Read) bool {
	if key := keys.byName[read.Key]; key != nil {
		return key.ReadAt.File == ""
	}
	return read.Key != "" && !dotenv.IsSystemVariable(read.Key)
}

// injected lists the values of the manifest's inject that a tool is given.
func injected(toolkit *spec.Toolkit, tool *spec.Tool) (values []any) {
	for _, key := range catalog.Of(tool).Inject {
		if own := tool.Inject.Get(key); own != nil {
			values = append(values, own)
		} else if toolkit.Manifest != nil {
			values = append(values, toolkit.Manifest.Inject.Get(key))
		}
	}
	return values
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
