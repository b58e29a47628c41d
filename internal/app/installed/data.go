package installed

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// isProgram reports whether a file is the author's to change. A version is not itself without its own of these.
func isProgram(file string) bool {
	patterns := []string{
		"*.py", "toolkit.yaml", "toolkit.yml", "pyproject.toml", "setup.cfg", "requirements*.txt", "uv.lock", "poetry.lock",
		".python-version", "README*",
	}
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, path.Base(file))
		return matches
	})
}

// holdsData reports whether replacing or deleting a file would lose something. A database and its journals count as one
// file, since its latest rows may be only in those. If it may be open, even an empty journal counts.
func holdsData(root, file string, isShipped func(file string) bool, mayBeOpen bool) bool {
	database := file
	suffixes := []string{"", "-wal", "-shm", "-journal", ".wal"}
	for _, suffix := range suffixes {
		database = strings.TrimSuffix(database, suffix)
	}
	return slices.ContainsFunc(suffixes, func(suffix string) bool {
		member := database + suffix
		info, err := os.Lstat(filepath.Join(root, member))
		if err != nil || info.Mode().IsRegular() && isShipped(member) {
			return false
		}
		return member == file || suffix == "" || mayBeOpen || suffix != "-shm" && info.Size() > 0
	})
}
