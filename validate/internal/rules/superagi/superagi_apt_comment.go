package superagi

import (
	"path"
	"slices"
	"strings"

	"toolkit/internal/framework/superagi"
	"toolkit/validate/internal/lint"
)

var AptComment = &lint.Rule{
	Name: "superagi-apt-comment", Severity: lint.Warning,
	Finds: "A comment in `requirements_apt.txt`",
	Cost:  "SuperAGI hands every word to apt as a package, so nothing is installed.",
	Fix:   "remove it",
	Example: lint.Example{Sample: "superagi", File: "requirements_apt.txt", Diff: `
-tzdata  # for local times
+tzdata`},
	Check: eachToolkit(func(p *lint.Pass, kit *superagi.Toolkit) {
		file := path.Join(lint.Cached(p, readLayout).homes[kit], "requirements_apt.txt")
		if i := slices.IndexFunc(p.Lines(file), func(line string) bool { return strings.Contains(line, "#") }); i >= 0 {
			p.Report(p.WholeLine(file, i+1), nil, "requirements_apt.txt cannot have comments")
		}
	}),
}
