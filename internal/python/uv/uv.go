// Package uv runs the uv package manager, and fetches it where it is missing.
package uv

import (
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/proctree"
	"toolkit/internal/data/secrets"
	"toolkit/internal/python/pydeps"
)

const (
	// supported are the versions that have every option that we use, and tested those that we fetch if we can.
	supported = ">=0.9"
	tested    = ">=0.13,<0.14"
)

// Program is a uv to run.
type Program struct {
	Path string
	// Env holds NAME=value pairs that are added to the user's own.
	Env []string
}

// Get returns the user's uv, else the one in our cache, which it fetches if need be. Required is a range of versions
// that the project demands, or "".
func Get(ctx context.Context, required string, progress io.Writer) (*Program, error) {
	if required != "" && !strings.ContainsAny(required, "<>=") {
		required = "==" + required
	}
	path := Installed(ctx, required)
	if path != "" {
		return &Program{Path: path}, nil
	}
	path, err := fetch(ctx, required, progress)
	if err != nil && ctx.Err() == nil {
		return nil, fault.New(fault.Environment, "cannot fetch uv %s, which builds the environment: %s\n"+
			"Put uv on PATH, or use an environment of your own with --python PATH.",
			strings.Trim(supported+","+required, ","), Mask(err.Error()))
	}
	return &Program{Path: path}, ctx.Err()
}

// Installed returns the path of a uv that is on PATH or was fetched before, or "".
func Installed(ctx context.Context, required string) string {
	onPath, _ := exec.LookPath("uv")
	for _, path := range append([]string{onPath}, fetched()...) {
		out, _ := exec.CommandContext(ctx, path, "--version").Output()
		if words := strings.Fields(string(out)); len(words) > 1 && isIn(words[1], supported, required) {
			return path
		}
	}
	return ""
}

func isIn(version string, ranges ...string) bool {
	return pydeps.Requirement{Text: "uv" + strings.Trim(strings.Join(ranges, ","), ",")}.Allows(version)
}

// Failure is a run of uv that ended badly.
type Failure struct {
	// Output is what it printed, without credentials.
	Output string
}

func (f *Failure) Error() string { return f.Output }

// redirecting are the variables that would send uv to another project or environment, or past the project's sources.
var redirecting = []string{
	"VIRTUAL_ENV", "CONDA_PREFIX", "UV_PROJECT", "UV_PROJECT_ENVIRONMENT", "UV_WORKING_DIR", "UV_WORKING_DIRECTORY",
	"UV_SYSTEM_PYTHON", "UV_PYTHON", "UV_FROZEN", "UV_LOCKED", "UV_NO_SOURCES", "UV_NO_SOURCES_PACKAGE", "UV_NO_EDITABLE",
	"UV_NO_CONFIG", "UV_NO_PROJECT", "UV_ISOLATED", "UV_DEV", "UV_MANAGED_PYTHON", "UV_NO_INSTALL_LOCAL",
	"UV_NO_INSTALL_WORKSPACE", "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE",
}

// Run runs uv in a folder. If uv fails, the error is a *Failure.
func (p *Program) Run(ctx context.Context, folder string, args ...string) error {
	command := exec.Command(p.Path, args...)
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(redirecting, name)
	})
	// The second is the first one's name in older versions.
	certificates := []string{"UV_SYSTEM_CERTS=1", "UV_NATIVE_TLS=1"}
	command.Env = slices.Concat(certificates, inherited, []string{"NO_COLOR=1", "UV_NO_WRAP=1"}, p.Env)
	var output bytes.Buffer
	command.Dir, command.Stdout, command.Stderr, command.WaitDelay = folder, &output, &output, time.Second
	tree, err := proctree.Start(command)
	if err != nil {
		return fault.New(fault.Environment, "cannot start uv: %v", err)
	}
	select {
	case <-tree.Exited:
	case <-ctx.Done():
		tree.Kill()
		return ctx.Err()
	}
	if command.ProcessState.Success() {
		return nil
	}
	chatter := regexp.MustCompile(`(?m)^(Using .*Python .*|.*UV_NATIVE_TLS.*| *(Download|Build|Buil)(ing|ed|t) .*)\n`)
	return &Failure{strings.TrimSpace(Mask(chatter.ReplaceAllString(output.String(), "")))}
}

// Mask hides the credentials in the URLs of a text.
func Mask(text string) string { return secrets.InURLs(text) }
