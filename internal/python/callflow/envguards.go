package callflow

import (
	"regexp"
	"slices"
	"sync"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// ofTest gives the use of a value that is part of a condition, by what the code does when the variable is unset.
func (u *usage) ofTest(at place) (use Use, isTest bool) {
	value := at.node()
	// holds says whether the part of the condition seen so far holds for an unset variable.
	holds, isBoolean := false, false
	if membership, ok := value.(*syntax.Compare); ok {
		holds, isBoolean = membership.Ops[0] == "not in", true
	}
	for ; ; at = at.parent() {
		switch n := at.parent().node().(type) {
		case *syntax.BoolOp, *syntax.NamedExpr, *syntax.List, *syntax.Tuple:
			if walrus, ok := n.(*syntax.NamedExpr); ok {
				use = u.ofTarget(at.parent(), walrus.Target)
			}
			continue
		case *syntax.UnaryOp:
			holds, isBoolean = !holds, true
			continue
		case *syntax.Compare:
			if at.scope().Truth(n.Operands[len(n.Operands)-1]) != python.Never {
				return Passed, true
			}
			holds, isBoolean = n.Ops[0] == "is" || n.Ops[0] == "==", true
			continue
		case *syntax.Call:
			if slices.Contains([]string{"all", "any", "bool"}, syntax.LastName(n.Func)) {
				isBoolean = true
				continue
			}
		case *syntax.Assert:
			return Demanded, true
		case *syntax.IfExp:
			if n.Test == at.node() {
				return Optional, true
			}
		case *syntax.If:
			return max(use, u.ofBranch(at.parent(), n, holds, value)), true
		}
		if isBoolean && !holds {
			return max(u.ofFlag(at), use), true
		} else if isBoolean {
			return Optional, true
		}
		return Unexamined, false
	}
}

// ofFlag follows a truth value that is kept or returned, as in "enabled = bool(url)".
func (u *usage) ofFlag(at place) Use {
	parent := at.parent()
	if target, ok := targetOf(parent.node()).(syntax.Expr); ok {
		return max(Optional, min(Demanded, u.ofTarget(parent, target)))
	}
	if _, isReturned := parent.node().(*syntax.Return); isReturned {
		return max(Optional, min(Demanded, u.ofResult(parent)))
	}
	return Optional
}

// ofBranch judges an if statement, whose condition holds or not while the variable is unset.
func (u *usage) ofBranch(at place, test *syntax.If, holds bool, value syntax.Node) Use {
	unset, set := test.Else, test.Body
	if holds {
		unset, set = set, unset
	}
	if slices.ContainsFunc(unset, func(statement syntax.Stmt) bool {
		target := targetOf(statement)
		return target != nil && textOf(at.module, target) == textOf(at.module, value)
	}) {
		return Replaced
	}
	if len(unset) == 0 && len(set) > 0 && isReturn(set[len(set)-1]) {
		unset = statementsAfter(at)
		if len(unset) == 0 {
			return handedOn(u.ofResult(at))
		}
	}
	if len(unset) == 0 {
		return Optional
	}
	switch last := unset[len(unset)-1].(type) {
	case *syntax.Raise:
		return Demanded
	case *syntax.Return:
		if last.Value == nil || at.scope().Truth(last.Value) == python.Never {
			return handedOn(u.ofResult(at))
		}
		if complaint().MatchString(textOf(at.module, last.Value)) {
			return Demanded
		}
	case *syntax.ExprStmt:
		call, _ := last.Value.(*syntax.Call)
		if call != nil && slices.Contains([]string{"exit", "_exit"}, syntax.LastName(call.Func)) {
			return Demanded
		}
		if len(set) == 0 { // It warns, or lists what is missing. What the code does next decides.
			return Passed
		}
	}
	return Optional
}

// complaint matches a result that reports missing config.
var complaint = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)error|fail|missing|required|unset|must |please |set [A-Z_]+_|` +
		`(not|n't|no [\w ]+) (been )?(set|configured|defined|found|provided)`)
})

func isReturn(statement syntax.Stmt) bool {
	_, ok := statement.(*syntax.Return)
	return ok
}

// statementsAfter lists the rest of the function, for a statement that is directly in its body.
func statementsAfter(at place) []syntax.Stmt {
	function, ok := at.parent().node().(*syntax.FunctionDef)
	if !ok {
		return []syntax.Stmt{&syntax.Simple{Keyword: "pass"}}
	}
	return function.Body[slices.Index(function.Body, at.node().(syntax.Stmt))+1:]
}
