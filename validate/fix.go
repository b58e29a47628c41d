package validate

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"testing/fstest"

	"toolkit/discover"
	"toolkit/internal/python/pyedit"
	"toolkit/internal/python/syntax"
)

// Fixes are the outcome of Fix.
type Fixes struct {
	// Files holds the new contents of the files that change, by their path in the toolkit.
	Files map[string][]byte
	// Originals holds the contents that those were made from.
	Originals map[string][]byte
	// Count is the number of findings that were fixed.
	Count int
}

// maxRounds limits how often Fix lints again. One fix can uncover another fault, as when a class gets its base class.
const maxRounds = 10

// Fix works out the edits that have one right answer, for the files that wanted accepts. It writes nothing.
func Fix(tree *discover.Tree, options Options, wanted func(file string) bool) (*Fixes, error) {
	fixes := &Fixes{Files: map[string][]byte{}, Originals: map[string][]byte{}}
	files := overlay{tree.Code.Files, fixes.Files}
	for range maxRounds {
		report, err := Lint(tree, options)
		if err != nil {
			return nil, err
		}
		edits := map[string][]pyedit.Edit{}
		for _, finding := range report.Findings {
			conflicts := func(edit pyedit.Edit) bool { return slices.ContainsFunc(edits[finding.File], edit.Overlaps) }
			if finding.Fixable() && wanted(finding.File) && !slices.ContainsFunc(*finding.edits, conflicts) {
				edits[finding.File] = append(edits[finding.File], *finding.edits...)
				fixes.Count++
			}
		}
		if len(edits) == 0 {
			break
		}
		for _, file := range slices.Sorted(maps.Keys(edits)) {
			before, err := fs.ReadFile(files, file)
			if err == nil {
				fixes.Files[file], err = rewrite(before, tree.Code.Project.Module(file).File, edits[file])
			}
			if err != nil {
				return nil, fmt.Errorf("nothing was changed, since %s cannot be fixed: %w", file, err)
			}
			if fixes.Originals[file] == nil {
				fixes.Originals[file] = before
			}
		}
		if tree, err = discover.Load(files, tree.Code.Also...); err != nil {
			return nil, err
		}
	}
	return fixes, nil
}

// rewrite applies edits to a file in its own encoding.
func rewrite(original []byte, old *syntax.File, edits []pyedit.Edit) ([]byte, error) {
	if syntax.Text(original) != old.Text {
		return nil, errors.New("it changed while it was being read; run this again")
	}
	data, err := syntax.Reencode(original, pyedit.Rewrite(old.Text, edits))
	if err != nil {
		return nil, err
	}
	if _, syntaxErr := syntax.Parse(data); syntaxErr != nil {
		return nil, fmt.Errorf("the result would not parse (%w); mend it by hand", syntaxErr)
	}
	return data, nil
}

// overlay is a tree in which some files have new contents.
type overlay struct {
	base    fs.FS
	changed map[string][]byte
}

func (o overlay) Open(name string) (fs.File, error) {
	if data, changed := o.changed[name]; changed {
		return fstest.MapFS{name: {Data: bytes.Clone(data)}}.Open(name)
	}
	return o.base.Open(name)
}

// Unwrap lets discovery learn where the tree is.
func (o overlay) Unwrap() fs.FS { return o.base }
