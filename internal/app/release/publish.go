package release

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"toolkit/internal/base/console"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/textfile"
)

// maxNotes keeps a tag's message within the length of a command line on every system.
const maxNotes = 24 << 10

// Publish carries the plan out. If a step fails, those before it are undone.
func (p *Plan) Publish(ctx context.Context) error {
	return p.withLock(func() error {
		if err := p.checkUnchanged(); err != nil {
			return err
		}
		if err := p.saveRecord(p.Record); err != nil {
			return err
		}
		if err := p.commit(ctx); err != nil {
			return p.rollBack(ctx, p.Record, err, "")
		}
		if p.Proposal != "" {
			return p.pushProposal(ctx)
		}
		if err := p.tag(); err != nil {
			return p.rollBack(ctx, p.Record, err, "")
		}
		return p.push(ctx, p.Record)
	})
}

// checkUnchanged refuses if the repository has changed since the checks, as it may while the user is asked.
func (p *Plan) checkUnchanged() error {
	unfinished, unfinishedErr := p.Unfinished()
	branch, branchErr := p.repo.Branch()
	changes, changesErr := p.repo.Changes()
	if err := cmp.Or(unfinishedErr, branchErr, changesErr); err != nil {
		return err
	}
	isEdited := slices.ContainsFunc(p.Edits, func(edit Edit) bool {
		now, _ := os.ReadFile(filepath.Join(p.repo.Root(), edit.File))
		return !bytes.Equal(now, edit.Before)
	})
	switch {
	case unfinished != nil || p.repo.Resolve("HEAD") != p.Base || branch != p.Branch || p.repo.IsMerging():
		return fault.New(fault.Refused, "HEAD has moved since the checks, so nothing was published\nPublish again.")
	case isEdited || len(changes) > 0 && !p.skips(cleanCheck):
		return fault.New(fault.Refused, "files have changed since the checks, so nothing was published:%s\nPublish again.",
			indented(changes))
	}
	return p.checkEditable()
}

// writeEdits returns the files that it wrote. It unlocks before the commit, since a hook may run toolkit lint --fix.
func (p *Plan) writeEdits() (files []string, err error) {
	unlock, err := textfile.Lock(p.root)
	if err != nil {
		return nil, err
	}
	defer unlock()
	var edits []textfile.Edit
	for _, edit := range p.Edits {
		path := filepath.Join(p.repo.Root(), edit.File)
		edits = append(edits, textfile.Edit{Path: path, Before: edit.Before, After: edit.After})
		files = append(files, edit.File)
	}
	return files, textfile.Apply(edits...)
}

func (p *Plan) commit(ctx context.Context) error {
	if p.Proposal != "" {
		if err := p.repo.Switch(p.Proposal); err != nil {
			return err
		}
	}
	files, err := p.writeEdits()
	if err != nil {
		return err
	}
	if len(files) > 0 {
		if err := p.repo.Commit("Release "+p.Title, files); err != nil {
			return err
		}
	}
	p.Commit = p.repo.Resolve("HEAD")
	return cmp.Or(p.saveRecord(p.Record), ctx.Err(), p.checkHookEdits())
}

func (p *Plan) tag() error {
	notes := p.withoutSecrets(p.notes)
	if len(notes) > maxNotes {
		notes = notes[:strings.LastIndexByte(notes[:maxNotes], '\n')+1] + "\nThe rest is in the changelog."
	}
	return p.repo.Tag(p.Tag, p.Commit, console.Escape(p.Title+"\n\n"+notes))
}

// checkHookEdits refuses a commit in which a hook has changed the tools, since that is not what was checked.
func (p *Plan) checkHookEdits() error {
	checked, checkedErr := p.treeAt(p.Base, "HEAD")
	committed, err := p.treeAt(p.Commit, "the release's commit")
	if err = cmp.Or(checkedErr, err); err != nil {
		return err
	}
	if added := p.dotenvsAt(p.Commit); len(added) > len(p.dotenvsAt(p.Base)) {
		return fmt.Errorf("a hook added %s to the release's commit", added[0])
	}
	if changes := p.compare(checked, committed).Changes; len(changes) > 0 {
		return fmt.Errorf("a hook changed the tools after they were checked: %s\n"+
			"Its edits are in the working tree; commit them", changes[0].Headline())
	}
	return nil
}

// rollBack undoes a release that failed, and returns the error to report, which ends with the advice.
func (p *Project) rollBack(ctx context.Context, r *Record, cause error, advice string) error {
	left, err := p.undo(r)
	if err != nil {
		return fault.New(fault.Git,
			"%v\nUndoing the release failed too: %v\nMend that, then run: toolkit publish --undo", cause, err)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fault.New(fault.Git, "%v\n%s was not released, and what was done for it is undone.%s Fix the cause above, "+
		"then publish again.%s", cause, r.Tag, left, advice)
}
