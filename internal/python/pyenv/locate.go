package pyenv

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"toolkit/internal/base/fault"
	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/uv"
)

const (
	uvLock     = "uv.lock"
	poetryLock = "poetry.lock"
	pyLock     = "pylock.toml"
)

// project is the Python project that holds a tool's file. All its paths are absolute.
type project struct {
	// root is the toolkit's folder, from which messages name files.
	root string
	// folder has the project's files, and workspace its lock and .venv. They differ for a member of a uv workspace.
	folder, workspace string
	*metadata
	// shared is the workspace's metadata, or the project's own.
	shared *metadata
	// script is the tool's file, if that has inline metadata, and block is that metadata.
	script, block string
	// lock is "" if there is none.
	lock string
	// list is requirements.txt, if that is what gets installed.
	list     *pydeps.List
	hasSetup bool
}

// locate finds the nearest project at or above a tool's file. With none, the toolkit's folder is an empty one.
func locate(root, file, source string) (*project, error) {
	folder := filepath.Dir(filepath.Join(root, cmp.Or(file, "tool.py")))
	if block, found := pydeps.ScriptBlock(source); found {
		return scriptProject(root, filepath.Join(root, file), block)
	}
	// A project that lists no packages leaves that to one around it, if the toolkit has one.
	var bare, last *project
	for _, folder := range foldersUpTo(folder, root) {
		p, err := readProject(root, folder)
		if err != nil || p.list != nil || p.listsPackages() {
			return p, err
		}
		if bare == nil && (p.Project != nil || p.isPackage()) {
			bare = p
		}
		last = p
	}
	for _, folder := range foldersAbove(root) {
		if bare != nil || !exists(folder, pydeps.ProjectFile) && !hasSetup(folder) {
			continue
		}
		if p, err := readProject(root, folder); err != nil || p.listsPackages() || p.isPackage() {
			return p, err
		}
	}
	return cmp.Or(bare, last), nil
}

// listsPackages is about the files other than requirements.txt.
func (p *project) listsPackages() bool {
	return p.lock != "" || p.hasSetup || p.shared.Tool.UV.Workspace != nil || p.isDynamic("dependencies") ||
		len(p.dependencies(p.options()...)) > 0 && (p.Project != nil || p.usesPoetry())
}

func scriptProject(root, script, block string) (*project, error) {
	p := &project{root: root, folder: filepath.Dir(script), workspace: filepath.Dir(script), script: script, block: block}
	if exists(p.folder, filepath.Base(script)+".lock") {
		p.lock = script + ".lock"
	}
	var err error
	p.metadata, err = scriptMetadata(p.show(script), block)
	p.shared = p.metadata
	if block == "" {
		err = fmt.Errorf(`%s: its inline metadata has no closing "# ///"`, p.show(script))
	}
	if err != nil {
		return p, fault.New(fault.Manifest, "%v\nCorrect the file's \"# /// script\" block.", err)
	}
	return p, nil
}

func readProject(root, folder string) (*project, error) {
	p := &project{root: root, folder: folder, workspace: folder, hasSetup: hasSetup(folder)}
	var listErr, err error
	if exists(folder, pydeps.RequirementsFile) {
		p.list, listErr = readRequirements(folder)
		if len(p.list.Packages) == 0 && listErr == nil {
			p.list = nil
		}
	}
	p.metadata, err = readMetadata(folder)
	p.shared = p.metadata
	if err != nil {
		text, _ := readText(p.file(pydeps.ProjectFile))
		// A broken file is passed over only if it cannot have a say in where packages come from.
		if p.list == nil || text == "" || strings.Contains(text, "tool.uv") || strings.Contains(text, "tool.poetry") {
			return p, p.unreadable(folder, err)
		}
		*p.metadata = metadata{}
	}
	if err := p.joinWorkspace(); err != nil {
		return p, err
	}
	p.lock = p.findLock()
	if p.lock != "" {
		p.list = nil
	} else if listErr != nil {
		return p, p.unreadable(folder, listErr)
	}
	return p, nil
}

func (p *project) unreadable(folder string, err error) error {
	if folder != p.root {
		err = fmt.Errorf("in %s, %w", p.show(folder), err)
	}
	return fault.New(fault.Manifest, "%s", uv.Mask(err.Error()))
}

func readRequirements(folder string) (*pydeps.List, error) {
	return pydeps.ReadRequirements(pydeps.RequirementsFile,
		func(name string) (string, error) { return readText(resolve(folder, name)) })
}

// joinWorkspace looks, as uv does, at the nearest project above.
func (p *project) joinWorkspace() error {
	if p.Project == nil || p.Tool.UV.Workspace != nil {
		return nil
	}
	for _, folder := range foldersUpTo(p.folder, "")[1:] {
		above, err := readMetadata(folder)
		if err != nil {
			if text, _ := readText(filepath.Join(folder, pydeps.ProjectFile)); strings.Contains(text, "workspace") {
				return p.unreadable(folder, err)
			}
			break
		}
		if slices.Contains(members(folder, above), p.folder) {
			p.workspace, p.shared = folder, above
		}
		if above.Project != nil || above.Tool.UV.Workspace != nil {
			break
		}
	}
	return nil
}

// members lists the folders of a workspace's members.
func members(folder string, m *metadata) (found []string) {
	if m.Tool.UV.Workspace == nil {
		return nil
	}
	matching := func(patterns []string) (folders []string) {
		for _, pattern := range patterns {
			base, rest := doublestar.SplitPattern(filepath.ToSlash(filepath.Join(pattern, pydeps.ProjectFile)))
			matches, _ := doublestar.Glob(os.DirFS(resolve(folder, base)), rest)
			for _, match := range matches {
				folders = append(folders, filepath.Dir(filepath.Join(resolve(folder, base), match)))
			}
		}
		return folders
	}
	excluded := matching(m.Tool.UV.Workspace.Exclude)
	return slices.DeleteFunc(matching(m.Tool.UV.Workspace.Members),
		func(member string) bool { return slices.Contains(excluded, member) })
}

func (p *project) findLock() string {
	// "uv init" leaves an empty project and lock beside a requirements.txt that is still the real list.
	isEmpty := p.list != nil && len(p.dependencies()) == 0 && !p.isDynamic("dependencies") &&
		p.shared.Tool.UV.Workspace == nil
	isPoetrys := len(p.Tool.Poetry.Dependencies) > 0 && (p.Project == nil || len(p.Project.Dependencies) == 0)
	switch {
	case !isEmpty && !isPoetrys && exists(p.workspace, uvLock) && (p.Project != nil || p.Tool.UV.Workspace != nil):
		return filepath.Join(p.workspace, uvLock)
	case !isEmpty && exists(p.folder, poetryLock) && exists(p.folder, pydeps.ProjectFile):
		return p.file(poetryLock)
	case exists(p.folder, pyLock):
		return p.file(pyLock)
	}
	return ""
}

// isPackage reports whether the project is built and installed, and not only its dependencies.
func (p *project) isPackage() bool {
	switch {
	case p.script != "":
		return false
	case p.name() != "" && lineFor(p.dependencies(), p.name()) != "":
		return false // It has the name of one of its dependencies, which it would replace.
	case p.Tool.UV.Package != nil:
		return *p.Tool.UV.Package
	case p.Tool.Poetry.PackageMode != nil:
		return *p.Tool.Poetry.PackageMode
	}
	return p.hasSetup || p.name() != "" && (p.BuildSystem != nil || p.Tool.Setuptools != nil || p.isDynamic("version"))
}

// isOnlyWorkspace is true for the root of a workspace that is no project itself.
func (p *project) isOnlyWorkspace() bool { return p.Project == nil && p.Tool.UV.Workspace != nil }

// usesPoetry reports whether Poetry's tables or lock say what is installed.
func (p *project) usesPoetry() bool {
	if p.lock != "" {
		return filepath.Base(p.lock) == poetryLock
	}
	return len(p.Tool.Poetry.Dependencies)+len(p.Tool.Poetry.Source) > 0
}

// usesUVLock is true for a script's lock too.
func (p *project) usesUVLock() bool { return strings.HasSuffix(p.lock, ".lock") && !p.usesPoetry() }

// listFile is the file in which the author lists packages.
func (p *project) listFile() string {
	switch {
	case p.script != "":
		return p.script
	case p.list != nil:
		return p.file(pydeps.RequirementsFile)
	case p.Project != nil || p.usesPoetry() || p.Tool.UV.Workspace != nil:
		return p.file(pydeps.ProjectFile)
	case p.hasSetup:
		if config, _ := readText(p.file("setup.cfg")); strings.Contains(config, "[options") {
			return p.file("setup.cfg")
		}
		return p.file("setup.py")
	}
	return cmp.Or(p.lock, p.file(pydeps.RequirementsFile))
}

func (p *project) file(name string) string { return filepath.Join(p.folder, name) }

// show names a file from the toolkit's folder.
func (p *project) show(path string) string {
	relative, err := filepath.Rel(p.root, path)
	if err != nil {
		return path
	}
	return filepath.ToSlash(relative)
}

func resolve(folder, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(folder, path)
}

func isWithin(path, folder string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// foldersUpTo lists a folder and those above it, as far as top or else the top of the file system.
func foldersUpTo(folder, top string) []string {
	folders := []string{folder}
	for folder != top && folder != filepath.Dir(folder) {
		folder = filepath.Dir(folder)
		folders = append(folders, folder)
	}
	return folders
}

// repositoryOf gives the top of the Git repository that holds a folder, or "". One that is the home folder, as for
// dotfiles, does not count.
func repositoryOf(folder string) string {
	home, _ := os.UserHomeDir()
	for _, above := range foldersUpTo(folder, "") {
		if above != home && exists(above, ".git") {
			return above
		}
	}
	return ""
}

// foldersAbove lists the folders above one, within its repository.
func foldersAbove(folder string) []string {
	return foldersUpTo(folder, cmp.Or(repositoryOf(folder), folder))[1:]
}
