package annotations

import (
	"fmt"
	"slices"
	"strings"

	"toolkit/internal/base/words"
	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

// effectFinder follows calls with their constant arguments, since reading and writing tools often share one helper
// and tell it which to do.
type effectFinder struct {
	graph *callflow.Graph
	known map[callKey][]effect
}

type callKey struct {
	function  *python.Function
	constants string
}

func newEffectFinder(graph *callflow.Graph) *effectFinder {
	return &effectFinder{graph, map[callKey][]effect{}}
}

func (f *effectFinder) effectsOf(t *lint.Tool) (effects []effect) {
	for _, e := range f.effectsIn(t.Entry, nil) {
		if settled := e.withSign(signInName(t.Name)); !settled.needsSign {
			effects = append(effects, settled)
		}
	}
	return effects
}

// A file that is changed further below the tool than this is taken for the server's own, as a browser's profile is.
const maxFileDepth = 3

// maxEffects limits those that are kept for one function. Only one is ever shown.
const maxEffects = 8

// effectsIn takes nil for the parameters of a tool's own function, which may have any value.
func (f *effectFinder) effectsIn(function *python.Function, given map[string]python.Value) []effect {
	key := callKey{function, fmt.Sprint(given == nil, given)}
	if _, started := f.known[key]; !started {
		f.known[key] = nil
		call := &activation{finder: f, body: f.graph.Body(function), given: given}
		call.block(function.Def.Body)
		f.known[key] = call.effects[:min(len(call.effects), maxEffects)]
	}
	return f.known[key]
}

// activation is one function with what is known of its arguments: a constant, or nil.
type activation struct {
	finder  *effectFinder
	body    *callflow.Body
	given   map[string]python.Value
	effects []effect
}

// block reports whether the code after it may be out of reach.
func (a *activation) block(statements []syntax.Stmt) (leaves bool) {
	for _, statement := range statements {
		syntax.Walk(statement, func(node syntax.Node) bool {
			switch n := node.(type) {
			case *syntax.If:
				leaves = a.choose(n) || leaves
				return false
			case *syntax.Match:
				return !a.isParam(n.Subject)
			case *syntax.Call:
				a.call(n)
			case *syntax.Delete:
				a.deleteItems(n)
			}
			return !leaves
		})
		switch statement.(type) {
		case *syntax.Return, *syntax.Raise:
			return true
		}
		if leaves {
			return true
		}
	}
	return false
}

func (a *activation) choose(n *syntax.If) (leaves bool) {
	holds, isKnown := a.truth(n.Test)
	isSwitch := astutil.Contains(n.Test, func(test *syntax.Compare) bool {
		return a.isParam(test.Operands[0]) && astutil.Contains(test.Operands[1], func(*syntax.Str) bool { return true })
	})
	switch {
	case isKnown && holds:
		return a.block(n.Body)
	case isKnown:
		return a.block(n.Else)
	case isSwitch:
		return true // Which way this caller goes is not known.
	}
	a.block([]syntax.Stmt{&syntax.ExprStmt{Value: n.Test}})
	a.block(n.Body)
	a.block(n.Else)
	return false
}

func (a *activation) isParam(expr syntax.Expr) bool {
	return astutil.Contains(expr, func(name *syntax.Name) bool {
		_, isGiven := a.given[name.ID]
		return isGiven
	})
}

// truth works out a test of a constant argument.
func (a *activation) truth(test syntax.Expr) (holds, isKnown bool) {
	switch n := test.(type) {
	case *syntax.UnaryOp:
		holds, isKnown = a.truth(n.Operand)
		return !holds, isKnown
	case *syntax.BoolOp:
		// One false part settles an "and", and one true part an "or".
		settling := n.Op == "or"
		isKnown = true
		for _, part := range n.Values {
			partHolds, isPartKnown := a.truth(part)
			if isPartKnown && partHolds == settling {
				return settling, true
			}
			isKnown = isKnown && isPartKnown
		}
		return !settling, isKnown
	case *syntax.Compare:
		left, choices := a.constant(n.Operands[0]), []python.Value{a.body.Scope.Eval(n.Operands[1])}
		if list, ok := choices[0].(*python.List); ok {
			choices = list.Items
		}
		isSame := func(choice python.Value) bool { return strings.EqualFold(python.Str(choice), python.Str(left)) }
		isNegated := strings.Contains(n.Ops[0], "not") || n.Ops[0] == "!="
		isKnown = left != nil && a.isParam(n.Operands[0]) && !strings.ContainsAny(n.Ops[0], "<>") &&
			!slices.ContainsFunc(choices, func(choice python.Value) bool { return python.Str(choice) == "" })
		return slices.ContainsFunc(choices, isSame) != isNegated, isKnown
	}
	value := a.constant(test)
	return value != false && value != python.None{} && value != "", value != nil && a.isParam(test)
}

// constant gives an expression's text, truth value or None, and nil for anything else.
func (a *activation) constant(expr syntax.Expr) python.Value {
	if call, ok := expr.(*syntax.Call); ok && (astutil.CallsMethod(call, "upper") || astutil.CallsMethod(call, "lower")) {
		expr = call.Func.(*syntax.Attribute).Value
	}
	switch value := a.body.Scope.Eval(expr).(type) {
	case python.Parameter:
		return a.given[value.Name]
	case string, bool, python.None:
		return value
	}
	return nil
}

// housekeeping are the words for what a tool keeps for itself, and which is no change to the user's world.
var housekeeping = strings.Fields("cache cached token tokens credential credentials creds auth oauth login " +
	"session log logs logging audit metrics telemetry usage lock cleanup init initialize setup migrate ensure")

func isHousekeeping(name string) bool {
	return slices.ContainsFunc(words.Split(name), func(word string) bool { return slices.Contains(housekeeping, word) })
}

func (a *activation) call(call *syntax.Call) {
	call = call.HandedOver()
	callee := a.body.Callee(call.Func)
	function, isOwn := callee.(*python.Function)
	if !isOwn {
		dotted, _ := callee.(python.External)
		a.libraryCall(call, string(dotted))
		return
	}
	name := function.Def.Name.ID
	if !a.finder.graph.Follows(function) || isHousekeeping(name) ||
		function.Class() != nil && isHousekeeping(function.Class().Def.Name.ID) {
		return
	}
	a.findQuery(call)
	for _, e := range a.finder.effectsIn(function, a.bind(function, call)) {
		e.depth++
		if !e.isLocal || e.depth <= maxFileDepth && !a.isScratch(call.Args...) {
			a.effects = append(a.effects, e.withSign(a.signOfWriting(call)).withSign(signInName(name)))
		}
	}
}

func (a *activation) bind(function *python.Function, call *syntax.Call) map[string]python.Value {
	given := map[string]python.Value{}
	for i, param := range astutil.OwnParams(function) {
		if argument := call.Argument(i, param.Name); argument != nil {
			given[param.Name] = a.constant(argument)
			continue
		}
		given[param.Name] = nil
		switch value := function.Scope.Eval(param.Default).(type) {
		case string, bool, python.None:
			if call.Keyword("") == nil {
				given[param.Name] = value
			}
		}
	}
	return given
}
