package pyenv

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"toolkit/internal/fault"
	"toolkit/internal/home"
	"toolkit/internal/proctree"
)

// cachedEnvironment returns the Python of an environment with the dependencies installed.
//
// Each attempt builds in a new folder, and a file called "ready" names it once it is whole.
// So an interrupted install is never used, even if its installer is still running.
func cachedEnvironment(ctx context.Context, root string, needs dependencies, progress io.Writer) (string, error) {
	identity := fmt.Sprintf("%q %q %q", needs.packages, needs.settings, needs.python)
	if needs.refersToFiles() {
		identity += root
	}
	usual, _ := exec.LookPath("python3")
	identity += usual
	folder, err := home.Cache(filepath.Join("environments", fmt.Sprintf("%.8x", sha256.Sum256([]byte(identity)))))
	if err != nil {
		return "", err
	}
	if python := readyPython(folder); python != "" {
		return python, nil
	}

	lock := flock.New(filepath.Join(folder, "lock"))
	defer func() { _ = lock.Close() }()
	locked, err := lock.TryLock()
	if err == nil && !locked {
		fmt.Fprintln(progress, "Waiting for another toolkit process that is installing these packages...")
		_, err = lock.TryLockContext(ctx, 100*time.Millisecond)
	}
	if err != nil {
		return "", err
	}
	if python := readyPython(folder); python != "" {
		return python, nil
	}
	leftovers, _ := os.ReadDir(folder)
	for _, leftover := range leftovers {
		if leftover.IsDir() {
			_ = os.RemoveAll(filepath.Join(folder, leftover.Name())) // What stays only takes space.
		}
	}
	environment, err := os.MkdirTemp(folder, "env")
	if err != nil {
		return "", err
	}
	if err := install(ctx, root, environment, needs, progress); err != nil {
		_ = os.RemoveAll(environment)
		return "", err
	}
	return pythonIn(environment), atomic.WriteFile(filepath.Join(folder, "ready"), strings.NewReader(filepath.Base(environment)))
}

func readyPython(folder string) string {
	name, err := os.ReadFile(filepath.Join(folder, "ready"))
	if err != nil {
		return ""
	}
	// The Python that it links to may since have been removed.
	python, _ := exec.LookPath(pythonIn(filepath.Join(folder, string(name))))
	return python
}

func basePython(ctx context.Context, needs dependencies) (string, error) {
	const probe = "import sys; assert sys.version_info >= (3, 10); print('%d.%d.%d' % sys.version_info[:3], sys.executable)"
	for candidate := range onPath {
		out, err := exec.CommandContext(ctx, candidate.Path, "-I", "-c", probe).Output()
		if version, path, _ := strings.Cut(strings.TrimSpace(string(out)), " "); err == nil && needs.accepts(version) {
			return path, nil
		}
	}
	if needs.python != "" {
		return "", fault.New(fault.Environment, "%s asks for Python %s, and none on PATH fits\n"+
			"Install one, or use an environment of your own with --python PATH.", needs.file, needs.python)
	}
	return "", NoPython()
}

func install(ctx context.Context, root, environment string, needs dependencies, progress io.Writer) error {
	base, err := basePython(ctx, needs)
	if err != nil {
		return err
	}
	list := filepath.Join(root, requirementsFile)
	if needs.file != requirementsFile {
		list = environment + ".txt"
		defer os.Remove(list)
		if err := os.WriteFile(list, []byte(strings.Join(needs.packages, "\n")), 0o600); err != nil {
			return err
		}
	}
	python := pythonIn(environment)
	installer, steps := "pip", [][]string{
		{base, "-I", "-m", "venv", environment},
		{python, "-I", "-m", "pip", "install", "--disable-pip-version-check", "--no-input", "-r", list},
	}
	if uv, err := exec.LookPath("uv"); err == nil {
		installer, steps = "uv", [][]string{
			{uv, "venv", "--quiet", "--no-project", "--python", base, environment},
			{uv, "pip", "install", "--python", python, "-r", list},
		}
	}
	fmt.Fprintf(progress, "Installing %s into a cached environment with %s; later runs reuse it.\n", needs.file, installer)
	for _, step := range steps {
		command := exec.Command(step[0], step[1:]...)
		command.Dir, command.Stdout, command.Stderr, command.WaitDelay = root, progress, progress, time.Second
		tree, err := proctree.Start(command)
		if err != nil {
			return fault.New(fault.Environment, "cannot start %s: %v", installer, err)
		}
		select {
		case <-tree.Exited:
		case <-ctx.Done():
			tree.Kill()
			return ctx.Err()
		}
		if !command.ProcessState.Success() {
			return fault.New(fault.Environment, "%s could not install %s; its output is above\n"+
				"Correct the list, or use an environment of your own with --python PATH.", installer, needs.file)
		}
	}
	return nil
}
