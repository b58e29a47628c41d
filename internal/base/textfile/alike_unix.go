//go:build linux || darwin

package textfile

import (
	"maps"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// makeAlike gives a draft the owner and mode of a file, and reports whether it can then take its place with no loss.
func makeAlike(draft, path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	status := info.Sys().(*syscall.Stat_t)
	// A change of owner clears the setuid bit, so the mode comes after it.
	return status.Nlink == 1 && os.Chown(draft, int(status.Uid), int(status.Gid)) == nil &&
		os.Chmod(draft, info.Mode()) == nil && maps.Equal(attributes(draft), attributes(path))
}

// attributes reads a file's extended attributes. On Linux those include its ACL.
func attributes(path string) map[string]string {
	buffer := make([]byte, 64<<10) // Linux allows no longer list or value.
	size, _ := unix.Listxattr(path, buffer)
	values := map[string]string{}
	for name := range strings.FieldsFuncSeq(string(buffer[:max(size, 0)]), func(r rune) bool { return r == 0 }) {
		size, _ := unix.Getxattr(path, name, buffer)
		values[name] = string(buffer[:max(size, 0)])
	}
	return values
}
