package dependencies

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"toolkit/internal/python/pydeps"
	"toolkit/validate/internal/lint"
)

var Invalid = &lint.Rule{
	Name: "dependency-invalid", Severity: lint.Error,
	Finds: "A dependency list that cannot be read, or an entry that pip cannot install",
	Cost:  "pip stops, and installs nothing from the list.",
	Fix:   "write one package a line, as in requests>=2.32",
	Example: lint.Example{Sample: "python", File: "requirements.txt", Diff: `
-requests=2.32
+requests>=2.32`},
	Check: func(p *lint.Pass) {
		for _, project := range p.Projects() {
			if isAtFault(p, project.List, project.Err) {
				p.Report(p.WholeLine(project.List.File, project.List.BadLine), nil, "%v", project.Err).WithAdvice("")
			}
			if isAtFault(p, project.Broken, project.BrokenErr) {
				p.Report(p.WholeLine(project.Broken.File, project.Broken.BadLine), nil, "%v", project.BrokenErr).
					WithAdvice("").WithCost("Nothing in this file is read, so other findings may be wrong.").
					Downgrade(lint.Warning)
			}
		}
		eachRequirement(checkRequirement)(p)
	},
}

// isAtFault reports whether an error in reading a list is for its author to correct.
func isAtFault(p *lint.Pass, list *pydeps.List, err error) bool {
	// ErrInvalid is for an included file above the toolkit, which is out of our reach.
	return err != nil && !errors.Is(err, fs.ErrInvalid) &&
		!lint.IsTemplate(list.File, strings.Join(p.Lines(list.File), ""))
}

// neverPackages are standard modules that people list, and that have no useful package under their name.
var neverPackages = strings.Fields("os sys re json math random time csv base64 hashlib subprocess urllib sqlite3 " +
	"smtplib collections itertools threading tkinter")

func checkRequirement(p *lint.Pass, requirement pydeps.Requirement) {
	at, name := p.WholeLine(requirement.File, requirement.Line), requirement.Name()
	module := map[string]string{"sklearn": "sklearn", "pil": "PIL", "cv2": "cv2", "yaml": "yaml"}[name]
	switch {
	case !requirement.IsValid() && !lint.IsTemplate(requirement.File, requirement.Text):
		p.Report(at, nil, "%.80q is not a requirement", requirement.Text)
	case slices.Contains(neverPackages, name):
		p.Report(at, nil, "%s is part of Python, not a package", name).WithAdvice("remove it")
	case module != "":
		p.Report(at, nil, "%s is the name of a module, not of its package", module).
			WithAdvice("write %s", pydeps.PackageFor(module))
	}
}
