package pyenv

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func makeVenv(t *testing.T, folder string) {
	runIn(t, ".", "python3", "-m", "venv", "--without-pip", folder)
}

func TestTheUsersOwnEnvironmentComesFirst(t *testing.T) {
	root := folderWith(t, files{"requirements.txt": "absent\nother; os_name == 'none'"})
	venv := filepath.Join(root, ".venv")
	makeVenv(t, venv)
	t.Setenv("VIRTUAL_ENV", filepath.Join(root, "gone"))
	for flag, want := range map[string]string{"": "the toolkit's .venv", venv: "from --python"} {
		chosen, _, err := choose(t, Request{Root: root, Python: flag})
		if err != nil || chosen != (Interpreter{Path: pythonIn(venv), Origin: want, isNamed: flag != ""}) {
			t.Errorf("--python %q: got %v, %v", flag, chosen, err)
		}
	}
	framework := needing("host", "optional")
	framework.Python = "<3"
	found, err := Inspect(t.Context(), Request{Root: root, Framework: framework})
	if err != nil || !slices.Equal(found.Missing, []string{"absent", "host"}) ||
		!strings.Contains(fmt.Sprint(found.Warnings), "Host asks for Python <3") {
		t.Fatalf("got %+v, %v", found, err)
	}
	expectRefusal(t, Request{Root: t.TempDir()}, "gone (the active virtual environment)")
}

func TestAMemberUsesItsWorkspacesEnvironment(t *testing.T) {
	root := folderWith(t, files{
		"pyproject.toml":        "[tool.uv.workspace]\nmembers = ['all/*']\nexclude = ['all/out']",
		"all/in/pyproject.toml": pyproject("in", "", ""), "all/out/pyproject.toml": pyproject("out", "", ""),
	})
	makeVenv(t, filepath.Join(root, ".venv"))
	for member, want := range map[string]string{"in": "the project's ../../.venv", "out": "from PATH"} {
		if chosen, _, err := choose(t, Request{Root: filepath.Join(root, "all", member)}); chosen.Origin != want {
			t.Errorf("%s: got %v, %v", member, chosen, err)
		}
	}
}

func TestCondasBaseIsNotAChoice(t *testing.T) {
	conda := folderWith(t, files{"condabin/conda": ""})
	makeVenv(t, conda)
	makeVenv(t, filepath.Join(conda, "envs", "work"))
	for prefix, want := range map[string]string{"": "from PATH", "envs/work": "the active conda environment"} {
		t.Setenv("CONDA_PREFIX", filepath.Join(conda, prefix))
		if chosen, _, err := choose(t, Request{Root: t.TempDir()}); chosen.Origin != want {
			t.Errorf("%q: got %v, %v", prefix, chosen, err)
		}
	}
}

func TestAToolBelongsToTheNearestProject(t *testing.T) {
	root := folderWith(t, files{
		".git/HEAD": "", "pyproject.toml": pyproject("top", `"a"`, ""), "uv.lock": "",
		"listed/requirements.txt": "b", "empty/requirements.txt": "# none", "linted/pyproject.toml": "[tool.ruff]",
		"old/setup.py": "from setuptools import setup", "script/setup.py": "print('hello')",
		"init/pyproject.toml": pyproject("init", "", ""), "init/uv.lock": "", "init/requirements.txt": "c",
	})
	for folder, want := range map[string]string{
		"listed": "listed/requirements.txt", "empty": "uv.lock", "linted": "uv.lock", "old": "old/setup.py",
		"script": "uv.lock", "init": "init/requirements.txt",
	} {
		if p, err := makePlan(Request{Root: root, File: folder + "/deep/tool.py"}); err != nil || p.String() != want {
			t.Errorf("%s: got %s, %v", folder, p, err)
		}
	}
	if p, err := makePlan(Request{Root: filepath.Join(root, "empty")}); err != nil || p.String() != "../uv.lock" {
		t.Errorf("from inside: got %s, %v", p, err)
	}
}

func TestToolkitsShareAnEnvironmentUnlessTheyListFiles(t *testing.T) {
	folderFor := func(list string) string {
		p, _ := makePlan(Request{Root: folderWith(t, files{"requirements.txt": list, "a/setup.py": ""})})
		folder, err := cacheFolder(p, p.inputs())
		if err != nil {
			t.Fatal(err)
		}
		return folder
	}
	for lists, want := range map[[2]string]bool{
		{"a==1", "# why\na==1\n"}: true, {"a==1", "a==2"}: false, {"./a", "./a"}: false, {"a", "--pre\na"}: false,
	} {
		if shared := folderFor(lists[0]) == folderFor(lists[1]); shared != want {
			t.Errorf("%q: shared is %t", lists, shared)
		}
	}
}

func TestTheProjectChoosesItsPython(t *testing.T) {
	versions := t.TempDir()
	t.Setenv("PYENV_ROOT", versions)
	for _, version := range []string{"3.97.1", "3.97.2", "3.98.0"} {
		program := filepath.Join("versions", version, "bin", "python3")
		write(t, versions, files{program: "#!/bin/sh\necho " + version + " $0"})
		_ = os.Chmod(filepath.Join(versions, program), 0o755)
	}
	for want, texts := range map[string]files{
		"3.97.1": {".python-version": "\uFEFF# pinned\r\n3.97.1\r\n3.98\r\n"},
		"3.97.2": {".python-version": "cpython@3.97.9"},
		"3.98.0": {"pyproject.toml": "[project]\nrequires-python = '>=3.97'"},
	} {
		if chosen, _, err := choose(t, Request{Root: folderWith(t, texts)}); !strings.Contains(chosen.Path, want) {
			t.Errorf("got %v, %v; want %s", chosen, err, want)
		}
	}
	_, progress, err := choose(t, Request{Root: folderWith(t, files{".python-version": "3.9"})})
	if err != nil || !strings.Contains(progress, ".python-version asks for Python 3.9, which is not followed") {
		t.Errorf("got %q, %v", progress, err)
	}
}

func TestThePythonWithTheMostWheelsComesFirst(t *testing.T) {
	versions := t.TempDir()
	t.Setenv("PYENV_ROOT", versions)
	for _, version := range []string{"3.12.1", "3.12.4", "3.13.0", "3.98.0"} {
		program := filepath.Join("versions", version, "bin", "python3")
		write(t, versions, files{program: "#!/bin/sh"})
		_ = os.Chmod(filepath.Join(versions, program), 0o755)
	}
	var got []string
	for _, python := range managedPythons() {
		if strings.HasPrefix(python.Path, versions) {
			got = append(got, python.version)
		}
	}
	if want := []string{"3.12.4", "3.12.1", "3.13.0", "3.98.0"}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestNoPythonFits(t *testing.T) {
	publicIndex(t)
	root := folderWith(t, files{"pyproject.toml": "[project]\ndependencies = ['a']\nrequires-python = '~=3.99'"})
	expectRefusal(t, Request{Root: root}, "pyproject.toml asks for Python ~=3.99, and none")
	root = folderWith(t, files{"requirements.txt": "other", ".python-version": "3.99"})
	expectRefusal(t, Request{Root: root}, ".python-version asks for Python 3.99, and none", "UV_PYTHON")
	t.Setenv("UV_PYTHON", runIn(t, ".", "python3", "-c", "import sys; print('%d.%d' % sys.version_info[:2])"))
	expect(t, Request{Root: root}, "other", "public 1.0")
}

func TestSuggestedCommandsWorkWhenPasted(t *testing.T) {
	publicIndex(t)
	bySource := pyproject("app", `"lib", "base<2"`, "[tool.uv.sources]\nlib = {path = '../lib'}")
	for name, c := range map[string]struct {
		list, text, environment string
		locked                  bool
	}{
		"cached, locked": {"pyproject.toml", bySource, "", true},
		"uv's own":       {"pyproject.toml", bySource, "my app/.venv", true},
		"another":        {"pyproject.toml", bySource, "elsewhere", true},
		"unlocked":       {"pyproject.toml", bySource, "my app/.venv", false},
		"requirements":   {"requirements.txt", "base<2\nlib @ ../lib", "my app/.venv", false},
		"script":         {"tool.py", scriptWithLib, "", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			root := folderWith(t, withLib(files{"my app/" + c.list: c.text}))
			request := Request{Root: filepath.Join(root, "my app"), File: "tool.py"}
			if c.locked {
				runIn(t, request.Root, "uv", "lock")
			}
			modules := []string{"other"}
			if c.environment != "" {
				request.Python, modules = filepath.Join(root, c.environment), []string{"lib", "other"}
				runIn(t, root, "uv", "venv", request.Python)
			}
			for _, module := range modules {
				chosen, _, err := choose(t, request)
				_, paste, found := strings.Cut(chosen.InstallAdvice(request, module), ":\n  ")
				if err != nil || !found {
					t.Fatal(err, chosen.InstallAdvice(request, module))
				}
				runIn(t, root, "sh", "-c", paste)
			}
			expect(t, request, "lib other", "local, public 1.0")
		})
	}
}

func TestAdviceDoesNotInstallAMissingFolder(t *testing.T) {
	request := Request{Root: folderWith(t, files{"tool.py": "from src.db import rows"}), File: "tool.py"}
	if advice := (Interpreter{Ours: true}).InstallAdvice(request, "src"); !strings.Contains(advice, "own code") {
		t.Error(advice)
	}
}

func TestAdviceNeverNamesThePublicPackageForOneWithASource(t *testing.T) {
	publicIndex(t)
	const bySource = "\n[tool.uv.sources]\nlib = {path = 'lib'}"
	byIndex := "[tool.uv.sources]\nlib = {index = 'own'}\n[[tool.uv.index]]\nname = 'own'\nexplicit = true\n" +
		"url = '" + serveIndex(t, "private", "lib 1.0").URL + "'"
	for name, c := range map[string]struct{ rest, list, missing, want string }{
		"extra":               {"[project.optional-dependencies]\nx = ['lib']" + bySource, "", "lib", "local"},
		"listed":              {bySource, "lib", "lib", "local"},
		"listed with another": {bySource, "lib\nother", "other", "local"},
		"from an index":       {byIndex, "", "lib", "private 1.0"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			root := folderWith(t, withLib(files{
				"pyproject.toml": pyproject("app", "", c.rest), "srv/requirements.txt": c.list, "srv/tool.py": "import lib",
			}))
			runIn(t, root, "uv", "venv")
			request := Request{Root: root, File: "srv/tool.py"}
			chosen, _, _ := choose(t, request)
			_, paste, _ := strings.Cut(chosen.InstallAdvice(request, c.missing), ":\n  ")
			runIn(t, root, "sh", "-c", paste)
			expect(t, request, "lib", c.want)
		})
	}
}

func TestProjectKeepsOnlyASemanticVersion(t *testing.T) {
	for text, want := range map[string]string{
		"[project]\nname = 'a'\nversion = '1.2.3'": "a 1.2.3", "[tool.poetry]\nname = 'b'\nversion = '1.0a1'": "b ",
		"": " ",
	} {
		name, version, err := Project(folderWith(t, map[string]string{"pyproject.toml": text}))
		if name+" "+version != want || err != nil {
			t.Errorf("%q: got %q, %q, %v", text, name, version, err)
		}
	}
}

func TestAGuestFrameworkPassesOverAnEnvironmentThatLacksIt(t *testing.T) {
	root := folderWith(t, files{"requirements.txt": ""})
	venv := filepath.Join(root, ".venv")
	makeVenv(t, venv)
	t.Setenv("UV_NO_INDEX", "1")
	t.Setenv("UV_OFFLINE", "1")
	request := Request{Root: root, IsGuest: true}
	request.Framework.Packages = []string{"Some-Framework>=1"}
	if chosen, _, err := choose(t, request); err == nil {
		t.Errorf("chose %+v, and did not try to install the framework", chosen)
	}
	named := request
	named.Python = venv
	if chosen, _, err := choose(t, named); err != nil || chosen.Origin != "from --python" {
		t.Errorf("with --python, chose %+v, %v", chosen, err)
	}
	if err := os.Mkdir(filepath.Join(sitePackages(venv), "some_framework-1.0.dist-info"), 0o755); err != nil {
		t.Fatal(err)
	}
	if chosen, _, err := choose(t, request); err != nil || chosen.Origin != "the toolkit's .venv" {
		t.Errorf("with the framework installed, chose %+v, %v", chosen, err)
	}
}
