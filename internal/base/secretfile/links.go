package secretfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

const maxLinks = 40

// Among picks the files on disk that hold secrets: those that Is names, those whose links lead through such a name, and
// any other path to the same file.
func Among(paths []string) map[string]bool {
	var secrets []fs.FileInfo
	for _, path := range paths {
		if !leadsToOne(path) {
			continue
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			secrets = append(secrets, info)
		}
	}
	if len(secrets) == 0 {
		return nil
	}
	found := map[string]bool{}
	for _, path := range paths {
		info, _ := os.Stat(path)
		if slices.ContainsFunc(secrets, func(secret fs.FileInfo) bool { return os.SameFile(secret, info) }) {
			found[path] = true
		}
	}
	return found
}

// leadsToOne follows links one at a time, since a secrets file may itself be a link to a file of any name.
func leadsToOne(path string) bool {
	for range maxLinks {
		if Is(filepath.Base(path)) {
			return true
		}
		target, err := os.Readlink(path)
		if err != nil {
			return false
		}
		if !filepath.IsAbs(target) {
			// Join would drop a ".." that follows a link.
			folder, _ := filepath.Split(path)
			target = folder + target
		}
		path = target
	}
	return false
}
