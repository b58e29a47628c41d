// Package home locates toolkit's own state, which never lives in a user's repository.
package home

import (
	"os"
	"path/filepath"

	"toolkit/internal/fault"
)

// Cache returns a folder, made if need be, for things that can be rebuilt.
func Cache(name string) (string, error) {
	var base string
	var err error
	if home := os.Getenv("TOOLKIT_HOME"); home != "" {
		base, err = filepath.Abs(filepath.Join(home, "cache"))
	} else {
		base, err = os.UserCacheDir()
		base = filepath.Join(base, "toolkit")
	}
	if err == nil {
		err = os.MkdirAll(filepath.Join(base, name), 0o755)
	}
	if err != nil {
		return "", fault.New(fault.Environment, "cannot use the cache folder: %v\nSet TOOLKIT_HOME to a folder that you can write to.", err)
	}
	return filepath.Join(base, name), nil
}
