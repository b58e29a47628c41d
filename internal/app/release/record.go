package release

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/textfile"
	"toolkit/internal/data/jsondata"
)

const recordFormat = 1

// Record holds what is needed to finish or undo a release. It is saved before the first change, and deleted after
// the last.
type Record struct {
	Format int    `json:"format"`
	Title  string `json:"title"`
	Tag    string `json:"tag"`
	// Branch is "" on a detached HEAD, and PushedBranch is "" if only the tag is pushed.
	Branch       string `json:"branch"`
	PushedBranch string `json:"pushed_branch"`
	// Proposal is the branch of a pull request that gets the commit, or "". With one, nothing is tagged.
	Proposal string `json:"proposal,omitempty"`
	// Remote is "" if nothing is pushed.
	Remote string `json:"remote"`
	// Base is the commit that was checked, and Commit the one that is tagged, once that is known.
	Base   string `json:"base"`
	Commit string `json:"commit"`
	Edits  []Edit `json:"edits"`
	// Instructions say how users get the release.
	Instructions []string `json:"instructions"`
}

func (p *Project) recordPath() string { return filepath.Join(p.repo.GitDir(), "toolkit-release.json") }

// Unfinished gives a release of this working tree that was cut short, or nil.
func (p *Project) Unfinished() (*Record, error) {
	text, err := os.ReadFile(p.recordPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	record := &Record{}
	if err == nil {
		err = json.Unmarshal(text, record)
	}
	if err != nil || record.Format != recordFormat {
		return nil, fault.New(fault.Git, "a release was cut short, and its record cannot be read\n"+
			"Check \"git status\" and \"git tag\", then delete %s", p.recordPath())
	}
	return record, nil
}

func (p *Project) saveRecord(record *Record) error {
	return textfile.Write(p.recordPath(), jsondata.Encode(record), 0o666)
}

func (p *Project) deleteRecord() error { return os.Remove(p.recordPath()) }

// withLock keeps a second publish from mistaking a release that is under way for one that was cut short.
func (p *Project) withLock(work func() error) error {
	lock := flock.New(filepath.Join(p.repo.GitDir(), "toolkit-release.guard"))
	if isOurs, err := lock.TryLock(); err != nil {
		return fault.New(fault.Git, "cannot write to the repository: %v", err)
	} else if !isOurs {
		return fault.New(fault.Git, "another toolkit publish is at work in this repository\nWait for it to end.")
	}
	defer func() { _ = lock.Close() }()
	return work()
}
