package runner

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"toolkit/internal/base/home"
	"toolkit/internal/base/secretfile"
)

// filesKept is how long an author has to look at them.
const filesKept = 7 * 24 * time.Hour

// keptFilesFolder names a folder that the worker makes if a tool needs it, and clears out old ones. It is "" if the
// call's files are not to be kept, or cannot be.
func (c *call) keptFilesFolder() string {
	if !c.framework.Hosted || c.request.Test {
		return ""
	}
	return newFilesFolder()
}

func newFilesFolder() string {
	cache, err := home.Cache("files")
	if err != nil {
		return ""
	}
	home.RemoveOld(cache, filesKept)
	return filepath.Join(cache, rand.Text()[:10])
}

// keepNamedFiles copies the files that a result points to out of the worker's scratch folder, which is about to go.
func (c *call) keepNamedFiles() {
	scratch, text := c.worker.Home(), c.result.Text+string(c.result.Output)
	if c.request.Test || !strings.Contains(text, scratch) {
		return
	}
	folder := newFilesFolder()
	for _, file := range filesIn(scratch) {
		top, _, _ := strings.Cut(file.Name, "/")
		if !strings.Contains(text, filepath.Join(scratch, top)) {
			continue
		}
		kept := filepath.Join(folder, file.Name)
		if folder == "" || secretfile.Is(filepath.Base(kept)) || copyPrivately(file.Path, kept) != nil {
			c.note(file.Path + " is deleted with the call's scratch folder, and no copy was kept")
			continue
		}
		c.note("the result names a file in a scratch folder that is now deleted; a copy is kept for a week")
		c.result.Files = append(c.result.Files, File{Name: file.Name, Path: kept, Size: file.Size})
	}
}

// copyPrivately takes only an ordinary file, since a link could lead to what the sandbox has hidden.
func copyPrivately(from, to string) error {
	if info, err := os.Lstat(from); err != nil || !info.Mode().IsRegular() {
		return fs.ErrInvalid
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	copied, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return errors.Join(err, copied.Close())
}

// listFiles also removes the folder if it is empty.
func listFiles(folder string) []File {
	if folder == "" || os.Remove(folder) == nil {
		return nil
	}
	return filesIn(folder)
}

func filesIn(folder string) (files []File) {
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				files = append(files, File{Name: name, Path: filepath.Join(folder, name), Size: info.Size()})
			}
		}
		return nil // What cannot be read cannot be listed.
	})
	return files
}
