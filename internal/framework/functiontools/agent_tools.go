package functiontools

import (
	"strings"

	"toolkit/internal/framework"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// AgentTools says how a framework offers one agent to another as a tool.
type AgentTools struct {
	// Wrappers are the calls that make a tool of an agent, as in agent.as_tool() or AgentTool(agent).
	Wrappers []string
	// Lists are those in which an agent itself is a tool.
	Lists []Taker
}

// remarkOnAgentTools names each agent that is a tool, since the list of tools leaves it out.
func (s *Spec) remarkOnAgentTools(source *framework.Source) {
	remark := func(site *framework.Site, name string) {
		if !source.IsHost(site.Module) {
			source.Remarks = append(source.Remarks, framework.Remark{
				Location: site.Location(), Message: name + " is an agent, which only a model can run, so it is not listed",
			})
		}
	}
	for _, wrapper := range s.AgentTools.Wrappers {
		for _, site := range source.CallsSpelled(wrapper) {
			call := site.Node.(*syntax.Call)
			name, isNamed := site.Scope().Eval(call.Argument(0, "tool_name")).(string)
			if isNamed && framework.Imports(site.Module, s.Framework.Host.Modules...) {
				remark(site, name)
			} else if s.IsOwn(framework.ImportedRoot(site.Scope().Eval(call.Func))) {
				remark(site, nameOfAgent(wrappedAgent(call)))
			}
		}
	}
	for _, taker := range s.AgentTools.Lists {
		for _, list := range s.Lists(source, taker) {
			items, _ := source.Flatten(list.Items)
			for _, item := range items {
				maker, _, _ := python.CallOf(item.Value)
				if root := framework.ImportedRoot(maker); s.IsOwn(root) && strings.HasSuffix(string(root), "Agent") &&
					!isMethodCall(item.Value) {
					remark(item.Site, nameOfAgent(item.Node))
				}
			}
		}
	}
}

// isMethodCall tells agent.as_tool() from Agent() and from a factory's call.
func isMethodCall(value python.Value) bool {
	callee, _, _ := python.CallOf(value)
	_, isUnknown := callee.(python.Opaque)
	return isUnknown
}

func wrappedAgent(call *syntax.Call) syntax.Expr {
	if agent := call.Argument(0, "agent"); agent != nil {
		return agent
	}
	if method, isMethod := call.Func.(*syntax.Attribute); isMethod {
		return method.Value
	}
	return nil
}

// nameOfAgent gives the variable that holds an agent, or else a word for the place.
func nameOfAgent(node syntax.Node) string {
	if expr, isExpr := node.(syntax.Expr); isExpr && syntax.LastName(expr) != "" {
		return syntax.LastName(expr)
	}
	return "this tool"
}
