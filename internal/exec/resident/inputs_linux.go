package resident

import (
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"toolkit/internal/base/parallel"
)

const bytecodeFolder = "__pycache__"

// Inputs are the paths that a process has used, each as it was then. While none has changed, a new process would have
// done the same. The zero Inputs is empty, and any goroutine may use it.
type Inputs struct {
	mutex  sync.Mutex
	seen   map[use]bool
	inputs []input
}

type use struct {
	path string
	// listed is set for a folder whose entries were read. Of any other folder it only matters that it is one.
	listed bool
}

type input struct {
	use
	signature signature
	entries   string
}

// signature is zero for a path that leads nowhere. Any change to a file moves its ctime, which cannot be set back.
type signature struct {
	device, inode     uint64
	mode              uint32
	size              int64
	modified, changed unix.Timespec
}

func signatureOf(path string) signature {
	var status unix.Stat_t
	if unix.Stat(path, &status) != nil {
		return signature{}
	}
	return signature{status.Dev, status.Ino, status.Mode, status.Size, status.Mtim, status.Ctim}
}

func (s signature) isFolder() bool { return s.mode&unix.S_IFMT == unix.S_IFDIR }

func entriesOf(folder string) string {
	var names []string
	if file, err := os.OpenFile(folder, os.O_RDONLY|unix.O_DIRECTORY, 0); err == nil {
		names, _ = file.Readdirnames(0)
		_ = file.Close()
	}
	slices.Sort(names)
	return strings.Join(slices.DeleteFunc(names, func(name string) bool { return name == bytecodeFolder }), "/")
}

// Add takes a path that is about to be used. It leaves out the kernel's own, and bytecode, which follows its source.
func (in *Inputs) Add(path string, listed bool) {
	isKernels := slices.ContainsFunc([]string{"/proc/", "/sys/", "/dev/"}, func(folder string) bool {
		return strings.HasPrefix(path, folder) && !strings.HasPrefix(path, "/dev/shm/")
	})
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if in.seen[use{path, listed}] || isKernels || strings.Contains(path, "/"+bytecodeFolder) {
		return
	}
	if in.seen == nil {
		in.seen = map[use]bool{}
	}
	added := input{use: use{path, listed}, signature: signatureOf(path)}
	if listed {
		added.entries = entriesOf(path)
	}
	in.seen[added.use], in.inputs = true, append(in.inputs, added)
}

// Count grows while the process makes progress.
func (in *Inputs) Count() int {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	return len(in.inputs)
}

// Clear is for a new process.
func (in *Inputs) Clear() {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	in.seen, in.inputs = nil, nil
}

// HaveChanged looks at all but the paths that start with one of these.
func (in *Inputs) HaveChanged(own ...string) bool {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	var changed atomic.Bool
	parallel.Each(len(in.inputs), func(i int) {
		was := in.inputs[i]
		isOwn := slices.ContainsFunc(own, func(folder string) bool { return strings.HasPrefix(was.path, folder) })
		if !isOwn && was.hasChanged() {
			changed.Store(true)
		}
	})
	return changed.Load()
}

func (was input) hasChanged() bool {
	now := signatureOf(was.path)
	if now.isFolder() && was.signature.isFolder() {
		return was.listed && now != was.signature && entriesOf(was.path) != was.entries
	}
	return now != was.signature
}
