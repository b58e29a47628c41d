package pyenv

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"deps.dev/util/semver"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/textfile"
	"toolkit/internal/python/pydeps"
)

const oldestPython = ">=3.10"

// preferredMinors has the newest versions late, since the packages in a lock often lack wheels for them.
var preferredMinors = []string{"3.12", "3.13", "3.11", "3.10", "3.14", "3.15", "3.16"}

// demand is a range of Python versions, and who asks for it.
type demand struct{ who, versions string }

type demands struct {
	all []demand
	// pinned is the version in .python-version, as it is written there. Any other of its minor version will do.
	pinned, preferred string
	// note says why .python-version is not followed.
	note string
}

func (p *plan) pythonDemands() demands {
	d := demands{preferred: p.framework.Preferred}
	add := func(who, versions string) {
		if versions != "" && !slices.ContainsFunc(d.all, func(other demand) bool { return other.versions == versions }) {
			d.all = append(d.all, demand{who, versions})
		}
	}
	add(p.show(cmp.Or(p.script, p.file(pydeps.ProjectFile))), p.python())
	add(p.show(filepath.Join(p.workspace, pydeps.ProjectFile)), p.shared.python())
	if p.lock != "" && !p.usesPoetry() {
		add(p.show(p.lock), lockedPython(p.lock))
	}
	if p.hasSetup && p.python() == "" {
		text, _ := readText(p.listFile())
		found := regexp.MustCompile(`python_requires\s*=\s*["']?([<>=!~][^"'\r\n]*)`).FindStringSubmatch(text)
		if found != nil {
			add(p.show(p.listFile()), found[1])
		}
	}
	if p.framework.Python != oldestPython {
		add(p.framework.Title, p.framework.Python)
	}
	who, pinned := p.pinnedPython()
	if pinned == "" {
		return d
	}
	version := regexp.MustCompile(`^(?:c?python[-@]?)?(\d\.\d+)(\.\d+)?`).FindStringSubmatch(pinned)
	switch {
	case pinned == "system" || pinned == "3":
	case version == nil:
		d.note = fmt.Sprintf("%s is not followed, since %.40q is not a version of CPython.", who, pinned)
	case !d.allow(version[1]+cmp.Or(version[2], ".0")) && !d.allow(version[1]+".99"):
		d.note = fmt.Sprintf("%s asks for Python %s, which is not followed, since %s.", who, pinned,
			demands{all: append(slices.Clone(d.all), demand{"toolkit", oldestPython})})
	default:
		d.pinned = version[1] + version[2]
		d.all = append(d.all, demand{who, version[1]})
	}
	return d
}

// lockedPython reads the requires-python at the top of a lock, without decoding the rest.
func lockedPython(lock string) string {
	text, _ := readText(lock)
	head, _, _ := strings.Cut(text, "\n[")
	var file struct {
		Python string `toml:"requires-python"`
	}
	_ = decodeTOML(lock, head, &file) // The install reports a broken lock.
	return file.Python
}

// pinnedPython reads UV_PYTHON, else the nearest .python-version.
func (p *project) pinnedPython() (who, version string) {
	if version := os.Getenv("UV_PYTHON"); version != "" {
		return "UV_PYTHON", version
	}
	folders := slices.Concat(foldersUpTo(p.folder, p.workspace), foldersAbove(p.workspace), []string{p.root})
	for _, folder := range folders {
		path := filepath.Join(folder, ".python-version")
		text, _ := readText(path)
		for _, line := range textfile.Lines(text) {
			if words := strings.Fields(line); len(words) > 0 && words[0][0] != '#' {
				return p.show(path), words[0]
			}
		}
	}
	return "", ""
}

// pyenvEnvironment is the folder of the pyenv-virtualenv environment that .python-version names, or "".
func (p *project) pyenvEnvironment() string {
	home, _ := os.UserHomeDir()
	_, name := p.pinnedPython()
	folder := filepath.Join(cmp.Or(os.Getenv("PYENV_ROOT"), filepath.Join(home, ".pyenv")), "versions", name)
	if !exists(folder, "pyvenv.cfg") {
		return ""
	}
	return folder
}

func (d demands) allow(version string) bool {
	return pydeps.AllowsPython(oldestPython, version) &&
		!slices.ContainsFunc(d.all, func(one demand) bool { return !pydeps.AllowsPython(one.versions, version) })
}

func (d demands) String() string {
	var parts []string
	said := map[string]bool{}
	for _, one := range d.all {
		// A lock repeats its project's range.
		if versions := strings.ReplaceAll(one.versions, " ", ""); !said[versions] {
			said[versions] = true
			parts = append(parts, one.who+" asks for Python "+one.versions)
		}
	}
	return strings.Join(parts, " and ")
}

// basePython is a Python from which an environment can be made.
type basePython struct {
	Interpreter
	version string
}

// best picks the first Python that fits, unless a later one is the very version that is pinned or preferred.
func (d demands) best(ctx context.Context, folder string) (best basePython, found bool) {
	for candidate := range installedPythons(ctx, folder, d.allow) {
		// uv, unlike most authors, takes <=3.12 to rule out 3.12.1.
		isIdeal := !slices.ContainsFunc(d.all, func(one demand) bool {
			strict := pydeps.Requirement{Text: "python" + one.versions}
			return strings.Contains(one.versions, "<=") && !strict.Allows(candidate.version)
		})
		if isIdeal && pydeps.AllowsPython(cmp.Or(d.pinned, d.preferred), candidate.version) {
			return candidate, true
		}
		if !found {
			best, found = candidate, true
		}
	}
	return best, found
}

// download names the version for uv to fetch, or is "" if none can meet the demands.
func (d demands) download() string {
	if d.pinned != "" {
		return d.pinned
	}
	for _, version := range preferredMinors {
		if d.allow(version + ".99") {
			return version
		}
	}
	return ""
}

// unmet is the error for a machine with no Python that fits. Cause is why uv could not download one.
func (d demands) unmet(cause string) error {
	if len(d.all) == 0 {
		return NoPython()
	}
	if cause != "" {
		cause = "\nuv could not download one:\n  " + strings.ReplaceAll(cause, "\n", "\n  ")
	}
	advice := "Install one, or use an environment of your own with --python PATH."
	if d.pinned != "" {
		advice = "Install it, or name another version in the variable UV_PYTHON."
	}
	return fault.New(fault.Environment, "%s, and none of 3.10 or newer on this machine fits%s\n%s", d, cause, advice)
}

// installedPythons yields those that fit: first from PATH, then those of version managers.
func installedPythons(ctx context.Context, folder string, fits func(version string) bool) iter.Seq[basePython] {
	return func(yield func(basePython) bool) {
		try := func(candidate Interpreter) bool {
			const probe = "import sys; print('%d.%d.%d ' % sys.version_info[:3] + sys.executable)"
			ctx, stop := context.WithTimeout(ctx, StartLimit)
			defer stop()
			command := exec.CommandContext(ctx, candidate.Path, "-I", "-c", probe)
			command.Dir = folder // A version manager's shim chooses by the folder.
			out, err := command.Output()
			version, path, _ := strings.Cut(strings.TrimSpace(string(out)), " ")
			candidate.Path = path
			return err != nil || !fits(version) || yield(basePython{Interpreter: candidate, version: version})
		}
		for candidate := range onPath {
			minor := strings.TrimPrefix(strings.TrimSuffix(filepath.Base(candidate.Path), ".exe"), "python")
			mayFit := !strings.Contains(minor, ".") || fits(minor+".0") || fits(minor+".99")
			if mayFit && !try(candidate) {
				return
			}
		}
		for _, candidate := range managedPythons() {
			if fits(candidate.version) && !try(candidate.Interpreter) {
				return
			}
		}
	}
}

// onPath yields the Pythons on PATH. It includes the versioned names, since python3 is too old on some systems.
func onPath(yield func(Interpreter) bool) {
	names := []string{"python3", "python", "py"}
	for _, minor := range preferredMinors {
		names = append(names, "python"+minor)
	}
	for _, name := range names {
		path, err := exec.LookPath(name)
		if err == nil && !yield(Interpreter{Path: path, Origin: "from PATH", Ours: true}) {
			return
		}
	}
}

// managedPythons lists what version managers have installed. Only the active one of those is on PATH.
func managedPythons() (found []basePython) {
	home, _ := os.UserHomeDir()
	data := cmp.Or(os.Getenv("XDG_DATA_HOME"), os.Getenv("APPDATA"), filepath.Join(home, ".local", "share"))
	release := regexp.MustCompile(`^(?:cpython-)?(3\.\d+\.\d+)(?:$|-)`)
	for _, manager := range []struct{ name, variable, usual, versions string }{
		{"uv", "UV_PYTHON_INSTALL_DIR", filepath.Join(data, "uv", "python"), ""},
		{"pyenv", "PYENV_ROOT", filepath.Join(home, ".pyenv"), "versions"},
		{"asdf", "ASDF_DATA_DIR", filepath.Join(home, ".asdf"), "installs/python"},
		{"mise", "MISE_DATA_DIR", filepath.Join(data, "mise"), "installs/python"},
	} {
		folder := filepath.Join(cmp.Or(os.Getenv(manager.variable), manager.usual), manager.versions)
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			version := release.FindStringSubmatch(entry.Name())
			for _, program := range []string{"bin/python3", "python.exe"} {
				if path, err := exec.LookPath(filepath.Join(folder, entry.Name(), program)); err == nil && version != nil {
					interpreter := Interpreter{Path: path, Origin: "from " + manager.name, Ours: true}
					found = append(found, basePython{Interpreter: interpreter, version: version[1]})
				}
			}
		}
	}
	rank := func(python basePython) uint {
		// As a uint, the -1 of a version that is not listed comes last.
		return uint(slices.Index(preferredMinors, python.version[:strings.LastIndexByte(python.version, '.')]))
	}
	slices.SortStableFunc(found, func(a, b basePython) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), semver.PyPI.Compare(b.version, a.version))
	})
	return found
}
