package export

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"toolkit/internal/testing/testenv"
)

func runIn(t *testing.T, folder, program string, args ...string) {
	t.Helper()
	command := exec.Command(program, args...)
	command.Dir, command.Env = folder, append(os.Environ(), "PYTHONDONTWRITEBYTECODE=1")
	if out, err := command.CombinedOutput(); err != nil {
		t.Errorf("%s %v: %v\n%s", filepath.Base(program), args, err, out)
	}
}

func TestHelpers(t *testing.T) {
	testenv.NeedModules(t, "pydantic", "annotated_types")
	runIn(t, "testdata", testenv.Python(t), "check_helpers.py")
}

func TestWrappersPassRuffAndMypy(t *testing.T) {
	testenv.Slow(t)
	testenv.NeedModules(t, "ruff", "mypy")
	config, err := filepath.Abs("../../../ruff.toml")
	check(t, err)
	root := t.TempDir()
	check(t, os.CopyFS(root, os.DirFS("testdata/shipping")))
	for _, name := range Frameworks() {
		e := prepare(t, root, name)
		for _, file := range e.Files {
			write(t, file.Path, strings.Replace(file.text, "# fmt: off\n", "", 1))
		}
	}
	python := testenv.Python(t)
	runIn(t, root, python, "-m", "ruff", "check", "--no-cache", "--config", config)
	runIn(t, root, python, "-m", "ruff", "check", "--no-cache", "--isolated", "--exclude", "src")
	runIn(t, root, python, "-m", "ruff", "format", "--no-cache", "--config", config, "--diff")
	runIn(t, root, python, "-m", "mypy", "--disallow-untyped-defs", "--ignore-missing-imports", ".")
}
