package pyenv

import (
	"fmt"
	"io"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/uv"
)

// inputs is everything on this machine that uv reads in order to build an environment.
type inputs struct {
	// files decide what is installed.
	files map[string]bool
	// projects are the folders that may be built: the project, its workspace's members and its path dependencies.
	projects map[string]*metadata
	// archives are wheels, source archives and folders of them.
	archives map[string]bool
	// absolute holds the projects that a file names by an absolute path, as it spells them.
	absolute map[string]bool
}

func (p *plan) inputs() *inputs {
	in := &inputs{map[string]bool{}, map[string]*metadata{}, map[string]bool{}, map[string]bool{}}
	in.addFile(p.lock)
	for _, folder := range foldersUpTo(p.folder, "") {
		if exists(folder, "uv.toml") {
			in.addFile(filepath.Join(folder, "uv.toml"))
			in.addSettings(folder, uv.ReadSettings(filepath.Join(folder, "uv.toml")))
		}
	}
	for _, table := range p.sourceTables() {
		in.addFile(filepath.Join(table.folder, pydeps.ProjectFile))
		in.addReferences(table.folder, table.metadata)
	}
	if p.isPackage() || p.isDynamic("dependencies") || p.workspace != p.folder {
		in.addProject(p.folder)
	}
	if p.workspace != p.folder {
		in.addProject(p.workspace)
	}
	if p.list != nil {
		in.addList(p.folder, p.list)
	} else if p.script == "" && exists(p.folder, pydeps.RequirementsFile) {
		list, _ := readRequirements(p.folder) // It may still say where the framework's packages come from.
		in.addList(p.folder, list)
	}
	// Another lock has only the paths that the project names, and decoding a large one would slow every run.
	if filepath.Base(p.lock) == pyLock {
		if text, _ := readText(p.lock); strings.Contains(text, "path =") {
			packages, _ := p.readLock() // The install reports one that is broken.
			in.addLocked(filepath.Dir(p.lock), packages)
		}
	}
	return in
}

func (in *inputs) addFile(path string) {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		in.files[path] = true
	}
}

// addPath adds what a path or a file: URL names, if it exists.
func (in *inputs) addPath(folder, reference string) {
	// These are the ways to write the project's own folder as a URL.
	for _, here := range []string{"file:///${PROJECT_ROOT}", "file://${PROJECT_ROOT}", "{root:uri}", "file://${PWD}"} {
		reference = strings.Replace(reference, here, ".", 1)
	}
	if address, err := url.Parse(reference); err == nil && address.Scheme == "file" {
		reference = uv.LocalPath(address)
	}
	path := resolve(folder, reference)
	switch _, err := os.Stat(path); {
	case reference == "" || err != nil:
	case exists(path, pydeps.ProjectFile) || exists(path, "setup.py") || exists(path, "setup.cfg"):
		if filepath.IsAbs(reference) {
			in.absolute[reference] = true
		}
		in.addProject(path)
	default:
		in.archives[path] = true
	}
}

func (in *inputs) addProject(folder string) {
	if in.projects[folder] != nil {
		return
	}
	m, _ := readMetadata(folder) // uv reports one that is broken.
	in.projects[folder] = m
	for _, name := range []string{pydeps.ProjectFile, "setup.py", "setup.cfg", "hatch.toml"} {
		in.addFile(filepath.Join(folder, name))
	}
	in.addReferences(folder, m)
	if m.Project == nil || len(m.Project.Dynamic) > 0 {
		in.addComputed(folder, m)
	}
	// A path dependency may take its own sources from another workspace.
	member := project{folder: folder, workspace: folder, metadata: m}
	if member.joinWorkspace() == nil {
		in.addProject(member.workspace)
	}
}

// addComputed adds the files from which a build is likely to read its dependencies and version.
func (in *inputs) addComputed(folder string, m *metadata) {
	names := stringsIn([]any{m.Tool.Setuptools["dynamic"], m.Tool.Hatch["metadata"], m.Tool.Hatch["version"],
		m.Tool.PDM["version"]}, true)
	for _, setup := range []string{"setup.py", "setup.cfg"} {
		if text, _ := readText(filepath.Join(folder, setup)); text != "" {
			names = append(names, regexp.MustCompile(`[\w./-]+\.(txt|in|py|__version__)\b`).FindAllString(text, -1)...)
		}
	}
	lists, _ := os.ReadDir(filepath.Join(folder, "requirements"))
	for _, list := range lists {
		names = append(names, "requirements/"+list.Name())
	}
	for _, name := range append(names, pydeps.RequirementsFile, "VERSION") {
		in.addFile(filepath.Join(folder, name))
		// An attribute, such as package.__version__.
		module := filepath.Dir(strings.ReplaceAll(name, ".", "/"))
		for _, file := range []string{module + ".py", module + "/__init__.py"} {
			in.addFile(filepath.Join(folder, file))
			in.addFile(filepath.Join(folder, "src", file))
		}
	}
}

func (in *inputs) addReferences(folder string, m *metadata) {
	for _, member := range members(folder, m) {
		in.addProject(member)
	}
	for _, entries := range m.sources() {
		for _, entry := range entries {
			in.addPath(folder, entry.text("path")+entry.text("file"))
		}
	}
	for _, line := range m.dependencies(m.options()...) {
		in.addRequirement(folder, line)
	}
	in.addSettings(folder, m.Tool.UV.Settings)
}

func (in *inputs) addSettings(folder string, settings uv.Settings) {
	links := slices.Concat(settings.FindLinks, settings.Extra, []string{settings.IndexURL})
	for _, index := range settings.Index {
		links = append(links, index.URL)
	}
	for _, link := range links {
		in.addLinks(folder, link)
	}
}

// addLinks adds a folder of wheels. One with an absolute path is read where it is.
func (in *inputs) addLinks(folder, link string) {
	if _, err := os.Stat(resolve(folder, link)); err == nil && link != "" && !filepath.IsAbs(link) {
		in.archives[resolve(folder, link)] = true
	}
}

func (in *inputs) addList(folder string, list *pydeps.List) {
	for _, file := range list.Files {
		in.addFile(resolve(folder, file))
	}
	for _, entry := range slices.Concat(list.Packages, list.Constraints) {
		in.addRequirement(folder, entry.Text)
	}
	for _, setting := range list.Settings {
		_, value := splitOption(setting.Text)
		in.addLinks(folder, value)
		in.addLinks(filepath.Dir(resolve(folder, setting.File)), value)
	}
}

// addRequirement adds the path in a line such as "-e ../lib[extra]" or "lib @ file:///lib ; os_name == 'posix'".
func (in *inputs) addRequirement(folder, line string) {
	if strings.HasPrefix(line, "-") {
		_, line = splitOption(line)
	}
	if name, target, found := strings.Cut(line, "@"); found && !strings.ContainsAny(name, `/\`) {
		line = target
	} else if nameOf(line) != "" && !strings.Contains(line, "#egg=") {
		return
	}
	line, _, _ = strings.Cut(line, " --")
	in.addPath(folder, os.Expand(strings.Trim(line[:strings.IndexAny(line+";", ";[#")], ` "'`), func(name string) string {
		if name == "PROJECT_ROOT" || name == "PWD" {
			return "${" + name + "}"
		}
		return os.Getenv(name)
	}))
}

// splitOption takes apart a line such as "--index-url=URL" or "-e.".
func splitOption(line string) (option, value string) {
	end := min(2, len(line))
	if strings.HasPrefix(line, "--") {
		end = strings.IndexAny(line+" ", " =")
	}
	return line[:end], strings.Trim(line[end:], `= "'`)
}

// addLocked adds the paths in a lock.
func (in *inputs) addLocked(folder string, packages []lockedPackage) {
	for _, locked := range packages {
		if locked.kind == "path" && !locked.isVirtual {
			in.addPath(folder, locked.location)
		} else if locked.kind == "index" {
			in.addLinks(folder, locked.location)
		}
		for _, file := range locked.files {
			in.addLinks(folder, file)
		}
	}
}

// describe writes all that would change the environment if it changed. Toolkits with the same lists and no local
// packages get the same description wherever they are.
func (in *inputs) describe(out io.Writer, folder string) {
	if len(in.projects)+len(in.archives) > 0 {
		fmt.Fprintln(out, folder)
	}
	for _, path := range slices.Sorted(maps.Keys(in.files)) {
		relative, _ := filepath.Rel(folder, path)
		text, _ := readText(path)
		if filepath.Ext(path) == ".py" && filepath.Base(path) != "setup.py" {
			// Only its version counts, so that other edits to a module cost no new environment.
			text = strings.Join(regexp.MustCompile(`(?im)^\w*version\w*\b.*`).FindAllString(text, -1), "\n")
		}
		if filepath.Ext(path) == ".txt" {
			text = strings.Join(texts(pydeps.Entries(path, text)), "\n")
		}
		fmt.Fprintln(out, relative, len(text))
		_, _ = io.WriteString(out, text)
	}
	for _, path := range slices.Sorted(maps.Keys(in.archives)) {
		paths := []string{path}
		entries, _ := os.ReadDir(path)
		for _, entry := range entries {
			paths = append(paths, filepath.Join(path, entry.Name()))
		}
		for _, path := range paths {
			info, err := os.Stat(path)
			if err == nil && slices.Contains([]string{".whl", ".gz", ".zip"}, filepath.Ext(path)) {
				fmt.Fprintln(out, path, info.Size(), info.ModTime().UnixNano())
			}
		}
	}
}
