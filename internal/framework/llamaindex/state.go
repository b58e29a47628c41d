package llamaindex

import (
	"toolkit/internal/framework"
	"toolkit/internal/framework/functiontools"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/spec"
)

// addInitialStates gives each tool that takes a context the state with which its agent starts: the only initial_state
// in the tool's file, or else in the tree, if that is a constant.
func addInitialStates(s *functiontools.Spec, source *framework.Source, tools []framework.Tool) {
	const anyFile = ""
	states := map[string][]*framework.Site{}
	for _, taker := range append([]functiontools.Taker{{Name: "AgentWorkflow"}}, s.Takers...) {
		taker.Keyword, taker.Position = "initial_state", -1
		for _, given := range s.Lists(source, taker) {
			for _, file := range []string{given.Items.Module.Path, anyFile} {
				states[file] = append(states[file], given.Items)
			}
		}
	}
	for _, tool := range tools {
		candidates := states[tool.File]
		if candidates == nil {
			candidates = states[anyFile]
		}
		if len(candidates) != 1 || tool.Injected == nil {
			continue
		}
		data, isKnown := new(hints.Reader).Data(candidates[0].Scope().Eval(candidates[0].Node.(syntax.Expr)))
		if state, isDict := data.(spec.Object); isKnown && isDict {
			tool.Recipe = tool.Recipe.With("initial_state", state)
		}
	}
}
