package git

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-billy/v5"
)

// atomicFS is a Git folder in which refs and the index are replaced atomically. go-git truncates each before it
// writes it, so a kill would lose a branch.
type atomicFS struct{ billy.Filesystem }

func (s atomicFS) Create(name string) (billy.File, error) {
	return s.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o666)
}

func (s atomicFS) OpenFile(name string, flag int, mode os.FileMode) (billy.File, error) {
	first, rest, _ := strings.Cut(filepath.ToSlash(name), "/")
	if flag&os.O_CREATE == 0 || first != "refs" && first != "index" && first != "HEAD" {
		return s.Filesystem.OpenFile(name, flag, mode)
	}
	target := filepath.Join(s.Root(), name)
	// A linked worktree shares its refs.
	if refs, err := s.Chroot(first); first == "refs" && err == nil {
		target = filepath.Join(refs.Root(), rest)
	}
	const draftName = "toolkit-draft"
	draft, err := s.Filesystem.OpenFile(draftName, os.O_RDWR|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return nil, err
	}
	if current, readErr := os.ReadFile(target); readErr == nil && flag&os.O_TRUNC == 0 {
		_, err = draft.Write(current)
	}
	_, seekErr := draft.Seek(0, 0)
	return draftFile{draft, filepath.Join(s.Root(), draftName), target}, errors.Join(err, seekErr)
}

// draftFile is renamed over its target when it is closed.
type draftFile struct {
	billy.File
	draft, target string
}

func (r draftFile) Close() error {
	if err := errors.Join(r.File.Close(), os.MkdirAll(filepath.Dir(r.target), 0o777)); err != nil {
		return err
	}
	return os.Rename(r.draft, r.target)
}
