package release

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/textfile"
	"toolkit/internal/data/yamledit"
	"toolkit/internal/python/pydeps"
)

// Edit is a change to one file.
type Edit struct {
	// File is relative to the repository, with no link in it.
	File string `json:"file"`
	// Before is nil for a file that is new.
	Before []byte `json:"before"`
	After  []byte `json:"after"`
	// What says what is written.
	What string `json:"what"`
}

func (p *Plan) planEdits() error {
	version := p.version.String()
	if manifest := p.tree.Manifest; manifest != nil {
		if err := p.edit(manifest.File, "write version "+version+" to",
			func(text []byte) ([]byte, error) { return yamledit.Put(text, "version", version, "name") }); err != nil {
			return fault.New(fault.Manifest, "%s: %v\nSet version: %s there yourself, and commit it.",
				manifest.File, err, version)
		}
	}
	if projectVersion(os.DirFS(p.root)) != "" {
		if err := p.edit(pydeps.ProjectFile, "write version "+version+" to",
			func(text []byte) ([]byte, error) { return withProjectVersion(text, version) }); err != nil {
			return fault.New(fault.Manifest, "%s: %v\nSet version = %q there yourself, and commit it.",
				pydeps.ProjectFile, err, version)
		}
	}
	name := "CHANGELOG.md"
	entries, _ := os.ReadDir(p.root)
	if !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name }) {
		for _, entry := range entries {
			if strings.EqualFold(entry.Name(), name) {
				name = entry.Name()
			}
		}
	}
	err := p.edit(name, "add the changes to", func(text []byte) (edited []byte, err error) {
		edited, p.notes, err = withSection(text, version, time.Now(), p.changeList())
		return edited, err
	})
	if err != nil {
		return fault.New(fault.Manifest, "%s: %v", name, err)
	}
	return p.checkEditable()
}

func (p *Plan) edit(name, what string, change func([]byte) ([]byte, error)) error {
	top, err := filepath.EvalSymlinks(p.repo.Root())
	if err != nil {
		return err
	}
	path := filepath.Join(top, p.folder, name)
	if _, err := os.Lstat(path); err == nil {
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	inside, _ := filepath.Rel(top, path)
	if !filepath.IsLocal(inside) {
		return errors.New("it is a link that leads out of the repository")
	}
	before, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	after, err := change(before)
	if err == nil && !bytes.Equal(before, after) {
		p.Edits = append(p.Edits, Edit{filepath.ToSlash(inside), before, after, what})
	}
	return err
}

// checkEditable matters once a dirty tree is waived: the release's commit must take in none of that work.
func (p *Plan) checkEditable() error {
	changes, err := p.repo.Changes()
	for _, edit := range p.Edits {
		if _, missing := p.repo.Files(p.Base).Stat(edit.File); edit.Before != nil && missing != nil {
			return fault.New(fault.Refused, "%s is not committed, and a release would publish what it holds\n"+
				"Commit it or move it away, then publish again.", edit.File)
		} else if slices.Contains(changes, edit.File) {
			return fault.New(fault.Refused,
				"%s has uncommitted changes, and a release must write to it\nCommit or stash them, then publish again.", edit.File)
		}
	}
	if len(changes) > 0 && p.repo.HasStaged() {
		return fault.New(fault.Refused, "changes are staged, and would become part of the release's commit\n"+
			"Commit them, or unstage them with: git restore --staged :/")
	}
	return err
}

// undo takes the edit back, and keeps what was changed since. It reports whether that could be done.
func (e Edit) undo(root string, committed []byte) (isUndone bool, err error) {
	path := filepath.Join(root, e.File)
	e.removeDrafts(path)
	now, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && bytes.Equal(now, e.Before) {
		return true, nil
	} else if err != nil {
		return false, err
	}
	restored := e.Before
	// A hook may have reformatted what it then let be committed.
	if !bytes.Equal(now, e.After) && !bytes.Equal(now, committed) {
		old, ours := differingLines(e.Before, e.After)
		if bytes.Count(now, ours) != 1 {
			return false, nil
		}
		restored = bytes.Replace(now, ours, old, 1)
	}
	if e.Before == nil && len(restored) == 0 {
		return true, os.Remove(path)
	}
	return true, textfile.Replace(path, restored)
}

// removeDrafts deletes what a kill left of an atomic write: a file of the same name and digits, with a start of the
// same text.
func (e Edit) removeDrafts(path string) {
	entries, _ := os.ReadDir(filepath.Dir(path))
	for _, entry := range entries {
		digits, fits := strings.CutPrefix(entry.Name(), filepath.Base(path))
		if fits && len(digits) > 4 && strings.Trim(digits, "0123456789") == "" {
			text, err := os.ReadFile(path + digits)
			if err == nil && (bytes.HasPrefix(e.After, text) || bytes.HasPrefix(e.Before, text)) {
				_ = os.Remove(path + digits)
			}
		}
	}
}

// differingLines leaves out the lines that two texts share at either end.
func differingLines(before, after []byte) (old, now []byte) {
	a, b := slices.Collect(bytes.Lines(before)), slices.Collect(bytes.Lines(after))
	for len(a) > 0 && len(b) > 0 && bytes.Equal(a[0], b[0]) {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && bytes.Equal(a[len(a)-1], b[len(b)-1]) {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return bytes.Join(a, nil), bytes.Join(b, nil)
}
