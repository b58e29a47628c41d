package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"toolkit/internal/base/secretfile"
)

// These limit a copy, since a few Git objects can expand to any number of files.
const (
	maxFiles = 50_000
	maxSize  = 1 << 30
	maxDepth = 64
)

// Checkout is what a copy of a commit's files will hold. No link is ever written: a link to a file or folder of the
// repository is replaced by its target.
type Checkout struct {
	source  *FS
	files   map[string]fs.FileMode
	visited int
	size    int64
	// LeftOut has the submodules, and the links that lead elsewhere.
	LeftOut []string
	// Secrets has the secrets files, which are left out too.
	Secrets []string
}

// NewCheckout lists the files, and fails if they are beyond the limits.
func NewCheckout(source *FS) (*Checkout, error) {
	c := &Checkout{source: source, files: map[string]fs.FileMode{}}
	top, err := source.Stat(".")
	if err == nil {
		err = c.add(".", []any{top.Sys()})
	}
	if err != nil {
		return nil, cmp.Or(errors.Unwrap(err), err)
	}
	c.leaveOutSecrets()
	return c, nil
}

// leaveOutSecrets drops every path to a file that has the name of a secrets file, or is reached through such a name.
func (c *Checkout) leaveOutSecrets() {
	c.source.mutex.Lock()
	defer c.source.mutex.Unlock()
	hasSecretName := func(file string) bool { return secretfile.Is(path.Base(file)) }
	real, isSecret := map[string]string{}, map[string]bool{}
	for name := range c.files {
		found, _ := c.source.find(name) // It was found when it was listed.
		real[name] = found.real
		if hasSecretName(name) || slices.ContainsFunc(found.fileTargets, hasSecretName) {
			isSecret[found.real] = true
		}
	}
	for name := range c.files {
		if isSecret[real[name]] {
			delete(c.files, name)
			c.Secrets = append(c.Secrets, name)
		}
	}
	slices.Sort(c.Secrets)
}

// add lists a folder. ancestors has the hashes of the folder and those above it, to detect a link that loops.
func (c *Checkout) add(folder string, ancestors []any) error {
	entries, err := c.source.ReadDir(folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		info, err := c.source.Stat(name)
		c.visited++
		switch {
		case c.visited > maxFiles || c.size > maxSize || len(ancestors) > maxDepth:
			return fmt.Errorf("it is beyond the limits of %d files, %d GB and %d levels of folders", maxFiles,
				maxSize>>30, maxDepth)
		case entry.Name() == ".venv" || entry.Name() == "__pycache__":
			// These come from the author's machine, and would run in place of the source that was checked.
		case errors.Is(err, fs.ErrNotExist) || err == nil && slices.Contains(ancestors, info.Sys()):
			c.LeftOut = append(c.LeftOut, name)
		case err != nil:
			return err
		case info.IsDir():
			if err := c.add(name, append(slices.Clip(ancestors), info.Sys())); err != nil {
				return err
			}
		case info.Size() > MaxFileSize:
			return fmt.Errorf("%s is larger than the limit of %d MB", name, MaxFileSize>>20)
		default:
			c.files[name] = info.Mode().Perm()
			c.size += info.Size()
		}
	}
	return nil
}

// Write makes a new folder with the files. It goes through an os.Root, so the system itself keeps each path within
// the folder.
func (c *Checkout) Write(ctx context.Context, folder string) error {
	if err := os.Mkdir(folder, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for name, mode := range c.files {
		content, err := c.source.ReadFile(name)
		if err == nil {
			err = errors.Join(root.MkdirAll(path.Dir(name), 0o777), root.WriteFile(name, content, mode), ctx.Err())
		}
		if err != nil {
			return err
		}
	}
	return nil
}
