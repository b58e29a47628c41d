package runner

import (
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"toolkit/internal/base/home"
)

// filesKept is how long an author has to look at them.
const filesKept = 7 * 24 * time.Hour

// keptFilesFolder names a folder that the worker makes if a tool needs it, and clears out old ones. It is "" if the
// call's files are not to be kept, or cannot be.
func (c *call) keptFilesFolder() string {
	if !c.framework.Hosted || c.request.Test {
		return ""
	}
	cache, err := home.Cache("files")
	if err != nil {
		return ""
	}
	home.RemoveOld(cache, filesKept)
	return filepath.Join(cache, rand.Text()[:10])
}

// listFiles also removes the folder if it is empty.
func listFiles(folder string) (files []File) {
	if folder == "" || os.Remove(folder) == nil {
		return nil
	}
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
