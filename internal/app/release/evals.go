package release

import (
	"fmt"
	"slices"
	"strings"

	"toolkit/discover"
	"toolkit/internal/tool/toolname"
	"toolkit/spec"
)

// checkEvals refuses evals that no model could pass any more. It asks no model.
func (p *Plan) checkEvals() {
	evals, err := spec.ReadEvals(p.tree.Code.Files)
	if err != nil {
		p.refuse("evals", nil, "the evals cannot be read:\n  %v\nMend that, and commit.", err)
		return
	}
	var stale []string
	for _, e := range evals {
		problem, isSure := p.evalProblem(e)
		line := fmt.Sprintf("%s:%d: %s", e.File, e.Line, problem)
		if isSure {
			stale = append(stale, line)
		} else if problem != "" {
			p.Warnings = append(p.Warnings, line+", unless it is among those that only running the code would show")
		}
	}
	if len(stale) > 0 {
		p.refuse("evals", nil, "evals name what the toolkit does not have:%s\n"+
			"Update or delete them, and commit. See: toolkit list", indented(stale))
	}
}

// evalProblem is "" for an eval whose tool and parameters exist.
func (p *Plan) evalProblem(e spec.Eval) (problem string, isSure bool) {
	if e.Tool == "" {
		return "", false
	}
	tools := toolsOf(p.tree)
	isNamed := func(tool *spec.Tool) bool { return tool.Name == e.Tool }
	// A name is matched loosely, so that of a removed tool may now fit another.
	isRemoved := p.before != nil && slices.ContainsFunc(p.before.Tools, isNamed) && !slices.ContainsFunc(tools, isNamed)
	tool, err := toolname.FindReference(tools, e.Tool)
	if err != nil || isRemoved {
		hasUnknownName := func(tool *spec.Tool) bool { return slices.Contains(tool.Unresolved, "name") }
		return fmt.Sprintf("there is no tool named %q", e.Tool),
			len(p.tree.Code.Gaps) == 0 && !slices.ContainsFunc(tools, hasUnknownName)
	}
	var missing []string
	for _, argument := range e.Args {
		if !slices.ContainsFunc(tool.Params, func(param spec.Param) bool { return param.Name == argument.Key }) {
			missing = append(missing, fmt.Sprintf("%q", argument.Key))
		}
	}
	if len(missing) == 0 || tool.InputSchema.Get("additionalProperties") == true {
		return "", false
	}
	return fmt.Sprintf("%s has no parameter %s", tool.Name, strings.Join(missing, " or ")),
		!slices.Contains(tool.Unresolved, "input_schema")
}

// toolsOf includes the tools that a setting switches off, since another value brings them back.
func toolsOf(tree *discover.Tree) []*spec.Tool {
	tools := slices.Clone(tree.Tools)
	for _, off := range tree.Code.Off {
		tools = append(tools, off.Tool)
	}
	return tools
}
