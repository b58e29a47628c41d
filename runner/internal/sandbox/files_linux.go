//go:build amd64 || arm64

package sandbox

import (
	"io"
	"maps"
	"os"
	"path"
	"strings"

	"golang.org/x/sys/unix"

	"toolkit/internal/base/secretfile"
)

func (w *Watch) decideFile(c *call, f fileCall) answer {
	isChecked := w.policy.LimitsWrites && f.action != looks
	needsHosts := f.action == opens && len(w.network.names) > 0
	if !isChecked && !needsHosts && w.OnUse == nil {
		return proceed()
	}
	flags := uint64(0)
	if f.flags != 0 {
		flags = c.args[f.flags]
	}
	if f.action == overwrites {
		f.action, flags = opens, writingFlags
	}
	spelled, err := c.spelled(f.at, f.path, f.action == looks || f.action != opens && flags&unix.AT_EMPTY_PATH != 0)
	if err != nil {
		return failAs(err)
	}
	isRead := f.action == looks || f.action == opens && flags&writingFlags == 0
	if w.OnUse != nil {
		w.noteUse(c, f, spelled, f.action == opens && flags&unix.O_DIRECTORY != 0)
	}
	if isRead && needsHosts && spelled == hostsFile {
		return answer{contents: w.network.hosts()}
	}
	if !isChecked || isRead && !w.policy.Isolated {
		return proceed()
	}
	file, err := c.resolve(spelled, followsLastLink(f.action, flags) || spelled == c.descriptor(f.at))
	if err != nil {
		return failAs(err)
	}
	switch f.action {
	case opens:
		return w.open(c, file, flags)
	case creates:
		return w.create(c, file)
	case removes:
		return w.remove(c, file)
	case renames, links:
		return w.renameOrLink(c, f, file)
	}
	return w.change(c, file)
}

func followsLastLink(a action, flags uint64) bool {
	const exclusive = unix.O_CREAT | unix.O_EXCL
	return a == opens && flags&unix.O_NOFOLLOW == 0 && flags&exclusive != exclusive ||
		a == changes && flags&unix.AT_SYMLINK_NOFOLLOW == 0 || a == links && flags&unix.AT_SYMLINK_FOLLOW != 0
}

func (w *Watch) noteUse(c *call, f fileCall, spelled string, listed bool) {
	if relative, isRelative := strings.CutPrefix(spelled, c.descriptor(f.at)); isRelative {
		folder, _ := os.Readlink(c.descriptor(f.at))
		spelled = folder + relative
	}
	w.OnUse(spelled, listed)
	if f.action != opens {
		return
	}
	// The start of a program is not seen, but its loader then opens libraries.
	if program, err := os.Readlink(c.proc("exe")); err == nil {
		w.OnUse(program, false)
	}
}

func (w *Watch) isHidden(c *call, file target) bool {
	return w.policy.Isolated && w.files.holdsSecrets(c, file)
}

func (w *Watch) open(c *call, file target, flags uint64) answer {
	switch {
	case flags&unix.O_PATH != 0:
		return proceed()
	case flags&writingFlags == 0 && w.isHidden(c, file):
		if isInProcess(file.path) { // ps reads one for every process.
			w.report(c, Event{Kind: Hidden, Subject: "/proc/*/" + path.Base(file.path)})
		} else {
			w.report(c, Event{Kind: Hidden, Subject: file.path})
		}
		if hasType(file.path, unix.S_IFDIR) || flags&unix.O_DIRECTORY != 0 {
			return fail(unix.EACCES)
		}
		return answer{contents: []byte{}}
	case flags&writingFlags == 0, isWithinAny(file.path, w.files.devices):
		return proceed()
	case flags&unix.O_CREAT != 0 && (!file.exists || flags&unix.O_EXCL != 0):
		return w.create(c, file)
	case flags&unix.O_TMPFILE == unix.O_TMPFILE && file.path == sharedMemory:
		return proceed()
	case flags&(unix.O_ACCMODE|unix.O_TRUNC) == unix.O_RDONLY && file.exists: // O_CREAT has nothing to do.
		return w.open(c, file, flags&^unix.O_CREAT)
	case !w.files.mayChange(file.path) && !w.isHidden(c, file) && isSQLite(file.path, flags):
		// SQLite always tries to open for writing, and can then still read.
		w.report(c, Event{Kind: Write, Subject: file.path, Remedy: RemedyFor(file.path), Optional: true})
		return fail(unix.EACCES)
	}
	return w.change(c, file)
}

func isSQLite(path string, flags uint64) bool {
	const header = "SQLite format 3\x00"
	if flags&(unix.O_RDWR|unix.O_NOFOLLOW) != unix.O_RDWR|unix.O_NOFOLLOW || !hasType(path, unix.S_IFREG) {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	start, _ := io.ReadAll(io.LimitReader(file, int64(len(header))))
	return string(start) == header
}

func (w *Watch) change(c *call, file target) answer {
	switch {
	case !file.exists:
		return fail(unix.ENOENT)
	case w.isHidden(c, file):
		return w.refuse(c, Write, file.path, "")
	case w.files.mayChange(file.path), isInProcess(file.path), isWithin(file.path, "/dev/pts"):
		return proceed()
	case hasType(file.path, unix.S_IFDIR):
		return w.refuse(c, Write, file.path, file.path)
	}
	return w.refuse(c, Write, file.path, RemedyFor(file.path))
}

func (w *Watch) create(c *call, entry target) answer {
	switch {
	case entry.exists:
		return fail(unix.EEXIST)
	case w.policy.Isolated && isWithinAny(entry.path, w.files.stores):
		return w.refuse(c, Write, entry.path, "")
	case !w.files.mayAddOrRemove(entry):
		return w.refuse(c, Write, entry.path, RemedyFor(entry.path))
	case secretfile.Is(path.Base(entry.path)):
		w.files.created[entry.path] = true
	}
	return proceed()
}

func (w *Watch) remove(c *call, entry target) answer {
	switch {
	case !entry.exists:
		return fail(unix.ENOENT)
	case w.isHidden(c, entry) || w.files.holdsStore(entry.path):
		return w.refuse(c, Deletion, entry.path, "")
	case !w.files.mayAddOrRemove(entry):
		return w.refuse(c, Deletion, entry.path, RemedyFor(entry.path))
	}
	return proceed()
}

func (w *Watch) renameOrLink(c *call, f fileCall, source target) answer {
	at, argument := f.at+2, f.path+2
	if f.at == cwd {
		at, argument = cwd, f.path+1
	}
	spelled, err := c.spelled(at, argument, false)
	if err != nil {
		return failAs(err)
	}
	destination, err := c.resolve(spelled, false)
	if err != nil {
		return failAs(err)
	}
	verdict := proceed()
	switch {
	case f.action == renames:
		verdict = w.remove(c, source)
		// A folder that takes another's place may bring a user's file to a path that was the tool's.
		maps.DeleteFunc(w.files.created, func(file string, _ bool) bool {
			return isWithinAny(path.Dir(file), []string{source.path, destination.path})
		})
	case w.isHidden(c, source):
		verdict = w.refuse(c, Write, source.path, "")
	case source.exists && !w.files.mayChange(source.path) && !isInProcess(source.path):
		// The file could be changed through the link. After this error, programs make a copy.
		verdict = fail(unix.EXDEV)
	}
	switch {
	case !verdict.proceeds:
		return verdict
	case f.action == renames && destination.exists:
		return w.remove(c, destination)
	}
	return w.create(c, destination)
}

// refuse does not report Python's caching of bytecode, which a tool does not notice.
func (w *Watch) refuse(c *call, kind Kind, file, remedy string) answer {
	if kind != Write || !strings.Contains(file+"/", "/__pycache__/") {
		// git status and git diff try to refresh the index, and go on if they cannot.
		isOptional := kind == Write && path.Base(file) == "index.lock" && strings.Contains(file, "/.git/")
		w.report(c, Event{Kind: kind, Subject: file, Remedy: remedy, Optional: isOptional})
	}
	return fail(unix.EACCES)
}
