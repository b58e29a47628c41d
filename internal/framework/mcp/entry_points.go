package mcp

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// entryKind says how an entry point is known. An earlier kind is preferred.
type entryKind int

const (
	manifestEntry entryKind = iota
	fastMCPJSON
	script
	mainModule
	mainGuard
	topLevel
	// bareFunction is one that takes no arguments and starts a server, though nothing declares it.
	bareFunction
)

// entryPoint is a way in which the project may be started.
type entryPoint struct {
	kind  entryKind
	title string
	// root is the folder from which the module has the name that its script gives it, or "".
	root   string
	module *python.Module
	// function is a dotted name in the module. If it is "", the file is run as a script.
	function string
	args     []string

	// runs are the ways through it: with no command, and then with each. They are nil until they are needed.
	runs []*entryRun
}

// entryRun is an entry point with one of its commands.
type entryRun struct {
	*entryPoint
	command
	// main is what runs once its files are imported, and onImport what runs before.
	main, onImport *reach
}

// entryPoints knows those of a tree.
type entryPoints struct {
	source   *framework.Source
	declared map[string][]*entryPoint
	// undeclared holds the others, by title.
	undeclared map[string]*entryPoint
	scripts    []*python.Module
	imported   map[string]*reach
	read       footprints
	// chosen holds the start-up of each server.
	chosen map[serverKey]startUp
}

func entryPointsOf(source *framework.Source) *entryPoints {
	return framework.Once(source, func() *entryPoints {
		e := &entryPoints{
			source: source, declared: map[string][]*entryPoint{}, undeclared: map[string]*entryPoint{},
			imported: map[string]*reach{}, read: footprints{}, chosen: map[serverKey]startUp{},
		}
		for _, module := range source.Modules {
			if name := path.Base(module.Path); !strings.HasPrefix(name, "test_") && name != "setup.py" {
				e.scripts = append(e.scripts, module)
			}
		}
		return e
	})
}

// candidates lists the entry points that might start the server at a site, the likeliest first.
func (e *entryPoints) candidates(server *framework.Site) (found []*entryPoint) {
	for folder := server.Module.Path; folder != "."; {
		folder = path.Dir(folder)
		if _, known := e.declared[folder]; !known {
			e.declared[folder] = declaredEntries(e.source, folder)
		}
		found = append(found, e.declared[folder]...)
	}
	for _, module := range e.scripts {
		name := path.Base(module.Path)
		isUsual := module == server.Module || slices.Contains(usualScripts, name)
		switch {
		case name == "__main__.py":
			found = append(found, e.entry(mainModule, module, ""))
		case hasMainGuard(module):
			found = append(found, e.entry(mainGuard, module, ""))
		case isUsual:
			found = append(found, e.entry(topLevel, module, ""))
		}
		if isUsual || name == "__init__.py" {
			found = append(found, e.bareFunctions(module, server)...)
		}
	}
	// A file that no other imports is started by itself, as an example beside a large program is.
	isAlone := !e.mayBeImported(server.Module)
	last := func(p *entryPoint) int {
		if isAlone && p.module != server.Module {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(found, func(a, b *entryPoint) int {
		return cmp.Or(last(a)-last(b), cmp.Compare(a.kind, b.kind), a.distance(server)-b.distance(server))
	})
	return found
}

// mayBeImported reports whether another file has a module's name in its text, other than as NAME.py.
func (e *entryPoints) mayBeImported(module *python.Module) bool {
	name := strings.TrimSuffix(path.Base(module.Path), ".py")
	return name == "__init__" || slices.ContainsFunc(e.source.Modules, func(other *python.Module) bool {
		for at := range other.File.Offsets(name) {
			if other != module && !strings.HasPrefix(other.File.Text[at:], name+".py") {
				return true
			}
		}
		return false
	})
}

var usualScripts = []string{"main.py", "server.py", "run.py", "app.py", "cli.py"}

func hasMainGuard(module *python.Module) bool {
	isGuard := func(statement syntax.Stmt) bool { return python.IsMainGuard(statement) }
	return slices.ContainsFunc(module.Branches(module.File.Body), isGuard)
}

// distance orders the files that could start a server: a main.py in or above its folder, its own, and then the rest.
func (p *entryPoint) distance(server *framework.Site) int {
	folder := path.Dir(p.module.Path)
	isAbove := folder == "." || strings.HasPrefix(server.Module.Path, folder+"/")
	switch {
	case p.kind <= script:
		return 0
	case isAbove && slices.Contains([]string{"main.py", "__main__.py"}, path.Base(p.module.Path)):
		return 1
	case p.module == server.Module:
		return 2
	case isAbove:
		return 3
	}
	return 4
}

// bareFunctions gives a file's main, and the function that holds the server, if they need no arguments.
func (e *entryPoints) bareFunctions(module *python.Module, server *framework.Site) (found []*entryPoint) {
	names := []string{"main"}
	if module == server.Module {
		outermost, _, _ := strings.Cut(server.Enclosing(), ".")
		names = append(names, outermost, "serve", "run")
	}
	for _, name := range names {
		function := module.Scope().OwnFunction(name)
		isRequired := func(param *syntax.Param) bool { return param.Default == nil && !framework.IsStarred(param) }
		if function != nil && (len(function.Def.Decorators) > 0 || !slices.ContainsFunc(function.Def.Params, isRequired)) {
			found = append(found, e.entry(bareFunction, module, name))
		}
	}
	return found
}

func (e *entryPoints) entry(kind entryKind, module *python.Module, function string) *entryPoint {
	title := strings.TrimSuffix(module.Path+":"+function, ":")
	if e.undeclared[title] == nil {
		e.undeclared[title] = &entryPoint{kind: kind, title: title, module: module, function: function}
	}
	return e.undeclared[title]
}

// named finds what the manifest's server.entry names: a script of the project, FILE.py or FILE.py:FUNCTION.
func (e *entryPoints) named(name string, candidates []*entryPoint) *entryPoint {
	file, function, _ := strings.Cut(name, ":")
	if module := e.source.Project.Module(path.Clean(file)); module != nil {
		first, _, _ := strings.Cut(function, ".")
		if _, bound := module.Scope().Lookup(first); function != "" && !bound {
			return nil
		}
		return e.entry(manifestEntry, module, function)
	}
	i := slices.IndexFunc(candidates, func(entry *entryPoint) bool { return entry.title == name })
	if i < 0 {
		return nil
	}
	return candidates[i]
}

// reachOnImport is shared by the tools of one file.
func (e *entryPoints) reachOnImport(modules []*python.Module) *reach {
	var paths []string
	for _, module := range modules {
		paths = append(paths, module.Path)
	}
	slices.Sort(paths)
	key := strings.Join(slices.Compact(paths), "\n")
	if e.imported[key] == nil {
		e.imported[key] = reachOnImport(e.read, modules)
	}
	return e.imported[key]
}

func (e *entryPoints) runsOf(entry *entryPoint) []*entryRun {
	if entry.runs == nil {
		plain := entry.reachWith(e.read, nil)
		entry.runs = []*entryRun{{entryPoint: entry, command: command{name: servingSubcommand(plain)}, main: plain}}
		for _, c := range commandsOf(e.source, plain) {
			main := entry.reachWith(e.read, c.callback)
			entry.runs = append(entry.runs, &entryRun{entryPoint: entry, command: c, main: main})
		}
	}
	return entry.runs
}

// servesOnImport reports whether importing the file is what runs it.
func (p *entryPoint) servesOnImport() bool {
	return p.function == "" && !hasMainGuard(p.module)
}

// givesServer reports whether the function may be a server, or return one, that is then to be served.
func (p *entryPoint) givesServer() bool {
	return p.kind == fastMCPJSON || p.kind == manifestEntry && p.function != ""
}

func (p *entryPoint) reachWith(read footprints, command python.Value) *reach {
	r, scope := newReach(read), p.module.Scope()
	r.imports = []*python.Module{p.module}
	r.follow(command)
	switch {
	case p.servesOnImport():
		r.topLevel(p.module)
	case p.function == "":
		for _, statement := range p.module.File.Body {
			if python.IsMainGuard(statement) {
				r.walk(scope, statement)
			}
		}
	default:
		first, rest, _ := strings.Cut(p.function, ".")
		value, _ := scope.Lookup(first)
		r.follow(value)
		r.useName(rest)
		// A script may name the server's own method, as in "server:mcp.run".
		if callee, call, _ := python.CallOf(value); makesServer(callee) && (rest != "" || p.givesServer()) {
			r.starts = append(r.starts, call)
		} else if p.givesServer() || slices.Contains(startMethods, rest) && call != nil {
			r.starts = append(r.starts, nil)
		}
	}
	return r
}
