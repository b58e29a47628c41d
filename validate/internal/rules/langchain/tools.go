// Package langchain holds the rules for LangChain.
package langchain

import (
	"toolkit/internal/framework/langchain"
	"toolkit/internal/python"
	"toolkit/validate/internal/lint"
	"toolkit/validate/internal/rules/functiontools"
)

func eachFunction(check func(p *lint.Pass, t *lint.Tool)) func(*lint.Pass) {
	return functiontools.EachFunction(&langchain.Framework, check)
}

// option returns a tool's setting: an attribute of its class, or an argument of its decorator or constructor.
func option(t *lint.Tool, keyword string) python.Value {
	if t.Object != nil {
		return t.Object.Attribute(keyword).Value
	}
	return t.Options.Named.Get(keyword)
}
