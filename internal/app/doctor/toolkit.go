package doctor

import (
	"cmp"
	"errors"
	"os"
	"slices"

	"toolkit/internal/base/words"
	"toolkit/internal/framework/catalog"
	"toolkit/spec"
	"toolkit/validate"
)

func (e *examination) tools() []*spec.Tool {
	if e.Tree == nil {
		return nil
	}
	return e.Tree.Tools
}

func (e *examination) toolkit() {
	if e.Tree == nil {
		e.say(Error, "%v", e.Trouble)
		return
	}
	if e.Trouble != nil {
		e.say(Warning, "%v", e.Trouble)
		return
	}
	if manifest := e.Tree.Manifest; manifest != nil {
		e.say(OK, "%s %s in %s", manifest.Name, cmp.Or(manifest.Version, "with no version"), e.Root)
	} else {
		e.say(OK, "%s, with no toolkit.yaml", e.Root)
	}
	for _, f := range catalog.UsedBy(e.tools()) {
		own := slices.DeleteFunc(slices.Clone(e.tools()), func(tool *spec.Tool) bool { return tool.Framework != f.Name })
		e.say(OK, "%s for the framework %s", words.Count(len(own), "tool"), f.Name)
	}
	e.testFiles()
	report, err := validate.Lint(e.Tree, validate.Options{})
	if err != nil {
		e.say(Error, "%v", err)
		return
	}
	failures := slices.DeleteFunc(report.Findings, func(f validate.Finding) bool { return f.Severity != validate.Error })
	if len(failures) > 0 {
		e.say(Warning, "%s, the first in %s: %s\nSee: toolkit lint", words.Count(len(failures), "lint error"),
			e.Show(failures[0].File), failures[0].Message)
	}
}

func (e *examination) testFiles() {
	files := os.DirFS(e.Root)
	mocks, mocksErr := spec.ReadMocks(files)
	cases, casesErr := spec.ReadCases(files)
	for i := 0; i < len(cases) && casesErr == nil; i++ {
		if cases[i].Recording != "" {
			_, casesErr = spec.ReadRecording(files, cases[i].Recording)
		}
	}
	evals, evalsErr := spec.ReadEvals(files)
	for _, err := range []error{mocksErr, casesErr, evalsErr} {
		if mistake, ok := errors.AsType[*spec.FileError](err); ok {
			mistake.File = e.Show(mistake.File)
			e.say(Error, "%v", mistake)
		}
	}
	if cmp.Or(mocksErr, casesErr, evalsErr) == nil {
		e.say(OK, "%s, %s and %s", words.Count(len(mocks), "mock"), words.Count(len(cases), "case"),
			words.Count(len(evals), "eval"))
	}
}
