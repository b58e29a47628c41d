package installed

import (
	"os"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/shell"
	"toolkit/internal/base/words"
)

// Found is an installed toolkit, and its folder on disk.
type Found struct {
	*Toolkit
	Root string
}

// List gives the installed toolkits, in order of name.
func List() (all []Found, err error) {
	err = withIndex(false, func(x *index) error {
		for _, toolkit := range x.Toolkits {
			all = append(all, Found{toolkit, x.root(toolkit)})
		}
		return nil
	})
	return all, err
}

// held keeps the guards of the copies in use until the program ends.
var held []*flock.Flock

// Use finds the toolkit of a NAME/TOOL, or returns nil. Its files then stay until the program ends, even if it is
// replaced or uninstalled meanwhile.
func Use(reference string) (found *Found, err error) {
	err = withIndex(false, func(x *index) error {
		for _, toolkit := range x.Toolkits {
			if strings.HasPrefix(reference, toolkit.Name+"/") {
				found = &Found{toolkit, x.root(toolkit)}
			}
		}
		if found == nil {
			return nil
		}
		if _, err := os.Stat(found.Root); err != nil {
			return fault.New(fault.Environment, "the files of %s are gone\nInstall it again: %s",
				found.Name, Command(found.Source, found.Path))
		}
		guard := x.guard(found.Copy)
		_ = guard.RLock() // Where that fails, nothing can be deleted either.
		held = append(held, guard)
		return nil
	})
	return found, err
}

// Command is the command line that installs a folder of a repository.
func Command(source, folder string) string {
	if folder == "." {
		return "toolkit install " + shell.Quote(source)
	}
	return "toolkit install " + shell.Quote(source) + " --path " + shell.Quote(folder)
}

// Remove uninstalls a toolkit, and returns its entry. What was put into hosts stays there.
func Remove(name string) (removed *Toolkit, err error) {
	err = withIndex(true, func(x *index) error {
		if removed = x.find(name); removed != nil {
			x.Toolkits = slices.DeleteFunc(x.Toolkits, func(t *Toolkit) bool { return t == removed })
			return x.write()
		}
		var names []string
		for _, toolkit := range x.Toolkits {
			names = append(names, toolkit.Name)
		}
		if nearest := words.Nearest(name, names); nearest != "" {
			return fault.New(fault.Usage, "no toolkit named %q is installed; did you mean %s?", name, nearest)
		}
		return fault.New(fault.Usage,
			"no toolkit named %q is installed\nSee those that are with: toolkit list --installed", name)
	})
	return removed, err
}
