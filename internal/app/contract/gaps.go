package contract

import (
	"path"
	"slices"

	"toolkit/internal/framework"
	"toolkit/internal/framework/unsupported"
	"toolkit/internal/python"
	"toolkit/spec"
)

// mayRegister reports whether a tool of the other snapshot may be behind a gap in this one: its function is still
// there, or there is a gap that the other lacks.
func (s *snapshot) mayRegister(tool *spec.Tool, other *snapshot) bool {
	if !slices.ContainsFunc(s.Code.Gaps, func(gap framework.Gap) bool { return gap.Framework == tool.Framework }) {
		return false
	}
	module := s.Code.Project.Module(tool.File)
	isDefined := module != nil && module.Err == nil && slices.Contains(module.Scope().Names(), tool.Symbol)
	return isDefined || len(s.Code.Gaps) > len(other.Code.Gaps)
}

// noteGaps adds a doubt for each registration whose tools were not compared.
func (c *comparison) noteGaps() {
	gaps, when := c.after.Code.Gaps, ""
	side := c.after
	if len(gaps) == 0 {
		side, gaps, when = c.before, c.before.Code.Gaps, "before, "
	}
	for _, gap := range gaps {
		codeChanged := slices.ContainsFunc(python.LoadedBy(side.Code.Project.Module(gap.File)),
			func(module *python.Module) bool { return c.differs(module.Path) })
		c.addDoubt("", codeChanged, "%s%s:%d: %s, so only diff --load compares those tools", when, gap.File, gap.Line,
			gap.Reason)
	}
	for _, report := range unsupported.Reports(c.after.Code.Unsupported, false, path.Clean) {
		for _, use := range report.Places {
			if c.differs(use.File) {
				c.addDoubt("", true, "%s:%d: %s, so they were not compared", use.File, use.Line, report.Heading())
			}
		}
	}
}
