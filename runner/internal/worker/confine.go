package worker

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"toolkit/internal/base/home"
	"toolkit/internal/base/proctree"
	"toolkit/runner/internal/sandbox"
)

const (
	bytecodeCache = "bytecode"
	// bytecodeKept is how long a toolkit's folder there stays after it was last added to.
	bytecodeKept = 30 * 24 * time.Hour
)

// policy says what the kernel lets a process in this mode do, as far as this system can hold that.
func (p *Python) policy(mode Mode) sandbox.Policy {
	setup := p.setup
	if setup.Live && !setup.Sandbox {
		return sandbox.Policy{}
	}
	support := sandbox.Supported()
	policy := sandbox.Policy{Offline: !setup.Live && support.Network == nil, Allow: setup.Allow}
	if !setup.Sandbox && !mode.Drill || support.Files != nil {
		return policy
	}
	policy.LimitsWrites, policy.Isolated = true, !setup.Live
	policy.Root, policy.Secrets = setup.Root, setup.Secrets
	policy.Scratch, policy.Writable = []string{p.Scratch, p.bytecodeFolder()}, setup.AllowWrite
	for _, folder := range []string{mode.Folder, mode.FilesFolder} {
		if folder != "" && folder != setup.Root {
			policy.Scratch = append(policy.Scratch, folder)
		}
	}
	if !mode.Drill {
		policy.Writable = slices.Concat(policy.Writable, []string{setup.Root})
	}
	return policy
}

// bytecodeFolder is where a sandbox caches the bytecode that a library lacks, since it cannot write beside that. Each
// toolkit has its own, so that none can plant code for another.
func (p *Python) bytecodeFolder() string {
	cache, err := home.Cache(bytecodeCache)
	if err != nil {
		return p.Scratch
	}
	folder := filepath.Join(cache, fmt.Sprintf("%.8x", sha256.Sum256([]byte(p.setup.Root))))
	if os.Mkdir(folder, 0o700) == nil {
		home.RemoveOld(cache, bytecodeKept)
	}
	return folder
}

// startConfined starts the process under a guard, if its policy needs one. The mode is nil for a fork server.
func (w *Worker) startConfined(command *exec.Cmd, mode *Mode, onUse func(string, bool)) (*proctree.Tree, error) {
	policy := w.policy(*cmp.Or(mode, &Mode{}))
	if !policy.Offline && !policy.LimitsWrites {
		return proctree.Start(command)
	}
	var ruleset *os.File
	if mode != nil && policy.LimitsWrites { // A fork server's forks each apply their own.
		var err error
		if ruleset, err = policy.Ruleset(); err != nil {
			return nil, err
		}
		defer func() { _ = ruleset.Close() }()
	}
	mayForkDrills := mode == nil && w.setup.Secrets != nil
	calls := sandbox.Calls{Files: policy.NeedsFiles() || mayForkDrills || onUse != nil, Lookups: onUse != nil}
	if onUse != nil {
		onUse(command.Path, false)
	}
	w.watch = sandbox.NewWatch(policy)
	w.watch.OnUse, w.GuardEvents = onUse, w.watch.Take
	return proctree.StartBy(command, func() (err error) {
		w.guard, err = sandbox.Start(calls, w.watch, ruleset, command.Start)
		return err
	})
}

// noEvents is for a process with no guard.
func noEvents(bool) []sandbox.Event { return nil }

// watchFork holds a fork to its mode's policy, until unwatch. It must come before the fork's first request.
func (p *Python) watchFork(mark proctree.Mark, mode Mode) (events func(bool) []sandbox.Event, unwatch func()) {
	if p.guard == nil {
		return noEvents, func() {}
	}
	watch := sandbox.NewWatch(p.policy(mode))
	p.guard.Assign(mark, watch)
	return watch.Take, func() { p.guard.Assign(mark, nil) }
}
