// Package openaiagents holds the rules for the OpenAI Agents SDK.
package openaiagents

import (
	descriptor "toolkit/internal/framework/functiontools"
	"toolkit/internal/framework/openaiagents"
	"toolkit/internal/python"
	"toolkit/validate/internal/lint"
)

var sdk = &openaiagents.Framework

// Rules lists them in the order of the manual.
func Rules() []*lint.Rule {
	return []*lint.Rule{
		Import(), Decorator(), Signature(), Strict, Handler, Undecorated(), DescriptionLost(), DescriptionCut,
	}
}

// example is a diff of the sample's tool.
func example(diff string) lint.Example {
	return lint.Example{Sample: sdk.Name, File: "tide_tool.py", Diff: diff}
}

// option gives an argument of the decorator or call that makes a tool, or nil.
func option(t *lint.Tool, keyword string) python.Value {
	return descriptor.Use{Arguments: t.Options}.Option(keyword)
}
