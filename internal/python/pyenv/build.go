package pyenv

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"toolkit/internal/base/fault"
	"toolkit/internal/python/pydeps"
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
	record
}

func (b *build) run(ctx context.Context, progress io.Writer) (err error) {
	var absent []string
	if b.lock != "" {
		if absent, err = b.checkLock(); err != nil {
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
	fmt.Fprintf(progress, "Installing %s into a cached environment with uv; later runs reuse it.\n", b.plan)
	if b.mirror, err = makeMirror(filepath.Join(b.environment, "build"), b.plan, b.inputs); err != nil {
		return err
	}
	err = b.installPackages(ctx, absent)
	if err == nil {
		err = b.installLocalProjects(ctx)
	}
	if failure, ok := errors.AsType[*uv.Failure](err); ok {
		return fault.New(fault.Environment, "uv could not install %s:\n%s\n"+
			"Correct that, or use an environment of your own with --python PATH.", b.plan, b.quote(failure))
	}
	return err
}

// checkLock returns the requirements that the lock lacks.
func (b *build) checkLock() (absent []string, err error) {
	if b.locked, err = b.readLock(); err != nil {
		return nil, err
	}
	b.inputs.addLocked(b.plan)
	absent, note := b.staleness(b.locked)
	b.note(note)
	return absent, b.checkSources(b.locked, b.inputs)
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

// settings are those that uv will find for the project: the nearest uv.toml, else [tool.uv].
func (p *plan) settings() uv.Settings {
	settings := p.shared.Tool.UV.Settings
	settings.Index = slices.Concat(p.Tool.UV.Index, settings.Index)
	for _, folder := range foldersUpTo(p.workspace, "") {
		if file := uv.ReadSettings(filepath.Join(folder, "uv.toml")); exists(folder, "uv.toml") {
			file.Index = append(file.Index, settings.Index...)
			file.Required = cmp.Or(file.Required, settings.Required)
			file.IndexURL = cmp.Or(file.IndexURL, settings.IndexURL)
			return file
		}
	}
	return settings
}

// configureIndexes makes sure that an index which the project names is not displaced by the user's usual one.
func (b *build) configureIndexes(settings uv.Settings) {
	if b.usesPoetry() && b.lock == "" {
		settings.Index = append(settings.Index, b.Tool.Poetry.indexes()...)
	}
	own := poetryCredentials()
	if b.lock == "" && b.script == "" && exists(b.folder, pydeps.RequirementsFile) {
		list, _ := readRequirements(b.folder)
		for _, setting := range list.Settings {
			switch option, value := splitOption(setting.Text); option {
			case "-i", "--index-url":
				settings.IndexURL = os.ExpandEnv(value)
			case "--extra-index-url":
				settings.Extra = append(settings.Extra, value)
			case "--trusted-host":
				own = append(own, "UV_INSECURE_HOST="+value)
			}
		}
	}
	own = append(own, b.defaultIndex(settings)...)
	hasExtra := len(settings.Extra) > 0 || slices.ContainsFunc(settings.Index, func(i uv.Index) bool { return !i.Explicit })
	b.user = uv.ReadUserIndexes()
	b.uv.Env = slices.Concat(b.user.Env(settings.DefaultIndex() != "", hasExtra), own,
		[]string{"UV_PROJECT_ENVIRONMENT=" + b.environment, "VIRTUAL_ENV=" + b.environment})
}

// defaultIndex gives the variable that names a project's default index, since a variable wins over every file.
func (b *build) defaultIndex(settings uv.Settings) []string {
	address := settings.DefaultIndex()
	if address == "" {
		return nil
	}
	if !strings.Contains(address, "://") {
		address = fileURL(resolve(b.workspace, address))
	}
	// Its credentials are found by its name.
	i := slices.IndexFunc(settings.Index, func(index uv.Index) bool { return index.Default })
	if i >= 0 && settings.Index[i].Name != "" {
		address = settings.Index[i].Name + "=" + address
	}
	return []string{"UV_DEFAULT_INDEX=" + address}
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
		base.version, base.why = request, demands.String()
	}
	b.Version, b.Why = base.version, base.why
	b.note(demands.note)
	err := b.uv.Run(ctx, b.lists, "venv", "--no-project", "--no-config", "--python", request, b.environment)
	if failure, ok := errors.AsType[*uv.Failure](err); ok && !found {
		return demands.unmet(failure.Output)
	} else if ok {
		return fault.New(fault.Environment, "uv could not make an environment from %s:\n%s", request, failure.Output)
	}
	return err
}

// install runs "uv pip install" in the project's mirror.
func (b *build) install(ctx context.Context, args ...string) error {
	command := []string{"pip", "install", "--compile-bytecode", "--python", pythonIn(b.environment)}
	if b.user.NoIndex {
		command = append(command, "--no-index")
	}
	return b.uv.Run(ctx, b.mirror.at(b.folder), append(command, args...)...)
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

func (b *build) installPackages(ctx context.Context, absent []string) (err error) {
	switch {
	case b.lock == "" && b.script != "":
		return b.installScript(ctx)
	case b.lock == "":
		return b.installUnlocked(ctx)
	case b.usesUVLock():
		err = b.installUVLock(ctx)
	case b.usesPoetry():
		translated := b.translatePoetryLock(b.Version)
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
	return b.addToLocked(ctx, append(absent, b.added...))
}

// skips are overrides that no machine meets.
func (b *build) skips() (lines []string) {
	for _, name := range b.framework.Skipped {
		lines = append(lines, name+" ; sys_platform == 'never'")
	}
	return lines
}

func (b *build) installUVLock(ctx context.Context) error {
	selection := slices.Concat([]string{"--frozen", "--python", pythonIn(b.environment)}, b.optionFlags())
	sync := []string{"sync", "--compile-bytecode"}
	export := []string{"export", "--no-emit-local", "--output-file", filepath.Join(b.lists, "export.txt")}
	if b.script != "" {
		selection, sync = append(selection, "--script", b.mirror.at(b.script)), append(sync, "--active")
	} else {
		sync = append(sync, "--no-install-project")
		if !slices.Contains(selection, "dev") {
			selection = append(selection, "--no-dev")
		}
	}
	for _, name := range b.framework.Skipped {
		sync, export = append(sync, "--no-install-package", name), append(export, "--no-emit-package", name)
	}
	folder := b.mirror.at(b.folder)
	// A lock has the address of each file. A user with a mirror of PyPI gets the same files from there, by their hashes.
	isElsewhere := func(l lockedPackage) bool { return l.kind == "index" && placeOf(l.location) != placeOf(uv.PyPI) }
	if (b.user.IndexURL != "" || b.user.NoIndex) && !slices.ContainsFunc(b.locked, isElsewhere) {
		if err := b.uv.Run(ctx, folder, append(export, selection...)...); err != nil {
			return err
		}
		if err := b.install(ctx, "--no-deps", "--requirement", filepath.Join(b.lists, "export.txt")); err != nil {
			return err
		}
	}
	return b.uv.Run(ctx, folder, append(sync, selection...)...)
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

// installScript uses "uv sync", since "uv pip install" passes over a script's sources and indexes.
func (b *build) installScript(ctx context.Context) error {
	block := map[string]any{}
	if err := toml.Unmarshal([]byte(b.block), &block); err != nil {
		return err
	}
	block["dependencies"] = slices.Concat([]string{}, b.added, slices.DeleteFunc(b.listed(),
		func(line string) bool { return slices.Contains(b.framework.Skipped, nameOf(line)) }))
	text, err := toml.Marshal(block)
	script := b.mirror.at(b.script)
	source := "# /// script\n# " + strings.ReplaceAll(b.mirror.led(string(text), b.inputs), "\n", "\n# ") + "\n# ///\n"
	if err := errors.Join(err, os.Remove(script), os.WriteFile(script, []byte(source), 0o600)); err != nil {
		return err
	}
	return b.uv.Run(ctx, filepath.Dir(script),
		"sync", "--compile-bytecode", "--active", "--python", pythonIn(b.environment), "--script", script)
}

func (b *build) installUnlocked(ctx context.Context) error {
	var args []string
	hasSources := len(b.sources())+len(b.shared.sources()) > 0
	switch {
	case b.list != nil && !hasSources:
	case b.usesPoetry():
		var err error
		if args, err = b.poetryArguments(b.translatePoetry()); err != nil {
			return err
		}
	case b.Project != nil:
		args = append([]string{"--requirement", pydeps.ProjectFile}, b.optionFlags()...)
	case b.hasSetup:
		args = []string{"--editable", "."}
	}
	// A list with no packages may still say where they come from.
	if exists(b.folder, pydeps.RequirementsFile) {
		args = append(args, "--requirement", pydeps.RequirementsFile)
	}
	args = slices.Concat(args, b.listFlag("--constraint", b.poetryConstraints()), b.added)
	if len(args) == 0 {
		return nil
	}
	err := b.install(ctx, slices.Concat(args, b.listFlag("--override", b.skips()))...)
	// A host's own version of a package, such as pydantic 1, wins over a list that asks for another.
	capped := slices.DeleteFunc(slices.Clone(b.added), func(line string) bool { return !strings.Contains(line, "<") })
	if failure, ok := errors.AsType[*uv.Failure](err); ok && len(capped) > 0 &&
		strings.Contains(failure.Output, "No solution found") {
		if b.install(ctx, slices.Concat(args, b.listFlag("--override", append(b.skips(), capped...)))...) == nil {
			b.note(fmt.Sprintf("%s tools need %s, which is installed although %s asks for another version.",
				b.framework.Title, strings.Join(capped, ", "), b.show(b.listFile())))
			return nil
		}
	}
	return cmp.Or(ctx.Err(), err)
}

func (b *build) poetryArguments(t poetryProject) ([]string, error) {
	type table = map[string]any
	text, err := toml.Marshal(table{
		"project": table{"name": cmp.Or(b.name(), "project"), "version": "0", "dependencies": t.dependencies},
		"tool":    table{"uv": table{"sources": t.sources, "index": t.indexes}},
	})
	// From a file that it is given, uv takes only the indexes that a source names.
	var extra []string
	for _, index := range t.indexes {
		if !index.Default && !index.Explicit {
			extra = append(extra, strings.TrimPrefix(index.Name+"="+index.URL, "="))
		}
	}
	if len(extra) > 0 {
		b.uv.Env = append(b.uv.Env, "UV_INDEX="+strings.Join(extra, " "))
	}
	b.uv.Env = append(b.uv.Env, b.defaultIndex(uv.Settings{Index: t.indexes})...)
	path := filepath.Join(b.lists, pydeps.ProjectFile)
	return []string{"--requirement", path}, errors.Join(err, os.WriteFile(path, text, 0o600))
}
