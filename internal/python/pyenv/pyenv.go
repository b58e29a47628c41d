// Package pyenv chooses the Python that runs a toolkit, and builds a cached environment when one is needed.
package pyenv

import (
	"context"
	"fmt"
	"io"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/shell"
	"toolkit/internal/python/pydeps"
)

// StartLimit is how long Python may take to start, however short a call's timeout is.
const StartLimit = 30 * time.Second

// Interpreter is a Python program.
type Interpreter struct {
	Path string
	// Origin says why it was chosen, as in "from --python".
	Origin string
	// Dependencies names the file that lists the toolkit's packages. It is set only if Ours is.
	Dependencies string
	// Ours is false for an environment that the user made, into which we never install.
	Ours bool
}

// Framework is what a tool's framework asks of an environment that we build.
type Framework struct {
	Title string
	pydeps.Runtime
}

// Choose returns the interpreters to try in order: one, unless any from PATH will do.
func Choose(
	ctx context.Context, root, flag string, framework Framework, progress io.Writer,
) (iter.Seq[Interpreter], error) {
	if own, err := userInterpreter(root, flag); own.Path != "" || err != nil {
		return slices.Values([]Interpreter{own}), err
	}
	needs, err := readDependencies(root, framework)
	if err != nil || needs.isEmpty() {
		return onPath, err
	}
	path, err := cachedEnvironment(ctx, root, needs, progress)
	return slices.Values([]Interpreter{cachedInterpreter(path, needs)}), err
}

// userInterpreter finds the Python that the user named or activated. Its Path is "" if there is none.
func userInterpreter(root, flag string) (Interpreter, error) {
	for _, choice := range []struct{ name, origin string }{
		{flag, "from --python"},
		{os.Getenv("TOOLKIT_PYTHON"), "from TOOLKIT_PYTHON"},
		{existingFolder(filepath.Join(root, ".venv")), "the toolkit's .venv"},
		{os.Getenv("VIRTUAL_ENV"), "the active virtual environment"},
		{os.Getenv("CONDA_PREFIX"), "the active conda environment"},
	} {
		if choice.name == "" {
			continue
		}
		path, err := findProgram(choice.name)
		if err != nil {
			return Interpreter{}, fault.New(fault.Environment,
				"there is no Python at %s (%s)\nName a working one with --python PATH.", choice.name, choice.origin)
		}
		return Interpreter{Path: path, Origin: choice.origin}, nil
	}
	return Interpreter{}, nil
}

func cachedInterpreter(path string, needs dependencies) Interpreter {
	return Interpreter{path, "the cached environment", needs.File, true}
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

// onPath yields the Pythons on PATH. It includes the versioned names, since python3 is too old on some systems.
func onPath(yield func(Interpreter) bool) {
	for _, name := range []string{
		"python3", "python", "py", "python3.14", "python3.13", "python3.12", "python3.11", "python3.10",
	} {
		path, err := exec.LookPath(name)
		if err == nil && !yield(Interpreter{path, "from PATH", pydeps.RequirementsFile, true}) {
			return
		}
	}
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

// InstallAdvice says how to make a missing module importable.
func (i Interpreter) InstallAdvice(root, module string) string {
	name := pydeps.PackageFor(module)
	if i.Ours {
		return fmt.Sprintf("If that is a package, add %s to %s. The next run will pip install it into a cached environment.",
			name, i.Dependencies)
	}
	return "toolkit does not install into an environment that it did not make. If that is a package, run:\n  " +
		i.InstallCommand(root, name)
}

// InstallCommand adds packages to an environment of the user's own, by the toolkit's list where that has them.
func (i Interpreter) InstallCommand(root string, names ...string) string {
	words := []string{shell.Quote(i.Path), "-m pip install"}
	needs, err := readDependencies(root, Framework{})
	for _, name := range names {
		if err == nil && needs.File == pydeps.RequirementsFile && needs.lists(name) {
			words = append(words, "-r "+pydeps.RequirementsFile)
		} else {
			words = append(words, shell.Quote(name))
		}
	}
	return strings.Join(slices.Compact(words), " ")
}
