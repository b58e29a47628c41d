package interp

import (
	"slices"

	"toolkit/internal/python"
	"toolkit/internal/python/syntax"
)

// Tree holds the facts about source that all machines share. Each is worked out when it is first needed.
type Tree struct {
	project    *python.Project
	modules    []*python.Module
	lambdas    map[*syntax.Lambda]*python.Function
	generators map[*syntax.FunctionDef]bool
	writes     map[string][]write
	uses       map[string][]use
}

// NewTree takes the modules that may be part of a program.
func NewTree(project *python.Project, modules []*python.Module) *Tree {
	return &Tree{
		project: project, modules: modules, lambdas: map[*syntax.Lambda]*python.Function{},
		generators: map[*syntax.FunctionDef]bool{}, uses: map[string][]use{},
	}
}

// lambda gives the def that a lambda stands for.
func (t *Tree) lambda(scope *python.Scope, expr *syntax.Lambda) *python.Function {
	if t.lambdas[expr] == nil {
		body := &syntax.Return{Value: expr.Body}
		def := &syntax.FunctionDef{Name: &syntax.Name{ID: "lambda"}, Params: expr.Params, Body: []syntax.Stmt{body}}
		body.Span, def.Span, def.Name.Span = expr.Body.Range(), expr.Span, expr.Span
		t.lambdas[expr] = &python.Function{Def: def, Scope: scope}
	}
	return t.lambdas[expr]
}

func (t *Tree) isGenerator(def *syntax.FunctionDef) bool {
	yields, known := t.generators[def]
	if !known {
		syntax.WalkAll(def.Body, func(node syntax.Node) bool {
			_, isYield := node.(*syntax.Yield)
			_, isNested := node.(*syntax.FunctionDef)
			yields = yields || isYield
			return !yields && !isNested
		})
		t.generators[def] = yields
	}
	return yields
}

// code is a node with the classes and functions that it is in, the outermost first.
type code struct {
	module *python.Module
	within []syntax.Stmt
	node   syntax.Node
}

func (c code) place() Place {
	scope := c.module.Scope()
	for _, definition := range c.within {
		switch owner := scope.Definition(definition).(type) {
		case *python.Class:
			scope = owner.Body()
		case *python.Function:
			scope = owner.Body()
		}
	}
	return Place{scope, c.node}
}

// unit is the function that the code is in, or else its module's top level.
func (c code) unit() syntax.Node {
	for _, definition := range slices.Backward(c.within) {
		if def, ok := definition.(*syntax.FunctionDef); ok {
			return def
		}
	}
	return topLevel{c.module}
}

// write is a statement that sets a variable or an attribute, or adds to the collection in it.
type write struct {
	code
	target syntax.Expr
	// adds is set if it changes the collection. The key is then that of "target[key] = ...", or nil.
	adds bool
	key  syntax.Expr
}

var addingMethods = []string{"append", "extend", "insert", "add", "update", "setdefault"}

// writesOf lists the statements whose target ends in a name.
func (t *Tree) writesOf(name string) []write {
	if t.writes == nil {
		t.writes = map[string][]write{}
		for _, module := range t.modules {
			t.findWrites(module, module.File.Body, nil)
		}
	}
	return t.writes[name]
}

func (t *Tree) findWrites(module *python.Module, body []syntax.Stmt, within []syntax.Stmt) {
	syntax.WalkStatements(body, func(statement syntax.Stmt) bool {
		add := func(target syntax.Expr, adds bool) {
			w := write{code: code{module, within, statement}, target: target, adds: adds}
			for item, ok := target.(*syntax.Subscript); ok; item, ok = item.Value.(*syntax.Subscript) {
				w.target, w.key, w.adds = item.Value, item.Index, true
			}
			t.writes[syntax.LastName(w.target)] = append(t.writes[syntax.LastName(w.target)], w)
		}
		switch n := statement.(type) {
		case *syntax.FunctionDef:
			t.findWrites(module, n.Body, append(slices.Clip(within), n))
			return false
		case *syntax.ClassDef:
			t.findWrites(module, n.Body, append(slices.Clip(within), n))
			return false
		case *syntax.Assign:
			for _, target := range n.Targets {
				add(target, false)
			}
		case *syntax.AnnAssign:
			add(n.Target, false)
		case *syntax.AugAssign:
			add(n.Target, false)
		case *syntax.ExprStmt:
			if call, ok := n.Value.(*syntax.Call); ok && slices.Contains(addingMethods, syntax.LastName(call.Func)) {
				if method, ok := call.Func.(*syntax.Attribute); ok {
					add(method.Value, true)
				}
			}
		}
		return true
	})
}

// use is a name or an attribute in the source.
type use = code

// usesOf lists the places that spell a name.
func (t *Tree) usesOf(name string) []use {
	uses, known := t.uses[name]
	if known {
		return uses
	}
	for _, module := range t.modules {
		if !module.File.Mentions(name) {
			continue
		}
		var definitions []syntax.Stmt
		syntax.WalkAll(module.File.Body, func(node syntax.Node) bool {
			switch n := node.(type) {
			case *syntax.FunctionDef, *syntax.ClassDef:
				definitions = append(definitions, n.(syntax.Stmt))
			case *syntax.Name, *syntax.Attribute:
				if syntax.LastName(n.(syntax.Expr)) == name {
					uses = append(uses, use{module, holding(definitions, n), n})
				}
			}
			return true
		})
	}
	t.uses[name] = uses
	return uses
}

// holding picks the definitions whose body holds a node.
func holding(definitions []syntax.Stmt, node syntax.Node) []syntax.Stmt {
	return slices.DeleteFunc(slices.Clone(definitions), func(definition syntax.Stmt) bool {
		return !syntax.IsInBodyOf(definition, node)
	})
}

// mayReferTo lists the places that may call a function or a class, or hand it on. A constructor stands for its class.
func (t *Tree) mayReferTo(target Value) []use {
	function, isFunction := target.(*python.Function)
	isMethod := isFunction && function.Class() != nil
	var name string
	switch {
	case !isFunction:
		name = target.(*python.Class).Def.Name.ID
	case isMethod && function.Def.Name.ID == "__init__":
		return t.mayReferTo(function.Class())
	default:
		name = function.Def.Name.ID
	}
	return slices.DeleteFunc(slices.Clone(t.usesOf(name)), func(u use) bool {
		_, isBare := u.node.(*syntax.Name)
		switch value := u.place().Scope.EvalDotted(u.node.(syntax.Expr)).(type) {
		case *python.Function, *python.Class:
			return value != target
		case nil:
			return isBare && isMethod
		}
		return true
	})
}

// mayGetArguments reports whether the tree does anything with a function or a class but call it with none.
func (t *Tree) mayGetArguments(target Value) bool {
	return slices.ContainsFunc(t.mayReferTo(target), func(u use) bool {
		return !slices.ContainsFunc(u.module.File.Calls, func(entry syntax.CallEntry) bool {
			return entry.Call.Func == u.node && len(entry.Call.Args)+len(entry.Call.Keywords) == 0
		})
	})
}
