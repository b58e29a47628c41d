package pyenv

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"toolkit/internal/base/shell"
	"toolkit/internal/python/pydeps"
	"toolkit/internal/python/uv"
)

// usualFolders are names that projects give their own code. A public package with such a name is a stranger's.
const usualFolders = `src app apps api backend common config core helpers lib libs models modules scripts
	services settings shared tools util utils`

// InstallAdvice says how to make a missing module importable.
func (i Interpreter) InstallAdvice(request Request, module string) string {
	p, _ := makePlan(request)
	name := p.packageFor(module)
	isDeclared := p.lists(name) || p.hasSource(name) || p.localProject(name) != "" || name == p.name()
	if !isDeclared && slices.Contains(strings.Fields(usualFolders), name) {
		return name + " looks like the project's own code. Work in the folder that has it, or name that folder with -C."
	}
	if !i.Ours && i.isSystemManaged() {
		return "That Python belongs to the system, and takes no packages. Leave it out, and toolkit builds an environment."
	}
	if !i.Ours {
		return "toolkit does not install into an environment that it did not make. If that is a package, run:\n  " +
			i.installCommand(p, name)
	}
	list := p.show(p.listFile())
	switch {
	case pydeps.Name(name) == p.name() && !p.lists(name):
		return "That is this project's own name, and its build does not give that module. See: toolkit doctor"
	case p.lists(name):
		return fmt.Sprintf("%s lists %s, which gives no such module here. Check its marker, and the module's name.",
			list, name)
	case p.localProject(name) != "":
		return fmt.Sprintf("%s is the project in %s. Add it to %s as a path or workspace dependency.",
			name, p.show(p.localProject(name)), list)
	case p.usesPoetry():
		return "If that is a package, add it to the project, and the next run will install it:\n  " +
			command("poetry -C", p.folder, "add", "--lock", name)
	case p.script != "" || p.usesUVLock():
		return "If that is a package, add it to the project, and the next run will install it:\n  " +
			p.uvAdd("--no-sync", name)
	case p.lock != "":
		return fmt.Sprintf("If that is a package, lock %s in %s. The next run will install it.", name, p.show(p.lock))
	}
	return fmt.Sprintf("If that is a package, add %s to %s. The next run will install it into a cached environment.",
		name, list)
}

// packageFor prefers a package that the project names to the usual one for a module.
func (p *plan) packageFor(module string) string {
	for _, name := range pydeps.PackagesOf(module) {
		if p.lists(name) {
			return name
		}
	}
	for _, line := range p.listed() {
		if name := nameOf(line); p.hasSource(name) && pydeps.Gives(name, module) {
			return name
		}
	}
	return pydeps.PackageFor(module)
}

// localProject gives the folder of the workspace member or path dependency with a name, or "".
func (p *plan) localProject(name string) string {
	for folder, m := range p.inputs().projects {
		if m.name() == pydeps.Name(name) {
			return folder
		}
	}
	return ""
}

func (p *plan) uvAdd(args ...string) string {
	if p.script != "" {
		return command(uvCommand()+" add --script", p.script, args[len(args)-1])
	}
	return command(uvCommand()+" add --project", append([]string{p.folder}, args...)...)
}

// InstallCommand adds packages to an environment of the user's own, by the project's list where that has them.
func (i Interpreter) InstallCommand(request Request, names ...string) string {
	p, _ := makePlan(request)
	return i.installCommand(p, names...)
}

func (i Interpreter) installCommand(p *plan, names ...string) string {
	environment := filepath.Dir(filepath.Dir(i.Path))
	var unlisted []string
	for _, name := range names {
		if !p.lists(name) && p.localProject(name) == "" && pydeps.Name(name) != p.name() {
			// The framework's own range, such as mcp<2, is what its tools need.
			unlisted = append(unlisted, lineFor(append(slices.Clone(p.framework.Packages), name), name))
		}
	}
	isActive := environment == p.ownEnvironment() || environment == os.Getenv("VIRTUAL_ENV") ||
		environment == chosenConda()
	isVirtual := exists(environment, "pyvenv.cfg")
	switch {
	case p.script != "" && len(unlisted) < len(names):
		return "VIRTUAL_ENV=" + shell.Quote(environment) + " " +
			command(uvCommand()+" sync --active --inexact --python", i.Path, "--script", p.script)
	case p.usesPoetry() && isActive && len(unlisted) > 0:
		return command("poetry -C", append([]string{p.folder, "add"}, unlisted...)...)
	case p.usesPoetry() && isActive:
		return command("poetry -C", p.folder, "install")
	case p.script == "" && p.usesUVLock() && environment == p.ownEnvironment() && len(unlisted) > 0:
		return p.uvAdd(unlisted...)
	case p.script == "" && p.usesUVLock() && isVirtual && len(unlisted) == 0:
		sync := command(uvCommand()+" sync --inexact --project", append([]string{p.folder}, p.optionFlags()...)...)
		if environment != p.ownEnvironment() {
			sync = "UV_PROJECT_ENVIRONMENT=" + shell.Quote(environment) + " " + sync + " --python " + shell.Quote(i.Path)
		}
		return sync
	case p.usesPoetry() && len(unlisted) == 0 &&
		(len(p.Tool.Poetry.Source) > 0 || slices.ContainsFunc(names, p.hasSource)):
		return "VIRTUAL_ENV=" + shell.Quote(environment) + " " + command("poetry -C", p.folder, "install")
	}
	return i.pipCommand(p, names, unlisted)
}

// pipCommand uses pip if the environment has it and the project needs nothing that only uv reads.
func (i Interpreter) pipCommand(p *plan, names, unlisted []string) string {
	var args []string
	needsUV := false
	fromProject := command("-r "+pydeps.ProjectFile, p.optionFlags()...)
	for _, name := range names {
		fromSource := p.sourceArguments(pydeps.Name(name))
		switch hasSource := p.sources()[pydeps.Name(name)] != nil || p.shared.sources()[pydeps.Name(name)] != nil; {
		case !p.lists(name) && (p.localProject(name) != "" || pydeps.Name(name) == p.name()):
			args = append(args, "-e "+shell.Quote(p.fromHere(p.localProject(name))))
			needsUV = needsUV || len(p.sources()) > 0
		case fromSource != nil && lineFor(p.dependencies(p.chosen...), name) == "":
			args, needsUV = append(args, fromSource...), true
			unlisted = slices.DeleteFunc(unlisted, func(line string) bool { return nameOf(line) == pydeps.Name(name) })
		case !p.lists(name):
		case hasSource:
			args, needsUV = append(args, fromProject), true
		case p.list != nil && lineFor(texts(p.list.Packages), name) != "":
			args = append(args, "-r "+pydeps.RequirementsFile)
			for _, listed := range p.list.Packages {
				if fromSource := p.sourceArguments(listed.Name()); fromSource != nil {
					args, needsUV = append(args, fromSource...), true
				}
			}
		case !p.usesPoetry() && (p.settings().HasIndex() || p.hasSource(pydeps.Name(name))):
			args, needsUV = append(args, fromProject), true
		default:
			args = append(args, shell.Quote(lineFor(p.listed(), name)))
		}
	}
	// The paths in a list count from the folder in which the installer runs.
	prefix := ""
	if here, _ := os.Getwd(); len(args) > 0 && here != p.folder {
		prefix = "cd " + shell.Quote(p.folder) + " && "
	}
	slices.Sort(args)
	args = slices.Compact(args)
	for _, line := range unlisted {
		args = append(args, shell.Quote(line))
	}
	installer := shell.Quote(i.Path) + " -m pip install"
	switch hasUV := uv.Installed(context.Background(), "") != ""; {
	case !needsUV && i.has("pip"):
	case !needsUV && !hasUV && i.has("ensurepip"):
		installer = shell.Quote(i.Path) + " -m ensurepip && " + installer
	default:
		installer = command(uvCommand()+" pip install --python", i.Path)
	}
	if prefix != "" {
		return "(" + prefix + installer + " " + strings.Join(args, " ") + ")"
	}
	return installer + " " + strings.Join(args, " ")
}

// fromHere names a project's folder from this one's.
func (p *plan) fromHere(folder string) string {
	if folder == "" || folder == p.folder {
		return "."
	}
	return folder
}

func (i Interpreter) has(module string) bool { return i.runs("import " + module) }

// isSystemManaged reports whether installers refuse this Python (PEP 668).
func (i Interpreter) isSystemManaged() bool {
	return i.runs("import os, sys, sysconfig; assert sys.prefix == sys.base_prefix; " +
		"os.stat(os.path.join(sysconfig.get_path('stdlib'), 'EXTERNALLY-MANAGED'))")
}

func (i Interpreter) runs(code string) bool {
	ctx, stop := context.WithTimeout(context.Background(), StartLimit)
	defer stop()
	return exec.CommandContext(ctx, i.Path, "-I", "-c", code).Run() == nil
}

// uvCommand is how the user can start uv: by its name, unless only our cache has it.
func uvCommand() string {
	if _, err := exec.LookPath("uv"); err != nil {
		if path := uv.Installed(context.Background(), ""); path != "" {
			return shell.Quote(path)
		}
	}
	return "uv"
}

func command(start string, args ...string) string {
	for _, arg := range args {
		start += " " + shell.Quote(arg)
	}
	return start
}
