// Package googleadk holds the rules for Google ADK.
package googleadk

import (
	"toolkit/internal/framework/googleadk"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

var adk = &googleadk.Framework

// Rules lists them in the order of the manual.
func Rules() []*lint.Rule {
	return []*lint.Rule{
		AgentTools, FunctionTool, Signature(), Context, Class, Result,
		// See https://github.com/google/adk-python/issues/411.
		functiontools.DescriptionLost(adk, lint.Rule{}),
		Import(),
	}
}

func example(diff string) lint.Example {
	return lint.Example{Sample: adk.Name, File: "agent.py", Diff: diff}
}
