package syntax

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"toolkit/internal/testing/testenv"
)

var (
	wholeLibrary = flag.Bool("whole-library", false, "also compare the standard library's own tests")
	typoCount    = flag.Int("typos", 600, "how many mistyped files to compare")
)

type verdict struct {
	Error string
	Line  int
	Nodes []string
}

// askCPython passes CPython's reading of each file to check.
func askCPython(t *testing.T, mode string, paths []string, check func(path string, source []byte, want verdict)) {
	t.Helper()
	oracle := exec.Command(testenv.Python(t), "testdata/oracle.py", mode)
	oracle.Stdin, oracle.Stderr = strings.NewReader(strings.Join(paths, "\n")), os.Stderr
	out, err := oracle.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := oracle.Start(); err != nil {
		t.Fatal(err)
	}
	verdicts := json.NewDecoder(out)
	for _, path := range paths {
		var want verdict
		if err := verdicts.Decode(&want); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		check(path, readFile(t, path), want)
	}
	if err := oracle.Wait(); err != nil {
		t.Fatal(err)
	}
}

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return source
}

func standardLibrary(t testing.TB, withTests bool) (paths []string) {
	t.Helper()
	out, err := exec.Command(testenv.Python(t), "-c", "import sysconfig; print(sysconfig.get_path('stdlib'))").Output()
	if err != nil {
		t.Fatal(err)
	}
	err = filepath.WalkDir(strings.TrimSpace(string(out)), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "site-packages", !withTests && (entry.Name() == "test" || entry.Name() == "tests"):
			return fs.SkipDir
		case strings.HasSuffix(path, ".py"):
			paths = append(paths, path)
		}
		return nil
	})
	if err != nil || len(paths) < 300 {
		t.Fatalf("found %d files of the standard library: %v", len(paths), err)
	}
	return paths
}

func TestStandardLibraryReadsAsInCPython(t *testing.T) {
	t.Parallel()
	files, nodes := 0, 0
	paths := []string{"testdata/newest.txt"}
	for i, path := range standardLibrary(t, *wholeLibrary) {
		if i%8 == 0 || *wholeLibrary || testenv.All() {
			paths = append(paths, path)
		}
	}
	askCPython(t, "nodes", paths, func(path string, source []byte, want verdict) {
		if want.Error != "" {
			return // Deliberately broken, or newer than this Python.
		}
		file, err := Parse(source)
		if err != nil {
			line, _ := file.Position(err.Start)
			t.Errorf("%s:%d: CPython accepts it, but: %v", path, line, err)
			return
		}
		got, exact := describeFile(file)
		if !exact {
			return
		}
		files, nodes = files+1, nodes+len(got)
		slices.Sort(got)
		slices.Sort(want.Nodes)
		for i := range max(len(got), len(want.Nodes)) {
			ours, theirs := got[min(i, len(got)-1)], want.Nodes[min(i, len(want.Nodes)-1)]
			if ours != theirs || len(got) != len(want.Nodes) && i == min(len(got), len(want.Nodes)) {
				t.Errorf("%s:\n  ours:    %.200s\n  CPython: %.200s", path, ours, theirs)
				break
			}
		}
	})
	t.Logf("compared %d nodes in %d of %d files", nodes, files, len(paths))
	if files < len(paths)*95/100 {
		t.Errorf("only %d of %d files could be compared", files, len(paths))
	}
}

// mistype deletes, replaces or inserts one character that matters to the grammar.
func mistype(random *rand.Rand, source []byte) []byte {
	const marks = "()[]{}:,.='\" \n\t"
	at := random.IntN(len(source))
	for at < len(source)-1 && !strings.Contains(marks, string(source[at])) {
		at++
	}
	mark := []byte{marks[random.IntN(len(marks))]}
	switch random.IntN(4) {
	case 0:
		return slices.Concat(source[:at], mark, source[at:])
	case 1:
		return slices.Concat(source[:at], mark, source[at+1:])
	}
	return slices.Concat(source[:at], source[at+1:])
}

func TestTyposAreReportedOnCPythonsLine(t *testing.T) {
	t.Parallel()
	var sources [][]byte
	for _, path := range standardLibrary(t, false) {
		if source := readFile(t, path); len(source) > 1000 && len(source) < 20_000 {
			sources = append(sources, source)
		}
	}
	random, folder := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	var paths []string
	for i := range *typoCount {
		paths = append(paths, filepath.Join(folder, fmt.Sprint(i, ".py")))
		if err := os.WriteFile(paths[i], mistype(random, sources[random.IntN(len(sources))]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	broken, agreed := 0, 0
	askCPython(t, "errors", paths, func(_ string, source []byte, want verdict) {
		file, err := Parse(source)
		line := 0
		if err != nil {
			line, _ = file.Position(err.Start)
		}
		switch {
		case want.Error == "" && err != nil:
			t.Errorf("CPython accepts %q, but: %v", file.Line(line), err)
		case want.Line == 0:
		case want.Line == line:
			broken, agreed = broken+1, agreed+1
		default:
			broken++
			t.Logf("CPython: %s %q\nours: line %d: %v %q", want.Error, file.Line(want.Line), line, err, file.Line(line))
		}
	})
	t.Logf("the same line for %d of %d syntax errors", agreed, broken)
	// CPython's own versions differ on a few.
	if broken < *typoCount/5 || agreed*100 < broken*98 {
		t.Error("want the same line for at least 98%")
	}
}

func BenchmarkParseStandardLibrary(b *testing.B) {
	var sources [][]byte
	var size int64
	for _, path := range standardLibrary(b, false) {
		sources = append(sources, readFile(b, path))
		size += int64(len(sources[len(sources)-1]))
	}
	b.SetBytes(size)
	for b.Loop() {
		for _, source := range sources {
			_, _ = Parse(source)
		}
	}
}
