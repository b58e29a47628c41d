// Package crewai holds the rules for CrewAI.
package crewai

import (
	"slices"
	"strings"

	"toolkit/validate/internal/lint"
)

func isToolProject(p *lint.Pass) bool {
	lines := p.Lines("pyproject.toml")
	return slices.Contains(lines, "[tool.crewai]") && slices.ContainsFunc(lines,
		func(line string) bool { return strings.ReplaceAll(line, " ", "") == `type="tool"` })
}
