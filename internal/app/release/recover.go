package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"toolkit/internal/base/fault"
	"toolkit/internal/git"
)

// IsTagged reports whether a release got as far as its tag, and so can be finished.
func (p *Project) IsTagged(r *Record) bool {
	return r.Proposal == "" && r.Commit != "" && p.repo.Resolve("refs/tags/"+r.Tag) == r.Commit
}

// whileUnfinished does work under the lock, unless another publish has dealt with the release meanwhile.
func (p *Project) whileUnfinished(r *Record, work func() error) error {
	return p.withLock(func() error {
		now, err := p.Unfinished()
		if err != nil {
			return err
		}
		if now == nil || now.Tag != r.Tag || now.Commit != r.Commit {
			return fault.New(fault.Refused, "another toolkit publish has dealt with %s meanwhile\nPublish again.", r.Tag)
		}
		return work()
	})
}

// Finish pushes a release that IsTagged, unless it has arrived already. If the remote refuses it, it is undone.
func (p *Project) Finish(ctx context.Context, r *Record) error {
	return p.whileUnfinished(r, func() error {
		if r.Remote == "" {
			return p.deleteRecord()
		}
		arrived := p.arrivalOf(ctx, r)
		if arrived.isWhole() {
			return p.deleteRecord()
		}
		if len(arrived.has) == 0 && r.Branch != "" && !p.repo.Contains(p.repo.Resolve("refs/heads/"+r.Branch), r.Commit) {
			return p.rollBack(ctx, r,
				fmt.Errorf("%s no longer has the release's commit, as after an amend or a reset", r.Branch), "")
		}
		return p.push(ctx, r)
	})
}

// Undo takes back what was done here, unless the remote has the release. It returns sentences on what it had to leave.
func (p *Project) Undo(ctx context.Context, r *Record) (left string, err error) {
	err = p.whileUnfinished(r, func() error {
		var arrived arrival
		mayBePushed := r.Remote != "" && p.IsTagged(r)
		if mayBePushed {
			arrived = p.arrivalOf(ctx, r)
		}
		if len(arrived.has) > 0 {
			return fault.New(fault.Refused, "%s has %s already, at %s, and a release is never taken back from there\n"+
				"Finish it with: toolkit publish", r.Remote, r.Tag, git.PublicList(arrived.has))
		}
		left, err = p.undo(r)
		if len(arrived.unknown) > 0 {
			left += fmt.Sprintf(" %s could not be asked; if it has %s after all, get it with git pull --tags.", r.Remote, r.Tag)
		} else if mayBePushed {
			left += fmt.Sprintf(" %s does not have it now, though a server that is still at work on the push may yet take it.",
				r.Remote)
		}
		return err
	})
	return left, err
}

// undo takes back the tag, the commit and the edits, and never the user's own work. It can be run again if cut short.
func (p *Project) undo(r *Record) (left string, err error) {
	if p.IsTagged(r) {
		if err := p.repo.DeleteTag(r.Tag); err != nil {
			return "", err
		}
	}
	branch, err := p.repo.Branch()
	if err != nil {
		return "", err
	}
	head := p.repo.Resolve("HEAD")
	canReset := head == r.Base || p.isReleaseCommit(r, head) && !p.isPushed(head)
	if branch != r.Branch && branch != cmp.Or(r.Proposal, r.Branch) || !canReset {
		return " Work has gone on since, so only the tag was taken back; its version and changelog stay.", p.deleteRecord()
	}
	// Record the commit before the reset: the files are compared with it, and a second try could not find it otherwise.
	if head != r.Base {
		r.Commit = head
	}
	if err := cmp.Or(p.saveRecord(r), p.repo.Reset(r.Base)); err != nil {
		return "", err
	}
	for _, edit := range r.Edits {
		var committed []byte
		if r.Commit != "" {
			committed, _ = p.repo.Files(r.Commit).ReadFile(edit.File)
		}
		isUndone, undoErr := edit.undo(p.repo.Root(), committed)
		err = errors.Join(err, undoErr)
		if !isUndone {
			left += fmt.Sprintf(" %s was edited meanwhile, and is left as it is.", edit.File)
		}
	}
	if err == nil {
		err = p.leaveProposal(r)
	}
	if err != nil {
		return "", err
	}
	return left, p.deleteRecord()
}

// isReleaseCommit also recognises a commit that was made just before a kill, and so was never recorded.
func (p *Project) isReleaseCommit(r *Record, commit string) bool {
	return commit == r.Commit || r.Commit == "" && p.repo.Resolve(commit+"~1") == r.Base &&
		strings.Contains(p.repo.Message(commit), "Release "+r.Title)
}

// isPushed reports whether a remote-tracking branch is at the commit. It asks no server.
func (p *Project) isPushed(commit string) bool {
	refs, _ := p.repo.Refs()
	for name, ref := range refs {
		if strings.HasPrefix(name, "refs/remotes/") && ref.Commit == commit {
			return true
		}
	}
	return false
}
