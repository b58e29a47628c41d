// Package files holds the rules about files that cannot be read or imported.
package files

import "toolkit/validate/internal/lint"

func reportProblems(p *lint.Pass, limits bool) {
	for _, problem := range p.Code.Problems() {
		if problem.Limit == limits &&
			(p.Code.Loaded[problem.File] || !lint.IsTemplate(problem.File, p.Module(problem.File).File.Text)) {
			p.Report(problem.Location, nil, "%s", problem.Message)
		}
	}
}
