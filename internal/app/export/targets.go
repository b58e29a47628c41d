package export

import (
	"math"
	"slices"
	"strings"

	"toolkit/internal/base/fault"
	"toolkit/internal/base/words"
	"toolkit/internal/framework"
	"toolkit/internal/framework/catalog"
)

// target is what an export needs to know of a framework, besides its template.
type target struct {
	*framework.Framework
	// requirement is for pip. It is "" for an application that pip cannot install.
	requirement string
	// usage is Python that gives the tools to an agent. It imports them by the name imported, or else as TOOLS.
	usage, imported string
	hasEffects      bool
	// refused are the parameters that the framework's own code cannot pass on.
	refused []string
	// nullDepth is the number of levels of objects in which null for an optional field means that it was left out.
	nullDepth int
	// describe puts a tool's input in the framework's form. Without it, the JSON Schema is written as it is.
	describe func(*plan, *wrapper)
}

func targets() map[string]target {
	self := []string{"self"}
	return map[string]target{
		"superagi": {refused: self, describe: describeForSuperAGI},
		"crewai": {
			requirement: "crewai>=1.15", usage: "agent = Agent(role=..., goal=..., backstory=..., tools=TOOLS)",
			refused: self, describe: describeForCrewAI, nullDepth: math.MaxInt,
		},
		"openmanus": {usage: "agent.available_tools.add_tools(*TOOLS)", refused: self, describe: describeForAnyModel},
		"agentica": {
			requirement: "agentica>=1.5", usage: "agent = Agent(tools=TOOLS)", hasEffects: true,
			refused: []string{"self", "func"}, describe: describeForAnyModel,
		},
		"mcp": {requirement: "fastmcp>=4", hasEffects: true, describe: describeForFastMCP},
		"langchain": {
			requirement: "langchain-core>=1", usage: "agent = create_agent(model, tools=TOOLS)", describe: describeForAnyModel,
		},
		"pydantic-ai": {
			requirement: "pydantic-ai-slim>=2.85", usage: "agent = Agent(model, tools=TOOLS)", hasEffects: true,
			describe: describeForAnyModel,
		},
		"openai-agents": {
			requirement: "openai-agents", usage: "agent = Agent(name=..., tools=TOOLS)", describe: describeForAnyModel,
		},
		"google-adk": {requirement: "google-adk>=2", usage: "agent = Agent(name=..., model=..., tools=TOOLS)"},
		"claude-agent-sdk": {
			requirement: "claude-agent-sdk>=0.2", imported: "SERVER", hasEffects: true,
			usage: "options = ClaudeAgentOptions(mcp_servers={SERVER[\"name\"]: SERVER})",
		},
		"llamaindex": {
			requirement: "llama-index-core>=0.14", usage: "agent = FunctionAgent(tools=TOOLS, llm=...)", refused: self,
			describe: describeForLlamaIndex,
		},
		"strands": {requirement: "strands-agents>=1", usage: "agent = Agent(tools=TOOLS)", describe: describeForStrands},
		"smolagents": {
			requirement: "smolagents>=1.20", usage: "agent = ToolCallingAgent(tools=TOOLS, model=...)",
			refused: []string{"self", "sanitize_inputs_outputs"}, describe: describeForSmolagents, nullDepth: 1,
		},
	}
}

// Frameworks lists those that a toolkit can be exported to.
func Frameworks() []string {
	known := targets()
	return slices.DeleteFunc(catalog.Names(), func(name string) bool {
		_, isKnown := known[name]
		return !isKnown
	})
}

// CheckFramework returns the error for a name that is not one of Frameworks.
func CheckFramework(name string) error {
	if slices.Contains(Frameworks(), name) {
		return nil
	}
	guess := ""
	if nearest := words.Nearest(name, Frameworks()); nearest != "" {
		guess = "; did you mean " + nearest + "?"
	}
	return fault.New(fault.Usage, "there is no export for %q%s\nThe frameworks are: %s.", name, guess,
		strings.Join(Frameworks(), ", "))
}

func targetOf(name string) target {
	t := targets()[name]
	t.Framework = catalog.Find(name)
	return t
}

// isScanned is true for SuperAGI, which runs the files at the top of a repository and imports no package.
func (t target) isScanned() bool { return t.Scanned != nil }
