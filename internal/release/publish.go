package release

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"toolkit/internal/fault"
	"toolkit/internal/textfile"
	"toolkit/internal/yamledit"
)

const recheckLimit = 10 * time.Second

// Publish carries the plan out. If a step fails, those before it are undone.
func (p *Plan) Publish(ctx context.Context) error {
	var undo []func() error
	err := p.steps(ctx, &undo)
	if err == nil {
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
	return fault.New(fault.Git, "%v\n%s was not released, and the repository is as it was. Mend the cause above, then publish again.", err, p.Tag)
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
	path := filepath.Join(p.repo.Root(), p.Manifest)
	before, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	after, err := yamledit.Replace(before, "version", p.Version)
	if err != nil {
		return fault.New(fault.Manifest, "%s: %v; set version: %s there yourself and commit it", p.Manifest, err, p.Version)
	}
	if err := textfile.Replace(path, after); err != nil {
		return err
	}
	*undo = append(*undo, func() error { return errors.Join(textfile.Replace(path, before), p.repo.Reset(p.Commit)) })
	return p.repo.Commit("Release "+p.message, []string{p.Manifest})
}
