package installed

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"toolkit/internal/base/textfile"
	"toolkit/internal/git"
)

// store is the folder of one toolkit from one source. It stays where it is from one version to the next, so the data in
// it is never moved or copied. It holds:
//
//	FOLDER/                            where live calls run: one version's files, and the data
//	.guard                             locked by each process that makes live calls
//	.entry.json                        whose store it is, for when the index does not say
//	.pending                           there while FOLDER may not have the files of the version in the index
//	.versions/COMMIT/shipped/FOLDER/   the files as they were committed, where nothing runs
//	.versions/COMMIT/mocked/FOLDER/    where mocked calls run
//	.versions/COMMIT/.guard            locked by each process that uses the version
//
// One that an earlier release of this program made has only the first two.
type store struct{ path, folder string }

func (s store) live() string    { return filepath.Join(s.path, s.folder) }
func (s store) entry() string   { return filepath.Join(s.path, ".entry.json") }
func (s store) pending() string { return filepath.Join(s.path, ".pending") }

func (s store) version(commit string) string { return filepath.Join(s.path, ".versions", commit) }

func (s store) shipped(commit string) string {
	return filepath.Join(s.version(commit), "shipped", s.folder)
}

func (s store) mocked(commit string) string {
	return filepath.Join(s.version(commit), "mocked", s.folder)
}

func (s store) commits() (commits []string) {
	entries, _ := os.ReadDir(s.version(""))
	for _, entry := range entries {
		commits = append(commits, entry.Name())
	}
	return commits
}

func (s store) writeEntry(t *Toolkit) error {
	text, err := json.Marshal(t)
	if err != nil {
		return err
	}
	return textfile.Write(s.entry(), text, 0o666)
}

// addVersion moves a commit's files in. What mocked calls have left in an earlier copy of them is dropped.
func (s store) addVersion(commit, files string) error {
	if !isInUse(s.version(commit)) {
		s.discard(filepath.Dir(s.mocked(commit)))
	}
	if exists(s.shipped(commit)) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(s.shipped(commit)), 0o777); err != nil {
		return err
	}
	return os.Rename(files, s.shipped(commit))
}

// dropVersions deletes the versions that are not in use, but for one.
func (s store) dropVersions(except string) {
	for _, commit := range s.commits() {
		if commit != except && !isInUse(s.version(commit)) {
			s.discard(s.version(commit))
		}
	}
}

// discard renames a folder before it deletes it, so that half of one is never taken for the whole.
func (s store) discard(folder string) {
	trash := s.version(randomName())
	if os.Rename(folder, trash) == nil {
		_ = os.RemoveAll(trash) // The next sweep tries again.
	}
}

// foreignNames lists the live folder, and whatever a tool has written beside it.
func (s store) foreignNames() (names []string) {
	entries, _ := os.ReadDir(s.path)
	for _, entry := range entries {
		if !slices.Contains([]string{".guard", ".entry.json", ".pending", ".versions", stagingFolder}, entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// data lists the files among those, relative to the live folder.
func (s store) data() (files []string) {
	for _, name := range s.foreignNames() {
		if name == s.folder {
			files = append(files, filesIn(s.live())...)
		} else {
			files = append(files, "../"+name)
		}
	}
	return files
}

// sweep deletes what is neither installed, nor in use, nor data.
func (x *index) sweep() {
	entries, _ := os.ReadDir(x.copyFolder(""))
	for _, entry := range entries {
		if t := x.findCopy(entry.Name()); t == nil {
			x.sweepUnlisted(entry.Name())
		} else if s := x.store(t); !exists(s.pending()) {
			s.dropVersions(t.Commit)
		}
	}
}

func (x *index) sweepUnlisted(copyName string) {
	s := store{path: x.copyFolder(copyName)}
	if isInUse(s.path) {
		return
	}
	if t := x.readEntry(copyName); t != nil {
		s = x.store(t)
		if s.clear() != nil {
			return // The versions still tell its files from its data.
		}
	}
	s.dropVersions("")
	if len(s.commits())+len(s.data()) == 0 {
		_ = os.RemoveAll(s.path) // The next sweep tries again.
	}
}

// readEntry gives nil for a store that does not say whose it is.
func (x *index) readEntry(copyName string) (t *Toolkit) {
	text, _ := os.ReadFile(store{path: x.copyFolder(copyName)}.entry())
	if json.Unmarshal(text, &t) != nil || t.isBroken() || t.Copy != copyName {
		return nil
	}
	return t
}

// uninstalled lists the toolkits of a name whose data is kept.
func (x *index) uninstalled(name string) (found []*Toolkit) {
	entries, _ := os.ReadDir(x.copyFolder(""))
	for _, entry := range entries {
		t := x.readEntry(entry.Name())
		if t != nil && t.Name == name && x.findCopy(t.Copy) == nil && len(x.store(t).data()) > 0 {
			found = append(found, t)
		}
	}
	return found
}

// predecessor finds the entry whose store a toolkit takes over, or nil. Data never passes to another source's code.
func (x *index) predecessor(t *Toolkit) *Toolkit {
	for _, other := range slices.Concat(x.Toolkits, x.uninstalled(t.Name)) {
		if other.Name == t.Name && other.hasSourceOf(t) {
			return other
		}
	}
	return nil
}

const stagingFolder = ".staged"

// stage writes a commit's files where they can be read and moved from. release deletes what is still there.
func stage(ctx context.Context, files *git.Checkout, name string) (folder string, release func(), err error) {
	var lock *flock.Flock
	err = withIndex(true, func(x *index) error {
		place := x.copyFolder(randomName())
		folder, lock = filepath.Join(place, stagingFolder, name), share(place)
		if err := os.Mkdir(filepath.Dir(folder), 0o777); err != nil {
			return writeError(err)
		}
		return nil
	})
	if err != nil {
		return "", nil, err
	}
	release = func() {
		_ = withIndex(true, func(x *index) error {
			defer x.sweep()
			return lock.Close()
		})
	}
	if err := files.Write(ctx, folder); err != nil {
		release()
		return "", nil, cmp.Or(ctx.Err(), writeError(err))
	}
	return folder, release, nil
}

// guard is the lock that a folder's users share. It is taken and tested only under the index's lock.
func guard(folder string) *flock.Flock { return flock.New(filepath.Join(folder, ".guard")) }

// share marks a folder as in use, until the lock is closed.
func share(folder string) *flock.Flock {
	lock := guard(folder)
	// Where these fail, nothing can be deleted either.
	_ = os.MkdirAll(folder, 0o777)
	_ = lock.RLock()
	return lock
}

func isInUse(folder string) bool {
	lock := guard(folder)
	defer func() { _ = lock.Close() }()
	isFree, _ := lock.TryLock()
	return !isFree && exists(folder)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func randomName() string { return strings.ToLower(rand.Text()[:12]) }
