package mcp

import (
	"fmt"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// startUp is the entry point that leads to a route's server. Its entryRun is nil if there is none.
type startUp struct {
	*entryRun
	// others are the titles of scripts that lead there as well.
	others []string
	// problem says why the manifest's server settings cannot be followed.
	problem string
	// chosen marks one for which the manifest has settings, and needed one without which the server is not the real one.
	chosen, needed bool
}

// server is the step that makes the outermost server, or the first step if the source does not show that.
func (r route) server() (site *framework.Site, known bool) {
	for _, step := range slices.Backward(r.steps) {
		if call, isCall := step.Node.(*syntax.Call); isCall && makesServer(step.Scope().Eval(call.Func)) {
			return step, true
		}
	}
	return r.steps[0], false
}

// serverKey is the call that makes a server. For one that the source does not show, it is where tools are registered.
type serverKey struct {
	module *python.Module
	node   syntax.Node
}

func (r route) startUp(source *framework.Source) startUp {
	if len(r.steps) == 0 {
		return startUp{}
	}
	entries := entryPointsOf(source)
	server, known := r.server()
	key := serverKey{module: server.Module}
	if known {
		key.node = server.Node
	} else if server.Within != nil {
		key.node = server.Within.Node
	}
	s, wasChosen := entries.chosen[key]
	if !wasChosen {
		s = r.choose(entries, source.Server)
		entries.chosen[key] = s
	}
	s.needed = s.entryRun != nil && (s.chosen || r.library.Module == LowLevel1.Module || r.needs(entries, s.entryRun))
	return s
}

func (r route) choose(entries *entryPoints, settings spec.ServerSettings) (s startUp) {
	server, _ := r.server()
	candidates := entries.candidates(server)
	s.chosen = settings.Entry != "" || len(settings.Args) > 0
	if settings.Entry != "" {
		named := entries.named(settings.Entry, candidates)
		if named == nil {
			s.problem = fmt.Sprintf("server.entry in toolkit.yaml is %q, which the toolkit does not have\n"+
				"Write the name of one of the project's scripts, FILE.py or FILE.py:FUNCTION.", settings.Entry)
			return s
		}
		s.entryRun = r.chosenRun(entries, named)
		s.chosen = s.entryRun != nil
	}
	if s.entryRun == nil {
		s.entryRun, s.others = r.firstRun(entries, candidates)
	}
	if s.entryRun == nil && s.chosen {
		s.problem = "toolkit.yaml has server.args, but no entry point that starts " + server.Module.Path +
			"'s server was found\nName it beside them, as in \"entry: FILE.py:FUNCTION\"."
	}
	return s
}

// chosenRun trusts the manifest, unless its entry point plainly starts another of the tree's servers.
func (r route) chosenRun(entries *entryPoints, named *entryPoint) *entryRun {
	if run := r.runOf(entries, named); run != nil {
		return run
	}
	run := entries.runsOf(named)[0]
	if _, known := r.server(); known && len(run.main.starts) > 0 && !slices.Contains(run.main.starts, nil) {
		return nil
	}
	return run
}

func (r route) firstRun(entries *entryPoints, candidates []*entryPoint) (first *entryRun, others []string) {
	for _, entry := range candidates {
		if first != nil && (first.kind != script || entry.kind != script) {
			break
		}
		run := r.runOf(entries, entry)
		if run != nil && first == nil {
			first = run
		} else if run != nil && (run.module != first.module || entry.function != first.function) {
			others = append(others, entry.title)
		}
	}
	return first, others
}

// runOf gives the way through an entry point that makes the route's server and starts it, or nil.
func (r route) runOf(entries *entryPoints, entry *entryPoint) *entryRun {
	server, known := r.server()
	isThisServer := func(made syntax.Node) bool { return made == nil || !known || made == server.Node }
	for _, run := range entries.runsOf(entry) {
		starts := slices.ContainsFunc(run.main.starts, isThisServer)
		if !starts && !run.main.startsWeb {
			continue
		}
		if run.onImport == nil {
			run.onImport = entries.reachOnImport(run.main.imports)
		}
		makes := run.main.covers(server) || run.onImport.covers(server) ||
			server.Within == nil && slices.Contains(run.onImport.imports, server.Module)
		if makes && (starts || run.main.mountsOnWeb || run.onImport.mountsOnWeb) {
			return run
		}
	}
	return nil
}

// needs reports whether the entry point does something for a tool that importing the route's files would not.
func (r route) needs(entries *entryPoints, run *entryRun) bool {
	changes := slices.Concat(run.main.changes, run.onImport.changes)
	isDeferred := func(step *framework.Site) bool { return step.Within != nil || isUnderGuard(step) }
	if len(changes) == 0 && !slices.ContainsFunc(r.steps, isDeferred) {
		return false
	}
	imported := entries.reachOnImport(r.modules())
	isLate := func(step *framework.Site) bool { return isDeferred(step) && !imported.covers(step) }
	return slices.ContainsFunc(r.steps, isLate) || slices.ContainsFunc(changes, func(c change) bool {
		return !slices.Contains(imported.changes, c) && (c.of == nil || slices.Contains(imported.imports, c.of))
	})
}

func (r route) modules() (modules []*python.Module) {
	for _, step := range r.steps {
		modules = append(modules, step.Module)
	}
	return modules
}

func isUnderGuard(site *framework.Site) bool {
	return python.IsMainGuard(framework.StatementAt(site.Module.File.Body, site.Node.Range().Start))
}

// recipe is nil if there is no entry point.
func (s startUp) recipe(source *framework.Source) any {
	if s.problem != "" {
		return spec.Object{{Key: "problem", Value: s.problem}, {Key: "needed", Value: true}}
	}
	if s.entryRun == nil {
		return nil
	}
	roots := s.module.ImportRoots()
	if s.root != "" {
		roots = slices.Insert(slices.DeleteFunc(roots, func(root string) bool { return root == s.root }), 0, s.root)
	}
	args := []any{}
	for _, arg := range s.arguments(source) {
		args = append(args, arg)
	}
	return spec.Object{
		{Key: "title", Value: s.title}, {Key: "file", Value: s.module.Path}, {Key: "import_roots", Value: roots},
		{Key: "function", Value: s.function}, {Key: "args", Value: args},
		{Key: "on_import", Value: s.servesOnImport()}, {Key: "gives_server", Value: s.givesServer()},
		{Key: "chosen", Value: s.chosen}, {Key: "needed", Value: s.needed}, {Key: "others", Value: s.others},
		{Key: "imports_late", Value: s.main.importsLate},
	}
}

func (s startUp) arguments(source *framework.Source) []string {
	switch {
	case s.chosen && len(source.Server.Args) > 0:
		return source.Server.Args
	case s.name != "":
		return []string{s.name}
	}
	return s.args
}

// startUpCode gives the file and the functions of the entry point that is run for a tool, or nil.
func startUpCode(source *framework.Source, tool *spec.Tool) (module *python.Module, code []python.Value) {
	entry, _ := tool.Recipe.Get("entry").(spec.Object)
	isRun := entry.Get("needed") == true || tool.Recipe.Get("by_name") == true
	if !isRun || entry.Text("file") == "" {
		return nil, nil
	}
	module = source.Project.Module(entry.Text("file"))
	if module == nil {
		return nil, nil
	}
	function, _, _ := strings.Cut(entry.Text("function"), ".")
	value, _ := module.Scope().Lookup(function)
	code = append(code, value)
	if run := entryPointsOf(source).runNamed(entry); run != nil {
		code = append(code, run.callback)
	}
	return module, code
}

// runNamed finds the run that a recipe was made from.
func (e *entryPoints) runNamed(entry spec.Object) *entryRun {
	args, _ := entry.Get("args").([]any)
	for _, s := range e.chosen {
		if s.entryRun != nil && s.title == entry.Text("title") && slices.Contains(args, any(s.name)) {
			return s.entryRun
		}
	}
	return nil
}
