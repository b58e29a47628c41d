// Package langchain holds the rules for LangChain.
package langchain

import (
	"toolkit/internal/framework/langchain"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

func eachFunction(check func(p *lint.Pass, t *lint.Tool)) func(*lint.Pass) {
	return lint.EachToolOf(&langchain.Framework, func(p *lint.Pass, t *lint.Tool) {
		if t.Entry != nil {
			check(p, t)
		}
	})
}

// makingCall is the decorator's call or the constructor's that makes a tool, or nil.
func makingCall(t *lint.Tool) (*syntax.Call, *python.Scope) {
	if call, ok := astutil.Decorator(t.Entry, langchain.Spellings("tool")...).(*syntax.Call); ok {
		return call, t.Entry.Scope
	} else if t.Object == nil && len(t.Uses) > 0 {
		_, call, scope := python.CallOf(t.Uses[0])
		return call, scope
	}
	return nil, nil
}

func option(t *lint.Tool, keyword string) python.Value {
	if call, scope := makingCall(t); call != nil {
		return scope.Eval(call.Keyword(keyword))
	} else if t.Object != nil {
		return t.Object.Attribute(keyword).Value
	}
	return nil
}
