// Package pyenv chooses the Python that runs a tool, and has uv build a cached environment when one is needed.
package pyenv

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"toolkit/internal/base/fault"
	"toolkit/internal/python/pydeps"
)

// StartLimit is how long Python may take to start, however short a call's timeout is.
const StartLimit = 30 * time.Second

// Interpreter is a Python program.
type Interpreter struct {
	Path string
	// Origin says why it was chosen, as in "from --python".
	Origin string
	// Ours is false for an environment that the user made, into which we never install.
	Ours bool
	// isNamed is set for one from a flag or our own variable, as opposed to one that was found.
	isNamed bool
}

// hasAll reports whether an interpreter's environment has all of some packages, in any version.
func (i Interpreter) hasAll(packages []string) bool {
	installed := installedIn(filepath.Dir(filepath.Dir(i.Path)))
	return !slices.ContainsFunc(packages, func(line string) bool { return installed[nameOf(line)] == nil })
}

// Framework is what a tool's framework asks of an environment that we build.
type Framework struct {
	Title string
	pydeps.Runtime
}

// Request asks for the Python of one tool.
type Request struct {
	// Root is the toolkit's folder. File is the tool's file in it, or "".
	Root, File string
	// Python is the value of --python.
	Python    string
	Framework Framework
	// IsGuest is set if the project does not use the framework. An environment of the user's that lacks it is then passed
	// over, unless they named it.
	IsGuest bool
}

// Choose returns the interpreters to try in order: one, unless any from PATH will do.
func Choose(ctx context.Context, request Request, progress io.Writer) (iter.Seq[Interpreter], error) {
	p, planErr := makePlan(request)
	own, err := userInterpreter(p.project, request.Python)
	if request.IsGuest && !own.isNamed && !own.hasAll(request.Framework.Packages) {
		own.Path = ""
	}
	if own.Path != "" || err != nil {
		return slices.Values([]Interpreter{own}), err
	}
	if planErr != nil {
		return nil, planErr
	}
	if p.isEmpty() {
		demands := p.pythonDemands()
		tellOnce(progress, p.folder, demands.note)
		if len(demands.all) == 0 {
			return onPath, nil
		}
		if base, found := demands.best(ctx, p.root); found {
			return slices.Values([]Interpreter{base.Interpreter}), nil
		}
	}
	ready, err := cachedEnvironment(ctx, p, progress)
	if err != nil {
		return nil, err
	}
	for _, note := range ready.Notes {
		tellOnce(progress, p.folder, note)
	}
	return slices.Values([]Interpreter{ready.interpreter()}), nil
}

var told sync.Map

// tellOnce keeps a command that starts many workers from repeating a note about a project.
func tellOnce(progress io.Writer, folder, note string) {
	if _, isRepeat := told.LoadOrStore(folder+note, true); !isRepeat && note != "" {
		fmt.Fprintln(progress, "note: "+note)
	}
}

func (r *record) interpreter() Interpreter {
	return Interpreter{Path: r.Python, Origin: "the cached environment", Ours: true}
}

// userInterpreter finds the Python that the user named or activated. Its Path is "" if there is none.
func userInterpreter(p *project, flag string) (Interpreter, error) {
	type choice struct{ name, origin string }
	choices := []choice{{flag, "from --python"}, {os.Getenv("TOOLKIT_PYTHON"), "from TOOLKIT_PYTHON"}}
	named := len(choices)
	// As with "uv run", a script that lists its own packages does not use the environment around it.
	if p.script == "" {
		for _, folder := range []string{p.ownEnvironment(), p.file(".venv"), filepath.Join(p.root, ".venv")} {
			origin := "the project's " + p.show(folder)
			if p.show(folder) == ".venv" {
				origin = "the toolkit's .venv"
			}
			choices = append(choices, choice{existingFolder(folder), origin})
		}
		choices = append(choices,
			choice{os.Getenv("VIRTUAL_ENV"), "the active virtual environment"},
			choice{chosenConda(), "the active conda environment"},
			choice{p.pyenvEnvironment(), "named in .python-version"})
	}
	for i, choice := range choices {
		if choice.name == "" {
			continue
		}
		path, err := findProgram(choice.name)
		if err != nil {
			return Interpreter{}, fault.New(fault.Environment,
				"there is no Python at %s (%s)\nName a working one with --python PATH.", choice.name, choice.origin)
		}
		return Interpreter{Path: path, Origin: choice.origin, isNamed: i < named}, nil
	}
	return Interpreter{}, nil
}

// ownEnvironment is where "uv sync" puts the project's environment.
func (p *project) ownEnvironment() string {
	return resolve(p.workspace, cmp.Or(os.Getenv("UV_PROJECT_ENVIRONMENT"), ".venv"))
}

// chosenConda is the active conda environment, unless that is base, which conda activates in every shell.
func chosenConda() string {
	prefix := os.Getenv("CONDA_PREFIX")
	if prefix == "" || os.Getenv("CONDA_DEFAULT_ENV") == "base" || exists(prefix, "condabin") {
		return ""
	}
	return prefix
}

// existingFolder returns the path if it is a folder, else "".
func existingFolder(path string) string {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return ""
	}
	return path
}

// findProgram accepts a command's name, its path, or an environment's folder.
func findProgram(name string) (string, error) {
	if existingFolder(name) != "" {
		name = pythonIn(name)
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

func pythonIn(environment string) string {
	if runtime.GOOS != "windows" {
		return filepath.Join(environment, "bin", "python")
	}
	if existingFolder(filepath.Join(environment, "conda-meta")) != "" {
		return filepath.Join(environment, "python.exe")
	}
	return filepath.Join(environment, "Scripts", "python.exe")
}

// NoPython is the error for a machine without a usable interpreter.
func NoPython() error {
	return fault.New(fault.Environment, "no Python 3.10 or newer is on PATH\nInstall one, or name it with --python PATH.")
}

// Unusable is the error for an interpreter that cannot run tools.
func (i Interpreter) Unusable(format string, args ...any) error {
	return fault.New(fault.Environment, "%s (%s) %s\nName a Python 3.10 or newer with --python PATH.", i.Path, i.Origin,
		fmt.Sprintf(format, args...))
}
