package validate

import (
	"errors"
	"path"
	"strings"

	"toolkit/spec"
)

var syntaxError = &rule{
	name: "syntax-error", severity: Error,
	finds: "A file that no Python from 3.8 to 3.14 can load; the other files are still read",
	cost:  "Python cannot load this file, so any tool in it is lost.",
	check: func(p *pass) { reportProblems(p, false) },
}

var sourceLimit = &rule{
	name: "source-limit", severity: Error,
	finds: "A file or string beyond the limits of size and nesting",
	cost:  "What is beyond the limit was not read, so it was not checked.",
	fix:   "move the data to a file of its own, or add this file to lint.exclude in toolkit.yaml",
	check: func(p *pass) { reportProblems(p, true) },
}

func reportProblems(p *pass, limits bool) {
	for _, problem := range p.code.Problems() {
		if problem.Limit == limits &&
			(p.code.Loaded[problem.File] || !isTemplate(problem.File, p.module(problem.File).File.Text)) {
			p.found(problem.Location, nil, "%s", problem.Message)
		}
	}
}

// isTemplate recognises a file that can be read only once its {{fields}} are filled in.
func isTemplate(file, text string) bool {
	return (strings.Contains(path.Dir(file), "template") || strings.Contains(file, "{{")) && strings.Contains(text, "{{")
}

var mockInvalid = &rule{
	name: "mock-invalid", severity: Error,
	finds: "The first mistake in `mocks/`; needs a manifest",
	cost:  "No tool can run in mock mode until this is mended.",
	check: func(p *pass) {
		if p.Manifest == nil {
			return // The folder may be some other program's.
		}
		_, err := spec.ReadMocks(p.code.Files)
		if mistake, ok := errors.AsType[*spec.FileError](err); ok {
			cause, advice, _ := strings.Cut(mistake.Message, "\n")
			p.found(p.wholeLine(mistake.File, mistake.Line), nil, "%s", cause).advise("%s", advice)
		}
	},
}
