package pyenv

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"toolkit/internal/base/home"
	"toolkit/internal/base/scratch"
	"toolkit/internal/base/textfile"
)

// record describes a finished environment.
type record struct {
	Python string
	// Notes say where the environment is not quite what the project asks for.
	Notes []string
	// BuildFailure is uv's output, if the project itself could not be built.
	BuildFailure string
	// Copied has the sourceStamp of each local package that could be installed only as a copy.
	Copied map[string]string
}

func (r *record) note(text string) {
	if text != "" {
		r.Notes = append(r.Notes, text)
	}
}

// cachedEnvironment returns an environment with a plan's packages, and builds it if need be.
//
// Each attempt builds in a new folder, and a file called "ready" names it once it is whole.
// So an interrupted install is never used, even if its installer is still running.
func cachedEnvironment(ctx context.Context, p *plan, progress io.Writer) (*record, error) {
	in := p.inputs()
	folder, err := cacheFolder(p, in)
	if err != nil {
		return nil, err
	}
	if ready := readRecord(folder); ready != nil {
		return ready, nil
	}

	lock := flock.New(filepath.Join(folder, "lock"))
	defer func() { _ = lock.Close() }()
	locked, err := lock.TryLock()
	if err == nil && !locked {
		fmt.Fprintln(progress, "Waiting for another toolkit process that is installing these packages...")
		_, err = lock.TryLockContext(ctx, 100*time.Millisecond)
	}
	if err != nil {
		return nil, err
	}
	if ready := readRecord(folder); ready != nil {
		return ready, nil
	}
	leftovers, _ := os.ReadDir(folder)
	for _, leftover := range leftovers {
		if leftover.IsDir() {
			_ = os.RemoveAll(filepath.Join(folder, leftover.Name())) // What stays only takes space.
		}
	}
	environment, err := os.MkdirTemp(folder, "env")
	if err != nil {
		return nil, err
	}
	b := &build{plan: p, inputs: in, environment: environment, record: record{Python: pythonIn(environment)}}
	if err := b.run(ctx, progress); err != nil {
		_ = os.RemoveAll(environment)
		return nil, err
	}
	data, err := json.Marshal(b.record)
	if err != nil {
		return nil, err
	}
	return &b.record, textfile.Write(filepath.Join(folder, "ready"), data, 0o600)
}

// cacheFolder is named by a hash of all that decides what gets installed.
func cacheFolder(p *plan, in *inputs) (string, error) {
	digest := sha256.New()
	in.describe(digest, p.folder)
	demands := p.pythonDemands()
	for _, one := range demands.all {
		fmt.Fprintln(digest, one.versions)
	}
	fmt.Fprintf(digest, "%q",
		[]any{p.block, p.added, p.optionFlags(), p.framework.Skipped, demands.pinned, demands.preferred})
	if demands.pinned == "" {
		usual, _ := exec.LookPath("python3")
		fmt.Fprintln(digest, usual)
	}
	folder, err := home.Cache(filepath.Join("environments", fmt.Sprintf("%.8x", digest.Sum(nil))))
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(folder) // Builds write real paths, and we must recognise them.
}

// readRecord returns nil unless a cache folder has a finished environment that is still good.
func readRecord(folder string) *record {
	var ready record
	data, _ := os.ReadFile(filepath.Join(folder, "ready"))
	if json.Unmarshal(data, &ready) != nil {
		return nil
	}
	// The Python that it links to may since have been removed.
	if _, err := exec.LookPath(ready.Python); err != nil {
		return nil
	}
	for project, stamp := range ready.Copied {
		if sourceStamp(project) != stamp {
			return nil
		}
	}
	return &ready
}

// sourceStamp changes when a Python file in a folder does.
func sourceStamp(folder string) string {
	digest := sha256.New()
	_ = fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && scratch.IsLeftOut(filepath.Join(folder, path), true) {
			return fs.SkipDir
		}
		if filepath.Ext(path) == ".py" {
			if info, err := os.Stat(filepath.Join(folder, path)); err == nil {
				fmt.Fprintln(digest, path, info.Size(), info.ModTime().UnixNano())
			}
		}
		return nil
	})
	return fmt.Sprintf("%.8x", digest.Sum(nil))
}
