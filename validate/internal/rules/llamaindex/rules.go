// Package llamaindex holds the rules for LlamaIndex.
package llamaindex

import (
	"toolkit/internal/framework/llamaindex"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

// Rules lists them in the order of the manual.
func Rules() []*lint.Rule {
	return []*lint.Rule{
		constructor, metadata, toolSpec, agentTools, signature(), context, nestedModel(), descriptionLost(),
		imports(),
	}
}

func example(diff string) lint.Example {
	return lint.Example{Sample: "llamaindex", File: "tide_tool.py", Diff: diff}
}

func eachFunction(check func(p *lint.Pass, t *lint.Tool)) func(*lint.Pass) {
	return functiontools.EachFunction(&llamaindex.Framework, check)
}

// ifUsed skips a check of the whole tree unless that mentions LlamaIndex.
func ifUsed(check func(*lint.Pass)) func(*lint.Pass) {
	return func(p *lint.Pass) {
		if p.Code.Mentions(llamaindex.Framework.Markers...) {
			check(p)
		}
	}
}

// since says whether a file's project is held before a release, or needs it. Projects list either package.
func since(p *lint.Pass, file, release string) (isHeldBefore, isNeeded bool) {
	for _, name := range []string{llamaindex.Package, "llama-index"} {
		isHeldBefore = isHeldBefore || p.PinsBelow(file, name, release)
		isNeeded = isNeeded || p.PinsAtLeast(file, name, release)
	}
	return isHeldBefore, isNeeded
}
