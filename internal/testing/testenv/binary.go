package testenv

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// binaryFolder is "" until a test asks for the binary.
var binaryFolder string

// Main runs the tests of a package that calls Binary, and then removes the binary.
func Main(m *testing.M) {
	m.Run()
	os.RemoveAll(binaryFolder)
}

// Binary builds toolkit, once, and returns its path.
func Binary(t testing.TB) string {
	t.Helper()
	if err := buildBinary(); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(binaryFolder, "toolkit")
}

var buildBinary = sync.OnceValue(func() error {
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return err
	}
	root := filepath.Dir(strings.TrimSpace(string(goMod)))
	if binaryFolder, err = os.MkdirTemp("", "toolkit-binary-"); err != nil {
		return err
	}
	if out, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", binaryFolder, root).CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	return dependOnTree(root)
})

// dependOnTree makes Go run the tests again after any file under root changes. Its cache does not see what a child
// process reads, but it does record every entry of a folder that a running test lists. TestMain is too early for that.
func dependOnTree(root string) error {
	return filepath.WalkDir(root, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		return err
	})
}
