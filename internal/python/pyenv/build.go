package pyenv

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"toolkit/internal/base/fault"
	"toolkit/internal/python/uv"
)

// build is one attempt to make an environment.
type build struct {
	*plan
	inputs *inputs
	// environment is the new folder, and lists a temporary one for the files that we write for uv.
	environment, lists string
	locked             []lockedPackage
	mirror             *mirror
	uv                 *uv.Program
	user               uv.UserIndexes
	// version is that of its Python.
	version string
	record
}

func (b *build) run(ctx context.Context, progress io.Writer) (err error) {
	var wanted []string
	if b.lock != "" {
		if wanted, err = b.checkLock(); err != nil {
			return err
		}
	}
	settings := b.settings()
	if b.uv, err = uv.Get(ctx, settings.Required, progress); err != nil {
		return err
	}
	b.configureIndexes(settings)
	if b.lists, err = os.MkdirTemp(filepath.Dir(b.environment), "lists"); err != nil {
		return err
	}
	defer os.RemoveAll(b.lists)
	if err := b.createEnvironment(ctx); err != nil {
		return err
	}
	// Python is chosen now. For a project that says only-managed, uv would delete this environment and make another.
	b.uv.Env = append(b.uv.Env, "UV_PYTHON_PREFERENCE=managed", "UV_NO_MANAGED_PYTHON=false")
	fmt.Fprintf(progress, "Installing %s into a cached environment with uv; later runs reuse it.\n", b.plan)
	if b.mirror, err = makeMirror(filepath.Join(b.environment, "build"), b.plan, b.inputs); err != nil {
		return err
	}
	err = b.installPackages(ctx, wanted)
	if err == nil {
		err = b.installLocalProjects(ctx)
	}
	if failure, ok := errors.AsType[*uv.Failure](err); ok {
		return fault.New(fault.Environment, "uv could not install %s for Python %s:\n%s\nCorrect that, name another "+
			"version in the variable UV_PYTHON, or use an environment of your own with --python PATH.",
			b.plan, b.version, b.quote(failure))
	}
	return err
}

// quote indents uv's output, with the real paths in it.
func (b *build) quote(failure *uv.Failure) string {
	const maxLines = 40
	lines := strings.Split(b.mirror.unmirrored(failure.Output, b.folder), "\n")
	if len(lines) > maxLines {
		lines = slices.Concat(lines[:maxLines/2], []string{"..."}, lines[len(lines)-maxLines/2:])
	}
	return "  " + strings.Join(lines, "\n  ")
}

// createEnvironment has uv download a Python if none on this machine fits.
func (b *build) createEnvironment(ctx context.Context) error {
	demands := b.pythonDemands()
	base, found := demands.best(ctx, b.root)
	request := base.Path
	if !found {
		if request = demands.download(); request == "" {
			return demands.unmet("")
		}
		base.version = request
	}
	b.version = base.version
	b.note(demands.note)
	err := b.uv.Run(ctx, b.lists, "venv", "--no-project", "--no-config", "--python", request, b.environment)
	if failure, ok := errors.AsType[*uv.Failure](err); ok && !found {
		return demands.unmet(failure.Output)
	} else if ok {
		return fault.New(fault.Environment, "uv could not make an environment from %s:\n%s", request, failure.Output)
	}
	return err
}

// install runs "uv pip install".
func (b *build) install(ctx context.Context, args ...string) error {
	return b.runInMirror(ctx, slices.Concat([]string{"pip", "install", "--compile-bytecode"}, args)...)
}

// sync runs "uv sync".
func (b *build) sync(ctx context.Context, args ...string) error {
	if b.script != "" {
		args = append(args, "--active", "--script", b.mirror.at(b.script))
	} else if !slices.Contains(args, "dev") {
		args = append(args, "--no-dev")
	}
	return b.runInMirror(ctx, slices.Concat([]string{"sync", "--compile-bytecode"}, args)...)
}

func (b *build) runInMirror(ctx context.Context, args ...string) error {
	if b.user.NoIndex {
		args = append(args, "--no-index")
	}
	return b.uv.Run(ctx, b.mirror.at(b.folder), append(args, "--python", pythonIn(b.environment))...)
}

// listFlag writes lines to a file, and returns the arguments that give it to uv.
func (b *build) listFlag(flag string, lines []string) []string {
	if len(lines) == 0 {
		return nil
	}
	path := filepath.Join(b.lists, strings.TrimLeft(flag, "-")+".txt")
	_ = os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600) // uv reports a file that is missing.
	return []string{flag, path}
}

func (b *build) installPackages(ctx context.Context, wanted []string) (err error) {
	switch {
	case b.lock == "" && b.script != "":
		return b.installScript(ctx)
	case b.lock == "":
		return b.installUnlocked(ctx)
	case b.usesUVLock():
		err = b.installUVLock(ctx)
	case b.usesPoetry():
		translated := b.translatePoetryLock(b.version)
		var args []string
		if args, err = b.poetryArguments(translated); err == nil {
			err = b.install(ctx, slices.Concat(args, b.listFlag("--constraint", translated.constraints),
				b.listFlag("--override", b.skips()))...)
		}
	default:
		err = b.install(ctx, "--requirement", pyLock)
	}
	if err != nil {
		return err
	}
	return b.addToLocked(ctx, append(wanted, b.added...))
}

// skips are overrides that no machine meets.
func (b *build) skips() (lines []string) {
	for _, name := range b.framework.Skipped {
		lines = append(lines, name+" ; sys_platform == 'never'")
	}
	return lines
}
