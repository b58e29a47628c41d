package cmd

import (
	"cmp"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"toolkit/internal/app/mcpserve"
	"toolkit/internal/app/workspace"
	"toolkit/internal/base/fault"
	"toolkit/internal/data/secrets"
	"toolkit/spec"
)

// entryPaths writes the paths of a client's entry.
type entryPaths struct {
	// folder is the server's working directory. project is nil unless the entry is to be portable.
	folder  string
	project *mcpserve.Project
	// err is about a path that such an entry cannot have.
	err error
}

func (a *app) printConfig(
	flags *pflag.FlagSet, w *workspace.Workspace, name string, serving mcpserve.Options, options *serveOptions,
) (err error) {
	if strings.HasSuffix(options.endpoint.Address, ":0") {
		return fault.New(fault.Usage,
			"a client must know the port, so --print-config cannot take port 0\nName one, as in --http 8000.")
	}
	launch, paths := mcpserve.Launch{Program: "toolkit"}, &entryPaths{folder: w.Root}
	if w.InstalledAs != "" {
		paths.folder, launch.EnvFile = absolute("."), absolute(".env")
	}
	if flags.Changed("env-file") {
		launch.EnvFile = absolute(options.EnvFile)
	}
	if flags.Changed("http") {
		launch.Endpoint = &options.endpoint
	}
	if options.portable {
		paths.project, err = mcpserve.FindProject(options.client, a.startedIn, paths.folder, launch.Endpoint != nil)
	} else {
		launch.Program, err = ownPath()
	}
	if err != nil {
		return err
	}
	launch.Project, launch.Flags = paths.project, []string{"-C", paths.directory(), "--live"}
	if w.InstalledAs != "" {
		launch.Flags = slices.Insert(launch.Flags, 0, name)
	} else if name != "" {
		launch.Flags = append(launch.Flags, w.Reference())
	}
	launch.Flags = slices.Concat(launch.Flags, a.setFlags(w, serving.Set, paths),
		a.pythonFlag(options.Python, w.Root, paths), repeatedFlags(flags, paths))
	if paths.err != nil {
		return paths.err
	}
	text, notes, err := mcpserve.Entry(options.client, serving, launch)
	if err != nil {
		return err
	}
	a.out.Printf("%s", text)
	a.noteAll(notes)
	if options.portable && w.InstalledAs != "" {
		a.note("everyone who uses it must have installed %s", w.InstalledAs)
	}
	return nil
}

func (p *entryPaths) directory() string {
	if p.project == nil {
		return p.folder
	}
	return p.project.Path(p.folder)
}

// flag gives a flag with a path. In a portable entry that starts at the folder of -C.
func (p *entryPaths) flag(name, path string) []string {
	path = absolute(path)
	if p.project == nil {
		return []string{name, path}
	}
	inProject := p.project.Inner(path)
	inner, err := filepath.Rel(p.project.Inner(p.folder), inProject)
	if err != nil || inProject == "" {
		p.err = fault.New(fault.Usage, "%s %s is outside %s, so a clone would not have it\n"+
			"Name a path in that folder, or leave out %[1]s or --portable.", name, path, p.project.Folder)
	}
	return []string{name, filepath.ToSlash(inner)}
}

// isOfThisMachine tells a path from a value that only looks like one, such as /api/v1.
func (p *entryPaths) isOfThisMachine(value string) bool {
	if strings.HasPrefix(value, "http://") || strings.HasPrefix(value, "https://") {
		return false
	}
	home, _ := os.UserHomeDir()
	for _, folder := range []string{p.project.Folder, home} {
		if folder != filepath.Dir(folder) && folder != "" && strings.Contains(value, folder) {
			return true
		}
	}
	parent := filepath.Dir(value)
	if parent == filepath.Dir(parent) {
		parent = value
	}
	_, err := os.Stat(parent)
	return filepath.IsAbs(value) && value != "/" && err == nil
}

// setFlags repeats --set. It takes the secrets out of the values.
func (a *app) setFlags(w *workspace.Workspace, values map[string]string, paths *entryPaths) (words []string) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		isDeclaredSecret := func(known spec.ConfigKey) bool { return known.IsNamed(key) && known.Secret }
		switch value := values[key]; {
		case isSecretSetting(key, value) || slices.ContainsFunc(w.Config, isDeclaredSecret):
			a.note("--set %s is left out, since it is a secret", key)
			delete(values, key)
		case paths.project != nil && paths.isOfThisMachine(value):
			paths.err = fault.New(fault.Usage, "--set %s names a path of this machine, which a clone would not have\n"+
				"Give a relative path, or have each person put %[1]s in .env.", key)
		default:
			words = append(words, "--set", key+"="+value)
		}
	}
	return words
}

func isSecretSetting(key, value string) bool {
	return secrets.IsSecretKey(key) || secrets.PasswordsInURLs(value) != value || secrets.Hide(value) != value
}

// pythonFlag leaves this shell's choice of Python out of a portable entry.
func (a *app) pythonFlag(given, root string, paths *entryPaths) []string {
	python := pythonForClient(given, root)
	_, err := os.Stat(given)
	switch isCommand := filepath.Base(given) == given && err != nil; {
	case python == "":
		return nil
	case paths.project != nil && given == "":
		a.note("this shell's Python is left out, so the server will find its own; see which with: toolkit doctor")
		return nil
	case paths.project != nil && isCommand:
		return []string{"--python", given}
	}
	return paths.flag("--python", python)
}

// repeatedFlags are those that the client's command line needs as they were given.
func repeatedFlags(flags *pflag.FlagSet, paths *entryPaths) (words []string) {
	flags.Visit(func(flag *pflag.Flag) {
		switch flag.Name {
		case "include", "exclude", "allow-origin":
			for _, value := range flag.Value.(pflag.SliceValue).GetSlice() {
				words = append(words, "--"+flag.Name, value)
			}
		case "allow-write":
			for _, path := range flag.Value.(pflag.SliceValue).GetSlice() {
				words = append(words, paths.flag("--allow-write", path)...)
			}
		case "timeout", "workers", "http":
			words = append(words, "--"+flag.Name, flag.Value.String())
		case "stateless", "sandbox", "watch":
			words = append(words, "--"+flag.Name+"="+flag.Value.String())
		case "env-file":
			words = append(words, paths.flag("--env-file", flag.Value.String())...)
		}
	})
	return words
}

// pythonForClient names the Python that this shell's variables choose, as a client will not have them.
func pythonForClient(flag, root string) string {
	python := cmp.Or(flag, os.Getenv("TOOLKIT_PYTHON"))
	if _, err := os.Stat(filepath.Join(root, ".venv")); err != nil {
		python = cmp.Or(python, os.Getenv("VIRTUAL_ENV"), os.Getenv("CONDA_PREFIX"))
	}
	if found, err := exec.LookPath(python); err == nil {
		return absolute(found)
	} else if python == "" {
		return ""
	}
	return absolute(python)
}

// ownPath prefers the link on PATH, which outlives an upgrade.
func ownPath() (string, error) {
	program, err := os.Executable()
	if linked, lookErr := exec.LookPath("toolkit"); err == nil && lookErr == nil {
		own, _ := os.Stat(program)
		if other, _ := os.Stat(linked); os.SameFile(own, other) {
			return absolute(linked), nil
		}
	}
	return program, err
}

func absolute(path string) string {
	full, err := filepath.Abs(path)
	if err != nil {
		return path
	}
	return full
}
