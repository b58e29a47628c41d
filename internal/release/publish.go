package release

import (
	"context"
	"errors"
	"slices"
	"time"

	"toolkit/internal/fault"
	"toolkit/internal/textfile"
)

const recheckLimit = 10 * time.Second

// Publish carries the plan out. If a step fails, those before it are undone.
func (p *Plan) Publish(ctx context.Context) error {
	// The user may have worked on while the question was open.
	commit, branch, err := p.cleanHead()
	if err != nil {
		return err
	}
	if commit != p.Commit || branch != p.Branch {
		return fault.New(fault.Refused, "HEAD has moved since the checks, so nothing was published\nPublish again.")
	}
	var undo []func() error
	if err = p.steps(ctx, &undo); err == nil {
		return nil
	}
	var undoErr error
	for _, step := range slices.Backward(undo) {
		undoErr = errors.Join(undoErr, step())
	}
	if undoErr != nil {
		return fault.New(fault.Git, "%v\nUndoing the release failed too: %v\nCheck \"git status\" and \"git tag\" before you publish again.", err, undoErr)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fault.New(fault.Git, "%v\n%s was not released, and what was done for it is undone. Mend the cause above, then publish again.", err, p.Tag)
}

func (p *Plan) steps(ctx context.Context, undo *[]func() error) error {
	if p.Manifest != "" {
		if err := p.commitVersion(undo); err != nil {
			return err
		}
	}
	object, err := p.repo.Tag(p.Tag, p.message)
	if err != nil {
		return err
	}
	*undo = append(*undo, func() error { return p.repo.DeleteTag(p.Tag) })
	if p.Remote == "" {
		return nil
	}
	if err = p.repo.Push(ctx, p.Remote, p.Branch, p.Tag); err == nil {
		return nil
	}
	// The push may have landed and only its answer been lost.
	recheck, cancel := context.WithTimeout(context.WithoutCancel(ctx), recheckLimit)
	defer cancel()
	if landed, _ := p.repo.RemoteTag(recheck, p.Remote, p.Tag); landed == object {
		return nil
	}
	return err
}

func (p *Plan) commitVersion(undo *[]func() error) error {
	if err := p.writeVersion(p.Version); err != nil {
		return err
	}
	// Only the version is put back, so that edits made meanwhile survive.
	*undo = append(*undo, func() error { return errors.Join(p.writeVersion(p.oldVersion), p.repo.Reset(p.Commit)) })
	return p.repo.Commit("Release "+p.message, []string{p.Manifest})
}

func (p *Plan) writeVersion(version string) error {
	edited, err := p.manifestWith(version)
	if err != nil {
		return err
	}
	return textfile.Replace(p.manifestPath(), edited)
}
