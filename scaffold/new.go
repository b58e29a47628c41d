package scaffold

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"toolkit/internal/base/buildinfo"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/shell"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/git"
	"toolkit/templates"
)

// Options describe a new toolkit.
type Options struct {
	// Folder must be new or empty. Its last part names the toolkit.
	Folder      string
	Description string
	// Framework is "python" by default.
	Framework string
	// Empty leaves out the sample tool.
	Empty bool
	NoGit bool
}

// Created says what New or Add did.
type Created struct {
	// Name is the toolkit's or the tool's.
	Name string
	// Files are relative to the toolkit's folder.
	Files []string
	// Notes tell of anything that is left to the user.
	Notes []string
}

// New makes a toolkit and, outside any other repository, a Git repository with a first commit.
// If it fails, it leaves nothing behind.
func New(options Options) (*Created, error) { return NewFilled(options, nil) }

// NewFilled is for this module's commands only, and may change. It is New, with fill writing the tools in place of the
// sample before the folder gets its name. Fill returns the files that it wrote.
func NewFilled(options Options, fill func(root string) ([]string, error)) (*Created, error) {
	options.Framework = cmp.Or(options.Framework, catalog.Default.Name)
	if !slices.Contains(Frameworks(), options.Framework) {
		return nil, fault.New(fault.Usage, "there is no template for the framework %q\nThis version has: %s.",
			options.Framework, strings.Join(Frameworks(), ", "))
	}
	if err := CheckFolder(options.Folder); err != nil {
		return nil, err
	}
	folder, err := filepath.Abs(options.Folder)
	if err != nil {
		return nil, err
	}
	name := toolkitName(folder)
	layers := []string{"common/base", options.Framework + "/base"}
	hasSample := !options.Empty && fill == nil
	if hasSample {
		layers = append(layers, "common/sample", options.Framework+"/sample")
	}
	pkg := packageName(name)
	// The sample's file has the package's name before its own, but not twice.
	paths := strings.NewReplacer("PACKAGE_weather", strings.TrimPrefix(pkg+"_weather", "weather_"), "PACKAGE", pkg)
	dependencies := "requirements.txt"
	if _, err := fs.Stat(templates.Files, options.Framework+"/base/pyproject.toml.tmpl"); err == nil {
		dependencies = "pyproject.toml"
	}
	files, err := renderFolders(layers, paths, map[string]any{
		"Dependencies": dependencies, "ListsTools": !catalog.Find(options.Framework).Hosted,
		"Package": pkg, "Class": className(pkg), "SampleModule": paths.Replace("PACKAGE_weather_tool"),
		"Name": name, "Description": strings.TrimSpace(options.Description), "Framework": options.Framework,
		"Sample": hasSample, "Generated": fill != nil,
		"Version": buildinfo.Version, "Source": strings.TrimRight(buildinfo.Source, "/"),
	})
	if err != nil {
		return nil, err
	}
	names := slices.Collect(maps.Keys(files))
	var fillErr error
	err = writeFolder(folder, files, func(root string) error {
		if fill != nil {
			var more []string
			more, fillErr = fill(root)
			names = append(names, more...)
		}
		return fillErr
	})
	if fillErr != nil {
		return nil, fillErr
	}
	if err != nil {
		return nil, fault.New(fault.Environment,
			"cannot create %s: %v\nNothing was left behind; choose a folder that you can write to.", options.Folder, err)
	}
	slices.Sort(names)
	created := &Created{Name: name, Files: slices.Compact(names)}
	if !options.NoGit {
		created.Notes = startRepository(options.Folder, created.Files)
	}
	return created, nil
}

// CheckFolder says why New would refuse a folder, or is nil.
func CheckFolder(folder string) error {
	absolute, err := filepath.Abs(folder)
	if err != nil {
		return err
	}
	if toolkitName(absolute) == "" || folder == "" || strings.ContainsFunc(folder, unicode.IsControl) {
		return fault.New(fault.Usage, "%q cannot name a toolkit\nUse letters and digits, as in: toolkit new my-tools",
			folder)
	}
	return checkVacant(folder)
}

// checkVacant requires a folder that is new or empty. A fresh clone of an empty repository counts as empty.
func checkVacant(folder string) error {
	entries, err := os.ReadDir(folder)
	if _, linkErr := os.Lstat(folder); errors.Is(linkErr, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fault.New(fault.Usage, "cannot make a toolkit at %s: %v\nChoose another name.", folder, err)
	}
	for _, entry := range entries {
		if entry.Name() != ".git" && entry.Name() != ".DS_Store" {
			return fault.New(fault.Usage, "%s already exists and is not empty (it has %s)\n"+
				"Choose another name, or add a tool there with: toolkit add NAME", folder, entry.Name())
		}
	}
	return nil
}

// writeFolder builds the files in a hidden draft, lets finish add to that, and then moves them into place.
func writeFolder(folder string, files map[string][]byte, finish func(root string) error) (err error) {
	// base is the nearest folder that exists, and inner is the path from there to the new one.
	base, inner := folder, "."
	for _, err := os.Stat(base); err != nil && base != filepath.Dir(base); _, err = os.Stat(base) {
		base, inner = filepath.Dir(base), filepath.Join(filepath.Base(base), inner)
	}
	draft := filepath.Join(base, ".toolkit-draft-"+rand.Text()[:8])
	defer os.RemoveAll(draft)
	for name, content := range files {
		if err := create(filepath.Join(draft, inner, name), content); err != nil {
			return cmp.Or(errors.Unwrap(err), err)
		}
	}
	if err := finish(filepath.Join(draft, inner)); err != nil {
		return err
	}
	entries, err := os.ReadDir(draft)
	for i, entry := range entries {
		if err := os.Rename(filepath.Join(draft, entry.Name()), filepath.Join(base, entry.Name())); err != nil {
			for _, moved := range entries[:i] {
				_ = os.RemoveAll(filepath.Join(base, moved.Name()))
			}
			return err
		}
	}
	return err
}

// startRepository cannot fail: the toolkit works without Git, so what is left to do becomes a note.
func startRepository(folder string, files []string) (notes []string) {
	if outer, err := git.Open(folder); !errors.Is(err, git.ErrNotRepository) {
		notes = []string{"This is inside an existing Git repository, so nothing was initialised or committed."}
		if _, statErr := os.Stat(filepath.Join(folder, ".git")); err == nil && statErr != nil {
			notes = append(notes, fmt.Sprintf("GitHub runs workflows only from the top of a repository: move .github to %s, "+
				"and give its lint step this folder's path.", outer.Root()))
		}
		return notes
	}
	const message = "Start the toolkit"
	commit := fmt.Sprintf("  git -C %s add -A\n  git -C %[1]s commit -m %q", shell.Quote(folder), message)
	repo, err := git.Init(folder)
	if err != nil {
		return []string{fmt.Sprintf("There is no Git repository yet: %v", err)}
	}
	if !repo.HasIdentity() {
		return []string{"Git has no identity, so nothing is committed yet. Run:\n" + git.IdentityCommands + "\n" + commit}
	}
	if err := repo.Commit(message, files); err != nil {
		return []string{fmt.Sprintf("Nothing is committed yet: %v\nWhen that is fixed, run:\n%s", err, commit)}
	}
	return nil
}
