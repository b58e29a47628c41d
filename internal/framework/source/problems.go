package source

import (
	"path"
	"slices"
	"strings"

	"toolkit/internal/framework"
	"toolkit/spec"
)

// Problem is a file, or part of one, that could not be read.
type Problem struct {
	spec.Location
	Message string
	// Limit marks a refusal because of size or nesting, as opposed to a syntax error.
	Limit bool
}

// Problems is AllProblems without the files that have nothing to do with tools. If no tool was found, any file may be
// the reason, so all are kept.
func (c *Code) Problems() []Problem {
	if len(c.Tools)+len(c.Gaps) == 0 {
		return c.AllProblems()
	}
	return slices.DeleteFunc(c.AllProblems(), func(problem Problem) bool { return !c.isRelevant(problem.File) })
}

// AllProblems lists what could not be read, with one entry for each file that does not parse.
func (c *Code) AllProblems() (problems []Problem) {
	for _, module := range c.Modules {
		if err := module.Err; err != nil {
			problems = append(problems, Problem{framework.Locate(module, err.Span), err.Message, err.Limit})
		}
	}
	for _, refusal := range c.Project.Refusals {
		problems = append(problems, Problem{framework.Locate(refusal.Module, refusal.Span), refusal.Message, true})
	}
	return problems
}

// MayHoldTools reports whether tools may be lost because a file does not parse.
func (c *Code) MayHoldTools(file string) bool {
	return c.Loaded[file] || !strings.Contains(path.Dir(file), "template") && c.isRelevant(file)
}

func (c *Code) isRelevant(file string) bool {
	if c.Loaded[file] {
		return true
	}
	if c.relevance == nil {
		c.relevance = newRelevance(c)
	}
	// The search evaluates names. One whose value is over a limit is no problem to report.
	refusals := c.Project.Refusals
	defer func() { c.Project.Refusals = refusals }()
	return c.relevance.of(c.Project.Module(file))
}
