// Package host holds the Python side of a worker.
package host

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"toolkit/internal/base/home"
)

//go:embed start.py toolkit_host/*.py toolkit_host/*/*.py
//go:embed toolkit_host/*/*/*.py
var files embed.FS

// Unpack returns the path of the worker's script. It is kept on disk so that Python can
// cache its bytecode; without a usable cache it goes into the scratch folder.
func Unpack(scratch string) (string, error) {
	digest := sha256.New()
	err := fs.WalkDir(files, ".", func(path string, _ fs.DirEntry, err error) error {
		content, _ := files.ReadFile(path) // A folder has none.
		fmt.Fprintf(digest, "%s\x00%s\x00", path, content)
		return err
	})
	if err != nil {
		return "", err
	}
	script := func(folder string) string { return filepath.Join(folder, "start.py") }
	if cache, err := home.Cache("worker"); err == nil {
		folder := filepath.Join(cache, fmt.Sprintf("%.8x", digest.Sum(nil)))
		if _, err := os.Stat(script(folder)); err != nil {
			publish(cache, folder)
		}
		if _, err := os.Stat(script(folder)); err == nil {
			return script(folder), nil
		}
	}
	return script(filepath.Join(scratch, "host")), os.CopyFS(filepath.Join(scratch, "host"), files)
}

// publish makes the folder appear whole. If another run gets there first, that copy serves.
func publish(cache, folder string) {
	draft, err := os.MkdirTemp(cache, "draft")
	if err != nil {
		return
	}
	defer os.RemoveAll(draft)
	if os.CopyFS(draft, files) == nil {
		_ = os.Rename(draft, folder)
	}
}
