package release

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"toolkit/internal/base/console"
	"toolkit/internal/base/fault"
	"toolkit/internal/base/textfile"
)

const (
	recheckLimit = 10 * time.Second
	// maxNotes keeps a tag's message within the length of a command line on every system.
	maxNotes = 24 << 10
)

// Publish carries the plan out. If a step fails, those before it are undone.
func (p *Plan) Publish(ctx context.Context) error {
	return p.withLock(func() error {
		if err := p.checkUnchanged(); err != nil {
			return err
		}
		if err := p.saveRecord(p.Record); err != nil {
			return err
		}
		if err := p.commitAndTag(ctx); err != nil {
			return p.rollBack(ctx, p.Record, err)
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

func (p *Plan) commitAndTag(ctx context.Context) error {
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
	if err := cmp.Or(p.saveRecord(p.Record), ctx.Err(), p.checkHookEdits()); err != nil {
		return err
	}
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

// push sends a tagged release. After a failure, it rolls back only if the remote is known not to have the tag.
func (p *Project) push(ctx context.Context, r *Record) error {
	if r.Remote == "" {
		return p.deleteRecord()
	}
	pushErr := p.repo.Push(ctx, r.Remote, r.PushedBranch, r.Tag)
	if pushErr == nil {
		return p.deleteRecord()
	}
	recheck, cancel := context.WithTimeout(context.WithoutCancel(ctx), recheckLimit)
	defer cancel()
	arrived, err := p.remoteHasTag(recheck, r)
	switch {
	case arrived:
		return p.deleteRecord()
	case ctx.Err() != nil:
		return fault.New(fault.Interrupted, "interrupted while %s was being pushed\n%s", r.Tag, resumeAdvice)
	case err != nil:
		return fault.New(fault.Git, "%v\nThe connection was lost, so it is not known whether %s has %s.\n%s", pushErr,
			r.Remote, r.Tag, resumeAdvice)
	}
	return p.rollBack(ctx, r, pushErr)
}

const resumeAdvice = "Run toolkit publish again to finish the release, or toolkit publish --undo to take it back."

func (p *Project) remoteHasTag(ctx context.Context, r *Record) (bool, error) {
	here, hereErr := p.repo.Refs()
	there, err := p.repo.RemoteRefs(ctx, r.Remote)
	tag, isThere := there["refs/tags/"+r.Tag]
	return isThere && tag.Object == here["refs/tags/"+r.Tag].Object, errors.Join(hereErr, err)
}

// rollBack undoes a release that failed, and returns the error to report.
func (p *Project) rollBack(ctx context.Context, r *Record, cause error) error {
	left, err := p.undo(r)
	if err != nil {
		return fault.New(fault.Git,
			"%v\nUndoing the release failed too: %v\nMend that, then run: toolkit publish --undo", cause, err)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fault.New(fault.Git, "%v\n%s was not released, and what was done for it is undone.%s Fix the cause above, "+
		"then publish again.", cause, r.Tag, left)
}
