// Package watch notices when a toolkit's source, settings or mocks are saved.
package watch

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"toolkit/internal/base/scratch"
)

// interval is the time between polls.
// Polling works the same on every system, on network and container mounts, and with editors that save by renaming.
const interval = 100 * time.Millisecond

var dependencyFiles = []string{"requirements.txt", "pyproject.toml"}

var settingsFiles = append([]string{"toolkit.yaml", "toolkit.yml", "config.yaml", ".env"}, dependencyFiles...)

// HasDependencies reports whether a Python environment may be out of date after a change to the paths.
func HasDependencies(paths []string) bool {
	return slices.ContainsFunc(paths,
		func(path string) bool { return slices.Contains(dependencyFiles, filepath.Base(path)) })
}

// Watcher polls Python files, settings and mocks. It ignores other files, since a tool may write those itself.
type Watcher struct {
	root   string
	mocks  bool
	others []string
	seen   map[string]stamp
}

type stamp struct{ size, modified int64 }

// New starts from the files as they are now. others are further files to watch, which may be outside root.
func New(root string, mocks bool, others ...string) *Watcher {
	w := &Watcher{root: root, mocks: mocks, others: others}
	w.seen = w.scan()
	return w
}

// Wait returns the paths that have changed, once they have stopped changing, or nil if ctx ends first.
func (w *Watcher) Wait(ctx context.Context) (changed []string) {
	last := w.seen
	pause := interval
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pause):
		}
		started := time.Now()
		now := w.scan()
		// A large tree is polled less often.
		pause = max(interval, 5*time.Since(started))
		if maps.Equal(now, last) && !maps.Equal(now, w.seen) {
			for _, path := range slices.Concat(slices.Collect(maps.Keys(now)), slices.Collect(maps.Keys(w.seen))) {
				if now[path] != w.seen[path] {
					changed = append(changed, path)
				}
			}
			w.seen = now
			return slices.Compact(slices.Sorted(slices.Values(changed)))
		}
		last = now
	}
}

func (w *Watcher) scan() map[string]stamp {
	stamps := map[string]stamp{}
	note := func(path string) {
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			stamps[path] = stamp{info.Size(), info.ModTime().UnixNano()}
		}
	}
	_ = fs.WalkDir(os.DirFS(w.root), ".", func(name string, entry fs.DirEntry, _ error) error {
		path := filepath.Join(w.root, name)
		switch ending := filepath.Ext(name); {
		case name == ".":
		case entry.IsDir() && (entry.Name()[0] == '.' || scratch.IsLeftOut(path, true)):
			return fs.SkipDir
		case slices.Contains(settingsFiles, name), entry.Name()[0] != '.' && ending == ".py",
			w.mocks && (strings.HasPrefix(name, "mocks/") || strings.HasPrefix(name, "tests/recordings/")) &&
				(ending == ".yaml" || ending == ".yml"):
			note(path)
		}
		return nil
	})
	for _, path := range w.others {
		note(path)
	}
	return stamps
}
