package doctor

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"toolkit/internal/base/shell"
	"toolkit/internal/framework/catalog"
	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/pyenv"
)

// python checks the environment of each framework, since each gets its own.
func (e *examination) python(ctx context.Context) {
	var wanted []pyenv.Framework
	for _, tool := range e.tools() {
		f := catalog.Find(tool.Framework)
		needs := pyenv.Framework{Title: f.Title, Runtime: f.Runtime(tool)}
		if !slices.ContainsFunc(wanted, func(other pyenv.Framework) bool {
			return other.Title == needs.Title && slices.Equal(other.Packages, needs.Packages)
		}) {
			wanted = append(wanted, needs)
		}
	}
	if len(wanted) == 0 {
		wanted = []pyenv.Framework{{}}
	}
	for _, needs := range wanted {
		if found, err := pyenv.Inspect(ctx, e.Root, e.Python, needs); err != nil {
			e.say(Error, "%v", err)
		} else {
			e.environment(found, needs)
		}
	}
}

func (e *examination) environment(found *pyenv.Inspection, needs pyenv.Framework) {
	e.say(OK, "%s at %s (%s)", found.Version, found.Path, found.Origin)
	if found.ToInstall != "" {
		e.say(OK, "the first run will install %s into a cached environment", found.ToInstall)
	}
	if len(needs.Packages) > 0 {
		name := pydeps.Name(needs.Packages[0])
		if version, has := found.Installed[name]; has {
			e.say(OK, "%s tools run on %s %s", needs.Title, name, version)
		}
	}
	if found.Unsupported {
		e.say(Warning, "%s asks for Python %s\nName another with --python PATH.", needs.Title, needs.Python)
	}
	if len(found.Missing) > 0 {
		e.say(Error, "not installed: %s\nRun: %s", strings.Join(found.Missing, ", "),
			found.InstallCommand(e.Root, found.Missing...))
	}
	if found.Ours {
		e.unusedEnvironments()
	}
}

func (e *examination) unusedEnvironments() {
	entries, _ := os.ReadDir(e.Root)
	for _, entry := range entries {
		if _, err := os.Stat(filepath.Join(e.Root, entry.Name(), "pyvenv.cfg")); err == nil {
			folder := shell.Quote(e.Show(entry.Name()))
			e.say(Warning, "the virtual environment %s is not used, since only .venv is found by name\n"+
				"Activate it, or pass --python %[1]s.", folder)
		}
	}
}
