package code

import (
	"slices"
	"strings"

	"toolkit/internal/python"
	"toolkit/internal/python/callflow"
	"toolkit/internal/python/syntax"
	"toolkit/validate/internal/astutil"
	"toolkit/validate/internal/lint"
)

// stored is a place that outlives a call: an attribute of the tool, a global, a parameter's default, or a part of one.
type stored struct {
	// owner is the class, module or function that has it.
	owner any
	// path starts with its name, and goes on with attributes and keys. A key that is computed is anyKey.
	path []string
	// initial is what the root is declared as, or nil.
	initial python.Value
	// isAlias is set if the code has it under another name, as it would have a copy.
	isAlias bool
	// isCopy marks a shallow copy, of which only the parts are stored.
	isCopy             bool
	ofSelf, isOfParams bool
}

const anyKey = "*"

func (s *stored) part(key string) *stored {
	if s == nil {
		return nil
	}
	inner := *s
	inner.path, inner.isCopy = append(slices.Clip(s.path), key), false
	return &inner
}

func (s *stored) title() string {
	if s.ofSelf {
		return "self." + s.path[0]
	}
	if s.isOfParams {
		return "the default of " + s.path[0]
	}
	return s.path[0]
}

// stateFinder follows expressions back to stored state and to a model's arguments.
type stateFinder struct {
	*lint.Pass
	// bodies are those that the tools reach.
	bodies []*callflow.Body
	writes map[*callflow.Body]*bodyWrites
	// tools has the first tool that each reached function serves, and callers the calls of each.
	tools   map[*python.Function]*lint.Tool
	callers map[*python.Function][]*callflow.Call
	// classes are those of the tools' objects, with their bases.
	classes map[python.Value]bool
	steps   int
}

// maxStateSteps bounds the search from one write, which recursion and many callers would make long.
const maxStateSteps = 200

func newStateFinder(p *lint.Pass) *stateFinder {
	f := &stateFinder{
		Pass: p, writes: map[*callflow.Body]*bodyWrites{}, tools: map[*python.Function]*lint.Tool{},
		callers: map[*python.Function][]*callflow.Call{}, classes: map[python.Value]bool{},
	}
	for _, visit := range p.Visits() {
		if f.tools[visit.Function] != nil {
			continue
		}
		f.tools[visit.Function] = p.Tools[visit.Entry]
		f.bodies = append(f.bodies, visit.Body)
		for _, call := range visit.Calls {
			if target := call.Target(); target != nil {
				f.callers[target] = append(f.callers[target], call)
			}
		}
	}
	for _, t := range p.Tools {
		if t.Entry != nil {
			f.tools[t.Entry] = t
		}
		if t.Entry != nil && t.Entry.Class() != nil {
			f.classes[t.Entry.Class()] = true
		}
		for i := 0; t.Owner != nil && i < len(t.Owner.Ancestry()); i++ {
			f.classes[t.Owner.Ancestry()[i]] = true
		}
	}
	return f
}

func (f *stateFinder) writesOf(body *callflow.Body) *bodyWrites {
	if f.writes[body] == nil {
		f.writes[body] = writesOf(body)
	}
	return f.writes[body]
}

func (f *stateFinder) isSpent() bool {
	f.steps++
	return f.steps > maxStateSteps
}

// storedAt returns the stored state that an expression may stand for, or nil.
func (f *stateFinder) storedAt(body *callflow.Body, expr syntax.Expr) *stored {
	f.steps = 0
	return f.resolve(body, expr)
}

func (f *stateFinder) resolve(body *callflow.Body, expr syntax.Expr) *stored {
	if f.isSpent() {
		return nil
	}
	switch n := expr.(type) {
	case *syntax.Name:
		return f.variable(body, n)
	case *syntax.Attribute:
		return f.attribute(body, n)
	case *syntax.Subscript:
		if _, isSlice := n.Index.(*syntax.Slice); !isSlice {
			return f.resolve(body, n.Value).part(keyOf(n.Index))
		}
	case *syntax.Dict:
		if len(n.Keys) == 1 && n.Keys[0] == nil {
			return copyOf(f.resolve(body, n.Values[0]))
		}
	case *syntax.BoolOp:
		return f.first(body, n.Values...)
	case *syntax.IfExp:
		return f.first(body, n.Body, n.Else)
	case *syntax.Call:
		return f.result(body, n)
	}
	return nil
}

func (f *stateFinder) first(body *callflow.Body, choices ...syntax.Expr) *stored {
	for _, choice := range choices {
		if found := f.resolve(body, choice); found != nil {
			return found
		}
	}
	return nil
}

func keyOf(index syntax.Expr) string {
	if text, ok := index.(*syntax.Str); ok {
		return text.Value
	}
	return anyKey
}

func copyOf(s *stored) *stored {
	if s != nil {
		s.isCopy, s.isAlias = true, true
	}
	return s
}

func aliasOf(s *stored) *stored {
	if s != nil && len(s.path) == 1 {
		s.isAlias = true
	}
	return s
}

func (f *stateFinder) variable(body *callflow.Body, name *syntax.Name) *stored {
	writes := f.writesOf(body)
	if assignment := writes.latest(name); assignment != nil {
		return aliasOf(f.resolve(body, assignment.value))
	}
	if param := astutil.Param(body.Function, name.ID); param != nil {
		return f.parameter(body.Function, param)
	}
	if _, isLocal := body.Scope.Lookup(name.ID); isLocal && !slices.Contains(writes.outer, name.ID) {
		return nil
	}
	// The variables of a function around this one last, unless that function is itself run by each call.
	scope := body.Function.Scope
	for scope.Owner() != nil {
		switch owner := scope.Owner().(type) {
		case *python.Class:
			scope = owner.Scope
		case *python.Function:
			if _, isBound := scope.Lookup(name.ID); isBound && f.tools[owner] != nil {
				return nil
			}
			scope = owner.Scope
		}
	}
	values := body.Scope.Candidates(name)
	if len(values) == 0 {
		return nil
	}
	if _, isLibrary := values[0].(python.External); isLibrary {
		return nil
	}
	return &stored{owner: body.Module(), path: []string{name.ID}, initial: values[0]}
}

func (f *stateFinder) parameter(function *python.Function, param *syntax.Param) *stored {
	isMutable := false
	switch function.Scope.Eval(param.Default).(type) {
	case *python.List, *python.Dict:
		_, isTuple := param.Default.(*syntax.Tuple)
		isMutable = !isTuple
	case python.Opaque:
		isMutable = astutil.Calls(function.Scope, param.Default, "builtins.list", "builtins.dict", "builtins.set")
	}
	// A framework that fills in defaults through pydantic gives each call a copy.
	t := f.tools[function]
	getsDefault := t != nil && t.Entry == function &&
		(!t.Framework.Hosted || t.Contract != nil && !t.Contract.FillsDefaults)
	for _, call := range f.callers[function] {
		if f.isSpent() {
			break
		}
		given := argumentFor(call, param)
		getsDefault = getsDefault || given == nil && call.Keyword("") == nil
		if found := f.resolve(call.In, given); found != nil {
			return aliasOf(found)
		}
	}
	if !isMutable || !getsDefault {
		return nil
	}
	return &stored{owner: function, path: []string{param.Name}, isOfParams: true}
}

func (f *stateFinder) attribute(body *callflow.Body, attribute *syntax.Attribute) *stored {
	if body.OfSelf(attribute) == "" {
		switch owner := body.Scope.EvalDotted(attribute.Value).(type) {
		case *python.Module, *python.Class:
			return &stored{owner: owner, path: []string{attribute.Attr}, initial: body.Scope.EvalDotted(attribute)}
		}
		return f.resolve(body, attribute.Value).part(attribute.Attr)
	}
	class := body.Function.Class()
	initial, _ := class.Lookup(attribute.Attr)
	if _, isProperty := initial.(*python.Function); isProperty || !f.classes[class] {
		return nil
	}
	for _, source := range body.Here(attribute).Sources() {
		if source.Body != nil && source.Body != body && source.Expr.Range().End > 0 {
			initial = source.Scope.Eval(source.Expr)
			break
		}
	}
	return &stored{owner: class, path: []string{attribute.Attr}, initial: initial, ofSelf: true}
}

func (f *stateFinder) result(body *callflow.Body, call *syntax.Call) *stored {
	switch name := syntax.LastName(call.Func); {
	case (name == "dict" || name == "list" || name == "copy") && len(call.Args) == 1 && len(call.Keywords) == 0:
		return copyOf(f.resolve(body, call.Args[0]))
	case name == "copy" && len(call.Args) == 0:
		return copyOf(f.resolve(body, receiver(call)))
	case (name == "get" || name == "setdefault") && len(call.Args) > 0:
		// Only a plain container's get gives a part of it. That of a client makes a request.
		whole := f.resolve(body, receiver(call))
		if whole != nil && isContainer(whole.initial) {
			return whole.part(keyOf(call.Args[0]))
		}
		return nil
	}
	resolved := body.CallAt(call)
	if resolved == nil || resolved.Target() == nil {
		return nil
	}
	if target := resolved.Target(); astutil.Decorator(target, "functools.lru_cache", "functools.cache") != nil {
		return &stored{owner: target, path: []string{target.Def.Name.ID + "()"}, isAlias: true}
	}
	for _, exit := range resolved.TargetBody().Returns {
		// What it gives back of its own arguments depends on the caller.
		if name, ok := exit.Value.(*syntax.Name); ok && astutil.Param(resolved.Target(), name.ID) != nil {
			continue
		}
		if found := f.resolve(resolved.TargetBody(), exit.Value); found != nil {
			return found
		}
	}
	return nil
}

func isContainer(initial python.Value) bool {
	switch unwrapField(initial).(type) {
	case *python.List, *python.Dict:
		return true
	}
	return false
}

// unwrapField gives the default of a pydantic or dataclass field, and any other value as it is.
func unwrapField(value python.Value) python.Value {
	callee, call, scope := python.CallOf(value)
	if !python.Is(callee, "pydantic.Field", "pydantic.PrivateAttr", "dataclasses.field") {
		return value
	}
	switch factory := call.Keyword("default_factory").(type) {
	case nil:
		return scope.Eval(call.Argument(0, "default"))
	case *syntax.Lambda:
		return scope.Eval(factory.Body)
	}
	if python.Is(scope.Eval(call.Keyword("default_factory")), "builtins.list", "builtins.dict", "builtins.set") {
		return &python.List{}
	}
	return nil
}

// argumentIn gives the tool and the parameter whose value goes into an expression, which may be nil. The tool is nil if
// there is none.
func (f *stateFinder) argumentIn(body *callflow.Body, expr syntax.Expr) (*lint.Tool, string) {
	f.steps = 0
	return f.traceArgument(body, expr)
}

func (f *stateFinder) traceArgument(body *callflow.Body, expr syntax.Expr) (*lint.Tool, string) {
	for _, name := range astutil.All[*syntax.Name](expr) {
		if _, isLocal := body.Scope.Lookup(name.ID); !isLocal || f.isSpent() {
			continue
		}
		sources := []callflow.Origin{body.Here(astutil.LoopedOver(body.Function, name))}
		if assignment := f.writesOf(body).latest(name); assignment != nil {
			sources = append(sources, body.Here(assignment.value))
		}
		own := astutil.OwnParams(body.Function)
		if i := slices.IndexFunc(own, func(param *syntax.Param) bool { return param.Name == name.ID }); i >= 0 {
			if t := f.tools[body.Function]; t != nil && t.Entry == body.Function && isFromModel(t, own[i]) {
				return t, argumentTitle(t, own[i])
			}
			for _, call := range f.callers[body.Function] {
				sources = append(sources, call.In.Here(argumentFor(call, own[i])))
			}
		}
		for _, source := range sources {
			if t, param := f.traceArgument(source.Body, source.Expr); t != nil {
				return t, param
			}
		}
	}
	return nil, ""
}

func argumentTitle(t *lint.Tool, param *syntax.Param) string {
	if t.Dispatched || astutil.IsStarred(param) {
		return "an argument"
	}
	return param.Name
}

func isFromModel(t *lint.Tool, param *syntax.Param) bool {
	return !slices.Contains(t.Injected, param.Name) && !strings.HasPrefix(param.Name, "_")
}
