package files

import (
	"errors"
	"strings"

	"toolkit/spec"
	"toolkit/validate/internal/lint"
)

var MockInvalid = &lint.Rule{
	Name: "mock-invalid", Severity: lint.Error,
	Finds: "The first mistake in `mocks/`; needs a manifest",
	Cost:  "No tool can run in mock mode until this is mended.",
	Example: lint.Example{Sample: "python", File: "mocks/tides.yaml", Diff: `
 - request: {url: "https://tides.test/next"}
-  respnose: {json: {time: "14:05"}}
+  response: {json: {time: "14:05"}}`},
	Check: func(p *lint.Pass) {
		if p.Manifest == nil {
			return // The folder may be some other program's.
		}
		_, err := spec.ReadMocks(p.Code.Files)
		if mistake, ok := errors.AsType[*spec.FileError](err); ok {
			cause, advice, _ := strings.Cut(mistake.Message, "\n")
			p.Report(p.WholeLine(mistake.File, mistake.Line), nil, "%s", cause).WithAdvice("%s", advice)
		}
	},
}
