package python

import (
	"slices"

	"toolkit/internal/python/syntax"
)

// Certainty says whether a statement runs, or a condition holds.
type Certainty int

// The order lets min stand for "and" and max for "or".
const (
	Never Certainty = iota
	Maybe
	Always
)

func (c Certainty) not() Certainty { return Always - c }

func certain(holds bool) Certainty {
	if holds {
		return Always
	}
	return Never
}

// Truth works out whether a condition holds.
func (s *Scope) Truth(condition syntax.Expr) Certainty {
	switch n := condition.(type) {
	case *syntax.UnaryOp:
		if n.Op == "not" {
			return s.Truth(n.Operand).not()
		}
	case *syntax.BoolOp:
		holds := certain(n.Op == "and")
		for _, operand := range n.Values {
			if n.Op == "and" {
				holds = min(holds, s.Truth(operand))
			} else {
				holds = max(holds, s.Truth(operand))
			}
		}
		return holds
	case *syntax.Compare:
		if len(n.Ops) == 1 {
			return compare(s.Eval(n.Operands[0]), n.Ops[0], s.Eval(n.Operands[1]))
		}
	}
	return truth(s.Eval(condition))
}

func truth(value Value) Certainty {
	switch v := value.(type) {
	case None, bool, string, int64, float64:
		return certain(!slices.Contains([]Value{None{}, false, "", int64(0), 0.0}, v))
	case *List:
		return certain(len(v.Items) > 0)
	case *Dict:
		return certain(len(v.Keys) > 0)
	case *Class, *Function:
		return Always
	}
	return Maybe
}

// compare settles only comparisons with None, and those of two strings.
func compare(left Value, op string, right Value) Certainty {
	_, leftIsText := left.(string)
	_, rightIsText := right.(string)
	if truth(left) == Maybe || right != (None{}) && (!leftIsText || !rightIsText) {
		return Maybe
	}
	switch op {
	case "is", "==":
		return certain(left == right)
	case "is not", "!=":
		return certain(left != right)
	}
	return Maybe
}

// foldBoolOp folds "a or b" and "a and b".
func (s *Scope) foldBoolOp(choice *syntax.BoolOp) Value {
	for i, operand := range choice.Values[:len(choice.Values)-1] {
		value := s.Eval(operand)
		switch truth(value) {
		case Maybe:
			if choice.Op == "or" {
				return s.importOrFallback(choice.Values[i:]...)
			}
			return nil
		case certain(choice.Op == "or"):
			return value
		}
	}
	return s.Eval(choice.Values[len(choice.Values)-1])
}
