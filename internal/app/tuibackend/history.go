package tuibackend

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"toolkit/internal/base/home"
	"toolkit/internal/base/textfile"
	"toolkit/internal/data/jsondata"
	"toolkit/spec"
)

const (
	format = 1
	// kept is how many calls are remembered, besides the last of each tool.
	kept      = 200
	lockLimit = 2 * time.Second
)

// HistoryEntry is one call. Results are never stored, since a live one may hold anything.
type HistoryEntry struct {
	Tool   string `json:"tool"`
	File   string `json:"file"`
	Symbol string `json:"symbol"`
	// Arguments is a JSON object. LeftOut names those that it lacks, as secret or too long.
	Arguments json.RawMessage `json:"args"`
	LeftOut   []string        `json:"left_out,omitempty"`
	Time      time.Time       `json:"time"`
	Live      bool            `json:"live"`
	// Status is "ok", "cancelled" or the kind of the failure.
	Status     string `json:"status"`
	DurationMS int64  `json:"duration_ms"`
}

// Values gives the arguments in their order.
func (c HistoryEntry) Values() spec.Object {
	decoded, _ := jsondata.Decode(c.Arguments)
	object, _ := decoded.(spec.Object)
	return object
}

type document struct {
	Format int            `json:"format"`
	Root   string         `json:"root"`
	Calls  []HistoryEntry `json:"calls"`
}

// MergeHistory puts the newest first, and keeps a repeated call once. Of two with one time, the one in the earlier list
// counts.
func MergeHistory(lists ...[]HistoryEntry) (calls []HistoryEntry) {
	all := slices.Concat(lists...)
	slices.SortStableFunc(all, func(a, b HistoryEntry) int { return b.Time.Compare(a.Time) })
	seen := map[string]bool{}
	for _, call := range all {
		tool := fmt.Sprintf("%q %q %q", call.Tool, call.File, call.Symbol)
		same := fmt.Sprintf("%s %t %s", tool, call.Live, jsondata.Encode(call.Arguments))
		if !seen[same] && (len(calls) < kept || !seen[tool]) {
			calls = append(calls, call)
		}
		seen[same], seen[tool] = true, true
	}
	return calls
}

func fileFor(root string) (string, error) {
	if real, err := filepath.EvalSymlinks(root); err == nil {
		root = real
	}
	folder, err := home.Data("history")
	return filepath.Join(folder, fmt.Sprintf("%.8x.json", sha256.Sum256([]byte(root)))), err
}

// ReadHistory gives the calls of the toolkit in a folder, newest first.
func ReadHistory(root string) ([]HistoryEntry, error) {
	path, err := fileFor(root)
	if err != nil {
		return nil, unusable(err)
	}
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, unusable(err)
	}
	var stored document
	decoded, err := textfile.Decode("it", text)
	if err == nil && decoded != "" {
		err = json.Unmarshal([]byte(decoded), &stored)
	}
	switch {
	case stored.Format > format:
		return nil, fmt.Errorf("calls are not remembered: %s is from a newer toolkit; upgrade to use it", path)
	case err != nil:
		return nil, fmt.Errorf("calls are not remembered: %s cannot be read (%w); fix or delete it", path, err)
	}
	return MergeHistory(stored.Calls), nil
}

// AddToHistory stores calls, with those that another tester has stored meanwhile. A file that cannot be read is left as
// it is.
func AddToHistory(root string, calls ...HistoryEntry) error {
	path, err := fileFor(root)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err != nil {
		return unusable(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockLimit)
	defer cancel()
	lock := flock.New(filepath.Join(filepath.Dir(path), "lock"))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return unusable(err)
	}
	defer func() { _ = lock.Close() }()
	earlier, err := ReadHistory(root)
	if err != nil {
		return err
	}
	text := jsondata.Encode(document{format, root, MergeHistory(calls, earlier)})
	if err := textfile.Write(path, text, 0o600); err != nil {
		return unusable(err)
	}
	return nil
}

func unusable(err error) error {
	return fmt.Errorf("calls are not remembered: %w; set TOOLKIT_HOME to a folder that you can write to", err)
}
