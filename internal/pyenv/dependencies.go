package pyenv

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/pelletier/go-toml/v2"

	"toolkit/internal/textfile"
)

const (
	requirementsFile = "requirements.txt"
	projectFile      = "pyproject.toml"
)

// dependencies is what a toolkit needs installed.
type dependencies struct {
	file     string
	packages []string
	// settings are the options, and constraints the lines of the files given with -c.
	settings, constraints []string
	// python is the requires-python of pyproject.toml, or "".
	python string

	framework Framework
	// added are the framework's packages that the list omits. Trimmed is set once a package is taken out of the list.
	added   []string
	trimmed bool
}

func (d *dependencies) apply(framework Framework) {
	listed := len(d.packages)
	d.packages = slices.DeleteFunc(d.packages, func(line string) bool { return slices.Contains(framework.Skipped, packageName(line)) })
	d.framework, d.trimmed = framework, len(d.packages) < listed
	for _, line := range framework.Packages {
		if !d.lists(packageName(line)) {
			d.added = append(d.added, line)
		}
	}
}

// packageName is the name that a requirement starts with, in the form in which installers compare it.
func packageName(line string) string {
	end := strings.IndexAny(line+" ", " <>=!~;[@(")
	return strings.NewReplacer("_", "-", ".", "-").Replace(strings.ToLower(line[:end]))
}

// Project returns the name and version in pyproject.toml, or "" for those that it does not give.
func Project(root string) (name, version string, err error) {
	type identity struct{ Name, Version string }
	var file struct {
		Project identity
		Tool    struct{ Poetry identity }
	}
	text, _ := textfile.Read(os.DirFS(root), projectFile)
	if err := toml.Unmarshal([]byte(text), &file); err != nil {
		return "", "", fmt.Errorf("%s: %w", projectFile, err)
	}
	found := cmp.Or(file.Project, file.Tool.Poetry)
	if parsed, _ := semver.StrictNewVersion(found.Version); parsed == nil {
		found.Version = ""
	}
	return found.Name, found.Version, nil
}

func readDependencies(root string) (dependencies, error) {
	needs := dependencies{file: requirementsFile}
	path := filepath.Join(root, requirementsFile)
	if _, err := os.Stat(path); err == nil {
		if err := needs.readRequirements(path, &needs.packages, map[string]bool{}); err != nil || len(needs.packages) > 0 {
			return needs, err
		}
	}
	project, err := readProject(root)
	if len(project.packages) > 0 {
		return project, err
	}
	return needs, err
}

// readRequirements reads only enough to tell what changed; the installer reads the file itself.
func (d *dependencies) readRequirements(path string, into *[]string, seen map[string]bool) error {
	if seen[path] {
		return nil
	}
	seen[path] = true
	text, err := textfile.Read(os.DirFS(filepath.Dir(path)), filepath.Base(path))
	if err != nil {
		return fmt.Errorf("cannot read the dependency list: %w", err)
	}
	for line := range strings.Lines(strings.NewReplacer("\\\n", " ", "\\\r\n", " ").Replace(text)) {
		words := strings.Fields(line)
		if comment := slices.IndexFunc(words, func(word string) bool { return word[0] == '#' }); comment >= 0 {
			words = words[:comment]
		}
		line = strings.Join(words, " ")
		switch included, isConstraint := includedFile(line); {
		case line == "":
		case included != "" && !strings.Contains(included, "://"):
			target := into
			if isConstraint {
				target = &d.constraints
			}
			if !filepath.IsAbs(included) {
				included = filepath.Join(filepath.Dir(path), included)
			}
			if err := d.readRequirements(included, target, seen); err != nil {
				return err
			}
		case line[0] == '-' && included == "" && !strings.HasPrefix(line, "-e") && !strings.HasPrefix(line, "--editable"):
			d.settings = append(d.settings, line)
		default:
			*into = append(*into, line)
		}
	}
	return nil
}

func includedFile(line string) (path string, isConstraint bool) {
	for _, option := range []string{"--requirement", "--constraint", "-r", "-c"} {
		if rest, ok := strings.CutPrefix(line, option); ok {
			return strings.Trim(rest, `= "'`), strings.TrimLeft(option, "-")[0] == 'c'
		}
	}
	return "", false
}

func readProject(root string) (needs dependencies, err error) {
	text, err := textfile.Read(os.DirFS(root), projectFile)
	if errors.Is(err, fs.ErrNotExist) {
		return needs, nil
	} else if err != nil {
		return needs, err
	}
	var file struct {
		Project struct {
			Dependencies []string
			Python       string `toml:"requires-python"`
		}
		Tool struct {
			Poetry struct{ Dependencies map[string]any }
		}
	}
	if err := toml.Unmarshal([]byte(text), &file); err != nil {
		line := 1
		if at, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = at.Position()
		}
		return needs, fmt.Errorf("%s:%d: %w", projectFile, line, err)
	}
	needs = dependencies{file: projectFile, packages: file.Project.Dependencies, python: file.Project.Python}
	if len(needs.packages) == 0 {
		needs.python, _ = file.Tool.Poetry.Dependencies["python"].(string)
		needs.packages, err = poetryRequirements(file.Tool.Poetry.Dependencies)
	}
	return needs, err
}

func poetryRequirements(table map[string]any) (packages []string, err error) {
	for _, name := range slices.Sorted(maps.Keys(table)) {
		details, _ := table[name].(map[string]any)
		if name == "python" || details["optional"] == true {
			continue
		}
		version, ok := table[name].(string)
		if !ok {
			if version, ok = details["version"].(string); !ok {
				return nil, fmt.Errorf("%s: only Poetry can install %s as it is written\nRun \"poetry install\", then \"poetry run toolkit ...\"", projectFile, name)
			}
		}
		if extras, ok := details["extras"].([]any); ok {
			name += strings.ReplaceAll(fmt.Sprint(extras), " ", ",")
		}
		packages = append(packages, name+pipRange(strings.TrimSpace(version)))
	}
	return packages, nil
}

// pipRange rewrites Poetry's ^1.2, ~1.2, * and bare versions.
func pipRange(version string) string {
	if version == "" || version == "*" {
		return ""
	}
	if version[0] >= '0' && version[0] <= '9' {
		return "==" + version
	}
	low, err := semver.NewVersion(version[1:])
	if err != nil || version[0] != '^' && version[0] != '~' {
		return version
	}
	high, dots := low.IncMinor(), strings.Count(version, ".")
	if dots == 0 || version[0] == '^' && low.Major() > 0 {
		high = low.IncMajor()
	} else if version[0] == '^' && low.Minor() == 0 && dots == 2 {
		high = low.IncPatch()
	}
	return fmt.Sprintf(">=%s,<%s", version[1:], high.String())
}

func (d dependencies) lists(name string) bool {
	return slices.ContainsFunc(d.packages, func(line string) bool { return packageName(line) == packageName(name) })
}

// refersToFiles reports whether the same list could mean other packages in another folder.
func (d dependencies) refersToFiles() bool {
	return slices.ContainsFunc(slices.Concat(d.packages, d.settings, d.constraints), func(line string) bool {
		return strings.HasPrefix(line, ".") || strings.Contains(line, " .") || strings.ContainsAny(line, `/\`) || strings.HasSuffix(line, ".whl")
	})
}

// accepts reports whether a Python version suits. A range that cannot be read rules nothing out.
func accepts(versions, version string) bool {
	wanted, rangeErr := semver.NewConstraint(strings.NewReplacer("~=", ">=", "==", "=").Replace(versions))
	have, versionErr := semver.NewVersion(version)
	return rangeErr != nil || versionErr != nil || wanted.Check(have)
}
