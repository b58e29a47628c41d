package pyenv

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"deps.dev/util/semver"
	"github.com/pelletier/go-toml/v2"

	"toolkit/internal/base/bounded"
	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/uv"
)

// installScript uses "uv sync", since "uv pip install" passes over a script's sources and indexes.
func (b *build) installScript(ctx context.Context) error {
	block := map[string]any{}
	if err := bounded.UnmarshalTOML(b.block, &block); err != nil {
		return err
	}
	block["dependencies"] = slices.Concat([]string{}, b.added, slices.DeleteFunc(b.listed(),
		func(line string) bool { return slices.Contains(b.framework.Skipped, nameOf(line)) }))
	text, err := toml.Marshal(block)
	script := b.mirror.at(b.script)
	source := "# /// script\n# " + strings.ReplaceAll(b.mirror.led(string(text), b.inputs), "\n", "\n# ") + "\n# ///\n"
	if err := errors.Join(err, os.Remove(script), os.WriteFile(script, []byte(source), 0o600)); err != nil {
		return err
	}
	return b.sync(ctx)
}

func (b *build) installUnlocked(ctx context.Context) error {
	if err := cmp.Or(b.completeIdentity(), b.installHashed(ctx)); err != nil {
		return err
	}
	var args []string
	hasSources := len(b.sources())+len(b.shared.sources()) > 0
	switch {
	case b.list != nil && !hasSources:
		args = b.listed()[len(b.list.Packages):]
	case b.isOnlyWorkspace():
		if err := b.sync(ctx); err != nil {
			return err
		}
	case b.usesPoetry():
		var err error
		if args, err = b.poetryArguments(b.translatePoetry()); err != nil {
			return err
		}
	case b.Project != nil:
		args = append([]string{"--requirement", pydeps.ProjectFile}, b.optionFlags()...)
	case b.hasSetup:
		args = []string{"--editable", "."}
	}
	// A list with no packages may still say where they come from.
	if exists(b.folder, pydeps.RequirementsFile) {
		args = append(args, "--requirement", pydeps.RequirementsFile)
	}
	args = slices.Concat(args, b.added)
	if len(args) == 0 {
		return nil
	}
	constraints, indexed, err := b.strayPackages()
	if err != nil {
		return err
	}
	constraints = slices.Concat(constraints, b.poetryConstraints(), b.localConstraints())
	args = slices.Concat(args, indexed, b.listFlag("--constraint", constraints))
	// Only a build can tell whether it needs more than requirements.txt has. If it fails, the list alone must do.
	if b.list != nil && (b.hasSetup || b.isDynamic("dependencies")) &&
		b.install(ctx, slices.Concat(args, []string{"--editable", "."}, b.listFlag("--override", b.skips()))...) == nil {
		return nil
	}
	err = b.install(ctx, slices.Concat(args, b.listFlag("--override", b.skips()))...)
	// A host's own version of a package, such as pydantic 1, wins over a list that asks for another.
	capped := slices.DeleteFunc(slices.Clone(b.added), func(line string) bool { return !strings.Contains(line, "<") })
	if failure, ok := errors.AsType[*uv.Failure](err); ok && len(capped) > 0 &&
		strings.Contains(failure.Output, "No solution found") {
		if b.install(ctx, slices.Concat(args, b.listFlag("--override", append(b.skips(), capped...)))...) == nil {
			b.note(fmt.Sprintf("%s tools need %s, which is installed although %s asks for another version.",
				b.framework.Title, strings.Join(capped, ", "), b.show(b.listFile())))
			return nil
		}
	}
	return cmp.Or(ctx.Err(), err)
}

// completeIdentity gives the mirror's project a name and a version if it lacks valid ones. uv demands them even of a
// pyproject.toml that is only a list of packages.
func (b *build) completeIdentity() error {
	if b.Project == nil {
		return nil
	}
	_, versionErr := semver.PyPI.Parse(b.Project.Version)
	hasName := isPackageName(b.Project.Name)
	hasVersion := b.Project.Version != "" && versionErr == nil || b.isDynamic("version")
	if hasName && hasVersion {
		return nil
	}
	path := b.mirror.at(b.file(pydeps.ProjectFile))
	var file map[string]any
	text, _ := readText(path)
	err := bounded.UnmarshalTOML(text, &file)
	identity, isTable := file["project"].(map[string]any)
	if !isTable {
		return err
	}
	if !hasName {
		identity["name"] = unnamed
	}
	if !hasVersion {
		identity["version"] = "0"
	}
	data, err := toml.Marshal(file)
	return errors.Join(err, os.WriteFile(path, data, 0o600))
}

// unnamed stands in for a project's name.
const unnamed = "unnamed-project"

func isPackageName(name string) bool {
	return regexp.MustCompile(`(?i)^[a-z0-9]([\w.-]*[a-z0-9])?$`).MatchString(name)
}

// installHashed installs a list with --require-hashes by itself, and then drops that option, since what we add to the
// list has no hashes.
func (b *build) installHashed(ctx context.Context) error {
	const option = "--require-hashes"
	if b.list == nil || !slices.Contains(texts(b.list.Settings), option) {
		return nil
	}
	err := b.install(ctx, "--requirement", pydeps.RequirementsFile)
	for _, file := range b.list.Files {
		path := b.mirror.at(resolve(b.folder, file))
		text, _ := readText(path)
		err = cmp.Or(err, os.WriteFile(path, []byte(strings.ReplaceAll(text, option, "")), 0o600))
	}
	return err
}

// localConstraints keep the project and its workspace's members from being looked up by name, whoever asks for them.
func (b *build) localConstraints() (lines []string) {
	for _, folder := range append(members(b.workspace, b.shared), b.folder) {
		m := b.inputs.projects[folder]
		if m != nil && isPackageName(m.name()) && (folder != b.folder || b.isPackage()) {
			lines = append(lines, m.name()+" @ "+fileURL(b.mirror.at(folder)))
		}
	}
	return lines
}

func (b *build) poetryArguments(t poetryProject) ([]string, error) {
	type table = map[string]any
	text, err := toml.Marshal(table{
		"project": table{"name": unnamed, "version": "0", "dependencies": t.dependencies},
		"tool":    table{"uv": table{"sources": t.sources, "index": t.indexes}},
	})
	// From a file that it is given, uv takes only the indexes that a source names.
	var extra []string
	for _, index := range t.indexes {
		if !index.Default && !index.Explicit {
			extra = append(extra, strings.TrimPrefix(index.Name+"="+index.URL, "="))
		}
	}
	if len(extra) > 0 {
		b.uv.Env = append(b.uv.Env, "UV_INDEX="+strings.Join(extra, " "))
	}
	b.uv.Env = append(b.uv.Env, b.defaultIndex(uv.Settings{Index: t.indexes})...)
	path := filepath.Join(b.lists, pydeps.ProjectFile)
	return []string{"--requirement", path}, errors.Join(err, os.WriteFile(path, text, 0o600))
}
