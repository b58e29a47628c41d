package pyenv

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/uv"
)

// poetrySettings is [tool.poetry]. uv does not read it, so this file puts it, and poetry.lock, in uv's terms.
type poetrySettings struct {
	Name, Version string
	PackageMode   *bool `toml:"package-mode"`
	Dependencies  map[string]any
	Extras        map[string][]string
	Group         map[string]struct{ Dependencies map[string]any }
	Source        []struct {
		Name, URL, Priority string
		Secondary           bool
	}
}

type poetryPackage struct {
	Name, Version string
	Python        string `toml:"python-versions"`
	// Markers is one marker, or one for each group.
	Markers      any
	Dependencies map[string]any
	Files        []struct{ Hash string }
	Source       source
}

func (s poetrySettings) allDependencies() map[string]any {
	all := map[string]any{}
	for _, group := range s.Group {
		maps.Copy(all, group.Dependencies)
	}
	maps.Copy(all, s.Dependencies)
	return all
}

// requirements gives the dependencies that are not optional.
func (s poetrySettings) requirements() (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(s.Dependencies)) {
		entries := tables(s.Dependencies[name])
		if name != "python" && (len(entries) == 0 || entries[0]["optional"] != true) {
			lines = append(lines, poetryRequirements(name, s.Dependencies[name])...)
		}
	}
	return lines
}

func (s poetrySettings) options() (options []option) {
	for _, extra := range slices.Sorted(maps.Keys(s.Extras)) {
		found := option{flag: "--extra", name: extra}
		for _, name := range s.Extras[extra] {
			found.requirements = append(found.requirements, poetryRequirements(name, s.Dependencies[name])...)
		}
		options = append(options, found)
	}
	return options
}

// poetryRequirements writes a dependency in the standard syntax, without its source.
func poetryRequirements(name string, value any) (lines []string) {
	entries := tables(value)
	if len(entries) == 0 {
		entries = []source{{"version": value}}
	}
	for _, entry := range entries {
		line := name
		if extras := stringsIn(entry["extras"], false); len(extras) > 0 {
			line += "[" + strings.Join(extras, ",") + "]"
		}
		lines = append(lines, withMarker(line+pydeps.PoetrySpecifier(entry.text("version")), entry.marker()))
	}
	return lines
}

// marker says where a Poetry dependency applies.
func (s source) marker() string {
	markers := []string{s.text("markers"), pydeps.PythonMarker(s.text("python"))}
	if platform := s.text("platform"); platform != "" {
		markers = append(markers, fmt.Sprintf("sys_platform == '%s'", platform))
	}
	if markers = slices.DeleteFunc(markers, func(marker string) bool { return marker == "" }); len(markers) == 0 {
		return ""
	}
	return "(" + strings.Join(markers, ") and (") + ")"
}

func withMarker(line, marker string) string {
	if marker == "" {
		return line
	}
	return line + " ; " + marker
}

// indexes keeps Poetry's order: a primary source replaces PyPI, and a supplemental one comes after it.
func (s poetrySettings) indexes() []uv.Index {
	var primary, supplemental, explicit []uv.Index
	for _, entry := range s.Source {
		index := uv.Index{Name: entry.Name, URL: cmp.Or(entry.URL, uv.ReadUserIndexes().IndexURL, uv.PyPI)}
		switch {
		case entry.Priority == "explicit":
			index.Explicit = true
			explicit = append(explicit, index)
		case entry.Priority == "supplemental" || entry.Priority == "secondary" || entry.Secondary:
			supplemental = append(supplemental, index)
		default:
			primary = append(primary, index)
		}
	}
	if len(primary) == 0 && len(supplemental) > 0 {
		primary = []uv.Index{{URL: cmp.Or(uv.ReadUserIndexes().IndexURL, uv.PyPI)}}
	}
	ordered := append(primary, supplemental...)
	if len(ordered) > 0 {
		ordered[len(ordered)-1].Default = true // uv looks there last.
	}
	return append(ordered, explicit...)
}

// poetryCredentials passes POETRY_HTTP_BASIC_NAME_USERNAME and _PASSWORD on to uv.
func poetryCredentials() (env []string) {
	for _, entry := range os.Environ() {
		if rest, found := strings.CutPrefix(entry, "POETRY_HTTP_BASIC_"); found {
			env = append(env, "UV_INDEX_"+rest)
		}
	}
	return env
}

func readPoetryLock(name, text string) (packages []lockedPackage, err error) {
	var file struct {
		Package  []*poetryPackage
		Metadata source
	}
	if err := decodeTOML(name, text, &file); err != nil {
		return nil, err
	}
	format := cmp.Or(file.Metadata.text("lock-version"), "1.0")
	if file.Metadata == nil {
		return nil, fmt.Errorf("%s has no [metadata] table, so it is not whole", name)
	} else if !strings.HasPrefix(format, "1.") && !strings.HasPrefix(format, "2.") {
		return nil, fmt.Errorf("%s has the format %s, and this version of toolkit reads 1 and 2", name, format)
	}
	kinds := map[string]string{
		"": "index", "legacy": "index", "directory": "path", "file": "path", "git": "git", "url": "url",
	}
	for _, entry := range file.Package {
		kind, isKnown := kinds[entry.Source.text("type")]
		if !isKnown {
			return nil, fmt.Errorf("%s has %s from a source of the unknown type %q",
				name, entry.Name, entry.Source.text("type"))
		}
		packages = append(packages, lockedPackage{
			name: pydeps.Name(entry.Name), version: entry.Version, kind: kind, location: entry.Source.text("url"),
			poetry: entry,
		})
	}
	return packages, nil
}

// poetryProject is a project that uv can install, with the same meaning as one of Poetry's.
type poetryProject struct {
	dependencies, constraints []string
	sources                   map[string][]source
	indexes                   []uv.Index
}

// translatePoetry is for a project with no lock.
func (b *build) translatePoetry() poetryProject {
	t := poetryProject{dependencies: b.listed(), sources: map[string][]source{}, indexes: b.Tool.Poetry.indexes()}
	for name, entries := range b.sources() {
		for _, entry := range entries {
			t.sources[name] = append(t.sources[name], b.mirror.uvSource(b.folder, entry, len(entries) > 1))
		}
	}
	return t
}

func (m *mirror) uvSource(folder string, entry source, needsMarker bool) source {
	translated := source{}
	for _, key := range []string{"git", "url", "rev", "tag", "branch", "subdirectory", "index", "marker"} {
		if entry[key] != nil {
			translated[key] = entry[key]
		}
	}
	switch entry.kind() {
	case "path":
		translated["path"] = m.at(resolve(folder, entry.text("path")+entry.text("file")))
	case "index":
		translated["index"] = entry.text("index") + entry.text("source")
	case "git":
		// uv takes only a URL, and Poetry also git@host:path.
		if address := entry.text("git"); !strings.Contains(address, "://") {
			translated["git"] = "ssh://" + strings.Replace(address, ":", "/", 1)
		}
	}
	if marker := entry.marker(); needsMarker && marker != "" {
		translated["marker"] = marker
	}
	return translated
}

// translatePoetryLock holds each package to its locked version, hashes and source. uv then works out which of them
// this machine needs.
func (b *build) translatePoetryLock(python string) poetryProject {
	t := poetryProject{sources: map[string][]source{}}
	reached := map[string]bool{}
	var reach func(name string)
	reach = func(name string) {
		if reached[name] {
			return
		}
		reached[name] = true
		for _, locked := range lockedAs(b.locked, name) {
			for dependency := range locked.poetry.Dependencies {
				reach(pydeps.Name(dependency))
			}
		}
	}
	for _, line := range b.listed() {
		if len(lockedAs(b.locked, nameOf(line))) > 0 || strings.Contains(line, ";") {
			t.dependencies = append(t.dependencies, withoutVersion(line))
			reach(nameOf(line))
		}
	}
	for _, line := range b.added {
		if len(lockedAs(b.locked, nameOf(line))) > 0 {
			t.dependencies = append(t.dependencies, nameOf(line))
			reach(nameOf(line))
		}
	}
	hasDefault := false
	for _, name := range slices.Sorted(maps.Keys(reached)) {
		for _, locked := range forPython(lockedAs(b.locked, name), python) {
			marker := ""
			if len(lockedAs(b.locked, name)) > 1 {
				marker = locked.poetry.marker()
			}
			if locked.kind == "index" {
				t.constraints = append(t.constraints, withMarker(name+"=="+locked.version, marker)+locked.poetry.hashes())
			}
			if locked.location == "" {
				hasDefault = true
				continue
			}
			// uv gives a source only to a direct dependency.
			if lineFor(t.dependencies, name) == "" {
				t.dependencies = append(t.dependencies, withMarker(name, locked.poetry.marker()))
			}
			t.addLockedSource(b, locked, marker)
		}
	}
	if len(t.indexes) > 0 && !hasDefault {
		t.indexes[0].Default, t.indexes[0].Explicit = true, false
	}
	return t
}

func (t *poetryProject) addLockedSource(b *build, locked lockedPackage, marker string) {
	from := locked.poetry.Source
	entry := source{locked.kind: locked.location, "subdirectory": from["subdirectory"], "markers": marker}
	switch locked.kind {
	case "git":
		entry["rev"] = cmp.Or(from.text("resolved_reference"), from.text("reference"))
	case "index":
		index := uv.Index{Name: from.text("reference"), URL: locked.location, Explicit: true}
		entry["index"] = index.Name
		if !slices.Contains(t.indexes, index) {
			t.indexes = append(t.indexes, index)
		}
	}
	t.sources[locked.name] = append(t.sources[locked.name], b.mirror.uvSource(b.folder, entry, true))
}

// forPython narrows the versions of one package. Before format 2.1 they have no markers, and the newest that runs wins.
func forPython(versions []lockedPackage, python string) []lockedPackage {
	if len(versions) < 2 || versions[0].poetry.Markers != nil {
		return versions
	}
	for _, locked := range slices.Backward(versions) {
		if pydeps.AllowsPython(locked.poetry.Python, python) {
			return []lockedPackage{locked}
		}
	}
	return versions[:1]
}

func (p *poetryPackage) marker() string {
	marker, _ := p.Markers.(string)
	if byGroup := tables(p.Markers); len(byGroup) > 0 {
		marker = byGroup[0].text("main")
	}
	if strings.Contains(marker, "extra ") {
		return "" // These are the project's extras, which the translation does not have.
	}
	return marker
}

func (p *poetryPackage) hashes() (options string) {
	for _, file := range p.Files {
		options += " --hash=" + file.Hash
	}
	return options
}

// withoutVersion keeps a requirement's name, extras and marker.
func withoutVersion(line string) string {
	line, marker, _ := strings.Cut(line, ";")
	end := strings.IndexAny(line+" ", " <>=!~@(")
	if closing := strings.Index(line, "]"); closing >= 0 {
		end = closing + 1
	}
	return withMarker(line[:end], strings.TrimSpace(marker))
}

// poetryConstraints keeps the path, Git and URL dependencies of local Poetry packages from being looked up by name.
func (b *build) poetryConstraints() (lines []string) {
	for _, folder := range slices.Sorted(maps.Keys(b.inputs.projects)) {
		for name, value := range b.inputs.projects[folder].Tool.Poetry.Dependencies {
			entries := tables(value)
			if len(entries) != 1 || folder == b.folder && b.usesPoetry() || b.hasSource(pydeps.Name(name)) {
				continue
			}
			if kind := entries[0].kind(); kind != "" && kind != "index" {
				table := sourceTable{folder, b.inputs.projects[folder]}
				lines = append(lines, b.mirror.directReference(name, table, entries[0]))
			}
		}
	}
	return lines
}

func fileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}
