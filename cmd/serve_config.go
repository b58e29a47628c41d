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

func (a *app) printConfig(
	flags *pflag.FlagSet, w *workspace.Workspace, name string, serving mcpserve.Options, options *serveOptions,
) (err error) {
	launch := mcpserve.Launch{Flags: []string{"-C", w.Root, "--live"}}
	if launch.Program, err = ownPath(); err != nil {
		return err
	}
	if w.InstalledAs != "" {
		launch.Flags, launch.EnvFile = []string{name, "-C", absolute("."), "--live"}, absolute(".env")
	} else if name != "" {
		launch.Flags = append(launch.Flags, w.Reference())
	}
	for _, key := range slices.Sorted(maps.Keys(serving.Set)) {
		value := serving.Set[key]
		if isSecretSetting(key, value) ||
			slices.ContainsFunc(w.Config, func(known spec.ConfigKey) bool { return known.Name == key && known.Secret }) {
			a.note("--set %s is left out, since it is a secret", key)
			delete(serving.Set, key)
		} else {
			launch.Flags = append(launch.Flags, "--set", key+"="+value)
		}
	}
	if python := pythonForClient(options.Python, w.Root); python != "" {
		launch.Flags = append(launch.Flags, "--python", python)
	}
	launch.Flags = append(launch.Flags, repeatedFlags(flags)...)
	if strings.HasSuffix(options.endpoint.Address, ":0") {
		return fault.New(fault.Usage,
			"a client must know the port, so --print-config cannot take port 0\nName one, as in --http 8000.")
	} else if flags.Changed("http") {
		launch.Endpoint = &options.endpoint
	}
	if flags.Changed("env-file") {
		launch.EnvFile = absolute(options.EnvFile)
	}
	text, notes, err := mcpserve.Entry(options.client, serving, launch)
	if err != nil {
		return err
	}
	a.out.Printf("%s", text)
	a.noteAll(notes)
	return nil
}

func isSecretSetting(key, value string) bool {
	return secrets.IsSecretKey(key) || secrets.PasswordsInURLs(value) != value || secrets.Hide(value) != value
}

// repeatedFlags are those that the client's command line needs as they were given.
func repeatedFlags(flags *pflag.FlagSet) (words []string) {
	flags.Visit(func(flag *pflag.Flag) {
		switch flag.Name {
		case "include", "exclude", "allow-origin":
			for _, value := range flag.Value.(pflag.SliceValue).GetSlice() {
				words = append(words, "--"+flag.Name, value)
			}
		case "allow-write":
			for _, path := range flag.Value.(pflag.SliceValue).GetSlice() {
				words = append(words, "--allow-write", absolute(path))
			}
		case "timeout", "workers", "http":
			words = append(words, "--"+flag.Name, flag.Value.String())
		case "stateless", "sandbox", "watch":
			words = append(words, "--"+flag.Name+"="+flag.Value.String())
		case "env-file":
			words = append(words, "--env-file", absolute(flag.Value.String()))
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
