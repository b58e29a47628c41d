// Package strands holds the rules for Strands.
package strands

import (
	"toolkit/internal/framework/strands"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

// Rules lists them in the order of the manual.
func Rules() []*lint.Rule {
	return []*lint.Rule{
		imports(), decorator(), signature(), context, nestedModel(), descriptionLost, toolSpec, result, agentTools,
	}
}

// eachDecorated makes a check for the functions that @tool is applied to.
func eachDecorated(check func(p *lint.Pass, t *lint.Tool)) func(*lint.Pass) {
	return functiontools.EachFunction(&strands.Framework, check)
}

// example gives a diff of a file of the sample.
func example(file, diff string) lint.Example {
	return lint.Example{Sample: "strands", File: file, Diff: diff}
}
