package pyenv

import (
	"context"
	"encoding/json"
	"os/exec"
	"slices"
	"time"

	"toolkit/internal/python/pydeps"
)

// Inspection is the Python that a run would get.
type Inspection struct {
	Interpreter
	Version string
	// ToInstall names what the first run will install into a new environment made from this Python, or is "".
	ToInstall string
	// Installed gives the version of each package, by its normalised name.
	Installed map[string]string
	// Missing are the requirements that an environment of the user's own lacks.
	Missing []string
	// Unsupported is set if the framework does not run on this version.
	Unsupported bool
}

// The working directory is taken off the path, so that none of the author's code runs.
const inspectScript = `
import sys
sys.path = [entry for entry in sys.path if entry]
import json
packages = {}
if sys.version_info >= (3, 10):
    from importlib.metadata import distributions
    for found in distributions():
        packages.setdefault(found.metadata["Name"] or "", found.version)
print(json.dumps({"version": "%d.%d.%d" % sys.version_info[:3], "packages": packages}))
`

// Inspect chooses as Choose does, and installs nothing.
func Inspect(ctx context.Context, root, flag string, framework Framework) (*Inspection, error) {
	own, err := userInterpreter(root, flag)
	if err != nil {
		return nil, err
	}
	needs, err := readDependencies(root, framework)
	if err != nil {
		return nil, err
	}
	if own.Path == "" {
		return inspectManaged(ctx, root, needs)
	}
	found, err := inspect(ctx, root, own)
	if err != nil {
		return nil, err
	}
	found.Unsupported = !pydeps.AllowsPython(framework.Python, found.Version)
	// Only the framework's first package is essential. A toolkit that needs the others lists them.
	for _, line := range slices.Concat(texts(needs.Packages), framework.Packages[:min(1, len(framework.Packages))]) {
		requirement := pydeps.Requirement{Text: line}
		name := requirement.Name()
		_, has := found.Installed[name]
		if !has && name != "" && !requirement.IsConditional() && !slices.Contains(found.Missing, name) {
			found.Missing = append(found.Missing, name)
		}
	}
	return found, nil
}

// inspectManaged is Inspect for a user who has no environment of their own.
func inspectManaged(ctx context.Context, root string, needs dependencies) (*Inspection, error) {
	if needs.isEmpty() {
		for candidate := range onPath {
			if found, err := inspect(ctx, root, candidate); err == nil {
				return found, nil
			}
		}
		return nil, NoPython()
	}
	folder, err := cacheFolder(root, needs)
	if err != nil {
		return nil, err
	}
	if python := readyPython(folder); python != "" {
		return inspect(ctx, root, cachedInterpreter(python, needs))
	}
	base, err := basePython(ctx, needs)
	if err != nil {
		return nil, err
	}
	found, err := inspect(ctx, root, Interpreter{Path: base, Origin: "from PATH", Ours: true})
	if err == nil {
		found.ToInstall = needs.String()
		found.Installed = nil
	}
	return found, err
}

func inspect(ctx context.Context, root string, interpreter Interpreter) (*Inspection, error) {
	ctx, stop := context.WithTimeout(ctx, StartLimit)
	defer stop()
	command := exec.CommandContext(ctx, interpreter.Path, "-c", inspectScript)
	command.Dir = root // A version manager such as pyenv chooses by the folder.
	command.WaitDelay = time.Second
	var answer struct {
		Version  string
		Packages map[string]string
	}
	if out, err := command.Output(); err != nil || json.Unmarshal(out, &answer) != nil {
		return nil, interpreter.Unusable("did not start as Python does")
	}
	if !pydeps.AllowsPython(">=3.10", answer.Version) {
		return nil, interpreter.Unusable("is Python %s", answer.Version)
	}
	found := &Inspection{Interpreter: interpreter, Version: answer.Version, Installed: map[string]string{}}
	for name, version := range answer.Packages {
		found.Installed[pydeps.Name(name)] = version
	}
	return found, nil
}
