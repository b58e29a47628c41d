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

// filesFolder names a folder that the worker makes if a tool needs it, and clears out old ones.
func filesFolder(fallback string) string {
	cache, err := home.Cache("files")
	if err != nil {
		return filepath.Join(fallback, "files")
	}
	earlier, _ := os.ReadDir(cache)
	for _, entry := range earlier {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > filesKept {
			_ = os.RemoveAll(filepath.Join(cache, entry.Name())) // What stays only takes space.
		}
	}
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
