// Package installed gets toolkits from Git repositories. It searches a market for them, installs copies that can be
// run from any folder, keeps the index of those, and registers them in hosts such as SuperAGI.
package installed

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/home"
	"toolkit/internal/base/textfile"
)

const format = 1

// Toolkit is one entry of the index.
type Toolkit struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	// Source has no credentials, and Path is the toolkit's folder within it, "." at the top.
	Source string    `json:"source"`
	Path   string    `json:"path"`
	Ref    string    `json:"ref"`
	Commit string    `json:"commit"`
	Time   time.Time `json:"installed_at"`
	// The toolkit's files are in copies/Copy/Folder. Copy is random, and Folder is the name that its code may import.
	Copy   string `json:"copy"`
	Folder string `json:"folder"`
	Tools  []Tool `json:"tools"`
	Hosts  []Host `json:"hosts"`
}

// Tool is one tool of an installed toolkit. SuperAGI, too, finds a tool by its folder, file and class.
type Tool struct {
	Name      string `json:"name"`
	Framework string `json:"framework"`
	Folder    string `json:"folder"`
	File      string `json:"file"`
	// Class is "Class", "function" or "Class.method".
	Class string `json:"class"`
}

// Host is a checkout that the toolkit was put into. Files has the SHA-256 of each that was written there.
type Host struct {
	Checkout string            `json:"checkout"`
	Files    map[string]string `json:"files"`
}

type index struct {
	Format   int        `json:"format"`
	Toolkits []*Toolkit `json:"toolkits"`

	folder string
}

func (x *index) path() string { return filepath.Join(x.folder, "index.json") }

func (x *index) copyFolder(name string) string { return filepath.Join(x.folder, "copies", name) }

func (x *index) root(t *Toolkit) string { return filepath.Join(x.copyFolder(t.Copy), t.Folder) }

func (x *index) find(name string) *Toolkit {
	if i := slices.IndexFunc(x.Toolkits, func(t *Toolkit) bool { return t.Name == name }); i >= 0 {
		return x.Toolkits[i]
	}
	return nil
}

// withIndex reads the index, and holds its lock during work: exclusively if work writes, and otherwise shared.
func withIndex(writes bool, work func(*index) error) (err error) {
	x := &index{Format: format, Toolkits: []*Toolkit{}}
	if x.folder, err = home.Data("installed"); err != nil {
		return writeError(err)
	}
	lock := flock.New(filepath.Join(x.folder, "lock"))
	defer func() { _ = lock.Close() }()
	if !writes {
		_ = lock.RLock() // Where that fails, nothing can be written either.
	} else if err := errors.Join(os.MkdirAll(x.copyFolder(""), 0o755), lock.Lock()); err != nil {
		return writeError(err)
	}
	if err := x.read(); err != nil {
		return err
	}
	return work(x)
}

func (x *index) read() error {
	text, err := textfile.Read(os.DirFS(x.folder), "index.json")
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		err = json.Unmarshal([]byte(text), x)
	}
	isBroken := func(t *Toolkit) bool { return t == nil || !isPlainName(t.Copy) || !isPlainName(t.Folder) }
	if err == nil && slices.ContainsFunc(x.Toolkits, isBroken) {
		err = errors.New("an entry names no copy")
	}
	switch {
	case x.Format > format:
		return fault.New(fault.Environment, "%s is from a newer toolkit\nUpgrade to use what is installed.", x.path())
	case err != nil:
		return fault.New(fault.Environment, "%s cannot be read: %v\nMend it, or delete it and install the toolkits again.",
			x.path(), err)
	}
	return nil
}

func isPlainName(name string) bool {
	return filepath.IsLocal(name) && name != "." && !strings.ContainsAny(name, `/\`)
}

// write replaces the index atomically, which is the moment at which an install or uninstall takes effect.
func (x *index) write() error {
	slices.SortFunc(x.Toolkits, func(a, b *Toolkit) int { return strings.Compare(a.Name, b.Name) })
	text, err := json.MarshalIndent(x, "", "  ")
	if err == nil {
		err = textfile.Write(x.path(), append(text, '\n'), 0o666)
	}
	if err != nil {
		return writeError(err)
	}
	x.sweep()
	return nil
}

// guard is the lock that keeps a copy from being swept while it is written, and while its tools run.
func (x *index) guard(copyName string) *flock.Flock {
	return flock.New(filepath.Join(x.copyFolder(copyName), ".guard"))
}

// sweep deletes the copies that are neither listed nor in use: replaced ones, and what a killed install left.
func (x *index) sweep() {
	entries, _ := os.ReadDir(x.copyFolder(""))
	for _, entry := range entries {
		if slices.ContainsFunc(x.Toolkits, func(t *Toolkit) bool { return t.Copy == entry.Name() }) {
			continue
		}
		guard := x.guard(entry.Name())
		isFree, _ := guard.TryLock()
		_ = guard.Close()
		if isFree {
			_ = os.RemoveAll(x.copyFolder(entry.Name())) // The next sweep tries again.
		}
	}
}

func writeError(err error) error {
	return fault.New(fault.Environment,
		"cannot write where toolkits are installed: %v\nSet TOOLKIT_HOME to a folder that you can write to.", err)
}
