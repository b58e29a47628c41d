package pyenv

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"toolkit/internal/python/pydeps"
)

// Inspection is the Python that a run would get. Its Path is "" if that has yet to be downloaded.
type Inspection struct {
	Interpreter
	Version string
	// Facts say why it is that version, and what is installed from where. Warnings may have advice on a second line.
	Facts, Warnings []string
	// Installed gives the version of each package, by its normalised name.
	Installed map[string]string
	// Missing are the requirements that an environment of the user's own lacks.
	Missing []string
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
func Inspect(ctx context.Context, request Request) (*Inspection, error) {
	p, planErr := makePlan(request)
	own, err := userInterpreter(p.project, request.Python)
	if err = cmp.Or(err, planErr); err != nil {
		return nil, err
	}
	var found *Inspection
	if own.Path == "" {
		found, err = inspectManaged(ctx, p)
	} else {
		found, err = inspectOwn(ctx, p, own)
	}
	if project := p.show(cmp.Or(p.script, p.folder)); err == nil && project != "." {
		found.Origin += ", for " + project
	}
	return found, err
}

func inspectOwn(ctx context.Context, p *plan, own Interpreter) (*Inspection, error) {
	found, err := inspect(ctx, p.root, own)
	if err != nil {
		return nil, err
	}
	for _, demand := range p.pythonDemands().all {
		if !pydeps.AllowsPython(demand.versions, found.Version) {
			found.Warnings = append(found.Warnings,
				fmt.Sprintf("%s asks for Python %s\nName another with --python PATH.", demand.who, demand.versions))
		}
	}
	if p.lock != "" {
		found.Facts = append(found.Facts, p.show(p.lock)+" is not applied, since this environment is your own")
	}
	// Only the framework's first package is essential. A toolkit that needs the others lists them.
	for _, line := range slices.Concat(p.listed(), p.framework.Packages[:min(1, len(p.framework.Packages))]) {
		name := nameOf(line)
		_, has := found.Installed[name]
		isNeeded := name != "" && !strings.Contains(line, ";") && !slices.Contains(p.framework.Skipped, name)
		if !has && isNeeded && !slices.Contains(found.Missing, name) {
			found.Missing = append(found.Missing, name)
		}
	}
	return found, nil
}

// inspectManaged is Inspect for a user who has no environment of their own.
func inspectManaged(ctx context.Context, p *plan) (*Inspection, error) {
	b := &build{plan: p, inputs: p.inputs()}
	folder, err := cacheFolder(p, b.inputs)
	if err != nil {
		return nil, err
	}
	if ready := readRecord(folder); ready != nil {
		found, err := inspect(ctx, p.root, ready.interpreter())
		if err != nil {
			return nil, err
		}
		found.Facts = append(p.pythonDemands().reason(), "it has "+cmp.Or(p.String(), "no packages"))
		found.Warnings = ready.Notes
		if ready.BuildFailure != "" {
			found.Warnings = append(found.Warnings, fmt.Sprintf("the project's build failed\n%s\n"+
				"It is tried again when the project's metadata changes, or if you delete %s.", ready.BuildFailure, folder))
		}
		return found, nil
	}
	if p.lock != "" {
		if _, err := b.checkLock(); err != nil {
			return nil, err
		}
	}
	demands := p.pythonDemands()
	b.note(demands.note)
	base, isFound := demands.best(ctx, p.root)
	if !isFound && len(demands.all) > 0 && demands.download() != "" {
		return &Inspection{Interpreter: Interpreter{Ours: true}, Warnings: append(b.Notes, fmt.Sprintf(
			"%s, and none on this machine fits\nThe first run will have uv download Python %s.", demands, demands.download(),
		))}, nil
	} else if !isFound {
		return nil, demands.unmet("")
	}
	found, err := inspect(ctx, p.root, base.Interpreter)
	if err != nil {
		return nil, err
	}
	found.Warnings = b.Notes
	found.Facts = demands.reason()
	if !p.isEmpty() {
		found.Facts = append(found.Facts, "the first run will install "+p.String()+" into a cached environment")
		found.Installed = nil
	}
	return found, nil
}

// reason is empty if nothing asks for a version.
func (d demands) reason() []string {
	if len(d.all) == 0 {
		return nil
	}
	return []string{"that version, since " + d.String()}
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
	if !pydeps.AllowsPython(oldestPython, answer.Version) {
		return nil, interpreter.Unusable("is Python %s", answer.Version)
	}
	found := &Inspection{Interpreter: interpreter, Version: answer.Version, Installed: map[string]string{}}
	for name, version := range answer.Packages {
		found.Installed[pydeps.Name(name)] = version
	}
	return found, nil
}
