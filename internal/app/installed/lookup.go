package installed

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/scratch"
	"toolkit/internal/base/shell"
	"toolkit/internal/base/words"
)

// Found is an installed toolkit. Root is the folder in which its live calls run, and so has its data.
type Found struct {
	*Toolkit
	Root string

	store store
}

func (x *index) found(t *Toolkit) Found { return Found{t, x.store(t).live(), x.store(t)} }

// knowsShipped is false for a copy that an earlier release of this program made, until recoverShipped succeeds.
func (f Found) knowsShipped() bool { return exists(f.store.shipped(f.Commit)) }

// Code is the folder from which to read its code.
func (f Found) Code() string {
	if f.knowsShipped() {
		return f.store.shipped(f.Commit)
	}
	return f.Root
}

// List gives the installed toolkits, in order of name.
func List() (all []Found, err error) {
	err = withIndex(false, func(x *index) error {
		for _, toolkit := range x.Toolkits {
			all = append(all, x.found(toolkit))
		}
		return nil
	})
	return all, err
}

// Named finds an installed toolkit, or says that there is none.
func Named(name string) (found Found, err error) {
	err = withIndex(false, func(x *index) error {
		t := x.find(name)
		if t == nil {
			return x.notInstalled(name)
		}
		found = x.found(t)
		return nil
	})
	return found, err
}

func (x *index) notInstalled(name string) error {
	var names []string
	for _, toolkit := range x.Toolkits {
		names = append(names, toolkit.Name)
	}
	if nearest := words.Nearest(name, names); nearest != "" {
		return fault.New(fault.Usage, "no toolkit named %q is installed; did you mean %s?", name, nearest)
	}
	return fault.New(fault.Usage,
		"no toolkit named %q is installed\nSee those that are with: toolkit list --installed", name)
}

var (
	// held has, by folder, the guards that this process keeps until it ends.
	held sync.Map
	// versions has what it first found in each store.
	versions sync.Map
)

func hold(folder string) {
	if _, isHeld := held.Load(folder); !isHeld {
		held.Store(folder, share(folder))
	}
}

// Use finds the toolkit of a NAME/TOOL, or returns nil. This process then keeps that version until it ends, even if it
// is replaced or uninstalled meanwhile.
func Use(reference string) (*Found, error) {
	return use(func(f Found) bool { return strings.HasPrefix(reference, f.Name+"/") })
}

// UsePath is Use for the toolkit whose Root holds a file or folder. within is the path to that from there.
func UsePath(path string) (found *Found, within string, err error) {
	path, _ = filepath.EvalSymlinks(path)
	if !strings.Contains(filepath.ToSlash(path), "/copies/") {
		return nil, "", nil
	}
	found, err = use(func(f Found) bool {
		root, _ := filepath.EvalSymlinks(f.Root)
		within, _ = filepath.Rel(root, path)
		return filepath.IsLocal(within)
	})
	return found, within, err
}

func use(fits func(Found) bool) (found *Found, err error) {
	err = withIndex(false, func(x *index) error {
		t := x.first(func(t *Toolkit) bool { return fits(x.found(t)) })
		if t == nil {
			return nil
		}
		first, _ := versions.LoadOrStore(x.store(t), new(x.found(t)))
		found = first.(*Found)
		if !exists(found.Code()) {
			return fault.New(fault.Environment, "the files of %s are gone\nInstall it again: %s",
				found.Name, Command(found.Source, found.Path))
		}
		hold(found.store.version(found.Commit))
		return nil
	})
	if found != nil && err == nil {
		found.recoverLocally(context.Background())
	}
	return found, err
}

// PrepareLive sees that Root has the installed version's files, and keeps an install from changing them while this
// process runs.
func (f Found) PrepareLive() (notes []string, err error) {
	_, isReady := held.Load(f.store.path)
	// Most calls need only the shared lock.
	for _, mayRenew := range []bool{false, true} {
		if isReady || err != nil {
			break
		}
		err = withIndex(mayRenew, func(x *index) (err error) {
			t := x.findCopy(f.Copy)
			if t == nil {
				return x.notInstalled(f.Name)
			}
			isReady = !x.found(t).knowsShipped() || !exists(f.store.pending()) && exists(f.Root)
			if !isReady && mayRenew {
				notes, err = x.renewForCall(t)
				isReady = err == nil
			}
			if isReady {
				hold(f.store.path)
			}
			return err
		})
	}
	return notes, err
}

// renewForCall ends an install that was cut short, or that left the files to a process that was running.
func (x *index) renewForCall(t *Toolkit) (notes []string, err error) {
	s := x.store(t)
	if isInUse(s.path) && len(s.commits()) > 1 {
		notes = append(notes, stillRunning(t.Name))
	}
	more, err := s.renew(t.Commit)
	x.sweep()
	return append(notes, more...), err
}

// MockedFolder gives the copy in which mocked calls run. It starts as the version was shipped.
func (f Found) MockedFolder() (folder string, notes []string, err error) {
	folder = f.store.mocked(f.Commit)
	write := func(draft string) error { return os.CopyFS(draft, os.DirFS(f.Code())) }
	remedy := "toolkit update " + shell.Quote(f.Name)
	if !f.knowsShipped() {
		write = func(draft string) error { return copyWithoutSecrets(f.Root, draft) }
		notes = []string{"mocked calls start from a copy of " + f.Name + " with its data, until you run: " + remedy}
	}
	if exists(folder) {
		return folder, nil, nil
	}
	// The lock keeps a sweep from the draft.
	err = withIndex(false, func(*index) error { return f.store.fill(folder, write) })
	if errors.Is(err, scratch.ErrTooLarge) {
		return "", nil, fault.New(fault.Environment, "%s cannot be copied with its data for a mocked call: %v\n"+
			"To tell its files from its data, run: %s", f.Name, err, remedy)
	}
	if err != nil {
		return "", nil, writeError(err)
	}
	return folder, notes, nil
}

func copyWithoutSecrets(from, to string) error {
	copied, err := scratch.Take(from)
	if err != nil {
		return err
	}
	defer func() { _ = copied.Remove() }()
	return copied.Restore(to)
}

// Command is the command line that installs a folder of a repository.
func Command(source, folder string) string {
	if folder == "." {
		return "toolkit install " + shell.Quote(source)
	}
	return "toolkit install " + shell.Quote(source) + " --path " + shell.Quote(folder)
}
