package pyenv

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/python/uv"
)

// Wheel is a built package.
type Wheel struct {
	Version string
	// Files are its Python files, by their paths in it.
	Files map[string][]byte
}

// BuildFailure is a build that the project's own files broke. Any other error is one of this machine or its network.
type BuildFailure struct{ output string }

func (f *BuildFailure) Error() string { return f.output }

// versionVariables tell the plugins that take a version from Git what it is.
var versionVariables = []string{
	"SETUPTOOLS_SCM_PRETEND_VERSION", "PDM_BUILD_SCM_VERSION", "POETRY_DYNAMIC_VERSIONING_BYPASS",
	"UV_DYNAMIC_VERSIONING_BYPASS",
}

// BuildWheel has the project's own backend build a copy of it, which is in a folder and has no history. The project at
// the request's Root says which Python and which indexes are used.
func BuildWheel(ctx context.Context, request Request, folder, version string, progress io.Writer) (*Wheel, error) {
	p, err := makePlan(request)
	if err != nil {
		return nil, err
	}
	python, err := userInterpreter(p.project, request.Python)
	if err != nil {
		return nil, err
	}
	if python.Path == "" {
		base, _ := p.pythonDemands().best(ctx, p.root)
		python = base.Interpreter
	}
	out, err := os.MkdirTemp("", "toolkit-wheel-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(out)
	b := &build{plan: p, environment: filepath.Join(out, "unused")}
	settings := b.settings()
	if b.uv, err = uv.Get(ctx, settings.Required, progress); err != nil {
		return nil, err
	}
	b.configureIndexes(settings)
	for _, name := range versionVariables {
		b.uv.Env = append(b.uv.Env, name+"="+version)
	}
	args := []string{"build", "--wheel", "--no-sources", "--quiet", "--out-dir", out}
	if python.Path != "" {
		args = append(args, "--python", python.Path)
	}
	if b.user.NoIndex {
		args = append(args, "--no-index")
	}
	err = b.uv.Run(ctx, folder, append(args, ".")...)
	if failure, ok := errors.AsType[*uv.Failure](err); ok {
		failure.Output = strings.ReplaceAll(failure.Output, folder, p.root)
		// uv has one exit code for both, and names the step only in words.
		if words.ContainsAny(failure.Output, "requirements from `build-system.requires`", "No interpreter found") {
			return nil, fmt.Errorf("uv could not set up its build:\n%s", b.quote(failure))
		}
		return nil, &BuildFailure{b.quote(failure)}
	}
	if err != nil {
		return nil, err
	}
	return readWheel(out)
}

func readWheel(folder string) (*Wheel, error) {
	built, _ := fs.Glob(os.DirFS(folder), "*.whl")
	if len(built) != 1 {
		return nil, fmt.Errorf("uv built %d wheels in place of one", len(built))
	}
	archive, err := zip.OpenReader(filepath.Join(folder, built[0]))
	if err != nil {
		return nil, err
	}
	defer func() { _ = archive.Close() }()
	// Its name is NAME-VERSION-TAGS.whl, with no other hyphen in the first two.
	_, rest, _ := strings.Cut(built[0], "-")
	version, _, _ := strings.Cut(rest, "-")
	wheel := &Wheel{Version: version, Files: map[string][]byte{}}
	for _, file := range archive.File {
		if strings.HasSuffix(file.Name, ".py") {
			if wheel.Files[file.Name], err = fs.ReadFile(archive, file.Name); err != nil {
				return nil, err
			}
		}
	}
	return wheel, nil
}
