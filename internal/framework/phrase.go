package framework

import (
	"slices"
	"strconv"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Phrase puts in words that a test at the site comes out as wanted, as in "GRILL_FITTED is set".
func (s *Site) Phrase(test syntax.Expr, wanted bool) string {
	if text := phraseOfEnvironment(s.Scope(), test, wanted, 0); text != "" {
		return text
	}
	switch n := test.(type) {
	case *syntax.UnaryOp:
		if n.Op == "not" {
			return s.Phrase(n.Operand, !wanted)
		}
	case *syntax.BoolOp:
		var parts []string
		for _, operand := range n.Values {
			parts = append(parts, s.Phrase(operand, wanted))
		}
		if (n.Op == "and") == wanted {
			return strings.Join(parts, " and ")
		}
		return "(" + strings.Join(parts, " or ") + ")"
	}
	return s.quote(test) + " is " + strconv.FormatBool(wanted)
}

// quote gives a part of the site's module as code in a sentence.
func (s *Site) quote(node syntax.Node) string { return "`" + words.OneLine(s.Text(node)) + "`" }

// maxAliases limits how many variables are followed from a test to the environment.
const maxAliases = 4

// phraseOfEnvironment is Phrase for a test of one environment variable. It gives "" for any other.
func phraseOfEnvironment(scope *python.Scope, test syntax.Expr, wanted bool, depth int) string {
	value, isOpaque := scope.Eval(test).(python.Opaque)
	if !isOpaque || depth > maxAliases {
		return ""
	}
	scope = value.Scope
	switch n := value.Expr.(type) {
	case *syntax.UnaryOp:
		if n.Op == "not" {
			return phraseOfEnvironment(scope, n.Operand, !wanted, depth+1)
		}
	case *syntax.Compare:
		if len(n.Ops) == 1 {
			isNegative := n.Ops[0] == "!=" || strings.Contains(n.Ops[0], "not")
			return phraseOfComparison(scope.Eval(n.Operands[0]), n.Ops[0], scope.Eval(n.Operands[1]), wanted != isNegative)
		}
	}
	if callee, call, _ := python.CallOf(value); python.Is(callee, "builtins.bool") {
		return phraseOfEnvironment(scope, call.Argument(0, ""), wanted, depth+1)
	}
	if name, fallback := environmentRead(value); name != "" && (fallback == "" || fallback == nil) {
		return isSet(name, wanted)
	}
	return ""
}

// phraseOfComparison says whether a variable equals a value or is among several, or whether it is in os.environ.
func phraseOfComparison(left python.Value, op string, right python.Value, holds bool) string {
	if key, ok := left.(string); ok && python.Is(right, "os.environ") {
		return isSet(key, holds)
	}
	name, fallback := environmentRead(left)
	if name == "" || strings.ContainsAny(op, "<>") {
		return ""
	}
	if right == (python.None{}) && fallback == nil {
		return isSet(name, !holds)
	}
	choices, known := python.Strings(right)
	if text, ok := right.(string); ok && !strings.HasSuffix(op, "in") {
		choices, known = []string{text}, true
	}
	if !known || len(choices) == 0 {
		return ""
	}
	var quoted []string
	for _, choice := range choices {
		quoted = append(quoted, strconv.Quote(choice))
	}
	list := strings.Join(quoted, " or ")
	text, hasFallback := fallback.(string)
	matchesUnset := hasFallback && slices.ContainsFunc(choices, func(c string) bool { return strings.EqualFold(c, text) })
	switch {
	case holds && matchesUnset:
		return name + " is unset or " + list
	case holds:
		return name + " is set to " + list
	case matchesUnset:
		return name + " is set, and not to " + list
	}
	return name + " is not " + list
}

func isSet(name string, set bool) string {
	if set {
		return name + " is set"
	}
	return name + " is not set"
}

// environmentRead names the variable that a value is read from, even through lower() or strip(). The fallback is nil if
// there is none.
func environmentRead(value python.Value) (name string, fallback python.Value) {
	for {
		_, call, scope := python.CallOf(value)
		if call == nil {
			break
		}
		method, isMethod := call.Func.(*syntax.Attribute)
		if !isMethod || !slices.Contains([]string{"lower", "upper", "casefold", "strip"}, method.Attr) {
			break
		}
		value = scope.Eval(method.Value)
	}
	read := staticArgument(value)
	name, _ = read.Get("variable").(string)
	return name, read.Get("value")
}
