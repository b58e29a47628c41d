package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layers lists the top folders from the lowest up. A package may import from its own folder and from lower layers.
var layers = [][]string{
	{"templates", "internal/base"},
	{"spec"},
	{"internal/data"},
	{"internal/python", "internal/git"},
	{"internal/framework"},
	{"internal/tool", "discover"},
	{"internal/exec"},
	{"validate", "runner", "scaffold"},
	{"internal/app"},
	{"internal/ui"},
	{"cmd"},
	{"."},
	// These come last, so that no product code can import them.
	{"internal/testing", "bench"},
}

// layerOf returns a package's layer and its top folder. The layer is -1 if it has none.
func layerOf(pkg string) (layer int, top string) {
	for layer, folders := range layers {
		for _, top := range folders {
			if pkg == top || strings.HasPrefix(pkg, top+"/") {
				return layer, top
			}
		}
	}
	return -1, ""
}

// productFiles parses the Go files that are not tests, for every system and build tag. It reads them itself and does
// not ask "go list", since Go's test cache sees only the files that the test's own process opens.
func productFiles(t *testing.T) map[string]*ast.File {
	files := map[string]*ast.File{}
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if entry.IsDir() && (entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".")) {
			return fs.SkipDir
		}
		if strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
			files[name], err = parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		}
		return err
	})
	if err != nil || files["main.go"] == nil {
		t.Fatalf("cannot read the source: %v", err)
	}
	return files
}

func TestImportsRunOneWay(t *testing.T) {
	for name, file := range productFiles(t) {
		layer, top := layerOf(path.Dir(name))
		if layer < 0 {
			t.Errorf("%s is in no layer; move it, or add its folder to layers", name)
			continue
		}
		for _, imported := range file.Imports {
			importPath, _ := strconv.Unquote(imported.Path.Value)
			pkg, ours := strings.CutPrefix(importPath, "toolkit/")
			if !ours {
				continue
			}
			if otherLayer, otherTop := layerOf(pkg); otherLayer >= layer && otherTop != top {
				t.Errorf("%s imports %s, but %s is not below %s", name, importPath, otherTop, top)
			}
		}
	}
}

func TestInternalHasAtMostTwelveFolders(t *testing.T) {
	entries, err := os.ReadDir("internal")
	if err != nil {
		t.Fatal(err)
	}
	folders := slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return !entry.IsDir() })
	if len(folders) > 12 {
		t.Errorf("internal has %d folders: %v", len(folders), folders)
	}
}

func TestRulesAreNotRegisteredByInit(t *testing.T) {
	for name, file := range productFiles(t) {
		for _, declaration := range file.Decls {
			function, ok := declaration.(*ast.FuncDecl)
			if ok && function.Recv == nil && function.Name.Name == "init" && strings.HasPrefix(name, "validate/") {
				t.Errorf("%s has an init function; name its rules in the list of rules", name)
			}
		}
	}
}
