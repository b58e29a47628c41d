package pyenv

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/scratch"
	"toolkit/internal/base/secretfile"
)

const (
	maxMirrorFiles = 200_000
	// Past these sizes a file is taken for data that no build rewrites, and is linked.
	maxCopiedFile, maxCopiedTotal = 4 << 20, 512 << 20
)

// mirror is a copy of the inputs in which uv works, since uv and build backends write beside what they read.
// A file's path there is its whole real path under one folder, so that relative paths hold.
type mirror struct {
	folder string
	// copied holds the real paths of what has been put there.
	copied map[string]bool
	size   int64
}

// at gives the place of a real path in the mirror. With no mirror, that is the path itself.
func (m *mirror) at(path string) string {
	if m == nil {
		return path
	}
	volume := filepath.VolumeName(path)
	return filepath.Join(m.folder, strings.Trim(volume, `:\`), path[len(volume):])
}

// unmirrored turns the mirror's paths in a text back into real ones.
func (m *mirror) unmirrored(text, folder string) string {
	top := filepath.VolumeName(folder) + string(filepath.Separator)
	from, to := m.at(top)+string(filepath.Separator), top
	doubled := strings.NewReplacer(`\`, `\\`) // As in Python's and JSON's strings.
	swaps := []string{fileURL(from), fileURL(to), from, to, doubled.Replace(from), doubled.Replace(to)}
	return strings.NewReplacer(swaps...).Replace(text)
}

func makeMirror(folder string, p *plan, in *inputs) (*mirror, error) {
	m := &mirror{folder: folder, copied: map[string]bool{}}
	err := os.MkdirAll(m.at(p.folder), 0o700)
	for _, project := range slices.Sorted(maps.Keys(in.projects)) {
		err = errors.Join(err, m.addProject(project, in.projects[project]))
	}
	for path := range in.archives {
		err = errors.Join(err, m.addTree(path))
	}
	if p.script != "" {
		err = errors.Join(err, m.addTree(p.script))
	}
	for path := range in.files {
		err = errors.Join(err, m.addList(path, in))
	}
	if err != nil {
		return m, fault.New(fault.Environment, "cannot copy the project in order to build it: %v\n"+
			"Use an environment of your own with --python PATH.", err)
	}
	return m, nil
}

func (m *mirror) addProject(folder string, metadata *metadata) error {
	tree, repository := folder, repositoryOf(folder)
	if repository != "" && (metadata.isDynamic("version") || hasSetup(folder)) {
		tree = repository // The version may come from Git, which would take a part for a modified whole.
	}
	err := m.addTree(tree)
	if repository != "" {
		err = errors.Join(err, m.addHistory(repository))
	}
	// Metadata often points at these, as in readme = "../README.md".
	for _, above := range foldersUpTo(folder, repository) {
		entries, _ := os.ReadDir(above)
		for _, entry := range entries {
			stem, _, _ := strings.Cut(strings.ToUpper(entry.Name()), ".")
			if !entry.IsDir() && slices.Contains([]string{"README", "LICENSE", "LICENCE", "NOTICE", "VERSION"}, stem) {
				err = errors.Join(err, m.addTree(filepath.Join(above, entry.Name())))
			}
		}
	}
	return err
}

// addTree copies a file or a folder, without its secrets files. A link is copied as what it leads to, so that no write
// can pass through it.
func (m *mirror) addTree(path string) error {
	files := map[string]fs.FileInfo{}
	if err := m.addFolders(path, nil, files); err != nil {
		return err
	}
	paths := slices.Sorted(maps.Keys(files))
	secrets := secretfile.Among(paths)
	for _, path := range paths {
		if secrets[path] {
			continue
		}
		if err := m.copyFile(path, files[path]); err != nil {
			return err
		}
	}
	return nil
}

// addFolders makes a tree's folders, and collects its files.
func (m *mirror) addFolders(path string, within []fs.FileInfo, files map[string]fs.FileInfo) error {
	info, _ := os.Stat(path) // A link may lead nowhere.
	isLoop := func(above fs.FileInfo) bool { return os.SameFile(above, info) }
	if m.copied[path] || info == nil || slices.ContainsFunc(within, isLoop) {
		return nil
	}
	m.copied[path] = true
	if len(m.copied) > maxMirrorFiles {
		return fmt.Errorf("it has more than the limit of %d files", maxMirrorFiles)
	}
	if info.Mode().IsRegular() {
		files[path] = info
	}
	if !info.IsDir() {
		return nil
	}
	if err := os.MkdirAll(m.at(path), 0o700); err != nil {
		return err
	}
	entries, _ := os.ReadDir(path)
	for _, entry := range entries {
		inner := filepath.Join(path, entry.Name())
		if entry.IsDir() && entry.Name() == ".env" || filepath.Ext(inner) == ".egg-info" ||
			scratch.IsLeftOut(inner, !entry.Type().IsRegular()) {
			continue
		}
		if err := m.addFolders(inner, append(within, info), files); err != nil {
			return err
		}
	}
	return nil
}

func (m *mirror) copyFile(path string, info fs.FileInfo) error {
	if err := os.MkdirAll(filepath.Dir(m.at(path)), 0o700); err != nil {
		return err
	}
	isLarge := info.Size() > maxCopiedFile || m.size > maxCopiedTotal
	if isLarge && !isModule(path) && os.Symlink(path, m.at(path)) == nil {
		return nil
	}
	m.size += info.Size()
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, fs.ErrNotExist) {
		return nil // The user's own build could not read it either.
	} else if err != nil {
		return err
	}
	return os.WriteFile(m.at(path), data, info.Mode().Perm()|0o600)
}

func isModule(path string) bool {
	return slices.Contains([]string{".py", ".so", ".pyd"}, filepath.Ext(path))
}

// addList writes a file as UTF-8.
func (m *mirror) addList(path string, in *inputs) error {
	text, err := readText(path)
	if err != nil || filepath.Ext(path) == ".py" {
		return m.addTree(path)
	}
	m.copied[path] = true
	_ = os.Remove(m.at(path)) // It may be a link to the real file.
	if err := os.MkdirAll(filepath.Dir(m.at(path)), 0o700); err != nil {
		return err
	}
	return os.WriteFile(m.at(path), []byte(m.led(text, in)), 0o600)
}

// led changes a text's absolute paths to projects, so that they lead into the mirror.
func (m *mirror) led(text string, in *inputs) string {
	var swaps []string
	for project := range in.absolute {
		swaps = append(swaps, fileURL(project), fileURL(m.at(project)), project, filepath.ToSlash(m.at(project)))
	}
	return strings.NewReplacer(swaps...).Replace(text)
}

// addHistory gives the mirror a Git repository of its own that borrows the real one's objects.
func (m *mirror) addHistory(repository string) error {
	own := filepath.Join(repository, ".git")
	copied := m.at(own)
	if m.copied[own] {
		return nil
	}
	m.copied[own] = true
	if pointer, err := readText(own); err == nil {
		own = resolve(repository, strings.TrimSpace(strings.TrimPrefix(pointer, "gitdir:")))
	}
	common, _ := readText(filepath.Join(own, "commondir"))
	common = resolve(own, strings.TrimSpace(common))
	alternates := filepath.Join(copied, "objects", "info", "alternates")
	err := errors.Join(os.MkdirAll(filepath.Dir(alternates), 0o700),
		os.WriteFile(alternates, []byte(filepath.Join(common, "objects")), 0o600))
	_ = os.CopyFS(filepath.Join(copied, "refs"), os.DirFS(filepath.Join(common, "refs")))
	for name, folder := range map[string]string{"HEAD": own, "index": own, "packed-refs": common, "shallow": common} {
		if data, readErr := os.ReadFile(filepath.Join(folder, name)); readErr == nil {
			err = errors.Join(err, os.WriteFile(filepath.Join(copied, name), data, 0o600))
		}
	}
	return err
}

// keepGenerated removes the copies, and lists the files that builds made.
func (m *mirror) keepGenerated() (generated []string) {
	for path := range m.copied {
		if filepath.Base(path) == ".git" {
			_ = os.RemoveAll(m.at(path))
		}
	}
	// A folder goes after what is in it, and only if it is then empty.
	for _, path := range slices.Backward(slices.Sorted(maps.Keys(m.copied))) {
		_ = os.Remove(m.at(path))
	}
	_ = filepath.WalkDir(m.folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			generated = append(generated, path)
		}
		return nil
	})
	return generated
}
