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
	return pythonIn(environment),
		atomic.WriteFile(filepath.Join(folder, "ready"), strings.NewReader(filepath.Base(environment)))
}

func cacheFolder(root string, needs dependencies) (string, error) {
	identity := fmt.Sprintf("%q %q %q", needs.packages, slices.Concat(needs.settings, needs.constraints), needs.python)
	identity += strings.Join(needs.added, " ") + needs.framework.Python
	if needs.refersToFiles() {
		identity += root
	}
	usual, _ := exec.LookPath("python3")
	identity += usual
	return home.Cache(filepath.Join("environments", fmt.Sprintf("%.8x", sha256.Sum256([]byte(identity)))))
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
	const probe = "import sys; assert sys.version_info >= (3, 10); print('%d.%d.%d' % " +
		"sys.version_info[:3], sys.executable)"
	fallback := ""
	for candidate := range onPath {
		out, err := exec.CommandContext(ctx, candidate.Path, "-I", "-c", probe).Output()
		version, path, _ := strings.Cut(strings.TrimSpace(string(out)), " ")
		if err != nil || !accepts(needs.python, version) || !accepts(needs.framework.Python, version) {
			continue
		}
		fallback = cmp.Or(fallback, path)
		if accepts(needs.framework.Preferred, version) {
			return path, nil
		}
	}
	if fallback != "" {
		return fallback, nil
	}
	var demands []string
	for _, demand := range [][2]string{{needs.file, needs.python}, {needs.framework.Title, needs.framework.Python}} {
		if demand[1] != "" {
			demands = append(demands, demand[0]+" asks for Python "+demand[1])
		}
	}
	if len(demands) > 0 {
		return "", fault.New(fault.Environment, "%s, and none on PATH fits\n"+
			"Install one, or use an environment of your own with --python PATH.", strings.Join(demands, " and "))
	}
	return "", NoPython()
}

// writeLists returns the installer's arguments for each round: the toolkit's list, then what its framework adds.
// They are apart because a list with hashes takes no package without one.
func writeLists(root, folder string, needs dependencies) (rounds [][]string, err error) {
	write := func(name string, lines ...[]string) string {
		path := filepath.Join(folder, name)
		err = errors.Join(err, os.WriteFile(path, []byte(strings.Join(slices.Concat(lines...), "\n")), 0o600))
		return path
	}
	var limits []string
	if len(needs.constraints) > 0 {
		limits = []string{"-c", write("constraints.txt", needs.constraints)}
	}
	if len(needs.packages) > 0 && needs.file == requirementsFile && !needs.trimmed {
		rounds = append(rounds, []string{"-r", filepath.Join(root, requirementsFile)})
	} else if len(needs.packages) > 0 {
		rounds = append(rounds, append([]string{"-r", write("listed.txt", needs.settings, needs.packages)}, limits...))
	}
	if len(needs.added) > 0 {
		options := slices.DeleteFunc(slices.Clone(needs.settings),
			func(line string) bool { return line == "--require-hashes" })
		rounds = append(rounds, append([]string{"-r", write("framework.txt", options, needs.added)}, limits...))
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
	installer, steps := "pip", [][]string{{base, "-I", "-m", "venv", environment}}
	add := []string{python, "-I", "-m", "pip", "install", "--disable-pip-version-check", "--no-input"}
	if uv, err := exec.LookPath("uv"); err == nil {
		installer, steps = "uv", [][]string{{uv, "venv", "--quiet", "--no-project", "--python", base, environment}}
		add = []string{uv, "pip", "install", "--compile-bytecode", "--python", python}
	}
	for _, round := range rounds {
		steps = append(steps, slices.Concat(add, round))
	}
	fmt.Fprintf(progress, "Installing %s into a cached environment with %s; later runs reuse it.\n", needs, installer)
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
				"Correct the list, or use an environment of your own with --python PATH.", installer, needs)
		}
	}
	return nil
}
