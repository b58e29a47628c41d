package python

import (
	"slices"

	"toolkit/internal/python/syntax"
)

// Instance is an object under construction. Its methods' statements are interpreted one by one, to learn its
// attributes.
type Instance struct {
	// Classes are the object's class and the ancestors whose code is followed, nearest first.
	Classes []*Class
	// Attributes holds what has been assigned to self so far.
	Attributes map[string]Value
	// Default gives an attribute that has not been assigned.
	Default func(name string) Value
	// Visit sees each simple statement, whether or not it runs.
	Visit func(Step)
	// InitBase is called in place of the __init__ of a base class that is not among Classes.
	InitBase func(Arguments)

	stack []*Function // the methods being followed
	steps int
}

// Step is one statement of a constructor.
type Step struct {
	// Method holds the statement.
	Method    *Function
	Scope     *Scope
	Statement syntax.Stmt
	Runs      Certainty
	// Guards are the conditions of the if statements whose first branch it is in.
	Guards []syntax.Expr
}

// maxSteps bounds the work, which nested loops and calls can make exponential.
const maxSteps = 20_000

func (i *Instance) attribute(name string) Value {
	if value, assigned := i.Attributes[name]; assigned {
		return value
	}
	return i.Default(name)
}

// Construct follows __init__.
func (i *Instance) Construct(arguments Arguments) {
	i.call(i.Classes, "__init__", arguments, Step{Runs: Always})
}

// Follow follows a method, with its arguments unknown.
func (i *Instance) Follow(method string) {
	i.call(i.Classes, method, Arguments{Open: true}, Step{Runs: Always})
}

// call follows the first method of that name among the classes.
func (i *Instance) call(classes []*Class, name string, arguments Arguments, at Step) {
	for _, class := range classes {
		method := class.Body().OwnFunction(name)
		if method == nil {
			continue
		}
		if !slices.Contains(i.stack, method) && len(i.stack) < syntax.MaxNesting {
			i.stack = append(i.stack, method)
			arguments.Positional = append([]Value{i}, arguments.Positional...)
			at.Method, at.Scope = method, method.BindCall(arguments)
			i.block(method.Def.Body, at)
			i.stack = i.stack[:len(i.stack)-1]
		}
		return
	}
	if name == "__init__" && at.Runs != Never {
		i.InitBase(arguments)
	}
}

// block follows statements, and returns whether the code after them is reached.
func (i *Instance) block(body []syntax.Stmt, at Step) Certainty {
	branch := func(body []syntax.Stmt, runs Certainty, guards ...syntax.Expr) Certainty {
		inner := at
		inner.Runs, inner.Guards = min(at.Runs, runs), slices.Concat(at.Guards, guards)
		return i.block(body, inner)
	}
	for _, statement := range body {
		i.steps++
		if i.steps > maxSteps {
			break
		}
		switch n := statement.(type) {
		case *syntax.Return:
			at.Runs = Never
		case *syntax.If:
			holds := at.Scope.Truth(n.Test)
			first, second := branch(n.Body, holds, n.Test), branch(n.Else, holds.not())
			if holds != Maybe || first == Never || second == Never {
				at.Runs = max(first, second)
			}
		case *syntax.For:
			i.loop(n, at)
		case *syntax.While:
			branch(n.Body, Maybe)
		case *syntax.With:
			at.Runs = branch(n.Body, Always)
		case *syntax.Try:
			branch(slices.Concat(n.Body, n.Else, n.Finally), Always)
			for _, handler := range n.Handlers {
				branch(handler.Body, Maybe)
			}
		case *syntax.Match:
			for _, c := range n.Cases {
				branch(c.Body, Maybe)
			}
		case *syntax.FunctionDef, *syntax.ClassDef:
		default:
			at.Statement = statement
			i.simpleStatement(at)
		}
	}
	return at.Runs
}

// loop unrolls a loop over a known list.
func (i *Instance) loop(loop *syntax.For, at Step) {
	items, known := at.Scope.Eval(loop.Iter).(*List)
	name, single := loop.Target.(*syntax.Name)
	if !known || !single {
		at.Runs = min(at.Runs, Maybe)
		i.block(loop.Body, at)
		return
	}
	outer := at.Scope
	for _, item := range items.Items {
		at.Scope = newScope(outer.Module, outer, nil, nil)
		at.Scope.bind(name.ID, placement{}, 0, func() Value { return item })
		i.block(loop.Body, at)
	}
}

func (i *Instance) simpleStatement(at Step) {
	i.Visit(at)
	if name, value, ok := i.Assignment(at); ok && at.Runs != Never {
		if at.Runs == Maybe {
			value = nil
		}
		i.Attributes[name] = value
	}
	switch n := at.Statement.(type) {
	case *syntax.ExprStmt:
		i.followCall(n.Value, at)
	case *syntax.Assign:
		i.followCall(n.Value, at)
	}
}

// followCall follows self.method(...), super().method(...) and Base.__init__(self, ...).
func (i *Instance) followCall(expr syntax.Expr, at Step) {
	call, method := methodCall(expr)
	if method == nil {
		return
	}
	receiver := at.Scope.Eval(method.Value)
	arguments := at.Scope.Arguments(call)
	current := slices.Index(i.Classes, i.stack[len(i.stack)-1].Class())
	callee, _, _ := CallOf(receiver)
	switch {
	case receiver == i:
		i.call(i.Classes, method.Attr, arguments, at)
	case callee == External("builtins.super"):
		i.call(i.Classes[current+1:], method.Attr, arguments, at)
	case len(arguments.Positional) > 0 && arguments.Positional[0] == i && method.Attr == "__init__":
		class, _ := receiver.(*Class)
		arguments.Positional = arguments.Positional[1:]
		if index := slices.Index(i.Classes, class); index >= 0 {
			i.call(i.Classes[index:], method.Attr, arguments, at)
		} else {
			i.call(nil, method.Attr, arguments, at)
		}
	}
}

// Assignment reads a step that sets an attribute of the instance.
func (i *Instance) Assignment(at Step) (name string, value Value, ok bool) {
	var target syntax.Expr
	switch n := at.Statement.(type) {
	case *syntax.Assign:
		target, value = n.Targets[0], at.Scope.Eval(n.Value)
	case *syntax.AnnAssign:
		target, value = n.Target, at.Scope.Eval(n.Value)
	case *syntax.AugAssign:
		target, value = n.Target, at.Scope.binary(at.Scope.Eval(n.Target), n.Op, at.Scope.Eval(n.Value), n.Span)
	case *syntax.ExprStmt:
		callee, call, _ := CallOf(Opaque{at.Scope, n.Value})
		if Is(callee, "builtins.setattr", "builtins.object.__setattr__") && len(call.Args) == 3 &&
			at.Scope.Eval(call.Args[0]) == i {
			name, ok = at.Scope.Eval(call.Args[1]).(string)
			return name, at.Scope.Eval(call.Args[2]), ok
		}
		// A method of an attribute, as in self.parameters.update(...), may change it.
		if _, method := methodCall(n.Value); method != nil {
			target = method.Value
		}
	}
	if _, isItem := target.(*syntax.Subscript); isItem {
		value = nil
	}
	if attribute, ok := withoutSubscripts(target).(*syntax.Attribute); ok && at.Scope.Eval(attribute.Value) == i {
		return attribute.Attr, value, true
	}
	return "", nil, false
}

// Inside gives the scope of a method that is called on the instance with no arguments.
func (i *Instance) Inside(method *Function) *Scope {
	return method.BindCall(Arguments{Positional: []Value{i}})
}
