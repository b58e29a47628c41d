package pyenv

import (
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// withoutEnvironments hides the environments of whoever runs the tests.
func withoutEnvironments(t *testing.T) {
	t.Setenv("TOOLKIT_HOME", t.TempDir())
	for _, name := range []string{"TOOLKIT_PYTHON", "VIRTUAL_ENV", "CONDA_PREFIX"} {
		t.Setenv(name, "")
	}
}

func TestTheUsersOwnEnvironmentComesFirst(t *testing.T) {
	withoutEnvironments(t)
	root := folderWith(t, map[string]string{"requirements.txt": "absent\nother; os_name == 'none'"})
	venv := filepath.Join(root, ".venv")
	base, err := basePython(t.Context(), mustRead(t, root))
	if err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command(base, "-m", "venv", "--without-pip", venv).CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
	t.Setenv("VIRTUAL_ENV", filepath.Join(root, "gone"))
	for flag, want := range map[string]string{"": "the toolkit's .venv", venv: "from --python"} {
		chosen, err := Choose(t.Context(), root, flag, Framework{}, io.Discard)
		if err != nil || !slices.Equal(slices.Collect(chosen), []Interpreter{{Path: pythonIn(venv), Origin: want}}) {
			t.Errorf("--python %q: got %v, %v", flag, slices.Collect(chosen), err)
		}
	}

	framework := Framework{}
	framework.Packages, framework.Python = []string{"host", "optional"}, "<3"
	found, err := Inspect(t.Context(), root, "", framework)
	if err != nil || !found.Unsupported || !slices.Equal(found.Missing, []string{"absent", "host"}) {
		t.Fatalf("got %+v, %v", found, err)
	}
	if got := found.InstallCommand(root, found.Missing...); !strings.HasSuffix(got, "install -r requirements.txt host") {
		t.Errorf("got %s", got)
	}

	_, err = Choose(t.Context(), t.TempDir(), "", Framework{}, io.Discard)
	if err == nil || !strings.Contains(err.Error(), "gone (the active virtual environment)") {
		t.Errorf("a broken environment gave %v", err)
	}
}

func mustRead(t *testing.T, root string) dependencies {
	t.Helper()
	needs, err := readDependencies(root, Framework{})
	if err != nil {
		t.Fatal(err)
	}
	return needs
}

func TestInspectSaysWhatARunWouldInstall(t *testing.T) {
	withoutEnvironments(t)
	found, err := Inspect(t.Context(), folderWith(t, map[string]string{"requirements.txt": "a"}), "", Framework{})
	if err != nil || found.ToInstall != "requirements.txt" || !found.Ours || !strings.HasPrefix(found.Version, "3.") {
		t.Errorf("got %+v, %v", found, err)
	}
}

func TestNoPythonFits(t *testing.T) {
	withoutEnvironments(t)
	project := "[project]\ndependencies = ['a']\nrequires-python = '~=3.99'"
	_, err := Choose(t.Context(), folderWith(t, map[string]string{"pyproject.toml": project}), "", Framework{}, io.Discard)
	if err == nil || !strings.Contains(err.Error(), "pyproject.toml asks for Python ~=3.99, and none on PATH fits") {
		t.Errorf("got %v", err)
	}
}

func TestProjectKeepsOnlyASemanticVersion(t *testing.T) {
	for text, want := range map[string]string{
		"[project]\nname = 'a'\nversion = '1.2.3'": "a 1.2.3", "[tool.poetry]\nname = 'b'\nversion = '1.0a1'": "b ", "": " ",
	} {
		name, version, err := Project(folderWith(t, map[string]string{"pyproject.toml": text}))
		if name+" "+version != want || err != nil {
			t.Errorf("%q: got %q, %q, %v", text, name, version, err)
		}
	}
}
