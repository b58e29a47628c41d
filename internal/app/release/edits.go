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
	// What describes the edit in the plan, as in "add the changes to".
	What string `json:"what"`
}

func (p *Plan) planEdits() error {
	version := p.version.String()
	what := "write version " + version + " to"
	if manifest := p.tree.Manifest; manifest != nil {
		put := func(text []byte) ([]byte, error) { return yamledit.Put(text, "version", version, "name") }
		if err := p.edit(manifest.File, what, put); err != nil {
			return fault.New(fault.Manifest, "%s: %v\nSet version: %s there yourself, and commit it.",
				manifest.File, err, version)
		}
	}
	if projectVersion(os.DirFS(p.root)) != "" {
		put := func(text []byte) ([]byte, error) { return withProjectVersion(text, version) }
		if err := p.edit(pydeps.ProjectFile, what, put); err != nil {
			return fault.New(fault.Manifest, "%s: %v\nSet version = %q there yourself, and commit it.",
				pydeps.ProjectFile, err, version)
		}
		if err := p.editLocks(what); err != nil {
			return err
		}
	}
	if p.preparedOn != "" && p.prepared.Equal(p.version) && len(p.Edits) == 0 {
		p.MergedInto = p.preparedOn
	}
	name := changelogName(p.root)
	err := p.edit(name, "add the changes to", func(text []byte) (edited []byte, err error) {
		edited, p.notes, err = addChangelogSection(text, version, time.Now(), p.changeList())
		// What was merged stays as it was reviewed. The tag's notes still get every change.
		if p.MergedInto != "" {
			return text, err
		}
		return edited, err
	})
	if err != nil {
		return fault.New(fault.Manifest, "%s: %v", name, err)
	}
	return nil
}

// changelogName is CHANGELOG.md, or the name of an existing file that differs only in case.
func changelogName(root string) string {
	const usual = "CHANGELOG.md"
	name := usual
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		if entry.Name() == usual {
			return usual
		}
		if strings.EqualFold(entry.Name(), usual) {
			name = entry.Name()
		}
	}
	return name
}

// edit plans a change to a file of the toolkit, following links within the repository. It writes nothing.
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

// checkEditable refuses a read-only file, and keeps the user's uncommitted work out of the release's commit when the
// clean check is skipped.
func (p *Plan) checkEditable() error {
	changes, err := p.repo.Changes()
	for _, edit := range p.Edits {
		if err := textfile.CheckWritable(filepath.Join(p.repo.Root(), edit.File)); err != nil {
			return err
		}
		if _, missing := p.repo.Files(p.Base).Stat(edit.File); edit.Before != nil && missing != nil {
			return fault.New(fault.Refused, "%s is not committed, and a release would publish what it holds\n"+
				"Commit it or move it away, then publish again.", edit.File)
		}
		if slices.Contains(changes, edit.File) {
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

// undo takes the edit back, and keeps what the user has changed since. It reports whether that was possible.
func (e Edit) undo(root string, committed []byte) (isUndone bool, err error) {
	path := filepath.Join(root, e.File)
	e.removeDrafts(path)
	now, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && bytes.Equal(now, e.Before) {
		return true, nil
	}
	if err != nil {
		return false, err
	}
	restored := e.Before
	// The committed text may differ from ours, since a hook may have reformatted it.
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
	return true, textfile.Apply(textfile.Edit{Path: path, Before: now, After: restored})
}

// removeDrafts deletes the temporary files that a kill left of an atomic write. Each is named after the file plus
// digits, and holds a prefix of its old or new text.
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
