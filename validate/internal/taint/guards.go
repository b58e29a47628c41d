package taint

import (
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
)

// check records a test of a value. It holds for all that comes from the same parameter, since code often tests one
// form of a value and then uses another.
func (f *frame) check(v value, kinds Kind) {
	for _, part := range v.flows {
		proved := part.proved(kinds)
		f.checked[part.whole()] |= proved
		f.summary.checks[part.whole()] |= proved
	}
}

func (f *flow) proved(kinds Kind) Kind {
	if kinds&pathIfResolved != 0 && f.resolved {
		return kinds | Path
	}
	return kinds
}

// asChecked gives a value with the tests that have been made of it.
func (f *frame) asChecked(v value) value {
	return v.changed(func(part *flow) bool {
		part.safe |= f.checked[part.whole()]
		return part.safe&everyKind != everyKind
	})
}

// proof is a value that is known, on one side of a test, to be among those that the author chose.
type proof struct {
	value
	// isMembership tells a list of allowed values from a comparison with one, which is more often a special case.
	isMembership bool
}

// test evaluates a condition, and gives what is proved if it holds and if it does not.
func (f *frame) test(condition syntax.Expr) (ifTrue, ifFalse []proof) {
	switch n := condition.(type) {
	case *syntax.UnaryOp:
		ifFalse, ifTrue = f.test(n.Operand)
	case *syntax.BoolOp:
		// "if kind and kind not in KINDS" is a whole test, though an empty value gets past it.
		for _, part := range n.Values {
			holds, fails := f.test(part)
			ifTrue, ifFalse = append(ifTrue, holds...), append(ifFalse, fails...)
		}
	case *syntax.Compare:
		return f.compare(n)
	default:
		f.eval(condition)
	}
	return ifTrue, ifFalse
}

func (f *frame) compare(n *syntax.Compare) (ifTrue, ifFalse []proof) {
	operands := f.evalAll(n.Operands)
	left, right := operands[0], operands[1]
	var proved []proof
	switch op := n.Ops[0]; op {
	case "in", "not in":
		literal, isLiteral := n.Operands[0].(*syntax.Str)
		switch {
		case isLiteral:
			f.check(right, threatenedBy(literal.Value))
		case astutil.HasIdentifier(n.Operands[1], "parents"):
			f.check(right, pathIfResolved)
		case len(left.flows) == 0 && op == "in":
			f.check(right, everyKind) // As in any(word in text for word in FORBIDDEN).
		case !isCache(n.Operands[1]):
			proved = []proof{{left, true}}
		}
	case "<=", "<":
		if astutil.HasIdentifier(n.Operands[0], "set") {
			f.check(left, everyKind)
		}
	case "==", "!=":
		if astutil.HasIdentifier(n, "parent", "commonpath") {
			f.check(either(left, right), pathIfResolved)
		} else if astutil.HasIdentifier(n, "basename", "name") {
			f.check(either(left, right), Path)
		}
		if len(right.flows) == 0 {
			proved = []proof{{value: left}}
		}
	}
	if n.Ops[0] == "not in" || n.Ops[0] == "!=" {
		return nil, proved
	}
	return proved, nil
}

// narrowed changes the variables that hold a proved value, and returns them.
func (f *frame) narrowed(state variables, proofs []proof) variables {
	for _, p := range proofs {
		for _, proved := range p.flows {
			isProved := func(part *flow) bool { return part.whole() == proved.whole() }
			for name, v := range state {
				if slices.ContainsFunc(v.flows, isProved) {
					state[name] = v.changed(func(part *flow) bool { return !isProved(part) })
				}
			}
			// A field may be read again from its object.
			if proved.whole().keys != "" && p.isMembership {
				f.checked[proved.whole()] = everyKind
			}
		}
	}
	return state
}

// noteValidation tells the function's callers of a test on which it leaves.
func (f *frame) noteValidation(sides ...[]proof) {
	for _, p := range slices.Concat(sides...) {
		for i := 0; p.isMembership && i < len(p.flows); i++ {
			f.summary.checks[p.flows[i].whole()] = everyKind
		}
	}
}

// lookUp treats a value that is found in a table as one of its keys.
func (f *frame) lookUp(table syntax.Expr, key value) {
	if len(key.flows) > 0 && !isCache(table) {
		f.check(key, everyKind)
	}
}

func isCache(table syntax.Expr) bool { return astutil.HasWord(table, "cache", "seen", "visited") }

// threatenedBy gives the kinds against which it helps to look for a piece of text, or to take it out.
func threatenedBy(text string) (kinds Kind) {
	if strings.Contains(text, "..") || text == "/" || text == `\` || text == "." {
		kinds |= Path | URL
	}
	if len(text) <= 2 && strings.ContainsAny(text, "'\"`;") {
		kinds |= SQL | Shell | Eval
	}
	if len(text) <= 2 && strings.ContainsAny(text, "&|$") {
		kinds |= Shell
	}
	if text == "__" {
		kinds |= Eval
	}
	return kinds
}

// testedBy gives the kinds for which a function or method from outside the toolkit tests its argument or its object.
func testedBy(name string) Kind {
	switch name {
	case "match", "fullmatch", "isalnum", "isalpha", "isdigit", "isdecimal", "isnumeric", "isidentifier", "issubset",
		"issuperset", "int", "float", "Decimal", "UUID", "ObjectId", "ip_address", "ip_network", "IPv4Address",
		"inet_aton", "strptime", "fromisoformat":
		return everyKind
	case "is_relative_to", "relative_to", "commonpath", "commonprefix", "startswith":
		return pathIfResolved
	case "relpath":
		return Path
	}
	if isGuardName(name) {
		return everyKind
	}
	return 0
}

func isGuardName(name string) bool {
	return words.ContainsAny(strings.ToLower(name), "valid", "sanitiz", "sanitis", "safe", "allowed", "verify") &&
		!strings.HasPrefix(name, "model_") && name != "safe_substitute"
}
