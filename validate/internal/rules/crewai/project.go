// Package crewai holds the rules for CrewAI.
package crewai

import "toolkit/validate/internal/lint"

func isToolProject(p *lint.Pass) bool {
	return p.TOML("pyproject.toml", "tool", "crewai", "type") == "tool"
}
