// Package home locates toolkit's own state, which never lives in a user's repository.
package home

import (
	"os"
	"path/filepath"
	"runtime"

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

func cacheRoot() (string, error) {
	if home := os.Getenv("TOOLKIT_HOME"); home != "" {
		return filepath.Abs(filepath.Join(home, "cache"))
	}
	base, err := os.UserCacheDir()
	return filepath.Join(base, "toolkit"), err
}
