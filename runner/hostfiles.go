package runner

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"toolkit/internal/base/home"
)

//go:embed internal/host/start.py internal/host/toolkit_host/*.py internal/host/toolkit_host/*/*.py
//go:embed internal/host/toolkit_host/*/*/*.py
var hostFiles embed.FS

// unpackHost returns the path of the worker's script. It is kept on disk so that Python can
// cache its bytecode; without a usable cache it goes into the scratch folder.
func unpackHost(scratch string) (string, error) {
	digest := sha256.New()
	err := fs.WalkDir(hostFiles, ".", func(path string, _ fs.DirEntry, err error) error {
		content, _ := hostFiles.ReadFile(path) // A folder has none.
		fmt.Fprintf(digest, "%s\x00%s\x00", path, content)
		return err
	})
	if err != nil {
		return "", err
	}
	script := func(folder string) string { return filepath.Join(folder, "internal", "host", "start.py") }
	if cache, err := home.Cache("worker"); err == nil {
		folder := filepath.Join(cache, fmt.Sprintf("%.8x", digest.Sum(nil)))
		if _, err := os.Stat(script(folder)); err != nil {
			publishHost(cache, folder)
		}
		if _, err := os.Stat(script(folder)); err == nil {
			return script(folder), nil
		}
	}
	return script(scratch), os.CopyFS(scratch, hostFiles)
}

// publishHost makes the folder appear whole. If another run gets there first, that copy serves.
func publishHost(cache, folder string) {
	draft, err := os.MkdirTemp(cache, "draft")
	if err != nil {
		return
	}
	defer os.RemoveAll(draft)
	if os.CopyFS(draft, hostFiles) == nil {
		_ = os.Rename(draft, folder)
	}
}
