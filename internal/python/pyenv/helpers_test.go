package pyenv

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

type files = map[string]string

// TestMain hides the environments, indexes and caches of whoever runs the tests.
func TestMain(m *testing.M) {
	out, _ := exec.Command("python3", "-c", "import sys; print(sys.executable)").Output()
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		for _, prefix := range []string{"UV_", "PIP_", "CONDA_", "VIRTUAL_ENV", "TOOLKIT_PYTHON"} {
			if strings.HasPrefix(name, prefix) {
				_ = os.Unsetenv(name)
			}
		}
	}
	folder, _ := os.MkdirTemp("", "pyenv-test-")
	refuser := httptest.NewServer(http.NotFoundHandler())
	for name, value := range map[string]string{
		"TOOLKIT_HOME": folder, "UV_CACHE_DIR": filepath.Join(folder, "uv"), "XDG_CONFIG_HOME": folder,
		"PIP_CONFIG_FILE": os.DevNull, "UV_PYTHON_DOWNLOADS": "never", "UV_HTTP_RETRIES": "0",
		// A test that strays from its own indexes must fail, and not install a stranger's package.
		"HTTPS_PROXY": refuser.URL, "NO_PROXY": "127.0.0.1",
		// A version manager's shim is slow.
		"PATH": filepath.Dir(strings.TrimSpace(string(out))) + string(os.PathListSeparator) + os.Getenv("PATH"),
	} {
		_ = os.Setenv(name, value)
	}
	code := m.Run()
	_ = os.RemoveAll(folder)
	os.Exit(code)
}

func folderWith(t *testing.T, texts files) string {
	t.Helper()
	root, _ := filepath.EvalSymlinks(t.TempDir())
	write(t, root, texts)
	return root
}

func write(t *testing.T, root string, texts files) {
	t.Helper()
	for name, text := range texts {
		path := filepath.Join(root, name)
		_ = os.MkdirAll(filepath.Dir(path), 0o755)
		if err := os.WriteFile(path, []byte(strings.ReplaceAll(text, "\t", "")), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func snapshot(root string) files {
	found := files{}
	_ = fs.WalkDir(os.DirFS(root), ".", func(path string, _ fs.DirEntry, _ error) error {
		data, _ := os.ReadFile(filepath.Join(root, path))
		found[path] = string(data)
		return nil
	})
	return found
}

// backend builds the tests' projects. Like real ones, it writes into the folder that it builds.
const backend = `
import os, re, zipfile
def build(folder, editable):
    text = open("pyproject.toml").read()
    if "# cannot build" in text or editable and "# not editable" in text:
        raise SystemExit("this project does not build")
    name = re.search(r'name = "(.*?)"', text)[1]
    needs = re.findall(r'"(.*?)"', "".join(re.findall(r'dependencies = \[(.*)\]', text)))
    if 'dynamic = ["dependencies"]' in text:
        needs = open("needs.txt").read().split()
    os.makedirs(name + ".egg-info", exist_ok=True)
    open(f"src/{name}/_version.py", "w").write("TEXT = 'generated'")
    file, info = f"{name}-1.0-py3-none-any.whl", f"{name}-1.0.dist-info/"
    with zipfile.ZipFile(os.path.join(folder, file), "w") as wheel:
        if editable:
            wheel.writestr(name + ".pth", os.path.abspath("src"))
        else:
            wheel.write(f"src/{name}/__init__.py", name + "/__init__.py")
        wheel.writestr(info + "METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n" +
            "".join(f"Requires-Dist: {need}\n" for need in needs))
        wheel.writestr(info + "WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(info + "RECORD", "".join(f"{entry},,\n" for entry in wheel.namelist()))
    return file
def build_wheel(folder, *_, **__): return build(folder, False)
def build_editable(folder, *_, **__): return build(folder, True)
`

const buildSystem = "\n[build-system]\nrequires = ['backend']\nbuild-backend = 'backend'\n"

func pyproject(name, dependencies, rest string) string {
	return fmt.Sprintf("[project]\nname = %q\nversion = '1.0'\nrequires-python = '>=3.10'\ndependencies = [%s]\n%s\n",
		name, dependencies, rest)
}

func makeWheel(name, version, source string, needs ...string) []byte {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	info := name + "-" + version + ".dist-info/"
	metadata := "Metadata-Version: 2.1\nName: " + name + "\nVersion: " + version + "\n"
	for _, need := range needs {
		metadata += "Requires-Dist: " + need + "\n"
	}
	for _, entry := range [][2]string{
		{name + ".py", source}, {info + "METADATA", metadata}, {info + "RECORD", ""},
		{info + "WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"},
	} {
		file, _ := archive.Create(entry[0])
		_, _ = file.Write([]byte(entry[1]))
	}
	_ = archive.Close()
	return data.Bytes()
}

// index is a package index on loopback.
type index struct {
	URL    string
	wheels map[string][]byte
}

// serveIndex serves packages written as "NAME VERSION NEED...". Each has TEXT = "LABEL VERSION".
func serveIndex(t *testing.T, label string, packages ...string) *index {
	served := &index{wheels: map[string][]byte{"backend-1.0-py3-none-any.whl": makeWheel("backend", "1.0", backend)}}
	for _, entry := range packages {
		words := strings.Fields(entry)
		served.wheels[words[0]+"-"+words[1]+"-py3-none-any.whl"] =
			makeWheel(words[0], words[1], fmt.Sprintf("TEXT = '%s %s'", label, words[1]), words[2:]...)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if wheel := served.wheels[path.Base(r.URL.Path)]; wheel != nil {
			_, _ = w.Write(wheel)
			return
		}
		page := ""
		for _, name := range slices.Sorted(maps.Keys(served.wheels)) {
			if strings.HasPrefix(name, path.Base(r.URL.Path)+"-") {
				page += fmt.Sprintf(`<a href="/files/%s#sha256=%x">%[1]s</a>`, name, sha256.Sum256(served.wheels[name]))
			}
		}
		if page == "" {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/html")
		_, _ = w.Write([]byte(page))
	}))
	t.Cleanup(server.Close)
	served.URL = server.URL + "/simple"
	return served
}

// publicIndex stands for PyPI. Its "lib" is a stranger's package with the name of the tests' local one.
func publicIndex(t *testing.T) *index {
	t.Helper()
	if _, err := exec.LookPath("uv"); err != nil && os.Getenv("TOOLKIT_TEST_ALL") == "" {
		t.Skip("this needs the program uv")
	}
	public := serveIndex(t, "public",
		"lib 9.0", "base 1.0", "base 2.0", "host 1.0 base", "host 2.0 base>=2", "other 1.0", "user 1.0 lib")
	t.Setenv("UV_DEFAULT_INDEX", public.URL)
	t.Setenv("TOOLKIT_HOME", t.TempDir())
	return public
}

func runIn(t *testing.T, folder string, args ...string) string {
	t.Helper()
	command := exec.Command(args[0], args[1:]...)
	command.Dir = folder
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// choose fails the test if anything in the toolkit's folder changes.
func choose(t *testing.T, request Request) (chosen Interpreter, progress string, err error) {
	t.Helper()
	before := snapshot(request.Root)
	var out bytes.Buffer
	interpreters, err := Choose(t.Context(), request, &out)
	if after := snapshot(request.Root); !maps.Equal(before, after) {
		t.Errorf("the project was written to, and now has %v", slices.Sorted(maps.Keys(after)))
	}
	if err == nil {
		chosen = slices.Collect(interpreters)[0]
	}
	return chosen, out.String(), err
}

// expect imports modules in a request's environment, and compares their TEXT. It returns the progress messages.
func expect(t *testing.T, request Request, modules, want string) string {
	t.Helper()
	chosen, progress, err := choose(t, request)
	if err != nil {
		t.Fatal(err)
	}
	const script = `import importlib, importlib.util, sys
print(*(importlib.import_module(m).TEXT if importlib.util.find_spec(m) else "none" for m in sys.argv[1:]), sep=", ")`
	got := runIn(t, t.TempDir(), append([]string{chosen.Path, "-B", "-c", script}, strings.Fields(modules)...)...)
	if got != want {
		t.Errorf("%s: got %q, want %q", modules, got, want)
	}
	return progress
}

func expectRefusal(t *testing.T, request Request, parts ...string) string {
	t.Helper()
	_, progress, err := choose(t, request)
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got %v, want an error with %q", err, part)
		}
	}
	return progress + err.Error()
}

func needing(packages ...string) Framework {
	framework := Framework{Title: "Host"}
	framework.Packages = packages
	return framework
}
