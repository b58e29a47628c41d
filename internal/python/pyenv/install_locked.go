package pyenv

import (
	"context"
	"path/filepath"
	"slices"

	"toolkit/internal/python/uv"
)

func (b *build) installUVLock(ctx context.Context) error {
	exported := filepath.Join(b.lists, "export.txt")
	sync := append([]string{"--frozen"}, b.optionFlags()...)
	export := slices.Concat([]string{"export", "--no-emit-local", "--output-file", exported}, sync)
	if b.script != "" {
		export = append(export, "--script", b.mirror.at(b.script))
	} else {
		sync, export = append(sync, "--no-install-project"), append(export, "--no-dev")
	}
	for _, name := range b.framework.Skipped {
		sync, export = append(sync, "--no-install-package", name), append(export, "--no-emit-package", name)
	}
	// A lock has the address of each file. A user with a mirror of PyPI gets the same files from there, by their hashes.
	isElsewhere := func(l lockedPackage) bool { return l.kind == "index" && placeOf(l.location) != placeOf(uv.PyPI) }
	if (b.user.IndexURL != "" || b.user.NoIndex) && !slices.ContainsFunc(b.locked, isElsewhere) {
		if err := b.runInMirror(ctx, export...); err != nil {
			return err
		}
		if err := b.install(ctx, "--no-deps", "--requirement", exported); err != nil {
			return err
		}
	}
	return b.sync(ctx, sync...)
}

// addToLocked installs what the lock did not bring, and changes nothing that the lock says.
func (b *build) addToLocked(ctx context.Context, lines []string) error {
	installed := installedIn(b.environment)
	var wanted, constraints []string
	for _, line := range lines {
		name := nameOf(line)
		switch locked := lockedAs(b.locked, name); {
		case installed[name] != nil:
		case len(locked) == 0:
			wanted = append(wanted, line)
		default:
			wanted = append(wanted, name)
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	for name, found := range installed {
		constraints = append(constraints, name+"=="+found.version)
	}
	for _, locked := range b.locked {
		if installed[locked.name] == nil && len(lockedAs(b.locked, locked.name)) == 1 {
			constraints = append(constraints, b.constraintFor(locked))
		}
	}
	return b.install(ctx, slices.Concat(b.listFlag("--requirement", wanted), b.listFlag("--constraint", constraints))...)
}

// constraintFor holds a package that the lock has, but did not install, to what the lock says.
func (b *build) constraintFor(locked lockedPackage) string {
	switch {
	case locked.kind == "path":
		return locked.name + " @ " + fileURL(b.mirror.at(resolve(filepath.Dir(b.lock), locked.location)))
	case locked.kind == "index" && !b.hasSource(locked.name):
		return locked.name + "==" + locked.version
	}
	return locked.name + "<0" // Its source cannot be put in a constraint, and the public name must not stand in.
}
