//go:build amd64 || arm64

package sandbox

import (
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"toolkit/internal/base/proctree"
	"toolkit/internal/base/secretfile"
)

// fileRules is what a Policy says of files, with the links in its paths followed.
type fileRules struct {
	scratch []string
	places  []place
	devices []string
	// othersMemory names what was in /dev/shm at the start, which is other programs'.
	othersMemory map[string]bool
	// stores are the files and folders of credentials.
	stores []string
	// dotenvs are the toolkit's own files of secrets, which a link of any name may lead to.
	dotenvs []fileID
	// created holds the files with a secret's name that these processes made, and so may read.
	created map[string]bool
}

// place is a path that may be written to, and the folder that has Landlock's rule for it.
type place struct{ path, rule string }

type fileID struct{ device, inode uint64 }

func idOf(path string) fileID {
	var status unix.Stat_t
	_ = unix.Stat(path, &status) // What does not exist has the zero id.
	return fileID{status.Dev, status.Ino}
}

func newFileRules(p Policy) fileRules {
	if !p.LimitsWrites {
		return fileRules{}
	}
	rules := fileRules{
		scratch: realPaths(p.Scratch), devices: devices(), othersMemory: map[string]bool{}, created: map[string]bool{},
	}
	for _, writable := range slices.Concat(rules.scratch, realPaths(p.Writable)) {
		rules.places = append(rules.places, place{writable, nearestFolder(writable)})
	}
	entries, _ := os.ReadDir(sharedMemory)
	for _, entry := range entries {
		rules.othersMemory[entry.Name()] = true
	}
	if !p.Isolated {
		return rules
	}
	rules.stores = realPaths(p.Secrets)
	entries, _ = os.ReadDir(p.Root)
	for _, entry := range entries {
		if file := path.Join(p.Root, entry.Name()); secretfile.Is(entry.Name()) && hasType(file, unix.S_IFREG) {
			rules.dotenvs = append(rules.dotenvs, idOf(file))
		}
	}
	return rules
}

// mayChange is for a file's contents or attributes.
func (r *fileRules) mayChange(file string) bool {
	return r.isOwnMemory(file) || slices.ContainsFunc(r.places, func(p place) bool { return isWithin(file, p.path) })
}

// mayAddOrRemove is for a folder's entry. The folders on the way to a writable path that does not exist yet count too.
func (r *fileRules) mayAddOrRemove(entry target) bool {
	return r.isOwnMemory(entry.path) || slices.ContainsFunc(r.places, func(p place) bool {
		isOnTheWay := !entry.exists && isWithin(p.path, entry.path)
		return isWithin(path.Dir(entry.path), p.rule) && (isWithin(entry.path, p.path) || isOnTheWay)
	})
}

func (r *fileRules) isOwnMemory(file string) bool {
	rest, found := strings.CutPrefix(file, sharedMemory+"/")
	name, _, _ := strings.Cut(rest, "/")
	return found && !r.othersMemory[name]
}

// processSecrets matches what shows a process's environment.
var processSecrets = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^/proc/(\d+)/(task/\d+/)?(environ|mem|cmdline)$`)
})

// holdsSecrets reports whether an existing file is one that gives nothing to an isolated process.
func (r *fileRules) holdsSecrets(c *call, file target) bool {
	if !file.exists || isWithinAny(file.path, r.scratch) || r.created[file.path] {
		return false
	}
	if isInProcess(file.path) {
		match := processSecrets().FindStringSubmatch(file.path)
		if match == nil {
			return false
		}
		process, _ := strconv.Atoi(match[1])
		mark, _ := proctree.MarkOf(process)
		// Our own command line may have a secret in --set.
		return mark != c.mark && (match[3] != "cmdline" || process == os.Getpid())
	}
	for _, step := range append(file.links, file.path) {
		isDotenv := secretfile.Is(path.Base(step)) && !hasType(step, unix.S_IFDIR) && !hasType(step, unix.S_IFCHR)
		if isDotenv || isWithinAny(step, r.stores) {
			return true
		}
	}
	return len(r.dotenvs) > 0 && slices.Contains(r.dotenvs, idOf(file.path))
}

// holdsStore reports whether moving a folder would take credentials to where they are not known.
func (r *fileRules) holdsStore(folder string) bool {
	return slices.ContainsFunc(r.stores,
		func(store string) bool { return isWithin(store, folder) && idOf(store) != fileID{} })
}
