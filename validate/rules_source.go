package validate

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

var syntaxError = &rule{
	name: "syntax-error", severity: Error,
	cost:  "Python cannot load this file, so any tool in it is lost.",
	check: func(p *pass) { reportProblems(p, false) },
}

var sourceLimit = &rule{
	name: "source-limit", severity: Error,
	cost:  "What is beyond the limit was not read, so it was not checked.",
	fix:   "move the data to a file of its own, or add this file to lint.exclude in toolkit.yaml",
	check: func(p *pass) { reportProblems(p, true) },
}

func reportProblems(p *pass, limits bool) {
	for _, problem := range p.Code.Problems() {
		if problem.Limit == limits {
			p.found(problem.Location, nil, "%s", problem.Message)
		}
	}
}

var configUndeclared = &rule{
	name: "config-undeclared", severity: Warning,
	cost: "Users are not told to set it, and it has no mock value.",
	check: func(p *pass) {
		if p.Manifest == nil {
			return // There is nowhere to declare it.
		}
		for _, key := range p.Config {
			if key.Declared {
				continue
			}
			reader := slices.IndexFunc(p.Tools, func(tool *spec.Tool) bool { return slices.Contains(tool.Config, key.Name) })
			p.found(key.ReadAt, p.Tools[reader], "%s is read here but not declared in %s", key.Name, p.Manifest.File).
				Fix = fmt.Sprintf("add %s under config: in %s, with a description", key.Name, p.Manifest.File)
		}
	},
}

var toolUnimplemented = &rule{
	name: "tool-unimplemented", severity: Warning,
	cost: "Every call of it fails.",
	fix:  "write the tool, and return what the model should read",
	check: func(p *pass) {
		for _, tool := range p.Code.Tools {
			if tool.Entry == nil {
				continue
			}
			body := tool.Entry.Def.Body
			if python.Docstring(body) != nil {
				body = body[1:]
			}
			if len(body) == 1 && raisesNotImplemented(tool.Entry.Body(), body[0]) {
				p.found(framework.Locate(tool.Entry.Scope.Module, body[0].Range()), tool.Tool, "%s only raises NotImplementedError", tool.Name)
			}
		}
	},
}

func raisesNotImplemented(scope *python.Scope, statement syntax.Stmt) bool {
	raise, ok := statement.(*syntax.Raise)
	if !ok {
		return false
	}
	exception := raise.Exception
	if call, ok := exception.(*syntax.Call); ok {
		exception = call.Func
	}
	return scope.Eval(exception) == python.External("builtins.NotImplementedError")
}

var mockInvalid = &rule{
	name: "mock-invalid", severity: Error,
	cost: "No tool can run in mock mode until this is mended.",
	check: func(p *pass) {
		if p.Manifest == nil {
			return // The folder may be some other program's.
		}
		_, err := spec.ReadMocks(p.Code.Files)
		if mistake, ok := errors.AsType[*spec.FileError](err); ok {
			cause, advice, _ := strings.Cut(mistake.Message, "\n")
			p.found(spec.Location{File: mistake.File, Line: max(mistake.Line, 1), Column: 1}, nil, "%s", cause).Fix = advice
		}
	},
}
