package validate

import (
	"path"
	"slices"
	"strings"

	"toolkit/internal/framework/superagi"
	"toolkit/internal/pyedit"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

var superagiLoadingRules = []*rule{{
	name: "superagi-relative-import", severity: Error, fixable: true,
	finds: "A relative import in a file of the toolkit's root; a warning inside a function",
	cost:  aborts,
	fix:   "import it by its bare name, since SuperAGI runs each root file on its own",
	check: eachRootFile(checkRelativeImports),
}, {
	name: "superagi-import-alias", severity: Error,
	finds: "A tool or toolkit class imported with `as` into a root file",
	cost:  aborts,
	fix:   "import it under its own name",
	check: eachRootFile(func(p *pass, module *python.Module) {
		for _, statement := range p.importsOf(module) {
			from, _ := statement.Node.(*syntax.ImportFrom)
			for i := 0; from != nil && !statement.Deferred && !statement.Optional && i < len(from.Names); i++ {
				alias := from.Names[i]
				value, _ := module.Scope().Lookup(alias.As)
				if class, ok := value.(*python.Class); ok && superagi.Scans(class) {
					if _, underOwnName := module.Scope().Lookup(class.Def.Name.ID); !underOwnName {
						p.foundIn(module, alias, nil, "SuperAGI looks for %s under its own name, not as %s", alias.Name, alias.As)
					}
				}
			}
		}
	}),
}, {
	name: "superagi-root-code", severity: Error, fixable: true,
	finds: "Code in a root file that fails when SuperAGI runs that file: `setup()`, an exit, `os.environ[...]`, `@tool`, a repeated validator, a dataclass under postponed annotations",
	cost:  aborts,
	fix:   `move it out of the root, or under if __name__ == "__main__"`,
	check: eachRootFile(checkRootCode),
}, {
	name: "superagi-python-version", severity: Error,
	finds: "Syntax or a standard name that is newer than the host's Python 3.10",
	cost:  aborts,
	fix:   "write it as Python 3.10 takes it",
	check: eachHostedFile(func(p *pass, module *python.Module) {
		for _, newer := range module.NewerThan310() {
			p.foundIn(module, newer.At, nil, "%s needs Python %s, and SuperAGI runs on 3.10", newer.What, newer.Version)
		}
	}),
}, {
	name: "superagi-module-name", severity: Error,
	finds: "A root file with a dot in its name, or named like one of Python's or the host's modules; a warning for a name that other toolkits use too, such as `utils`",
	cost:  aborts,
	fix:   "put the toolkit's name in front of the file's",
	check: checkModuleNames,
}, {
	name: "superagi-apt-comment", severity: Warning,
	finds: "A comment in `requirements_apt.txt`",
	cost:  "SuperAGI hands every word to apt as a package, so nothing is installed.",
	fix:   "remove it",
	check: eachToolkit(func(p *pass, kit *superagi.Toolkit) {
		file := path.Join(fact(p.context, readSuperAGI).homes[kit], "requirements_apt.txt")
		if i := slices.IndexFunc(p.lines(file), func(line string) bool { return strings.Contains(line, "#") }); i >= 0 {
			p.found(p.wholeLine(file, i+1), nil, "requirements_apt.txt cannot have comments")
		}
	}),
}}

func checkRelativeImports(p *pass, module *python.Module) {
	for _, statement := range p.importsOf(module) {
		from, ok := statement.Node.(*syntax.ImportFrom)
		if !ok || from.Level == 0 || statement.Optional {
			continue
		}
		finding := p.foundIn(module, from, nil, "%s has a relative import", path.Base(module.Path))
		if statement.Deferred {
			finding.lower(Warning, true).costs("It works or fails by the order in which the host lists its folders.")
		}
		text := textOf(module, from)
		dot, keyword := from.Start+strings.IndexByte(text, '.'), from.Start+strings.Index(text, "import")
		switch isTaken := func(alias *syntax.Alias) bool {
			return p.isLibrary(alias.Name) || !p.exists(path.Join(path.Dir(module.Path), alias.Name+".py"))
		}; {
		case from.Level > 1:
		case from.Module != "" && !p.isLibrary(statement.Top()):
			finding.mend(pyedit.Replace(syntax.Span{Start: from.Start, End: dot + 1}, "from "))
		case from.Module == "" && !strings.Contains(text, "(") && !slices.ContainsFunc(from.Names, isTaken):
			finding.mend(pyedit.Replace(syntax.Span{Start: from.Start, End: keyword}, ""))
		}
	}
}

func checkRootCode(p *pass, module *python.Module) {
	var inspect func(scope *python.Scope, body []syntax.Stmt)
	inspect = func(scope *python.Scope, body []syntax.Stmt) {
		syntax.WalkAll(body, func(node syntax.Node) bool {
			switch n := node.(type) {
			case *syntax.If:
				// An exit behind a condition, as for a missing key, is as bad when the condition holds.
				if !python.IsMainGuard(n) {
					findExits(p, scope, n)
				}
				return false
			case *syntax.Try, *syntax.Lambda:
				return false
			case *syntax.FunctionDef:
				checkRootDecorators(p, scope.Definition(n).(*python.Function))
				return false
			case *syntax.ClassDef:
				class := scope.Definition(n).(*python.Class)
				if class.Decorated("dataclasses.dataclass") && module.Postponement() != nil && slices.ContainsFunc(n.Body, isAnnotated) {
					p.foundIn(module, module.Postponement(), nil, "the dataclass %s cannot be defined under postponed annotations in a root file", n.Name.ID).
						advise("remove this import, or move the dataclass into a sub-package")
				}
				inspect(class.Body(), n.Body)
				return false
			case *syntax.Assign:
				inspect(scope, []syntax.Stmt{&syntax.ExprStmt{Value: n.Value}})
				return false
			case *syntax.Subscript:
				if key, ok := scope.Eval(n.Index).(string); ok && scope.Eval(n.Value) == python.External("os.environ") && key != "PATH" && key != "HOME" {
					p.foundIn(module, n, nil, "%s is read from the environment on import, which raises where the host does not have it", key).
						advise("read it in _execute, with self.get_tool_config(%q)", key)
				}
			case *syntax.Call:
				if callee := scope.Eval(n.Func); python.Is(callee, scriptCalls...) || syntax.LastName(n.Func) == "parse_args" {
					p.foundIn(module, n.Func, nil, "SuperAGI runs every file in the root, and so calls %s", textOf(module, n.Func))
				}
			}
			return true
		})
	}
	inspect(module.Scope(), module.File.Body)
}

var scriptCalls = []python.External{"setuptools.setup", "distutils.core.setup", "sys.exit", "builtins.exit", "builtins.quit", "builtins.input", "unittest.main"}

func isAnnotated(statement syntax.Stmt) bool {
	_, ok := statement.(*syntax.AnnAssign)
	return ok
}

func findExits(p *pass, scope *python.Scope, statement *syntax.If) {
	for _, inner := range statement.Body {
		call, _ := inner.(*syntax.ExprStmt)
		if _, raises := inner.(*syntax.Raise); raises || call != nil && python.Is(scope.Eval(uncalled(call.Value)), "sys.exit", "builtins.exit") {
			p.foundIn(scope.Module, inner, nil, "this can stop the file as SuperAGI imports it").lower(Warning, true).advise("make the check in _execute")
		}
	}
}

func checkRootDecorators(p *pass, function *python.Function) {
	module := function.Scope.Module
	if decorator := decoratorOf(function, "superagi.tools.base_tool.tool"); decorator != nil {
		p.foundIn(module, decorator, nil, "SuperAGI's @tool raises as soon as it is used").advise("write a BaseTool class")
	}
	decorator := decoratorOf(function, "pydantic.validator", "pydantic.root_validator")
	call, _ := decorator.(*syntax.Call)
	if decorator == nil || call != nil && (call.Keyword("allow_reuse") != nil || call.Keyword("") != nil) {
		return
	}
	finding := p.foundIn(module, decorator, nil, "SuperAGI runs this file twice, and pydantic then refuses the validator %s as a duplicate", function.Def.Name.ID).
		advise("add allow_reuse=True")
	if call == nil {
		finding.mend(pyedit.Insert(decorator.Range().End, "(allow_reuse=True)"))
	} else {
		finding.mend(addKeyword(module, call, "allow_reuse=True"))
	}
}

// addKeyword puts an argument last in a call.
func addKeyword(module *python.Module, call *syntax.Call, argument string) pyedit.Edit {
	end := 0
	for _, given := range call.Args {
		end = max(end, given.Range().End)
	}
	for _, given := range call.Keywords {
		end = max(end, given.End)
	}
	if end == 0 {
		return pyedit.Insert(call.End-1, argument)
	}
	// The last argument may be in brackets of its own.
	for end < call.End-1 && module.File.Text[end] == ')' {
		end++
	}
	return pyedit.Insert(end, ", "+argument)
}

var (
	commonModules  = strings.Fields("utils util helpers helper config tool tools common constants models client api settings")
	builtinFolders = strings.Fields(`apollo code duck_duck_go email file github google_calendar google_search google_serp_search image_generation
		instagram_tool jira knowledge_search resource searx slack thinking twitter webscaper`)
)

func checkModuleNames(p *pass) {
	layout := fact(p.context, readSuperAGI)
	for _, module := range layout.roots {
		if strings.Count(path.Base(module.Path), ".") > 1 && slices.ContainsFunc(p.tools, func(t *tool) bool { return t.File == module.Path }) {
			p.found(p.wholeLine(module.Path, 1), nil, "%s has a dot in its name", path.Base(module.Path)).costs(unloaded).advise("use an underscore")
		}
		for _, statement := range p.importsOf(module) {
			top := statement.Top()
			sibling := p.module(path.Join(layout.rootFiles[module], top+".py"))
			if statement.Level > 1 || sibling == nil || sibling == module || statement.Optional {
				continue
			}
			from, _ := statement.Node.(*syntax.ImportFrom)
			if p.isLibrary(top) && from != nil && !p.survey(sibling).names().Lacks(from.Names[0].Name) {
				p.foundIn(module, statement.Node, nil, "on the host, %s is a module of Python or of a package, not your %[1]s.py", top)
			} else if slices.Contains(commonModules, top) {
				p.foundIn(module, statement.Node, nil, "all toolkits share one import path, and others have a %s.py too", top).
					lower(Warning, true).costs("The first of that name is imported for all of them.")
			}
		}
	}
	// Only a repository's own folder is likely to have the name that it is installed under.
	if name := path.Base(p.code.Folder); len(layout.roots) > 0 && layout.rootFiles[layout.roots[0]] == "." && p.exists(".git") &&
		(slices.Contains(builtinFolders, name) || strings.Contains(name, ".") && !strings.HasPrefix(name, "tmp")) {
		p.found(p.wholeLine(layout.roots[0].Path, 1), nil, "SuperAGI cannot load tools from a repository named %s", name).
			lower(Warning, true).costs(unloaded).advise("use a name with no dot that no built-in toolkit has")
	}
}
