package pyenv

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/home"
	"toolkit/internal/base/proctree"
	"toolkit/internal/python/pydeps"
)

// cachedEnvironment returns the Python of an environment with the dependencies installed.
//
// Each attempt builds in a new folder, and a file called "ready" names it once it is whole.
// So an interrupted install is never used, even if its installer is still running.
func cachedEnvironment(ctx context.Context, root string, needs dependencies, progress io.Writer) (string, error) {
	folder, err := cacheFolder(root, needs)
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
	err = atomic.WriteFile(filepath.Join(folder, "ready"), strings.NewReader(filepath.Base(environment)))
	return pythonIn(environment), err
}

// cacheFolder is named by a hash of all that decides what gets installed.
func cacheFolder(root string, needs dependencies) (string, error) {
	options := slices.Concat(texts(needs.Settings), texts(needs.Constraints))
	identity := fmt.Sprintf("%q %q %q", texts(needs.Packages), options, needs.Python)
	identity += strings.Join(needs.added, " ") + needs.framework.Python
	if needs.refersToFiles(root) {
		identity += root
	}
	usual, _ := exec.LookPath("python3")
	identity += usual
	return home.Cache(filepath.Join("environments", fmt.Sprintf("%.8x", sha256.Sum256([]byte(identity)))))
}

// readyPython returns the Python of a finished environment in a cache folder, or "".
func readyPython(folder string) string {
	name, err := os.ReadFile(filepath.Join(folder, "ready"))
	if err != nil {
		return ""
	}
	// The Python that it links to may since have been removed.
	python, _ := exec.LookPath(pythonIn(filepath.Join(folder, string(name))))
	return python
}

// basePython picks the Python on PATH to build an environment from.
func basePython(ctx context.Context, needs dependencies) (string, error) {
	const probe = "import sys; assert sys.version_info >= (3, 10); " +
		"print('%d.%d.%d' % sys.version_info[:3], sys.executable)"
	fallback := ""
	for candidate := range onPath {
		out, err := exec.CommandContext(ctx, candidate.Path, "-I", "-c", probe).Output()
		version, path, _ := strings.Cut(strings.TrimSpace(string(out)), " ")
		fits := pydeps.AllowsPython(needs.Python, version) && pydeps.AllowsPython(needs.framework.Python, version)
		if err != nil || !fits {
			continue
		}
		fallback = cmp.Or(fallback, path)
		if pydeps.AllowsPython(needs.framework.Preferred, version) {
			return path, nil
		}
	}
	if fallback != "" {
		return fallback, nil
	}
	var demands []string
	if needs.Python != "" {
		demands = append(demands, needs.File+" asks for Python "+needs.Python)
	}
	if needs.framework.Python != "" {
		demands = append(demands, needs.framework.Title+" asks for Python "+needs.framework.Python)
	}
	if len(demands) > 0 {
		return "", fault.New(fault.Environment, "%s, and none on PATH fits\n"+
			"Install one, or use an environment of your own with --python PATH.", strings.Join(demands, " and "))
	}
	return "", NoPython()
}

// writeLists returns the installer's arguments for each round: the toolkit's list, then what its framework adds.
// They are separate because pip refuses a package without a hash in a list that has hashes.
func writeLists(root, folder string, needs dependencies) (rounds [][]string, err error) {
	write := func(name string, lines ...[]string) string {
		path := filepath.Join(folder, name)
		err = errors.Join(err, os.WriteFile(path, []byte(strings.Join(slices.Concat(lines...), "\n")), 0o600))
		return path
	}
	var constraints []string
	if len(needs.Constraints) > 0 {
		constraints = []string{"-c", write("constraints.txt", texts(needs.Constraints))}
	}
	if len(needs.Packages) > 0 && needs.File == pydeps.RequirementsFile && !needs.hasSkipped {
		rounds = append(rounds, []string{"-r", filepath.Join(root, pydeps.RequirementsFile)})
	} else if len(needs.Packages) > 0 {
		listed := write("listed.txt", needs.portableSettings(root), texts(needs.Packages))
		rounds = append(rounds, append([]string{"-r", listed}, constraints...))
	}
	if len(needs.added) > 0 {
		options := slices.DeleteFunc(needs.portableSettings(root),
			func(line string) bool { return line == "--require-hashes" })
		rounds = append(rounds, append([]string{"-r", write("framework.txt", options, needs.added)}, constraints...))
	}
	return rounds, err
}

func install(ctx context.Context, root, environment string, needs dependencies, progress io.Writer) error {
	base, err := basePython(ctx, needs)
	if err != nil {
		return err
	}
	lists, err := os.MkdirTemp("", "toolkit-lists-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(lists)
	rounds, err := writeLists(root, lists, needs)
	if err != nil {
		return err
	}
	python := pythonIn(environment)
	installer := "pip"
	steps := [][]string{{base, "-I", "-m", "venv", environment}}
	add := []string{python, "-I", "-m", "pip", "install", "--disable-pip-version-check", "--no-input"}
	if uv, err := exec.LookPath("uv"); err == nil {
		installer = "uv"
		steps = [][]string{{uv, "venv", "--quiet", "--no-project", "--python", base, environment}}
		add = []string{uv, "pip", "install", "--compile-bytecode", "--python", python}
	}
	for _, round := range rounds {
		steps = append(steps, slices.Concat(add, round))
	}
	fmt.Fprintf(progress, "Installing %s into a cached environment with %s; later runs reuse it.\n", needs, installer)
	for _, step := range steps {
		command := exec.Command(step[0], step[1:]...)
		command.Dir = root
		command.Stdout, command.Stderr = progress, progress
		command.WaitDelay = time.Second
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
				"Correct the list, or use an environment of your own with --python PATH.", installer, needs)
		}
	}
	return nil
}
