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
	"toolkit/internal/git"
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
	// Unreleased is set if Ref is the default branch only because there was no release.
	Unreleased bool `json:"unreleased,omitempty"`
	// The toolkit's store is copies/Copy. Copy is random, and Folder is the name that its code may import.
	Copy   string `json:"copy"`
	Folder string `json:"folder"`
	Tools  []Tool `json:"tools"`
	Hosts  []Host `json:"hosts"`
}

func (t *Toolkit) isBroken() bool {
	return t == nil || !isPlainName(t.Copy) || !isPlainName(t.Folder) || !isPlainName(t.Commit)
}

func (t *Toolkit) hasSourceOf(other *Toolkit) bool {
	return git.Address(t.Source).IsSame(git.Address(other.Source)) && t.Path == other.Path
}

// place is the source and the folder, as messages name them.
func (t *Toolkit) place() string { return strings.TrimSuffix(t.Source+" "+t.Path, " .") }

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

func (x *index) store(t *Toolkit) store { return store{x.copyFolder(t.Copy), t.Folder} }

func (x *index) find(name string) *Toolkit {
	return x.first(func(t *Toolkit) bool { return t.Name == name })
}

func (x *index) findCopy(copyName string) *Toolkit {
	return x.first(func(t *Toolkit) bool { return t.Copy == copyName })
}

func (x *index) first(fits func(*Toolkit) bool) *Toolkit {
	if i := slices.IndexFunc(x.Toolkits, fits); i >= 0 {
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
	if err == nil && slices.ContainsFunc(x.Toolkits, (*Toolkit).isBroken) {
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
	return nil
}

func writeError(err error) error {
	return fault.New(fault.Environment,
		"cannot write where toolkits are installed: %v\nSet TOOLKIT_HOME to a folder that you can write to.", err)
}
