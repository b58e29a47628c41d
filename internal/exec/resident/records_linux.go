package resident

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/home"
	"toolkit/internal/base/proctree"
)

const (
	recordEnding, socketEnding = ".json", ".sock"
	// stopLimit is how long a worker that is told to end may take, before it is killed.
	stopLimit = 2 * time.Second
)

// record is what a worker's file holds. The file's time is that of its last use.
type record struct {
	Worker
	// Namespace is the one in which Process is its id.
	Namespace string
	// Folders are its temporary ones, which whoever finds it dead removes.
	Folders []string

	// base is the path of its files, without their endings.
	base string
	used time.Time
}

func recordsFolder() (string, error) {
	folder, err := home.Cache("resident")
	if err != nil {
		return "", err
	}
	info, err := os.Stat(folder)
	if err == nil && int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid() {
		return "", fault.New(fault.Environment, "%s is another user's\nSet TOOLKIT_HOME to a folder of your own.", folder)
	} else if err == nil && info.Mode().Perm() != 0o700 {
		err = os.Chmod(folder, 0o700)
	}
	return folder, err
}

func namespaceOf(process any, kind string) string {
	name, _ := os.Readlink(fmt.Sprintf("/proc/%v/ns/%s", process, kind)) // "" is no process's.
	return name
}

func tryLock(file *os.File) bool { return unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB) == nil }

func readRecord(base string) record {
	r := record{base: base}
	data, _ := os.ReadFile(base + recordEnding)
	_ = json.Unmarshal(data, &r) // A worker that is starting has not written it yet.
	if r.Namespace != namespaceOf("self", "pid") {
		r.Process = 0
	}
	if info, err := os.Stat(base + recordEnding); err == nil {
		r.used = info.ModTime()
	}
	return r
}

func (r record) writeTo(file *os.File) error {
	data, _ := json.Marshal(r)
	_, err := file.WriteAt(data, 0)
	return errors.Join(err, file.Truncate(int64(len(data))))
}

func (r record) removeFolders() {
	for _, folder := range r.Folders {
		_ = os.RemoveAll(folder) // What stays is in the system's temporary folder.
	}
}

// isAlive clears up after a worker that has died.
func (r record) isAlive() bool {
	file, err := os.Open(r.base + recordEnding)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	if !tryLock(file) {
		return true
	}
	readRecord(r.base).removeFolders()
	_ = os.Remove(r.base + socketEnding)
	_ = os.Remove(r.base + recordEnding)
	return false
}

// living gives the workers, with the one that was used last first.
func living() ([]record, error) {
	folder, err := recordsFolder()
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(folder)
	var records []record
	for _, entry := range entries {
		if name, isRecord := strings.CutSuffix(entry.Name(), recordEnding); isRecord {
			if r := readRecord(filepath.Join(folder, name)); r.isAlive() {
				records = append(records, r)
			}
		}
	}
	slices.SortFunc(records, func(a, b record) int { return b.used.Compare(a.used) })
	return records, err
}

// dismiss has a worker end, after any call that is under way.
func (r record) dismiss() {
	_ = os.Remove(r.base + socketEnding) // It would notice that by itself, but later.
	if r.Process != 0 {
		_ = syscall.Kill(r.Process, syscall.SIGTERM)
	}
}

func (r record) kill() {
	if r.Process != 0 && r.isAlive() {
		proctree.KillTree(r.Process, 0)
		r.awaitEnd()
	}
}

func (r record) awaitEnd() {
	for deadline := time.Now().Add(stopLimit); r.isAlive() && time.Now().Before(deadline); {
		time.Sleep(5 * time.Millisecond)
	}
}

func describe(records []record) []Worker {
	workers := []Worker{}
	for _, r := range records {
		if r.Process != 0 {
			r.Memory = proctree.Memory(r.Process)
		}
		r.IdleSeconds = int(time.Since(r.used).Seconds())
		workers = append(workers, r.Worker)
	}
	return workers
}

// List gives the user's workers, with the one that was used last first.
func List() ([]Worker, error) {
	records, err := living()
	return describe(records), err
}

// Stop ends the user's workers, and gives them as they were.
func Stop() ([]Worker, error) {
	records, err := living()
	workers := describe(records)
	var stopping sync.WaitGroup
	for _, r := range records {
		stopping.Go(func() {
			r.dismiss()
			r.awaitEnd()
			r.kill()
		})
	}
	stopping.Wait()
	return workers, err
}
