package release

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"toolkit/internal/base/textfile"
	"toolkit/internal/git"
	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/pyenv"
)

const packageAdvice = "Move them into the package, or have pyproject.toml include them. " +
	"To see a build: uv build --wheel"

// checkPackage builds what pip would install from the tag, and refuses it if a tool is not in it.
func (p *Plan) checkPackage(ctx context.Context) error {
	if !pydeps.HasBuildSystem(p.tree.Code.Files) {
		return nil
	}
	if p.skips(packageCheck) {
		p.refuse(packageCheck, nil, "the package was not built")
		return nil
	}
	wheel, err := p.buildWheel(ctx)
	if failure, isBroken := errors.AsType[*pyenv.BuildFailure](err); isBroken {
		p.refuse(packageCheck, nil, "the package does not build, so pip could not install it:\n%v\n"+
			"Mend that, and commit. To try it: uv build --wheel", failure)
		return nil
	}
	if err != nil {
		p.judgeByLayout(err)
		return ctx.Err()
	}
	if wheel.Version != pythonVersion(p.version.String()) {
		p.Warnings = append(p.Warnings, fmt.Sprintf("pip will call this release %s, since its build takes the version "+
			"from a place that publish does not write to\nSet it to %s there, and commit.", wheel.Version, p.version))
	}
	committed := p.filesAt(p.Base)
	if missing := p.missingFrom(func(file string) bool { return isIn(wheel, committed, file) }); len(missing) > 0 {
		p.refuse(packageCheck, nil, "the package is built without these files, so pip would not install their tools:%s\n%s",
			indented(missing), packageAdvice)
	}
	return nil
}

// buildWheel works in a copy of the commit, since a backend writes beside what it reads, and may pack untracked files.
func (p *Plan) buildWheel(ctx context.Context) (*pyenv.Wheel, error) {
	scratch, err := os.MkdirTemp("", "toolkit-build-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	top := filepath.Join(scratch, filepath.Base(p.repo.Root()))
	files, err := git.NewCheckout(p.repo.Files(p.Base))
	if err == nil {
		err = files.Write(ctx, top)
	}
	for _, edit := range p.Edits {
		err = cmp.Or(err, os.WriteFile(filepath.Join(top, edit.File), edit.After, 0o600))
	}
	if err != nil {
		return nil, fmt.Errorf("the commit cannot be copied: %w", err)
	}
	request := pyenv.Request{Root: p.root, Python: p.request.Python}
	return pyenv.BuildWheel(ctx, request, filepath.Join(top, p.folder), p.version.String(), p.request.Progress)
}

// judgeByLayout stands in for a backend that cannot be had, as when offline.
func (p *Plan) judgeByLayout(cause error) {
	if missing := p.missingFrom(pydeps.MayPack(p.tree.Code.Files)); len(missing) > 0 {
		p.refuse(packageCheck, nil, "these files are outside the package, so pip would not install their tools:%s\n%s\n"+
			"That is judged by the layout alone: %v", indented(missing), packageAdvice, cause)
		return
	}
	p.Warnings = append(p.Warnings, fmt.Sprintf("it is not known whether pip installs every tool: %v", cause))
}

// missingFrom lists the files of tools, and those that they import, which a package does not have.
func (p *Plan) missingFrom(has func(file string) bool) (missing []string) {
	tools := map[string][]string{}
	for _, tool := range p.tree.Tools {
		tools[tool.File] = append(tools[tool.File], tool.Name)
	}
	for _, file := range slices.Sorted(maps.Keys(p.tree.Code.Loaded)) {
		// A folder imports without its __init__.py, and one above the package is not a part of it.
		isOptional := tools[file] == nil && path.Base(file) == "__init__.py"
		if isOptional || p.isOfAnotherProject(file) || has(file) {
			continue
		}
		missing = append(missing, file+": "+cmp.Or(strings.Join(tools[file], ", "), "a tool needs it"))
	}
	return missing
}

// isOfAnotherProject reports whether a file is in a package of its own, such as a member of a workspace.
func (p *Plan) isOfAnotherProject(file string) bool {
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		if textfile.Exists(p.tree.Code.Files, path.Join(folder, pydeps.ProjectFile)) {
			return true
		}
	}
	return false
}

// isIn knows a file by its text, since a build may put it anywhere. One that the build rewrites is known by its path.
func isIn(wheel *pyenv.Wheel, committed *git.FS, file string) bool {
	text, _ := committed.ReadFile(file)
	for name, packed := range wheel.Files {
		isSamePath := name == file || "src/"+name == file
		if isSamePath || bytes.Equal(packed, text) && (len(text) > 0 || path.Base(name) == path.Base(file)) {
			return true
		}
	}
	return false
}
