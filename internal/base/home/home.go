// Package home locates toolkit's own state, which never lives in a user's repository.
package home

import (
	"os"
	"path/filepath"
	"runtime"
	"time"

	"toolkit/internal/base/fault"
)

// Cache returns the path of a folder for things that can be rebuilt, and creates it.
func Cache(name string) (string, error) {
	base, err := cacheRoot()
	if err == nil {
		err = os.MkdirAll(filepath.Join(base, name), 0o755)
	}
	if err != nil {
		return "", fault.New(fault.Environment,
			"cannot use the cache folder: %v\nSet TOOLKIT_HOME to a folder that you can write to.", err)
	}
	return filepath.Join(base, name), nil
}

// RemoveOld clears a cache's folder of the entries that have not changed for so long.
func RemoveOld(cache string, age time.Duration) {
	entries, _ := os.ReadDir(cache)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > age {
			_ = os.RemoveAll(filepath.Join(cache, entry.Name())) // What stays only takes space.
		}
	}
}

// Data returns the path of a folder for things that cannot be rebuilt. It does not create it.
func Data(name string) (string, error) {
	if home := os.Getenv("TOOLKIT_HOME"); home != "" {
		return filepath.Abs(filepath.Join(home, "data", name))
	}
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		base, err := os.UserConfigDir()
		return filepath.Join(base, "toolkit", name), err
	}
	if base := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(base) {
		return filepath.Join(base, "toolkit", name), nil
	}
	base, err := os.UserHomeDir()
	return filepath.Join(base, ".local", "share", "toolkit", name), err
}

// IsCache reports whether an absolute path is the folder that holds all the caches.
func IsCache(path string) bool {
	base, err := cacheRoot()
	return err == nil && base == path
}

// Variables are what a process that starts elsewhere needs in its environment, besides HOME, to use the same folders.
func Variables() []string {
	if home, err := filepath.Abs(os.Getenv("TOOLKIT_HOME")); err == nil && os.Getenv("TOOLKIT_HOME") != "" {
		return []string{"TOOLKIT_HOME=" + home}
	}
	return nil
}

func cacheRoot() (string, error) {
	if home := os.Getenv("TOOLKIT_HOME"); home != "" {
		return filepath.Abs(filepath.Join(home, "cache"))
	}
	base, err := os.UserCacheDir()
	return filepath.Join(base, "toolkit"), err
}
