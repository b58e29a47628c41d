package installed

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/Masterminds/semver/v3"

	"toolkit/discover"
	"toolkit/internal/app/contract"
	"toolkit/internal/git"
)

// Step is the change from the installed version of a toolkit to another, older or newer.
type Step struct {
	From, To *Toolkit
	// CrossesMajor is set unless their numbers promise that they are compatible.
	CrossesMajor bool
	// Breaking has the changes that break a call or a set-up, and then what could not be compared and may hide one.
	Breaking []string
}

// predecessor is the toolkit whose store an install takes over.
type predecessor struct {
	Found
	isInstalled bool
}

// holdPredecessor finds it, if there is one, and keeps its version from any sweep until release.
func holdPredecessor(of *Toolkit) (p predecessor, release func(), err error) {
	release = func() {}
	err = withIndex(false, func(x *index) error {
		if t := x.predecessor(of); t != nil {
			p = predecessor{x.found(t), t == x.find(t.Name)}
			lock := share(p.store.version(t.Commit))
			release = func() { _ = lock.Close() }
		}
		return nil
	})
	return p, release, err
}

// compareWith comes before the index is locked, since it may download and ask.
func (r *Result) compareWith(ctx context.Context, earlier predecessor, address git.Address, request Request) error {
	if earlier.Toolkit == nil || earlier.Commit == r.Commit {
		return nil
	}
	err := earlier.recoverShipped(ctx, address)
	if !earlier.isInstalled {
		return nil
	}
	if err != nil {
		r.Notes = append(r.Notes, fmt.Sprintf("the earlier commit, %.8s, could not be fetched to tell its files from its "+
			"data, so all of them are kept", earlier.Commit))
	}
	step := Step{From: earlier.Toolkit, To: r.Toolkit, CrossesMajor: crossesMajor(earlier.Version, r.Version)}
	if before, err := discover.Load(os.DirFS(earlier.Code())); err == nil {
		report := contract.Compare(before, r.Tree)
		step.Breaking = slices.Concat(report.Headlines(contract.Major), report.PossibleBreaks())
	} else {
		step.Breaking = []string{fmt.Sprintf("the installed version cannot be read, so nothing was compared: %v", err)}
	}
	r.Breaking = step.Breaking
	if request.Review == nil || len(step.Breaking) == 0 && (!step.CrossesMajor || earlier.Version == r.Version) {
		return nil
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return request.Review(step)
}

// crossesMajor takes the first part that is not 0 for the major one. Two commits with one number, as on a branch, or
// with none, promise nothing.
func crossesMajor(one, other string) bool {
	a, errA := semver.NewVersion(one)
	b, errB := semver.NewVersion(other)
	if errA != nil || errB != nil || a.Equal(b) {
		return true
	}
	if a.Major() == 0 && b.Major() == 0 {
		return a.Minor() != b.Minor() || a.Minor() == 0 && a.Patch() != b.Patch()
	}
	return a.Major() != b.Major()
}

// recoverLocally is for the commands that must not need the network. They go on without the files.
func (f Found) recoverLocally(ctx context.Context) {
	if address := git.Address(f.Source); address.Path() != "" {
		_ = f.recoverShipped(ctx, address)
	}
}

// recoverShipped fetches the files of the installed commit, if the store lacks them. Only they tell what is data.
func (f Found) recoverShipped(ctx context.Context, address git.Address) error {
	if f.knowsShipped() {
		return nil
	}
	from, err := openSource(ctx, Wanted{Source: string(address), Path: f.Path})
	if err != nil {
		return err
	}
	defer from.Close()
	// A ref that has not moved saves downloading the whole history.
	ref := f.Commit
	if from.commitOf(f.Ref) == f.Commit {
		ref = f.Ref
	}
	if err := from.download(ctx, ref); err != nil {
		return err
	}
	files, err := git.NewCheckout(from.Files)
	if err != nil {
		return err
	}
	staged, release, err := stage(ctx, files, f.Folder)
	if err != nil {
		return err
	}
	defer release()
	return withIndex(true, func(*index) error { return f.store.addVersion(from.Commit, staged) })
}
