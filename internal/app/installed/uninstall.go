package installed

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"toolkit/internal/base/fault"
)

// Removal is what came of uninstalling a toolkit.
type Removal struct {
	// Toolkit is nil if only its data was left to remove.
	*Toolkit
	// Data has the folders with data that were kept or, in a purge, deleted.
	Data []string
}

// Remove uninstalls a toolkit, and keeps its data unless it purges. What was put into hosts stays there.
func Remove(ctx context.Context, name string, purges bool) (r Removal, err error) {
	if found, err := Named(name); err == nil {
		found.recoverLocally(ctx)
	}
	err = withIndex(true, func(x *index) error {
		r.Toolkit = x.find(name)
		owners := []*Toolkit{r.Toolkit}
		if r.Toolkit == nil {
			owners = x.uninstalled(name)
		}
		switch {
		case len(owners) == 0:
			return x.notInstalled(name)
		case r.Toolkit == nil && !purges:
			return fault.New(fault.Usage, "no toolkit named %q is installed, but its data is kept in %s\n"+
				"To delete that, add --purge.", name, x.store(owners[0]).live())
		case purges && slices.ContainsFunc(owners, func(t *Toolkit) bool { return isInUse(x.store(t).path) }):
			return fault.New(fault.Refused,
				"another process, such as a server, is using the data of %s, so nothing was removed\nEnd it first.", name)
		}
		if r.Toolkit != nil {
			if err := x.remove(r.Toolkit); err != nil {
				return err
			}
		}
		defer x.sweep()
		for _, owner := range owners {
			s := x.store(owner)
			if len(s.data()) == 0 {
				continue
			}
			r.Data = append(r.Data, s.live())
			if purges {
				if err := s.purge(); err != nil {
					return err
				}
			}
		}
		return nil
	})
	return r, err
}

func (x *index) remove(t *Toolkit) error {
	found := x.found(t)
	// Where its shipped files are not known, those that the index names are all that is surely not data.
	isBare := !found.knowsShipped() && !slices.ContainsFunc(found.store.data(), func(file string) bool {
		return file != "toolkit.yaml" && !slices.ContainsFunc(t.Tools, func(tool Tool) bool { return tool.File == file })
	})
	if err := found.store.writeEntry(t); err != nil {
		return writeError(err)
	}
	x.Toolkits = slices.DeleteFunc(x.Toolkits, func(other *Toolkit) bool { return other == t })
	if err := x.write(); err != nil {
		return err
	}
	if isBare && !isInUse(found.store.path) {
		return found.store.purge()
	}
	x.sweep()
	return nil
}

// purge deletes the data, and leaves the rest to a sweep.
func (s store) purge() error {
	for _, name := range s.foreignNames() {
		if err := os.RemoveAll(filepath.Join(s.path, name)); err != nil {
			return fault.New(fault.Environment, "cannot delete all of the data: %v\nDelete %s yourself.", err, s.path)
		}
	}
	return nil
}
