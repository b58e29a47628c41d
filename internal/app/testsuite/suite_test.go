package testsuite

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"toolkit/discover"
	"toolkit/internal/testing/testenv"
	"toolkit/runner"
	"toolkit/spec"
)

// runCases tests the functions of a file on four cores, and demands that all pass, in their order.
func runCases(t *testing.T, tools string, cases []string, inCopy bool) (root string) {
	t.Helper()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	t.Setenv("TOOLKIT_HOME", testenv.Home(t))
	root = t.TempDir()
	var results []Result
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	check(os.Mkdir(filepath.Join(root, "tests"), 0o700))
	check(os.WriteFile(filepath.Join(root, "tools.py"), []byte(tools), 0o600))
	check(os.WriteFile(filepath.Join(root, "tests", "a.cases.yaml"), []byte("- "+strings.Join(cases, "\n- ")), 0o600))
	tree, err := discover.Load(os.DirFS(root), "tools.py")
	check(err)
	read, err := spec.ReadCases(os.DirFS(root))
	check(err)
	report, err := Run(t.Context(), tree, read, Options{
		Options: runner.Options{Root: root, Python: testenv.Python(t)}, NoFaults: true, InCopy: inCopy,
		Show: filepath.ToSlash, Progress: func(string) {}, Found: func(result Result) { results = append(results, result) },
	})
	check(err)
	if len(results) != len(cases) || report.Passed+report.Failed != len(cases) {
		t.Fatalf("%d cases gave %+v", len(cases), report)
	}
	for i, result := range results {
		if !result.OK || result.Line != i+1 {
			t.Errorf("result %d is %+v", i+1, result)
		}
	}
	return root
}

const notebook = `
import os, sqlite3, subprocess, time
def add(text: str, how: str = "open", pause: float = 0):
    time.sleep(pause)
    if how == "shell":
        subprocess.run("printf %s >> notes" % text, shell=True)
    else:
        with open("notes", "a") as file:
            file.write(text)
    return "added"
def read(pause: float = 0):
    time.sleep(pause)
    return "notes:" + (open("notes").read() if os.path.exists("notes") else "")
def count():
    with sqlite3.connect("calls.db") as db:
        db.execute("create table if not exists calls (x)")
        db.execute("insert into calls values (1)")
        return db.execute("select count(*) from calls").fetchone()[0]
`

func TestCasesThatShareFilesSeeEachOtherInFileOrder(t *testing.T) {
	cases := []string{
		// A slow reader before a quick writer, and a slow writer before a quick reader.
		`{tool: read, args: {pause: 0.1}, expect: {equals: "notes:"}}`,
		`{tool: add, args: {text: a}}`,
		`{tool: add, args: {text: b, how: shell, pause: 0.1}}`,
		`{tool: read, expect: {equals: "notes:ab"}}`,
	}
	notes := "ab"
	for i := 1; i <= maxTurns+2; i++ {
		notes += fmt.Sprint(i)
		cases = append(cases, fmt.Sprintf(`{tool: add, args: {text: "%d"}}`, i),
			fmt.Sprintf(`{tool: read, expect: {equals: "notes:%s"}}`, notes),
			fmt.Sprintf(`{tool: count, expect: {equals: %d}}`, i))
	}
	root := runCases(t, notebook, cases, false)
	if written, _ := os.ReadFile(filepath.Join(root, "notes")); string(written) != notes {
		t.Errorf("the file ends as %q, not %q", written, notes)
	}
}

func TestCasesInACopyEachFindItFresh(t *testing.T) {
	read, add := `{tool: read, expect: {equals: "notes:"}}`, `{tool: add, args: {text: a}}`
	root := runCases(t, notebook, []string{read, add, read, read, add, add, read}, true)
	if _, err := os.Stat(filepath.Join(root, "notes")); err == nil {
		t.Error("the toolkit's own folder was written to")
	}
}

// Each case waits until it sees the other's process, which it can only if both run at once.
func TestCasesThatOnlyReadRunAtOnce(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux runs cases at once")
	}
	runCases(t, `
import ctypes, glob, os, time
def meet(own: str, other: str):
    suffix = os.path.basename(os.path.dirname(os.getcwd()))[-10:]
    def is_named(name):
        for path in glob.glob("/proc/[0-9]*/comm"):
            try:
                if open(path).read().strip() == name + suffix:
                    return True
            except OSError:
                pass
    def rename(name):
        ctypes.CDLL(None).prctl(15, (name + suffix).encode(), 0, 0, 0)
    def wait(holds):
        deadline = time.monotonic() + 20
        while not holds() and time.monotonic() < deadline:
            time.sleep(0.01)
        return time.monotonic() < deadline
    if own == "a":
        rename("a")
        return wait(lambda: is_named(other))
    met = wait(lambda: is_named(other))
    rename("b")
    return met and wait(lambda: not is_named(other))
`, []string{
		`{tool: meet, args: {own: a, other: b}, expect: {equals: true}}`,
		`{tool: meet, args: {own: b, other: a}, expect: {equals: true}}`,
	}, false)
}
