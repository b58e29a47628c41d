package lint

import (
	"toolkit/internal/framework"
	"toolkit/internal/python/callflow"
	"toolkit/spec"
)

// EachTool makes a check that looks at one tool at a time.
func EachTool(check func(p *Pass, t *Tool)) func(*Pass) {
	return func(p *Pass) {
		for _, t := range p.Tools {
			check(p, t)
		}
	}
}

// EachToolOf is EachTool for the tools of one framework.
func EachToolOf(f *framework.Framework, check func(p *Pass, t *Tool)) func(*Pass) {
	return EachTool(func(p *Pass, t *Tool) {
		if t.Framework == f {
			check(p, t)
		}
	})
}

// EachClass is EachTool for the tools that are pydantic classes.
func EachClass(check func(p *Pass, t *Tool)) func(*Pass) {
	return EachTool(func(p *Pass, t *Tool) {
		if t.Contract != nil {
			check(p, t)
		}
	})
}

// EachParam makes a check that looks at one parameter at a time.
func EachParam(check func(p *Pass, t *Tool, param spec.Param)) func(*Pass) {
	return EachTool(func(p *Pass, t *Tool) {
		for _, param := range t.Params {
			check(p, t, param)
		}
	})
}

// EachEntry makes a check that looks at the function that a call of each tool runs.
func EachEntry(check func(p *Pass, t *Tool, body *callflow.Body)) func(*Pass) {
	return EachTool(func(p *Pass, t *Tool) {
		if t.Entry != nil && !t.Entry.Decorated("abc.abstractmethod") {
			check(p, t, p.Flow.Body(t.Entry))
		}
	})
}

// EachCall makes a check that looks at every call that the tools reach.
func EachCall(check func(p *Pass, visit callflow.Visit, call *callflow.Call)) func(*Pass) {
	return func(p *Pass) {
		for _, visit := range p.Visits() {
			for _, call := range visit.Calls {
				check(p, visit, call)
			}
		}
	}
}
