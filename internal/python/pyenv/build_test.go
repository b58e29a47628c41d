package pyenv

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"toolkit/internal/python/uv"
)

const scriptWithLib = "# /// script\n# dependencies = ['lib']\n# [tool.uv.sources]\n# lib = {path = '../lib'}\n# ///\n"

// withLib adds a local package that has the name of a public one.
func withLib(texts files) files {
	all := files{"lib/pyproject.toml": pyproject("lib", "", buildSystem), "lib/src/lib/__init__.py": "TEXT = 'local'"}
	maps.Copy(all, texts)
	return all
}

func TestALocalPackageIsNeverTakenFromTheIndex(t *testing.T) {
	publicIndex(t)
	const bySource = "[tool.uv.sources]\nlib = {path = '../lib'}"
	const byPoetry = "[tool.poetry.dependencies]\nlib = {path = '../lib'}"
	workspace := files{
		"pyproject.toml":     "[tool.uv.workspace]\nmembers = ['*']\n[tool.uv.sources]\nlib = {workspace = true}",
		"app/pyproject.toml": pyproject("app", `"lib"`, ""),
	}
	for name, texts := range map[string]files{
		"source":         {"app/pyproject.toml": pyproject("app", `"lib"`, bySource)},
		"source, locked": {"app/pyproject.toml": pyproject("app", `"lib"`, bySource)},

		"absolute": {"app/pyproject.toml": pyproject("app", `"lib"`, strings.Replace(bySource, "..", "ROOT", 1))},
		"no valid name": {"app/pyproject.toml": "[project]\nname = 'Mes outils é'\n" +
			"dependencies = ['lib']\n" + bySource},
		"also listed":        {"app/pyproject.toml": pyproject("app", `"lib"`, bySource), "app/requirements.txt": "lib"},
		"only listed":        {"app/pyproject.toml": pyproject("app", "", bySource), "app/requirements.txt": "lib"},
		"needed by another":  {"app/pyproject.toml": pyproject("app", `"user"`, bySource)},
		"unused one missing": {"app/pyproject.toml": pyproject("app", `"lib"`, bySource+"\nother = {path = 'gone'}")},
		"listed in a folder": {
			"pyproject.toml":       pyproject("top", `"lib"`, "[tool.uv.sources]\nlib = {path = 'lib'}"),
			"app/requirements.txt": "lib",
		},
		"member, listed in a folder": {
			"pyproject.toml": strings.Replace(workspace["pyproject.toml"], "*", "lib", 1), "app/requirements.txt": "lib",
		},
		"workspace":         workspace,
		"workspace, locked": workspace,
		"member of a member": {
			"pyproject.toml": workspace["pyproject.toml"], "app/pyproject.toml": pyproject("app", `"user"`, ""),
		},
		"workspace root": {"pyproject.toml": "[tool.uv.workspace]\nmembers = ['lib']"},
		"requirements":   {"app/requirements.txt": "\uFEFF-r more/base.txt\r\n", "app/more/base.txt": "user\n-e ../lib"},
		"file URL":       {"app/requirements.txt": "lib @ file://ROOT/lib"},
		"poetry":         {"app/pyproject.toml": "[tool.poetry.dependencies]\nuser = '^1'\nlib = {path = '../lib'}"},
		"poetry 2":       {"app/pyproject.toml": pyproject("app", `"lib"`, byPoetry)},
		"poetry, indirect": {
			"app/requirements.txt": "../mid", "mid/src/mid/__init__.py": "",
			"mid/pyproject.toml": pyproject("mid", `"lib"`, byPoetry+buildSystem),
		},
		"pylock": {"app/pylock.toml": "lock-version = '1.0'\ncreated-by = 'x'\n" +
			"[[packages]]\nname = 'lib'\ndirectory = {path = '../lib'}"},
		"script": {"app/tool.py": strings.ReplaceAll(scriptWithLib, "\n", "\r\n")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			root := folderWith(t, nil)
			for name, text := range withLib(texts) {
				write(t, root, files{name: strings.ReplaceAll(text, "ROOT", filepath.ToSlash(root))})
			}
			if strings.HasSuffix(name, "locked") {
				runIn(t, filepath.Join(root, "app"), "uv", "lock")
			}
			request := Request{Root: root, File: "app/tool.py"}
			expect(t, request, "lib lib._version", "local, generated")
			write(t, root, files{"lib/src/lib/__init__.py": "TEXT = 'edited'"})
			if progress := expect(t, request, "lib", "edited"); progress != "" {
				t.Errorf("an edit gave %q", progress)
			}
		})
	}
}

func TestASourceThatCannotBeHonouredIsRefused(t *testing.T) {
	publicIndex(t)
	root := folderWith(t, files{"pyproject.toml": pyproject("app", `"lib"`, "")})
	runIn(t, root, "uv", "lock")
	write(t, root, files{"pyproject.toml": pyproject("app", `"lib"`, "[tool.uv.sources]\nlib = {path = 'lib'}")})
	expectRefusal(t, Request{Root: root}, "gives lib a source of its own, and uv.lock has it from http", "uv lock")
	_ = os.Remove(filepath.Join(root, "uv.lock"))
	expectRefusal(t, Request{Root: root}, "uv could not install pyproject.toml", filepath.ToSlash(root)+"/lib")
	write(t, root, files{"pyproject.toml": "[tool.poetry.dependencies]\nlib = {path = 'lib'}"})
	expectRefusal(t, Request{Root: root}, "uv could not install pyproject.toml")
	write(t, root, files{"pyproject.toml": "[tool.uv.sources]\nlib = {path = 'lib'", "requirements.txt": "lib"})
	expectRefusal(t, Request{Root: root}, "pyproject.toml:2: ")
}

func TestAGitSourceIsUsedAtItsLockedCommit(t *testing.T) {
	publicIndex(t)
	lib := filepath.Join(folderWith(t, withLib(nil)), "lib")
	commit := func() {
		runIn(t, lib, "git", "add", ".")
		runIn(t, lib, "git", "-c", "user.name=T", "-c", "user.email=t@example.test", "commit", "-m", "x")
	}
	runIn(t, lib, "git", "init")
	commit()
	root := folderWith(t, files{"pyproject.toml": pyproject("app", `"lib"`,
		"[tool.uv.sources]\nlib = {git = '"+fileURL(lib)+"'}")})
	runIn(t, root, "uv", "lock")
	poetry := folderWith(t, files{
		"pyproject.toml": "[tool.poetry.dependencies]\nlib = {git = '" + fileURL(lib) + "'}",
		"poetry.lock": fmt.Sprintf("[[package]]\nname = 'lib'\nversion = '1.0'\n"+
			"source = {type = 'git', url = %q, reference = 'HEAD', resolved_reference = %q}\n"+
			"[metadata]\nlock-version = '2.1'",
			fileURL(lib), runIn(t, lib, "git", "rev-parse", "HEAD")),
	})
	write(t, lib, files{"src/lib/__init__.py": "TEXT = 'later'"})
	commit()
	expect(t, Request{Root: root}, "lib", "local")
	expect(t, Request{Root: poetry}, "lib", "local")
}

func TestAProjectsIndexWinsOverTheUsers(t *testing.T) {
	public, private := publicIndex(t), serveIndex(t, "private", "lib 1.0")
	poetrySource := "\n[[tool.poetry.source]]\nname = 'my-own'\nurl = '" + private.URL + "'\n"
	projects := map[string]files{
		"requirements": {"requirements.txt": "--index-url " + private.URL + "\nlib"},
		"extra":        {"requirements.txt": "--extra-index-url=" + private.URL + "\nlib"},
		"default": {"pyproject.toml": pyproject("app", `"lib"`,
			"[[tool.uv.index]]\ndefault = true\nurl = '"+private.URL+"'")},
		"uv.toml": {"requirements.txt": "lib", "uv.toml": "index-url = '" + private.URL + "'"},
		"explicit": {"pyproject.toml": pyproject("app", `"lib"`,
			"[tool.uv.sources]\nlib = {index = 'own'}\n"+
				"[[tool.uv.index]]\nname = 'own'\nexplicit = true\nurl = '"+private.URL+"'")},
		"explicit, only listed": {"requirements.txt": "lib", "pyproject.toml": pyproject("app", "",
			"[tool.uv.sources]\nlib = {index = 'own'}\n"+
				"[[tool.uv.index]]\nname = 'own'\nexplicit = true\nurl = '"+private.URL+"'")},
		"url": {"pyproject.toml": pyproject("app", `"lib"`,
			"[tool.uv.sources]\nlib = {url = '"+private.URL+"/lib-1.0-py3-none-any.whl'}")},
		"poetry": {"pyproject.toml": "[tool.poetry.dependencies]\nlib = '*'" + poetrySource},
		"poetry, two": {"pyproject.toml": "[tool.poetry.dependencies]\nlib = '*'" + poetrySource +
			"[[tool.poetry.source]]\nname = 'PyPI'"},
		"script": {"tool.py": "# /// script\n# dependencies = ['lib']\n" +
			"# [[tool.uv.index]]\n# url = '" + private.URL + "'\n# ///"},
		"poetry explicit": {"pyproject.toml": "[tool.poetry.dependencies]\nlib = {version = '*', source = 'my-own'}" +
			poetrySource + "priority = 'explicit'"},
	}
	for _, variable := range []string{"UV_DEFAULT_INDEX", "PIP_INDEX_URL"} {
		t.Run(variable, func(t *testing.T) {
			t.Setenv("TOOLKIT_HOME", t.TempDir())
			t.Setenv("UV_DEFAULT_INDEX", "")
			t.Setenv(variable, public.URL)
			for name, texts := range projects {
				t.Run(name, func(t *testing.T) {
					t.Parallel()
					expect(t, Request{Root: folderWith(t, texts), File: "tool.py"}, "lib", "private 1.0")
				})
			}
		})
	}
}

func TestPipsIndexIsUsedAndItsPasswordNotShown(t *testing.T) {
	address := strings.Replace(publicIndex(t).URL, "//", "//me:hunter2@", 1)
	t.Setenv("UV_DEFAULT_INDEX", "")
	config := folderWith(t, files{"pip.conf": "[global]\nindex-url = " + address})
	t.Setenv("PIP_CONFIG_FILE", filepath.Join(config, "pip.conf"))
	expect(t, Request{Root: folderWith(t, files{"requirements.txt": "other"})}, "other", "public 1.0")
	token := strings.Replace(address, "me:", "", 1)
	for _, list := range []string{"absent", "absent @ " + token + "/absent-1-py3-none-any.whl", "a b @ " + address} {
		said := expectRefusal(t, Request{Root: folderWith(t, files{"requirements.txt": list})}, "uv could not install")
		if strings.Contains(said, "hunter2") {
			t.Errorf("the password is in %s", said)
		}
	}
}

// lockedAtBase1 makes a project whose lock has base 1.0, although its list allows 2.0.
func lockedAtBase1(t *testing.T, rest string) string {
	root := folderWith(t, files{"pyproject.toml": pyproject("app", `"base==1.0"`, rest)})
	runIn(t, root, "uv", "lock")
	write(t, root, files{"pyproject.toml": pyproject("app", `"base"`, rest)})
	runIn(t, root, "uv", "lock")
	return root
}

func TestTheLockDecidesAndTheFrameworkFitsIn(t *testing.T) {
	publicIndex(t)
	root := lockedAtBase1(t, "[dependency-groups]\ndev = ['other']")
	expect(t, Request{Root: root, Framework: needing("host")}, "base host other", "public 1.0, public 1.0, none")
	expect(t, Request{Root: root, Framework: needing("base>=2,<3")}, "base", "public 1.0")
	expect(t, Request{Root: root, Framework: needing("other")}, "other", "public 1.0")
	expectRefusal(t, Request{Root: root, Framework: needing("host>=2")}, "base==1.0")

	runIn(t, root, "uv", "export", "--quiet", "--no-dev", "--output-file", "pylock.toml")
	_ = os.Remove(filepath.Join(root, "uv.lock"))
	expect(t, Request{Root: root, Framework: needing("host")}, "base host", "public 1.0, public 1.0")
}

func TestAProjectThatPrefersManagedPythonsKeepsTheChosenOne(t *testing.T) {
	publicIndex(t)
	root := lockedAtBase1(t, "")
	write(t, root, files{
		"pyproject.toml":      pyproject("app", `"base"`, "[tool.uv]\npython-preference = 'only-managed'"+buildSystem),
		"src/app/__init__.py": "TEXT = 'own'",
	})
	expect(t, Request{Root: root}, "app base", "own, public 1.0")
}

func TestAStaleLockIsUsedWithANote(t *testing.T) {
	publicIndex(t)
	root := lockedAtBase1(t, "")
	write(t, root, files{"pyproject.toml": pyproject("app", `"base>=2", "other"`, "")})
	progress := expect(t, Request{Root: root}, "base other", "public 1.0, public 1.0")
	if !strings.Contains(progress, "uv.lock is behind pyproject.toml (it has base 1.0 for base>=2; lacks other)") {
		t.Fatalf("got %s", progress)
	}
	_, paste, _ := strings.Cut(progress, "run: ")
	runIn(t, t.TempDir(), "sh", "-c", paste)
	if progress := expect(t, Request{Root: root}, "base", "public 2.0"); strings.Contains(progress, "behind") {
		t.Errorf("got %s", progress)
	}
}

func TestALockThatCannotBeReadIsRefused(t *testing.T) {
	publicIndex(t)
	root := lockedAtBase1(t, "")
	lock := snapshot(root)["uv.lock"]
	write(t, root, files{"uv.lock": strings.Replace(lock, "version = 1\n", "version = 99\n", 1)})
	expectRefusal(t, Request{Root: root}, "uv.lock", "v99")
	write(t, root, files{"uv.lock": "<<<<<<< HEAD\n" + lock})
	expectRefusal(t, Request{Root: root}, "the lock cannot be honoured: uv.lock:1: ")
	_ = os.Remove(filepath.Join(root, "uv.lock"))
	write(t, root, files{"poetry.lock": "[metadata]\nlock-version = '3.0'"})
	expectRefusal(t, Request{Root: root}, "poetry.lock has the format 3.0")
}

func TestPoetrysLock(t *testing.T) {
	public, private := publicIndex(t), serveIndex(t, "private", "lib 1.0")
	entry := func(from *index, name, version, rest string) string {
		hash := sha256.Sum256(from.wheels[name+"-"+version+"-py3-none-any.whl"])
		return fmt.Sprintf("[[package]]\nname = %q\nversion = %q\nfiles = [{file = 'x', hash = 'sha256:%x'}]\n%s\n",
			name, version, hash, rest)
	}
	lock := entry(public, "base", "1.0", "markers = \"python_version >= '3'\"") +
		entry(public, "base", "2.0", "markers = \"python_version < '3'\"") +
		entry(public, "other", "1.0", "") + entry(public, "user", "1.0", "dependencies = {lib = '*'}") +
		entry(private, "lib", "1.0", "source = {type = 'legacy', reference = 'own', url = '"+private.URL+"'}") +
		"[metadata]\nlock-version = '2.1'"
	root := folderWith(t, files{"poetry.lock": lock, "pyproject.toml": `[tool.poetry.dependencies]
		python = "^3.10"
		base = "*"
		user = "^1.0"
		other = {version = "*", platform = "plan9"}`})
	expect(t, Request{Root: root, Framework: needing("host")}, "base lib other host",
		"public 1.0, private 1.0, none, public 1.0")
	write(t, root, files{"poetry.lock": strings.ReplaceAll(lock, "sha256:", "sha256:0")})
	expectRefusal(t, Request{Root: root}, "uv could not install poetry.lock", "ash")
}

func TestEachScriptHasItsOwnPackages(t *testing.T) {
	publicIndex(t)
	script := func(needs string) string { return "# /// script\n# dependencies = [" + needs + "]\n# ///\n" }
	root := folderWith(t, files{
		"requirements.txt": "other", "old.py": script(`"base<2"`), "new.py": script(`"base", "lib; os_name == 'none'"`),
		"locked.py": script(`"base<2"`), "broken.py": script(`"base`), "open.py": "# /// script\n# dependencies = []\n",
		"spaced.py": strings.ReplaceAll(script(`"base<2"`), "\n", " \n"),
	})
	runIn(t, root, "uv", "lock", "--script", "locked.py")
	write(t, root, files{"locked.py": script(`"base"`)})
	for file, want := range map[string]string{
		"old.py": "public 1.0, none, none", "new.py": "public 2.0, none, none", "locked.py": "public 1.0, none, none",
		"plain.py": "none, none, public 1.0", "spaced.py": "public 1.0, none, none",
	} {
		expect(t, Request{Root: root, File: file}, "base lib other", want)
	}
	expectRefusal(t, Request{Root: root, File: "broken.py"}, "broken.py:2: ")
	expectRefusal(t, Request{Root: root, File: "open.py"}, "open.py: its inline metadata has no closing")
}

func TestTheProjectItself(t *testing.T) {
	publicIndex(t)
	root := folderWith(t, files{
		"pyproject.toml": "[project]\nname = \"app\"\nversion = '1.0'\ndynamic = [\"dependencies\"]\n" +
			"[tool.setuptools.dynamic]\ndependencies = {file = 'needs.txt'}" + buildSystem,
		"src/app/__init__.py": "from importlib.metadata import version\nTEXT = version('app')", "needs.txt": "base<2",
	})
	request := Request{Root: root}
	expect(t, request, "app app._version base", "1.0, generated, public 1.0")
	write(t, root, files{"needs.txt": "base"})
	expect(t, request, "base", "public 2.0")

	write(t, root, files{"pyproject.toml": pyproject("app", "", "# not editable"+buildSystem)})
	expect(t, request, "app", "1.0")
	write(t, root, files{"src/app/__init__.py": "TEXT = 'edited'"})
	expect(t, request, "app", "edited")

	write(t, root, files{"pyproject.toml": pyproject("app", `"other"`, "# cannot build"+buildSystem)})
	if progress := expect(t, request, "other", "public 1.0"); !strings.Contains(progress, "cannot be built") {
		t.Errorf("got %s", progress)
	}
	found, err := Inspect(t.Context(), request)
	if err != nil || !strings.Contains(fmt.Sprint(found.Warnings), "this project does not build") ||
		found.Installed["app"] != "1.0" {
		t.Errorf("got %+v, %v", found, err)
	}
}

func TestAnExtraIsInstalledForTheToolThatImportsIt(t *testing.T) {
	publicIndex(t)
	root := folderWith(t, withLib(files{"tool.py": "import os\nfrom lib import TEXT",
		"pyproject.toml": pyproject("app", `"base"`,
			"[project.optional-dependencies]\nall = ['lib', 'other']\nlib = ['lib']\n"+
				"[tool.uv.sources]\nlib = {path = 'lib'}")}))
	expect(t, Request{Root: root, File: "tool.py"}, "lib other", "local, none")
	runIn(t, root, "uv", "lock")
	expect(t, Request{Root: root, File: "tool.py"}, "lib other", "local, none")
	expect(t, Request{Root: root, File: "plain.py"}, "lib", "none")
	write(t, root, files{"tool.py": "import os as system, lib.part  # not os, other"})
	expect(t, Request{Root: root, File: "tool.py"}, "lib other", "local, none")
}

func TestAFrameworkAddsAndSkipsPackages(t *testing.T) {
	publicIndex(t)
	framework := needing("host", "other")
	framework.Skipped = []string{"lib"}
	root := folderWith(t, files{"requirements.txt": "base==1.0\nlib\nOther"})
	progress := expect(t, Request{Root: root, Framework: framework}, "base host lib", "public 1.0, public 1.0, none")
	if !strings.Contains(progress, "Installing requirements.txt, host into") {
		t.Errorf("got %s", progress)
	}
	root = folderWith(t, files{"requirements.txt": "base==2.0"})
	progress = expect(t, Request{Root: root, Framework: needing("base<2")}, "base", "public 1.0")
	if !strings.Contains(progress, "Host tools need base<2") {
		t.Errorf("got %s", progress)
	}
}

func TestRequirementsWithHashesStillGetTheFramework(t *testing.T) {
	hash := sha256.Sum256(publicIndex(t).wheels["base-1.0-py3-none-any.whl"])
	root := folderWith(t, files{
		"requirements.txt": fmt.Sprintf("--require-hashes\nbase==1.0 \\\n  --hash=sha256:%x", hash),
		"pyproject.toml":   pyproject("app", `"base", "other"`, ""),
	})
	expect(t, Request{Root: root, Framework: needing("host")}, "base host other", "public 1.0, public 1.0, public 1.0")
}

func TestALockIsHeldAgainstMembersToo(t *testing.T) {
	publicIndex(t)
	// uv passes over the source of a package that is only needed indirectly.
	root := folderWith(t, withLib(files{"pyproject.toml": pyproject("app", `"lib", "host"`,
		"[tool.uv.workspace]\nmembers = ['lib']\n[tool.uv.sources]\nlib = {workspace = true}\nbase = {path = 'unused'}")}))
	runIn(t, root, "uv", "lock")
	write(t, root, files{"lib/pyproject.toml": pyproject("lib", `"other"`, buildSystem)})
	if progress := expect(t, Request{Root: root}, "other", "public 1.0"); !strings.Contains(progress, "lacks other") {
		t.Errorf("got %s", progress)
	}
}

func TestALockOfPyPIIsFetchedFromTheUsersMirror(t *testing.T) {
	address := publicIndex(t).URL
	root := lockedAtBase1(t, "")
	lock := strings.ReplaceAll(snapshot(root)["uv.lock"], address, uv.PyPI)
	lock = strings.ReplaceAll(lock, strings.TrimSuffix(address, "/simple"), "https://files.test")
	write(t, root, files{"uv.lock": lock})
	t.Setenv("UV_DEFAULT_INDEX", "")
	t.Setenv("PIP_INDEX_URL", address)
	expect(t, Request{Root: root}, "base", "public 1.0")
}

func TestAWarmRunNeedsNoUV(t *testing.T) {
	publicIndex(t)
	root := folderWith(t, withLib(files{"pyproject.toml": pyproject("app", `"lib"`,
		"[tool.uv.workspace]\nmembers = ['lib']\n[tool.uv.sources]\nlib = {workspace = true}")}))
	expect(t, Request{Root: root}, "lib other", "local, none")
	write(t, root, files{"lib/pyproject.toml": pyproject("lib", `"other"`, buildSystem)})
	expect(t, Request{Root: root}, "other", "public 1.0")
	t.Setenv("UV_CONFIG_FILE", filepath.Join(root, "absent.toml")) // uv now fails whatever it is asked.
	expect(t, Request{Root: root}, "other", "public 1.0")
}
