// Package agentica holds the rules for Agentica.
package agentica

import (
	"toolkit/internal/framework/agentica"
	"toolkit/internal/python"
	"toolkit/internal/python/hints"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

// eachHint makes a check for the parameters of the functions whose schema Agentica makes.
func eachHint(check func(p *lint.Pass, t *lint.Tool, param *syntax.Param, hint *hints.Type)) func(*lint.Pass) {
	return lint.EachToolOf(&agentica.Framework, func(p *lint.Pass, t *lint.Tool) {
		if t.Entry == nil || t.WrittenAt != nil || t.Wrappers.Replaced {
			return
		}
		for _, param := range astutil.OwnParams(t.Entry) {
			hint := &hints.Type{}
			if field := t.Field(param.Name); field != nil {
				hint = field.Type
			} else if _, isClass := t.Entry.Scope.Eval(param.Annotation).(*python.Class); !isClass {
				hint = new(hints.Reader).Type(t.Entry.Scope, t.Entry.Scope.Eval(param.Annotation))
			}
			check(p, t, param, hint)
		}
	})
}
