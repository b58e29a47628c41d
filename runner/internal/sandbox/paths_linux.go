//go:build amd64 || arm64

package sandbox

import (
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// maxLinks is the kernel's limit on the links in one path.
const maxLinks = 40

// target is the file that a path leads to.
type target struct {
	// path has no links in it, except in /proc, to a pipe or the like that has no path.
	path string
	// links are those that were followed on the way.
	links []string
	// exists is false if it could be created. A path that cannot even be that gives an error.
	exists bool
}

// spelled gives a call's path as an absolute one, which may start with a link in /proc.
func (c *call) spelled(at, argument int, mayBeEmpty bool) (string, error) {
	if argument == noPath || c.args[argument] == 0 && at != cwd {
		return c.descriptor(at), nil
	}
	text, err := c.text(c.args[argument])
	switch {
	case err != nil || strings.HasPrefix(text, "/"):
		return text, err
	case text == "" && mayBeEmpty:
		return c.descriptor(at), nil
	case text == "":
		return "", unix.ENOENT
	}
	return c.descriptor(at) + "/" + text, nil
}

// resolve follows a path as the kernel would for the calling process, to which /proc/self means something else.
func (c *call) resolve(spelled string, followsLast bool) (target, error) {
	t := target{path: "/", exists: true}
	var buffer [unix.PathMax]byte
	for rest := spelled; strings.Trim(rest, "/") != ""; {
		name, after, hasSlash := strings.Cut(strings.TrimLeft(rest, "/"), "/")
		isLast := strings.Trim(after, "/") == ""
		folder := t.path
		t.path, rest = path.Join(folder, name), after
		if t.path == "/proc/self" || t.path == "/proc/thread-self" {
			t.path = "/proc/" + strconv.Itoa(c.thread)
		}
		size, err := unix.Readlink(t.path, buffer[:])
		switch {
		case errors.Is(err, unix.EINVAL): // It is no link.
		case errors.Is(err, unix.ENOENT) && isLast:
			t.exists = false
		case err != nil:
			return t, err
		case isLast && !followsLast && !hasSlash:
		case len(t.links) == maxLinks:
			return t, unix.ELOOP
		case isLast && isInProcess(t.path) && (buffer[0] != '/' || isUnlinked(t.path)):
		default:
			t.links = append(t.links, t.path)
			t.path, rest = folder, string(buffer[:size])+"/"+rest
			if buffer[0] == '/' {
				t.path = "/"
			}
		}
	}
	return t, nil
}

// isInProcess reports whether a path is in a process's folder in /proc.
func isInProcess(path string) bool {
	rest, found := strings.CutPrefix(path, "/proc/")
	return found && rest != "" && '0' <= rest[0] && rest[0] <= '9'
}

func isUnlinked(path string) bool {
	var status unix.Stat_t
	return unix.Stat(path, &status) == nil && status.Nlink == 0
}

// realPath is for a path of our own, which need not exist.
func realPath(spelled string) string {
	t, err := (&call{thread: unix.Getpid()}).resolve(spelled, true)
	if err != nil && spelled != path.Dir(spelled) {
		return path.Join(realPath(path.Dir(spelled)), path.Base(spelled))
	}
	return t.path
}

func realPaths(paths []string) (real []string) {
	for _, spelled := range paths {
		real = append(real, realPath(spelled))
	}
	return real
}

// isWithin also holds for the folder itself.
func isWithin(path, folder string) bool {
	rest, found := strings.CutPrefix(path, folder)
	return found && (rest == "" || rest[0] == '/' || folder == "/")
}

func isWithinAny(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return isWithin(path, folder) })
}

func hasType(path string, fileType uint32) bool {
	var status unix.Stat_t
	return unix.Stat(path, &status) == nil && status.Mode&unix.S_IFMT == fileType
}

// failAs gives the answer to a call whose path could not be read or followed.
func failAs(err error) answer {
	errno, _ := errors.AsType[unix.Errno](err)
	return fail(max(errno, unix.EPERM))
}
