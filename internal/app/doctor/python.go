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
	"toolkit/spec"
)

// python checks the environment of each project and framework, since each gets its own.
func (e *examination) python(ctx context.Context) {
	var requests []pyenv.Request
	seen := map[string]bool{}
	tools := slices.Clone(e.tools())
	if e.Tree != nil {
		for _, gap := range e.Tree.Code.Gaps {
			tools = append(tools, &spec.Tool{Framework: gap.Framework, Location: gap.Location, Recipe: gap.Recipe})
		}
	}
	for _, tool := range tools {
		f := catalog.Find(tool.Framework)
		request := pyenv.Request{
			Root: e.Root, File: tool.File, Python: e.Python,
			Framework: pyenv.Framework{Title: f.Title, Runtime: f.Runtime(tool)},
		}
		if key := f.Title + request.Key(); !seen[key] {
			seen[key] = true
			requests = append(requests, request)
		}
	}
	if len(requests) == 0 {
		requests = []pyenv.Request{{Root: e.Root, Python: e.Python}}
	}
	for _, request := range requests {
		if err := e.environment(ctx, request); err != nil {
			e.say(Error, "%v", err)
		}
	}
}

func (e *examination) environment(ctx context.Context, request pyenv.Request) error {
	if e.Install {
		if _, err := pyenv.Choose(ctx, request, e.Logs); err != nil {
			return err
		}
	}
	found, err := pyenv.Inspect(ctx, request)
	if err != nil {
		return err
	}
	if found.Path != "" {
		e.say(OK, "%s at %s (%s)", found.Version, found.Path, found.Origin)
	}
	for _, fact := range found.Facts {
		e.say(OK, "%s", fact)
	}
	if needs := request.Framework; len(needs.Packages) > 0 {
		name := pydeps.Name(needs.Packages[0])
		if version, has := found.Installed[name]; has {
			e.say(OK, "%s tools run on %s %s", needs.Title, name, version)
		}
	}
	for _, warning := range found.Warnings {
		e.say(Warning, "%s", warning)
	}
	if len(found.Missing) > 0 {
		e.say(Error, "not installed: %s\nRun: %s", strings.Join(found.Missing, ", "),
			found.InstallCommand(request, found.Missing...))
	}
	if found.Ours {
		e.unusedEnvironments()
	}
	return nil
}

func (e *examination) unusedEnvironments() {
	entries, _ := os.ReadDir(e.Root)
	for _, entry := range entries {
		if _, err := os.Stat(filepath.Join(e.Root, entry.Name(), "pyvenv.cfg")); err == nil && entry.Name() != ".venv" {
			folder := shell.Quote(e.Show(entry.Name()))
			e.say(Warning, "the virtual environment %s is not used, since only .venv is found by name\n"+
				"Activate it, or pass --python %[1]s.", folder)
		}
	}
}
