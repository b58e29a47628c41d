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
			// ErrInvalid is for an included file above the toolkit, which is out of our reach and not at fault.
			if project.Err == nil || errors.Is(project.Err, fs.ErrInvalid) {
				continue
			}
			if file := project.List.File; !lint.IsTemplate(file, strings.Join(p.Lines(file), "")) {
				p.Report(p.WholeLine(file, 1), nil, "%v", project.Err).WithAdvice("")
			}
		}
		eachRequirement(checkRequirement)(p)
	},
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
