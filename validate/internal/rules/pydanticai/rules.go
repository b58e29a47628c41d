// Package pydanticai holds the rules for Pydantic AI.
package pydanticai

import (
	"toolkit/internal/framework/pydanticai"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

// Rules lists them in the order of the manual.
func Rules() []*lint.Rule {
	return []*lint.Rule{Registration, Context, signature(), Docstring, RunSync, Result}
}

func eachFunction(check func(p *lint.Pass, t *lint.Tool)) func(*lint.Pass) {
	return functiontools.EachFunction(&pydanticai.Framework, check)
}

func example(diff string) lint.Example {
	return lint.Example{Sample: "pydantic-ai", File: "tide_tool.py", Diff: diff}
}

// holdsBelow reports whether a tool's project is on an earlier version, under either name of the package.
func holdsBelow(p *lint.Pass, t *lint.Tool, release string) bool {
	return p.HoldsBelow(t, pydanticai.Package, release) || p.HoldsBelow(t, "pydantic-ai", release)
}
